"""Parquet: documents in the shape of `arrow.FEATURES`, or any table of texts."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from datasets_scripts.formats import jsonl
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record, Results, reading_as
from datasets_scripts.sources import Source
from datasets_scripts.tables.documents import read_table
from processing.documents import Document, from_row

_BATCH_SIZE = 1_000


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    first = next(_records(source), None)
    if first and "components" in first.values:
        records = (record._replace(values=from_row(record.values)) for record in _records(source))
        return jsonl.read_records(records, source, options)
    if first and "text" in first.values and not options.text_columns:
        options = replace(options, text_columns=("text",))
    return read_table(lambda: _records(source), source.id, source.place, options, notices)


def _records(source: Source) -> Iterator[Record]:
    from pyarrow.parquet import ParquetFile

    with source.open() as stream, reading_as("Parquet", source.place):
        rows = (row for batch in ParquetFile(stream).iter_batches(_BATCH_SIZE) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield Record(plain(row), f"{source.place}, row {number}", number)


def plain(value: Any) -> Any:
    """Dates, decimals and NaN as JSON can hold them."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)


def write(documents: Iterable[Document], stream: IO[bytes], without: Collection[str] = ()) -> None:
    from datasets import Features
    from pyarrow import Table
    from pyarrow.parquet import ParquetWriter

    from datasets_scripts.arrow import FEATURES, to_row

    schema = Features({name: kind for name, kind in FEATURES.items() if name not in without}).arrow_schema
    rows = map(to_row, documents)
    with ParquetWriter(stream, schema) as writer:
        while batch := list(islice(rows, _BATCH_SIZE)):
            writer.write_table(Table.from_pylist(batch, schema))
