"""Documents from what a Python caller holds: texts, documents, a table's rows or a DataFrame."""

import logging
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record, convert_each
from datasets_scripts.tables.documents import read_table
from gmam.screening.failures import failed_document
from processing.documents import Document, InputError, from_row, make_document

logger = logging.getLogger(__name__)


def documents_of(items: Iterable[Any], options: ReadOptions) -> list[Document]:
    """Rows that have no `text` are read as a table is. A bad row is kept as a failure, like one in a file."""
    if hasattr(items, "itertuples"):  # Iterating a DataFrame gives the names of its columns.
        items = items.astype(object).where(items.notna(), None).to_dict("records")  # type: ignore[attr-defined]
    items = list(items)
    if items and all(isinstance(item, str) and os.path.isfile(item) for item in items):  # noqa: PTH113 (any length)
        raise InputError(f"{items[0]!r} names a file, but a string in a list is a text. Give pathlib.Path objects.")
    records = [Record(_values(item), f"item {number}", number) for number, item in enumerate(items, 1)]
    notices = Notices(logger)
    if options.named_columns or not any("text" in record.values for record in records):
        results = read_table(lambda: records, "row", "the rows", options, notices)
    else:
        results = convert_each(
            records, lambda record: [{"id": str(record.number)} | make_document(record.values, record.place)]
        )
    documents = [failed_document(each) if isinstance(each, InputError) else each for each in results]
    notices.report()
    return documents


def _values(item: Any) -> dict[str, Any]:
    if not isinstance(item, Mapping):
        return {"text": "" if item is None or (isinstance(item, float) and math.isnan(item)) else item}
    # A DataFrame from Arrow holds its lists as arrays.
    row = {str(key): value.tolist() if hasattr(value, "tolist") else value for key, value in item.items()}
    return from_row({**row, "text": ""} if row.get("text", "") is None else row)
