"""xAIF. I-nodes are components; RA-, CA- and MA-nodes link them. The text is HTML whose spans name
L-nodes, which reach I-nodes through YA-nodes."""

import html
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, TextIO

from datasets_scripts.annotations import Link, Span, build_document, expecting, text_to_annotate
from datasets_scripts.file_names import name_files
from datasets_scripts.formats.jsonl import to_line, write_list
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record
from datasets_scripts.roles import is_objection
from datasets_scripts.sources import Source
from processing.documents import Document

_LINK_LABELS = {"RA": "inference", "CA": "conflict", "MA": "rephrase"}


def recognises(values: dict[str, Any]) -> bool:
    graph = _graph_of(values)
    return isinstance(graph, dict) and isinstance(graph.get("nodes"), list) and "edges" in graph


def _graph_of(values: dict[str, Any]) -> Any:
    return values.get("AIF") or values.get("aif") or values


def convert(record: Record, source: Source, options: ReadOptions, notices: Notices) -> Iterator[Document]:
    id = record.values.get("id", source.id if record.number == 1 else f"{source.id}-{record.number}")
    with expecting("xAIF", record.place):
        yield _document(record.values, id, record.place, notices)


class _Graph:
    def __init__(self, aif: dict[str, Any]) -> None:
        self.nodes = {str(node["nodeID"]): node for node in aif["nodes"]}
        self.sources: dict[str, list[str]] = defaultdict(list)
        self.targets: dict[str, list[str]] = defaultdict(list)
        for edge in aif["edges"]:
            self.sources[str(edge["toID"])].append(str(edge["fromID"]))
            self.targets[str(edge["fromID"])].append(str(edge["toID"]))

    def of_type(self, keys: Iterable[str], *types: str) -> list[str]:
        return [key for key in keys if self.nodes[key]["type"] in types]

    def with_locutions(self, key: str) -> list[str]:
        """A node, then the L-nodes that utter it, then those that report them."""
        found = [key]
        for node in found:
            for act in self.of_type(self.sources[node], "YA"):
                found.extend(other for other in self.of_type(self.sources[act], "L") if other not in found)
        return found


