"""Documents as a `datasets.Dataset`. Arrow needs one type a column, so objects such as `meta` are JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from datasets import Dataset, Features, List, Value

from processing.documents import Document, from_row, make_document

FEATURES = Features(
    {
        "id": Value("string"),
        "text": Value("string"),
        "components": List(
            {
                "start": Value("int32"),
                "end": Value("int32"),
                "label": Value("string"),
                "text": Value("string"),
                "score": Value("float64"),
                "attributes": Value("string"),
            }
        ),
        "relations": List(
            {
                "source": Value("int32"),
                "target": Value("int32"),
                "label": Value("string"),
                "score": Value("float64"),
            }
        ),
        "flags": List(Value("string")),
        "meta": Value("string"),
        "predicted_by": Value("string"),
    }
)


def to_dataset(documents: Iterable[Document]) -> Dataset:
    rows = [to_row(document) for document in documents]
    return Dataset.from_dict({name: [row[name] for row in rows] for name in FEATURES}, features=FEATURES)


def from_dataset(dataset: Iterable[Mapping[str, Any]]) -> Iterator[Document]:
    """Yield the checked document of each row. A row without an id gets its number, counted from 1."""
    for number, row in enumerate(dataset, 1):
        record = from_row(row)
        record.setdefault("id", number)
        yield make_document(record, f"row {number} of the dataset", require_text="text" not in row)


def to_row(document: Document) -> dict[str, Any]:
    return {
        "id": document.get("id"),
        "text": document.get("text"),
        "components": [
            {"text": None, "score": None, **component, "attributes": _encode(component.get("attributes"))}
            for component in document.get("components", [])
        ],
        "relations": [{"score": None, **relation} for relation in document.get("relations", [])],
        "flags": document.get("flags", []),
        "meta": _encode(document.get("meta")),
        "predicted_by": _encode(document.get("predicted_by")),
    }


def _encode(value: Mapping[str, Any] | None) -> str | None:
    return json.dumps(value, ensure_ascii=False, default=str) if value else None
