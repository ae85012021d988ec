"""Documents as xAIF that OVA3 can draw."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, TextIO

from datasets_scripts.annotations import text_to_annotate
from datasets_scripts.file_names import name_files
from datasets_scripts.formats.jsonl import to_line, write_list
from datasets_scripts.formats.xaif import LINK_LABELS, highlight
from datasets_scripts.roles import BY_NAME, Roles
from processing.documents import Document

# OVA3 knows a speaker by two names, and lays propositions out to the left of their locutions.
_AUTHOR = {"participantID": 1, "firstname": "Unknown", "surname": "Author"}
_X_BY_TYPE = {"RA": 0, "CA": 0, "MA": 0, "I": 300, "YA": 550, "L": 800}
_ROW_HEIGHT = 160
_LINK_WIDTH = 160


def write(documents: Iterable[Document], stream: TextIO, roles: Roles = BY_NAME) -> None:
    """An xAIF file is one graph, so several documents make a list of them."""
    graphs = (_to_xaif(document, roles) for document in documents)
    first = list(islice(graphs, 2))
    if len(first) == 1:
        stream.write(to_line(first[0]) + "\n")
    else:
        write_list(chain(first, graphs), stream)


def write_folder(documents: Iterable[Document], folder: Path, roles: Roles = BY_NAME) -> None:
    for name, document in name_files(documents):
        (folder / f"{name}.json").write_bytes((to_line(_to_xaif(document, roles)) + "\n").encode(errors="replace"))


def _to_xaif(document: Document, roles: Roles) -> dict[str, Any]:
    roles = roles.for_document(document)
    text = text_to_annotate(document, "xAIF")
    nodes: list[dict[str, Any]] = []
    edges: list[dict[str, Any]] = []
    positions: list[dict[str, Any]] = []
    taken: Counter[tuple[int, int]] = Counter()

    def add_node(type: str, words: str, row: float, item: dict[str, Any] | None = None) -> str:
        key = f"{len(nodes) + 1}_0"
        details: dict[str, Any] = {
            name: item[name] for name in ("label", "score", "attributes") if item and name in item
        }
        nodes.append({"nodeID": key, "text": words, "type": type, **details})
        x, y = _X_BY_TYPE[type], int(row * _ROW_HEIGHT)
        positions.append({"nodeID": key, "visible": True, "x": x - taken[x, y] * _LINK_WIDTH, "y": y, "timestamp": ""})
        taken[x, y] += 1
        return key

    def connect(*keys: str) -> None:
        for source, target in pairwise(keys):
            edges.append({"edgeID": len(edges) + 1, "fromID": source, "toID": target})

    extents, propositions = {}, []
    for row, component in enumerate(document["components"]):
        words = text[component["start"] : component["end"]]
        # OVA3 looks for a proposition's highlight under the next id.
        propositions.append(add_node("I", words, row, component))
        locution = add_node("L", f"Unknown Author: {words}", row)
        connect(locution, add_node("YA", "Asserting", row), propositions[-1])
        extents[locution] = (component["start"], component["end"])
    for relation in document["relations"]:
        label = relation["label"]
        type = "CA" if roles.is_objection(label) else "MA" if label == LINK_LABELS["MA"] else "RA"
        between = (relation["source"] + relation["target"]) / 2
        scheme = add_node(type, f"Default {LINK_LABELS[type].title()}", between, relation)
        connect(propositions[relation["source"]], scheme, propositions[relation["target"]])
    aif = {
        "nodes": nodes,
        "edges": edges,
        "schemefulfillments": [],
        "descriptorfulfillments": [],
        "participants": [_AUTHOR],
        "locutions": [{"nodeID": key, "personID": 1} for key in extents],
    }
    lines = [{"fromID": edge["fromID"], "toID": edge["toID"], "visible": True} for edge in edges]
    ova = {"firstname": "gmam", "surname": "", "url": "", "nodes": positions, "edges": lines}
    own_keys: dict[str, Any] = {key: document[key] for key in ("id", "meta") if key in document}
    return {"AIF": aif, "text": _mark_up(text, extents), "OVA": ova, "dialog": False, **own_keys}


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
            piece = highlight(key, piece)
        pieces.append(piece)
    return "".join(pieces)
