"""Documents as the table that goes back to a spreadsheet: a row for each component."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from processing.documents import Document

COLUMNS = (
    *("id", "label", "text", "score"),
    *("relation", "target_text", "relation_score", "target"),
    *("component", "start", "end", "attributes", "flags"),
)
_BETWEEN_LINKS = " | "


def component_rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """Yield the header, then the rows. They wait on disk, since the last document may add a column."""
    meta_keys: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        for position, document in enumerate(documents):
            meta = document.get("meta", {})
            meta_keys.update(dict.fromkeys(meta))
            waiting.write(json.dumps([list(_rows({"id": str(position)} | document)), meta], default=str) + "\n")
        yield [*COLUMNS, *(f"meta.{key}" if str(key).lower() in COLUMNS else key for key in meta_keys)]
        waiting.seek(0)
        for rows, meta in map(json.loads, waiting):
            inputs = [_cell(meta.get(str(key))) for key in meta_keys]
            for row in rows:
                yield [*(_cell(row.get(column)) for column in COLUMNS), *inputs]


def _rows(document: Document) -> Iterator[dict[str, Any]]:
    components = document["components"]
    shared = {"id": document.get("id"), "flags": ", ".join(document.get("flags", []))}
    outgoing = defaultdict(list)
    for relation in document["relations"]:
        outgoing[relation["source"]].append(relation)
    if not components:
        yield shared
    for index, component in enumerate(components):
        links = outgoing[index]
        yield {
            **component,
            **shared,
            "score": _score(component),
            "component": index,
            "relation": _joined([link["label"] for link in links]),
            "target_text": _joined([components[link["target"]].get("text") for link in links]),
            "relation_score": _joined([_score(link) for link in links]),
            "target": _joined([link["target"] for link in links]),
        }


def _score(item: dict[str, Any]) -> float | None:
    return round(item["score"], 4) if "score" in item else None


def _joined(values: list[Any]) -> Any:
    if len(values) == 1:
        return values[0]
    return _BETWEEN_LINKS.join(map(str, values)) if None not in values else None


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
