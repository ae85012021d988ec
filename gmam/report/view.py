"""One document as HTML: the highlighted text beside its graph. It needs no script, so notebooks show it."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TextIO

from datasets_scripts.roles import BY_NAME, Roles
from gmam.report.templating import TEMPLATES
from gmam.screening.text import strip_markup
from processing.documents import Document, InputError, make_document

_FLAG_NOTES = {
    "windowed": "Read in parts: links between distant passages are missing.",
    "attachment-only": "Only points to an attachment.",
    "failed": "Could not be read.",
    "not-english": "Not in English: a graph of it is unreliable.",
    "other-language": "In a language that the model doesn't know: a graph of it is unreliable.",
}
_HUES = {
    **{"policy": 215, "value": 40, "fact": 150, "testimony": 310, "reference": 265},
    **{"MajorClaim": 215, "Claim": 40, "Premise": 150},
}


@dataclass(frozen=True)
class _Node:
    """A row of the graph: a component, under the one that `relation` leads to."""

    index: int
    depth: int
    relation: Mapping[str, Any] | None
    is_repeat: bool


@dataclass(frozen=True, repr=False)
class Rendering:
    """An HTML fragment with its styles, which a notebook displays."""

    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __str__(self) -> str:
        return self.html


def render(documents: Document | Iterable[Document], *, roles: Roles = BY_NAME) -> Rendering:
    """Show a document, or several, in a notebook."""
    records = [documents] if isinstance(documents, Mapping | str) else list(documents)
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("render takes what the pipeline returns, not a text. Try render(gmam.load()(text)).")
    views = (view_html(make_document(record, f"document {index}"), roles) for index, record in enumerate(records))
    return Rendering(TEMPLATES.get_template("views.html").render(views=views))


def write_html(documents: Iterable[Document], stream: TextIO, roles: Roles = BY_NAME) -> None:
    """Write a self-contained page, one document at a time."""
    views = (view_html(document, roles) for document in documents)
    stream.writelines(TEMPLATES.get_template("documents.html").generate(views=views))


def view_html(document: Document, roles: Roles = BY_NAME) -> str:
    """The markup of one document, without styles. Nothing from `meta` is in it."""
    text = document.get("text", "")
    components = [
        {
            "label": component["label"],
            "hue": label_hue(component["label"]),
            "text": strip_markup(text[component["start"] : component["end"]]),
            "score": component.get("score"),
            "attributes": component.get("attributes") or {},
        }
        for component in document["components"]
    ]
    return TEMPLATES.get_template("view.html").render(
        id=strip_markup(document.get("id") or ""),
        notes=[_FLAG_NOTES.get(flag, flag) for flag in document.get("flags") or []],
        pieces=_cut_text(text, document["components"]),
        components=components,
        nodes=_lay_out_graph(len(components), document["relations"]),
        is_objection=roles.is_objection,
    )


def label_hue(label: str) -> int:
    return _HUES.get(label, zlib.crc32(label.encode()) % 360)


def _cut_text(text: str, components: list[dict[str, Any]]) -> Iterator[tuple[str, int | None]]:
    """Consecutive pieces of the text, each with its component. In an overlap, the earlier component wins."""
    position = 0
    for index, component in sorted(enumerate(components), key=lambda item: item[1]["start"]):
        start, end = max(component["start"], position), component["end"]
        if start < end:
            yield strip_markup(text[position:start]), None
            yield strip_markup(text[start:end]), index
            position = end
    yield strip_markup(text[position:]), None


def _lay_out_graph(component_count: int, relations: list[dict[str, Any]]) -> Iterator[_Node]:
    """Depth first from each conclusion, with every relation once, even in a cycle."""
    incoming = defaultdict(list)
    for relation in sorted(relations, key=lambda relation: -relation["source"]):
        incoming[relation["target"]].append(relation)
    sources = {relation["source"] for relation in relations}
    seen: set[int] = set()
    for root in sorted(range(component_count), key=lambda index: index in sources):
        stack: list[tuple[int, int, Any]] = [] if root in seen else [(root, 0, None)]
        while stack:
            index, depth, relation = stack.pop()
            yield _Node(index, depth, relation, index in seen)
            if index not in seen:
                seen.add(index)
                stack.extend((link["source"], depth + 1, link) for link in incoming[index])
