"""One document as HTML: the highlighted text beside its graph. It needs no script, so notebooks show it."""

import zlib
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TextIO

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
_MAX_DEPTH = 4  # Deeper nodes would have no room on a phone.


class Node(NamedTuple):
    """A component in the graph, with those that lead to it. `link` is the caption of the relation to its parent."""

    component: int
    link: str
    is_objection: bool
    is_repeat: bool
    reasons: list["Node"]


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
            "caption": caption(index, component),
        }
        for index, component in enumerate(document["components"])
    ]
    return TEMPLATES.get_template("view.html").render(
        id=strip_markup(document.get("id") or ""),
        notes=notes(document),
        pieces=_cut_text(text, document["components"]),
        components=components,
        graph=lay_out_graph(document, roles.for_document(document)),
    )


def notes(document: Document) -> list[str]:
    return [_FLAG_NOTES.get(flag, flag) for flag in document.get("flags") or []]


def caption(index: int, component: Mapping[str, Any]) -> str:
    attributes = "".join(f" · {name}: {value}" for name, value in (component.get("attributes") or {}).items())
    return f"{index + 1} {component['label']}{attributes}{_score(component)}"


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


def lay_out_graph(document: Document, roles: Roles) -> list[Node]:
    """A tree for each conclusion, with every relation once, even in a cycle. A long chain goes on in a new tree."""
    incoming = defaultdict(list)
    for relation in sorted(document["relations"], key=lambda relation: relation["source"]):
        incoming[relation["target"]].append(relation)
    seen: set[int] = set()
    unfinished: deque[int] = deque()

    def grow(index: int, depth: int, link: str = "", is_objection: bool = False) -> Node:
        node = Node(index, link, is_objection, index in seen, [])
        seen.add(index)
        if depth < _MAX_DEPTH:
            for each in incoming.pop(index, []):
                link = f"{each['label'] or 'link'} → {index + 1}{_score(each)}"
                node.reasons.append(grow(each["source"], depth + 1, link, roles.is_objection(each["label"])))
        else:
            unfinished.append(index)
        return node

    sources = {relation["source"] for relation in document["relations"]}
    trees = []
    for root in sorted(range(len(document["components"])), key=lambda index: index in sources):
        if root not in seen:
            trees.append(grow(root, 0))
        while unfinished:
            if (index := unfinished.popleft()) in incoming:
                trees.append(grow(index, 0))
    return trees


def _score(marked: Mapping[str, Any]) -> str:
    return "" if marked.get("score") is None else f" · {marked['score']:.2f}"