class _MarkedText(HTMLParser):
    """The text without its tags, and the extent of each node that a span names."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.extents: dict[str, tuple[int, int]] = {}
        self._parts: list[str] = []
        self._length = 0
        self._open: list[tuple[str, int]] = []
        self.feed(markup)
        self.close()
        self.text = "".join(self._parts)

    def handle_data(self, data: str) -> None:
        self._parts.append(data)
        self._length += len(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "span":
            self._open.append(((dict(attrs).get("id") or "").removeprefix("node"), self._length))
        elif tag == "br" or (tag in ("p", "div") and self._length):
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == "span" and self._open:
            key, start = self._open.pop()
            self.extents[key] = (self.extents[key][0] if key in self.extents else start, self._length)


def _document(values: dict[str, Any], id: Any, place: str, notices: Notices) -> Document:
    graph = _Graph(_graph_of(values))
    propositions = graph.of_type(graph.nodes, "I")
    markup = values.get("text") or ""
    markup = markup["txt"] if isinstance(markup, dict) else markup
    if propositions and not markup.strip():
        notices.count(place, "Graphs without a text, each given its I-nodes as one")
        markup = "<br>".join(_highlight(key, html.escape(graph.nodes[key]["text"])) for key in propositions)
    marked = _MarkedText(markup)

    spans = {}
    for key in propositions:
        node = graph.nodes[key]
        if extent := _locate(key, graph, marked):
            spans[key] = Span([extent], node.get("label", ""), None, node.get("score"), node.get("attributes", {}))
        else:
            notices.count(place, "I-nodes that aren't in the text, left out with their links")
    links = []
    for key in graph.of_type(graph.nodes, *_LINK_LABELS):
        node = graph.nodes[key]
        label = node.get("label", _LINK_LABELS[node["type"]])
        if graph.of_type(graph.targets[key], *_LINK_LABELS):
            notices.count(place, "Links to a link, left out")
        sources, targets = ([end for end in ends[key] if end in spans] for ends in (graph.sources, graph.targets))
        links += [Link(source, target, label, node.get("score")) for source in sources for target in targets]
    record = {"id": id, "text": marked.text, "meta": values.get("meta")}
    return build_document(record, spans, links, place, notices)


def _locate(key: str, graph: _Graph, marked: _MarkedText) -> tuple[int, int] | None:
    """Where a span marks the node or its locution, or failing that, where their words first occur."""
    candidates = graph.with_locutions(key)
    for candidate in candidates:
        if candidate in marked.extents:
            return marked.extents[candidate]
    for candidate in candidates:
        words = graph.nodes[candidate]["text"]
        words = (words if candidate == key else words.split(":", 1)[-1]).strip()  # "Speaker: words"
        if words and (start := marked.text.find(words)) >= 0:
            return start, start + len(words)
    return None


def write(documents: Iterable[Document], stream: TextIO) -> None:
    """An xAIF file is one graph, so several documents make a list of them."""
    graphs = map(_to_xaif, documents)
    first = list(islice(graphs, 2))
    if len(first) == 1:
        stream.write(to_line(first[0]) + "\n")
    else:
        write_list(chain(first, graphs), stream)


def write_folder(documents: Iterable[Document], folder: Path) -> None:
    for name, document in name_files(documents):
        (folder / f"{name}.json").write_bytes((to_line(_to_xaif(document)) + "\n").encode(errors="replace"))


def _to_xaif(document: Document) -> dict[str, Any]:
    text = text_to_annotate(document, "xAIF")
    nodes: list[dict[str, Any]] = []
    edges: list[dict[str, Any]] = []

    def add_node(type: str, words: str, item: dict[str, Any] | None = None) -> str:
        details: dict[str, Any] = {key: item[key] for key in ("label", "score", "attributes") if item and key in item}
        nodes.append({"nodeID": str(len(nodes) + 1), "text": words, "type": type, **details})
        return nodes[-1]["nodeID"]

    def connect(*keys: str) -> None:
        for source, target in pairwise(keys):
            edges.append({"edgeID": len(edges) + 1, "fromID": source, "toID": target})

    extents, propositions = {}, []
    for component in document["components"]:
        words = text[component["start"] : component["end"]]
        locution = add_node("L", f"Author: {words}")
        propositions.append(add_node("I", words, component))
        connect(locution, add_node("YA", "Asserting"), propositions[-1])
        extents[locution] = (component["start"], component["end"])
    for relation in document["relations"]:
        label = relation["label"]
        type = "CA" if is_objection(label) else "MA" if label == _LINK_LABELS["MA"] else "RA"
        scheme = add_node(type, f"Default {_LINK_LABELS[type].title()}", relation)
        connect(propositions[relation["source"]], scheme, propositions[relation["target"]])
    aif = {
        "nodes": nodes,
        "edges": edges,
        "schemefulfillments": [],
        "descriptorfulfillments": [],
        "participants": [{"participantID": 1, "firstname": "Author", "surname": ""}],
        "locutions": [{"nodeID": key, "personID": 1} for key in extents],
    }
    own_keys: dict[str, Any] = {key: document[key] for key in ("id", "meta") if key in document}
    return {"AIF": aif, "text": _mark_up(text, extents), "dialog": False, **own_keys}


def _mark_up(text: str, extents: dict[str, tuple[int, int]]) -> str:
    """Tags can't cross, so components that overlap are marked piece by piece."""
    starting = defaultdict(list)
    for key, (start, _) in extents.items():
        starting[start].append(key)
    pieces, covering = [], list[str]()
    for start, end in pairwise(sorted({0, len(text), *chain.from_iterable(extents.values())})):
        covering = [key for key in covering if extents[key][1] > start] + starting[start]
        piece = html.escape(text[start:end], quote=False).replace("\n", "<br>")
        for key in covering:
            piece = _highlight(key, piece)
        pieces.append(piece)
    return "".join(pieces)


def _highlight(key: str, markup: str) -> str:
    return f'<span class="highlighted" id="node{html.escape(key)}">{markup}</span>'
