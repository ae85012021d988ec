"""A batch of columns or a data frame as records, and their graphs as further columns."""

import importlib
import json
from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any

from .documents import DOCUMENT_KEYS, Document, InputError, from_row


def is_table(inputs: Any) -> bool:
    texts = inputs.get("text") if isinstance(inputs, Mapping) else None
    return hasattr(inputs, "columns") or (isinstance(texts, Sized) and not isinstance(texts, str | bytes | Mapping))


def read_table(table: Any) -> Iterator[dict[str, Any]]:
    if not (isinstance(table, Mapping) or (hasattr(table, "assign") and "text" in table)):
        raise InputError('Give a column of the table, such as table["comment"], or a DataFrame with a column "text".')
    columns = {name: read_column(table[name]) for name in DOCUMENT_KEYS if name in table and name != "meta"}
    if len(set(map(len, columns.values()))) > 1:
        raise InputError(f"The columns {', '.join(columns)} must be equally long.")
    return (read_row(dict(zip(columns, cells, strict=True))) for cells in zip(*columns.values(), strict=True))


def read_row(row: Mapping[str, Any]) -> dict[str, Any]:
    """An empty cell is an empty text."""
    return from_row(row) | ({"text": ""} if row.get("text", "") is None else {})


def read_column(column: Any) -> list[Any]:
    """Plain values, where pandas has arrays for lists and NaN for nothing."""
    if hasattr(column, "notna"):
        column = column.astype(object).where(column.notna(), None)
    return [cell.tolist() if hasattr(cell, "tolist") else cell for cell in column]


def with_graphs(table: Any, documents: Sequence[Document]) -> Any:
    """A copy of `table` with three more columns. Its own, ids included, stay as they are."""
    names = "components", "relations", "flags"
    columns: dict[str, list[Any]] = {name: _Column(name, [each.get(name, []) for each in documents]) for name in names}
    if "predicted_by" in table:  # or else it would go on naming an earlier model
        columns["predicted_by"] = [each.get("predicted_by") and json.dumps(each["predicted_by"]) for each in documents]
    return table.assign(**columns) if hasattr(table, "assign") else table | columns


class _Column(list[Any]):
    """A list that tells Arrow its type. `Dataset.map` would guess it from the first batch, which may be all empty."""

    def __init__(self, name: str, cells: list[Any]) -> None:
        super().__init__(cells)
        self.name = name

    def __arrow_array__(self, type: Any = None) -> Any:
        arrow = importlib.import_module("pyarrow")  # only Arrow calls this, and remote code must load without it
        index, text, score = arrow.int32(), arrow.string(), arrow.float64()
        component = {"start": index, "end": index, "label": text, "text": text, "score": score, "attributes": text}
        relation = {"source": index, "target": index, "label": text, "score": score}
        item = {"components": arrow.struct(component), "relations": arrow.struct(relation), "flags": text}[self.name]
        return arrow.array([list(map(_encode_attributes, cell)) for cell in self], type or arrow.list_(item))


def _encode_attributes(item: Any) -> Any:
    if isinstance(item, dict) and "attributes" in item:
        return item | {"attributes": json.dumps(item["attributes"], ensure_ascii=False, default=str)}
    return item
