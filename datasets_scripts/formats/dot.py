"""Graphviz: one graph, with a cluster for each document and arrows from reasons to what they argue about."""

import textwrap
from collections.abc import Iterable
from typing import TextIO

from datasets_scripts.formats.text import component_text, describe, printable
from processing.documents import Document

_LINE_WIDTH = 40


def write(documents: Iterable[Document], stream: TextIO) -> None:
    stream.write("digraph arguments {\n  rankdir=BT;\n  node [shape=box, style=rounded];\n")
    for number, document in enumerate(documents):
        stream.write(f"  subgraph cluster_{number} {{\n    label={_quote([document.get('id', '')])};\n")
        for index, component in enumerate(document["components"]):
            lines = [describe(component), *textwrap.wrap(component_text(component), _LINE_WIDTH)]
            stream.write(f"    d{number}c{index} [label={_quote(lines)}];\n")
        for relation in document["relations"]:
            ends = f"d{number}c{relation['source']} -> d{number}c{relation['target']}"
            stream.write(f"    {ends} [label={_quote([describe(relation)])}];\n")
        stream.write("  }\n")
    stream.write("}\n")


def _quote(lines: list[str]) -> str:
    """Graphviz reads backslash codes and HTML entities inside a quoted label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines if line) + '"'
