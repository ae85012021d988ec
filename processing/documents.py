"""The document: one shape for gold data, predictions and dataset rows, and its validation."""

import json
from collections.abc import Mapping
from typing import Any

Document = dict[str, Any]

MAX_TEXT_LENGTH = 1_000_000
DOCUMENT_KEYS = ("id", "text", "components", "relations", "flags", "meta", "predicted_by")
# In `predicted_by`: lists under the names that a model's config gives them, and its measured percentages.
MODEL_SETTINGS = ("languages", "request_labels", "objection_labels", "relation_labels")
MODEL_SCORES = ("component_precision", "relation_precision", "relation_recall")


class InputError(ValueError):
    """A user's mistake. The message is one line that names the place, the cause and the remedy."""

    def __init__(self, message: str, record: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.record = record  # the row at fault, where it could be parsed


def make_document(record: Mapping[str, Any], place: str, *, require_text: bool = True) -> Document:
    """Check `record` and return it as a document. Errors begin with `place`, such as `a.jsonl, line 3`.

    Keys that a document doesn't have move under `meta`. Recorded results carry no text, and are read with
    `require_text=False`.
    """
    try:
        return _make_document(record, require_text)
    except InputError as error:
        raise InputError(f"{place}: {error}", record) from None


def check_text(text: object) -> str:
    """Return `text` if it is a string within the length limit."""
    if not isinstance(text, str):
        raise InputError(f'"text" must be a string, not {type(text).__name__}.')
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"the text has {len(text):,} characters, over the limit of {MAX_TEXT_LENGTH:,}. Split it up.")
    return text


def from_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """A dataset's row as a record, still unchecked. Arrow pads with None, and holds objects as JSON strings."""
    record = {key: value for key, value in row.items() if value is not None}
    record |= {key: _decode(record[key]) for key in ("meta", "predicted_by") if key in record}
    if isinstance(record.get("components"), list):
        record["components"] = [
            {**item, "attributes": _decode(item.get("attributes"))} if isinstance(item, dict) else item
            for item in record["components"]
        ]
    return record


def _decode(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _make_document(record: Mapping[str, Any], require_text: bool) -> Document:
    document: Document = {}
    if record.get("id") is not None:
        document["id"] = str(record["id"])
    if "text" in record:
        document["text"] = check_text("" if record["text"] is None else record["text"])
    elif require_text:
        raise InputError(f'there is no "text" among the keys {list(record)}.')

    components = _objects(record, "components")
    document["components"] = [
        _make_component(component, f"component {index}", document.get("text"))
        for index, component in enumerate(components)
    ]
    document["relations"] = [
        _make_relation(relation, f"relation {index}", len(components))
        for index, relation in enumerate(_objects(record, "relations"))
    ]

    flags, meta = record.get("flags") or [], record.get("meta") or {}
    others = {key: value for key, value in record.items() if key not in DOCUMENT_KEYS}
    if not isinstance(flags, list) or not all(isinstance(flag, str) for flag in flags):
        flags, others["flags"] = [], flags
    if (model := record.get("predicted_by")) is not None and not _describes_model(model):
        model, others["predicted_by"] = None, model
    if not isinstance(meta, Mapping) or others.keys() & meta.keys():
        meta = {"meta": meta}
    if flags:
        document["flags"] = list(flags)
    if meta or others:
        document["meta"] = {**meta, **others}
    if model:
        document["predicted_by"] = dict(model)
    return document


def _describes_model(value: Any) -> bool:
    """Anything else under that key is the user's own column."""
    if not isinstance(value, Mapping) or not value.get("languages"):
        return False
    lists = [value.get(key) or [] for key in MODEL_SETTINGS]
    scores = value.get("scores") or dict.fromkeys(MODEL_SCORES, 0)
    return (
        all(isinstance(each, list) and all(isinstance(name, str) for name in each) for each in lists)
        and isinstance(scores, Mapping)
        and all(isinstance(scores.get(key), int | float) and 0 <= scores[key] <= 100 for key in MODEL_SCORES)
    )


def _objects(record: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    items = record.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, Mapping) for item in items):
        raise InputError(f'"{key}" must be a list of objects.')
    return items


def _make_component(raw: Mapping[str, Any], name: str, text: str | None) -> dict[str, Any]:
    start, end = _integer(raw, "start", name), _integer(raw, "end", name)
    if not 0 <= start < end:
        raise InputError(f"{name} runs from {start} to {end}; offsets need 0 <= start < end.")
    component: dict[str, Any] = {"start": start, "end": end, "label": _label(raw, name)}
    if text is not None:
        if end > len(text):
            raise InputError(f"{name} ends at {end}, outside the text of {len(text)} characters.")
        found = text[start:end]
        if not found.strip():
            raise InputError(f"{name} ({start} to {end}) holds only white space.")
        if raw.get("text") is not None and str(raw["text"]).strip() != found.strip():
            raise InputError(
                f"{name} quotes {str(raw['text'])[:60]!r}, but {start} to {end} holds {found[:60]!r}. "
                "Offsets count code points, end exclusive."
            )
        start += len(found) - len(found.lstrip())
        component.update(start=start, end=start + len(found.strip()), text=found.strip())
    component.update(_score(raw, name))
    if attributes := raw.get("attributes"):
        if not isinstance(attributes, Mapping):
            raise InputError(f'the "attributes" of {name} must be an object.')
        component["attributes"] = dict(attributes)
    return component


def _make_relation(raw: Mapping[str, Any], name: str, component_count: int) -> dict[str, Any]:
    source, target = _integer(raw, "source", name), _integer(raw, "target", name)
    if not (0 <= source < component_count and 0 <= target < component_count):
        raise InputError(
            f"{name} links {source} to {target}, but there are {component_count} components, counted from 0."
        )
    return {"source": source, "target": target, "label": _label(raw, name), **_score(raw, name)}


def _integer(raw: Mapping[str, Any], key: str, name: str) -> int:
    value = raw.get(key)
    if isinstance(value, bool) or not isinstance(value, int):
        raise InputError(f'{name} needs a whole number as "{key}", not {value!r}.')
    return value


def _label(raw: Mapping[str, Any], name: str) -> str:
    """An empty label stands for an untyped item, such as a span that the user wants typed."""
    label = raw.get("label")
    if not isinstance(label, str | None):
        raise InputError(f'{name} needs a string as "label", not {label!r}.')
    return label or ""


def _score(raw: Mapping[str, Any], name: str) -> dict[str, float]:
    score = raw.get("score")
    if score is None:
        return {}
    if isinstance(score, bool) or not isinstance(score, int | float) or not 0 <= score <= 1:
        raise InputError(f'{name} needs a number from 0 to 1 as "score", not {score!r}.')
    return {"score": float(score)}
