"""Put each gold document beside its prediction."""

from collections.abc import Iterable

from processing.documents import Document, InputError

Pair = tuple[Document, Document]  # gold, predicted


def pair_documents(gold: Iterable[Document], predicted: Iterable[Document]) -> list[Pair]:
    """Match by id, in gold's order, or by position when no document has an id."""
    gold, predicted = list(gold), list(predicted)
    if not gold:
        raise InputError("there are no gold documents to score against.")
    if any(document.get("id") is not None for document in gold + predicted):
        pairs = _pair_by_id(gold, predicted)
    elif len(gold) == len(predicted):
        pairs = list(zip(gold, predicted, strict=True))
    else:
        raise InputError(
            f"there are {len(gold)} gold documents and {len(predicted)} predicted, and no ids to match them by."
        )
    for number, (expected, found) in enumerate(pairs, 1):
        if "text" in expected and "text" in found and expected["text"] != found["text"]:
            raise InputError(
                f"document {expected.get('id', number)!r} has one text in gold and another in the "
                "predictions, so their offsets don't compare. Predict from the gold file."
            )
    return pairs


def _pair_by_id(gold: list[Document], predicted: list[Document]) -> list[Pair]:
    expected, found = _index(gold, "gold"), _index(predicted, "predicted")
    if missing := [id for id in expected if id not in found]:
        raise InputError(f"the predictions lack {_name_some(missing)}. Are both from the same split?")
    if extra := [id for id in found if id not in expected]:
        raise InputError(f"gold lacks the predicted {_name_some(extra)}. Are both from the same split?")
    return [(document, found[id]) for id, document in expected.items()]


def _index(documents: list[Document], side: str) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for number, document in enumerate(documents, 1):
        if document.get("id") is None:
            raise InputError(f"{side} document {number} has no id. Give ids to all documents, or to none.")
        if document["id"] in by_id:
            raise InputError(f"two {side} documents have the id {document['id']!r}. Make ids unique.")
        by_id[document["id"]] = document
    return by_id


def _name_some(ids: list[str]) -> str:
    return f"document {ids[0]!r}" + (f" and {len(ids) - 1} more" if len(ids) > 1 else "")
