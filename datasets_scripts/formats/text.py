"""Plain text in; a tree of claims and reasons, for a terminal, out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from datasets_scripts.decoding import read_text
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results
from datasets_scripts.sources import Source
from processing.documents import MAX_TEXT_LENGTH, Document, make_document

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_INDENT = 60


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    text = read_text(source, options.encoding, MAX_TEXT_LENGTH)
    yield make_document({"id": source.id, "text": text}, source.place)


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for index, document in enumerate(documents):
        heading = printable(document.get("id", str(index + 1)))
        if flags := document.get("flags"):
            heading += f" ({printable(', '.join(flags))})"
        lines = list(_tree(document)) or ["(no components)"]
        stream.write("\n" * bool(index) + "\n  ".join([heading, *lines]) + "\n")


def printable(text: str) -> str:
    """Put `text` on one line, without the characters that would command a terminal."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))


def describe(item: dict[str, Any]) -> str:
    """The label, attributes and score of a component or a relation."""
    attributes = [f"{name}={value}" for name, value in item.get("attributes", {}).items()]
    score = [f"{item['score']:.2f}"] if "score" in item else []
    return printable(" ".join([item["label"], *attributes, *score]))


def component_text(component: dict[str, Any]) -> str:
    return component.get("text", f"{component['start']}-{component['end']}")


def _tree(document: Document) -> Iterator[str]:
    components = document["components"]
    reasons = defaultdict(list)
    for relation in document["relations"]:
        reasons[relation["target"]].append(relation)
    sources = {relation["source"] for relation in document["relations"]}
    shown: set[int] = set()
    # Conclusions come first. What they don't reach hangs from a cycle, entered at a component with reasons.
    for root in sorted(range(len(components)), key=lambda index: (index in sources) * (1 if reasons[index] else 2)):
        stack = [] if root in shown else [(root, "", "")]
        while stack:
            index, branch, indent = stack.pop()
            kind = describe(components[index])
            line = f"{branch}{f'[{kind}] ' if kind else ''}{printable(component_text(components[index]))}"
            if index in shown:
                yield f"{line} (see above)"
                continue
            shown.add(index)
            yield line
            for position, relation in enumerate(reversed(reasons[index])):
                fork, stem = ("├─", "│  ") if position else ("└─", "   ")
                link = describe(relation) or "link"
                stack.append((relation["source"], f"{indent}{fork} {link}: ", (indent + stem)[:_MAX_INDENT]))
