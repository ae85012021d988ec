"""CSV and its relatives with other separators."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from datasets_scripts.decoding import read_lines, read_start
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record, Results
from datasets_scripts.sources import Source
from datasets_scripts.tables.component_rows import component_rows
from datasets_scripts.tables.delimited import split_rows
from datasets_scripts.tables.documents import read_table
from datasets_scripts.tables.rows import rows_to_records
from processing.documents import Document, InputError

_FORMULA = re.compile(r"[\t\r]|\s*[=+@\uff1d\uff0b\uff0d\uff20-]")
_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?")


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    start = read_start(source, options.encoding)

    def records() -> Iterator[Record | InputError]:
        rows = split_rows(read_lines(source, options.encoding), start, source.place)
        return rows_to_records(rows, options, notices)

    return read_table(records, source.id, source.place, options, notices)


def write(documents: Iterable[Document], stream: TextIO, separator: str = ",") -> None:
    if stream is not sys.stdout:
        stream.write("\ufeff")  # Without it, Excel doesn't read UTF-8.
    writer = csv.writer(stream, delimiter=separator)
    for row in component_rows(documents):
        writer.writerow(map(_defuse, row))


def write_tsv(documents: Iterable[Document], stream: TextIO) -> None:
    write(documents, stream, "\t")


def _defuse(cell: Any) -> Any:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
