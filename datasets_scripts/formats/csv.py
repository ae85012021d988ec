"""CSV and its relatives with other separators."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import Any, TextIO

from datasets_scripts import limits
from datasets_scripts.decoding import read_lines, read_start
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results
from datasets_scripts.sources import Source
from datasets_scripts.tables.cells import names_id, names_text
from datasets_scripts.tables.component_rows import component_rows
from datasets_scripts.tables.documents import read_table
from datasets_scripts.tables.header import Row, looks_like_header, rows_to_records
from processing.documents import Document, InputError

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # for a single column, whose commas are its writers' own
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]')
_FORMULA = re.compile(r"[\t\r]|\s*[=+@\uff1d\uff0b\uff0d\uff20-]")
_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?")


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_LENGTH))
    start = read_start(source, options.encoding)
    return read_table(
        lambda: rows_to_records(_rows(source, options, start), options.named_columns, notices),
        source.id,
        source.place,
        options,
        notices,
    )


def is_table(start: str) -> bool:
    """Whether text of unknown format begins with a header over rows of the same width."""
    rows = _first_rows(start, _find_separator(start))
    if len(rows) < 2 or len(rows[0]) < 2 or not looks_like_header(rows[0]):
        return False
    is_even = sum(len(row) == len(rows[0]) for row in rows) >= 0.8 * len(rows)
    is_familiar = any(names_text(cell) or names_id(cell) for cell in rows[0])
    return is_even and (is_familiar or (len(rows) > 2 and all(rows[0]) and not _is_punctuation(rows[:1])))


def _rows(source: Source, options: ReadOptions, start: str) -> Iterator[Row | InputError]:
    separator = _find_separator(start)
    is_spaced = any(
        len(row) > 1 and row[1].startswith(" ") and looks_like_header(row) for row in _first_rows(start, separator)[:1]
    )
    lines = read_lines(source, options.encoding)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=True)
    while True:
        line = reader.line_num + 1
        place = f"{source.place}, line {line}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            extent = f", so lines {line} to {reader.line_num} can't be read" if reader.line_num > line else ""
            yield InputError(f'{place}: a quote is left open{extent}. Close it, or write it twice ("").')
        else:
            if line > 1 or not _EXCEL_HINT.match(start):
                yield Row(cells, place)


def _find_separator(start: str) -> str:
    """The one that gives the most rows the same width. `csv.Sniffer` is misled by titles and by prose."""
    if hint := _EXCEL_HINT.match(start):
        return hint[1]

    def evidence(separator: str) -> tuple[bool, float, int]:
        rows = _first_rows(start, separator)
        split = [row for row in rows if len(row) > 1]
        if not split:
            return False, 0, 0
        width, count = Counter(map(len, split)).most_common(1)[0]
        has_header = any(
            looks_like_header(row) and any(names_text(cell) or names_id(cell) for cell in row) for row in split[:10]
        )
        has_heading_row = has_header or (len(rows[0]) > 1 and looks_like_header(rows[0]))
        return has_header, count / len(rows) if has_heading_row or not _is_punctuation(split) else 0, width

    scores = {separator: evidence(separator) for separator in _SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    has_header, share, _ = scores[best]
    first = _first_rows(start, best)[:1]
    is_lone_heading = bool(first) and len(first[0]) == 1 and names_text(first[0][0])
    return best if has_header or (share >= 0.3 and not is_lone_heading) else _NO_SEPARATOR


def _is_punctuation(rows: list[list[str]]) -> bool:
    """In prose, a space or the end of the line follows each comma or semicolon."""
    return all(cell.startswith(" ") or cell == row[-1] == "" for row in rows for cell in row[1:])


def _first_rows(start: str, separator: str) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):
        for row in islice(csv.reader(StringIO(start, newline=""), delimiter=separator), 200):
            if "".join(row).strip():
                rows.append(row)
    return rows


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
