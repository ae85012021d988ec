"""xAIF. I-nodes are components; RA-, CA- and MA-nodes link them. The text is HTML whose spans name
L-nodes, which reach I-nodes through YA-nodes."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from datasets_scripts.annotations import Link, Span, build_document, expecting
from datasets_scripts.formats.html import parse, walk
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record
from datasets_scripts.sources import Source
from processing.documents import Document

Extent = tuple[int, int]

LINK_LABELS = {"RA": "inference", "CA": "conflict", "MA": "rephrase"}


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


def _document(values: dict[str, Any], id: Any, place: str, notices: Notices) -> Document:
    graph = _Graph(_graph_of(values))
    propositions = graph.of_type(graph.nodes, "I")
    for key in graph.nodes.keys() - set(graph.of_type(graph.nodes, "I", "L", "YA", "TA", *LINK_LABELS)):
        notices.count(place, f"xAIF nodes of type {graph.nodes[key]['type']!r}, left out")
    markup = values.get("text") or ""
    markup = markup["txt"] if isinstance(markup, dict) else markup
    if propositions and not markup.strip():
        notices.count(place, "Graphs without a text, each given its I-nodes as one")
        markup = "<br>".join(highlight(key, html.escape(graph.nodes[key]["text"])) for key in propositions)
    text, marks = _read_marks(markup, place)

    spans = {}
    span_keys: dict[str, str] = {}
    for keys, extent in _locate(propositions, graph, text, marks):
        node = graph.nodes[keys[0]]
        spans[keys[0]] = Span([extent], node.get("label", ""), None, node.get("score"), node.get("attributes", {}))
        span_keys |= dict.fromkeys(keys, keys[0])
        for _ in keys[1:]:
            notices.count(place, "I-nodes that reword the same locution as another, read as one component")
    for _ in range(len(propositions) - len(span_keys)):
        notices.count(place, "I-nodes that aren't in the text, left out")
    record = {"id": id, "text": text, "meta": values.get("meta")}
    return build_document(record, spans, _links(graph, span_keys, place, notices), place, notices)


def _links(graph: _Graph, span_keys: dict[str, str], place: str, notices: Notices) -> Iterator[Link]:
    for key in graph.of_type(graph.nodes, *LINK_LABELS):
        node = graph.nodes[key]
        sides = (graph.of_type(ends[key], "I", *LINK_LABELS) for ends in (graph.sources, graph.targets))
        for source, target in product(*sides):
            if graph.of_type((source, target), *LINK_LABELS):
                notices.count(place, "Links to a link, left out")
            elif source not in span_keys or target not in span_keys:
                notices.count(place, "Links of I-nodes that aren't in the text, left out")
            elif source != target and span_keys[source] == span_keys[target]:
                notices.count(place, "Links between I-nodes that are read as one component, left out")
            else:
                label = node.get("label", LINK_LABELS[node["type"]])
                yield Link(span_keys[source], span_keys[target], label, node.get("score"))


def _read_marks(markup: str, place: str) -> tuple[str, dict[str, Extent]]:
    """The text without its tags, and the extent of each node that a span names."""
    # A parser turns a bare carriage return into a line feed, and drops white space before the body.
    page = parse("<body>" + re.sub(r"\r(?!\n)", "&#13;", markup), place)
    pieces: list[str] = []
    marks: dict[str, Extent] = {}
    length = 0
    for node, opens in walk(page.body) if page.body else ():
        if node.tag == "span":
            key = (node.id or "").removeprefix("node")
            marks[key] = (marks[key][0] if key in marks else length, length)
        elif opens:
            is_break = node.tag == "br" or (node.tag in ("p", "div") and length)
            pieces.append("\n" if is_break else node.text_content or "")
            length += len(pieces[-1])
    return "".join(pieces), marks


def _locate(
    propositions: list[str], graph: _Graph, text: str, marks: dict[str, Extent]
) -> Iterator[tuple[list[str], Extent]]:
    """Each component's I-nodes and extent: where a span marks them or their locution, or else where the words are."""
    uttered = defaultdict(list)
    extents = dict(marks)
    last_ends: dict[str, int] = {}
    for key in propositions:
        candidates = graph.with_locutions(key)
        anchor = next((candidate for candidate in candidates if candidate in marks), None)
        for candidate in [] if anchor else candidates:
            words = graph.nodes[candidate]["text"]
            words = (words if candidate == key else words.split(":", 1)[-1]).strip()  # "Speaker: words"
            if words and words in text:
                if candidate not in extents:  # Nodes with the same words take their occurrences in turn.
                    start = max(text.find(words, last_ends.get(words, 0)), text.find(words))
                    last_ends[words] = start + len(words)
                    extents[candidate] = (start, last_ends[words])
                anchor = candidate
                break
        if anchor:
            uttered[anchor].append(key)
    for anchor, keys in uttered.items():
        yield from _share_out(keys, extents[anchor], graph, text)


def _share_out(keys: list[str], locution: Extent, graph: _Graph, text: str) -> Iterator[tuple[list[str], Extent]]:
    """Of several propositions in one locution, each that quotes it gets its own words. The others get the whole."""
    sharing = defaultdict(list)
    for key in keys:
        words = re.findall(r"\w+", graph.nodes[key]["text"]) if len(keys) > 1 else []
        found = words and re.compile(r"\b" + r"\W+".join(words) + r"\b", re.IGNORECASE).search(text, *locution)
        sharing[found.span() if found else locution].append(key)
    return ((keys, extent) for extent, keys in sharing.items())


def highlight(key: str, markup: str) -> str:
    return f'<span class="highlighted" id="node{html.escape(key)}">{markup}</span>'
