"""From an annotation tool's spans and links to a document, with a count of what a document can't hold."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from datasets_scripts.notices import Notices
from datasets_scripts.offsets import Quotation, find_offset_map
from processing.documents import Document, InputError, make_document


@dataclass
class Span:
    fragments: list[tuple[int, int]]
    label: str
    quote: str | None = None
    score: float | None = None
    attributes: dict[str, Any] = field(default_factory=dict)


class Link(NamedTuple):
    """`source` and `target` are keys of spans."""

    source: Hashable
    target: Hashable
    label: str
    score: float | None = None


def build_document(
    record: Mapping[str, Any], spans: Mapping[Any, Span], links: Iterable[Link], place: str, notices: Notices
) -> Document:
    """Add `spans`, in text order, and `links` to `record`, which holds the id, the text and any `meta`."""
    text = make_document(record, place)["text"]
    quotations = [Quotation(f"span {key}", span.fragments, span.quote) for key, span in spans.items()]
    to_code_point = find_offset_map(text, quotations, place)

    components = {}
    for key, span in spans.items():
        fragments = sorted((to_code_point(start), to_code_point(end)) for start, end in span.fragments)
        if any(text[end:start].strip() for (_, end), (start, _) in pairwise(fragments)):
            notices.count(place, "Discontinuous spans, each read from its first fragment to its last")
        start, end = fragments[0][0], max(end for _, end in fragments)
        if 0 <= start <= end <= len(text) and not text[start:end].strip():
            notices.count(place, "Spans of only white space, left out")
            continue
        details = {"label": span.label, "score": span.score, "attributes": span.attributes}
        components[key] = {"start": start, "end": end, **details}
    order = sorted(components, key=lambda key: (components[key]["start"], components[key]["end"]))
    indices = {key: index for index, key in enumerate(order)}

    relations: dict[tuple[int, int, str], dict[str, Any]] = {}
    for link in links:
        for key in (link.source, link.target):
            if key not in spans:
                raise InputError(f"{place}: a link names {key}, which is no span. Mend or remove the link.")
        if link.source in indices and link.target in indices:
            source, target = indices[link.source], indices[link.target]
            if (source, target, link.label) in relations:
                notices.count(place, "Repeated links, each read once")
            relations[source, target, link.label] = {**link._asdict(), "source": source, "target": target}
        else:
            notices.count(place, "Links of spans of only white space, left out")
    graph = {"components": [components[key] for key in order], "relations": list(relations.values())}
    return make_document({**record, **graph}, place)


def extent_of(span: Mapping[str, Any]) -> tuple[int, int]:
    """A JSON span's offsets, which a trip through pandas or a spreadsheet may have made 5.0 or "5"."""
    start, end = float(span["start"]), float(span["end"])
    if not (start.is_integer() and end.is_integer()):
        raise ValueError("an offset is not a whole number")
    return int(start), int(end)


@contextmanager
def expecting(format_name: str, place: str) -> Iterator[None]:
    """Turn a missing key or a value of the wrong type, in another tool's JSON, into a user's error."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
        raise InputError(
            f"{place}: this isn't valid {format_name}: {cause}. Export it again, or name its --input-format."
        ) from None


def text_to_annotate(document: Document, format_name: str) -> str:
    if "text" not in document:
        raise InputError(f"document {document.get('id')} has no text, which {format_name} needs. Write jsonl.")
    return document["text"]
