"""Lines of text as rows of cells: the separator, and quotes as people leave them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from statistics import mode
from typing import Literal

from datasets_scripts import limits
from datasets_scripts.tables.cells import is_value, phrase_length
from datasets_scripts.tables.headings import Look, is_plainly_header, row_look
from datasets_scripts.tables.names import asks
from datasets_scripts.tables.rows import Row, tidy
from processing.documents import InputError

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"  # for a single column, whose commas are its writers' own
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\r\n]')
_QUOTED = r'"((?:[^"]|"")*+)"'
_ROWS_JUDGED = 200
_MAX_TITLE_ROWS = 3


def split_rows(lines: Iterable[str], start: str, place: str) -> Iterator[Row | InputError]:
    """`start` is the beginning of `lines`. A stray quote costs its own line at most, never those after it."""
    rows = _split_rows(lines, start, place)
    while True:
        callers_limit = csv.field_size_limit(limits.MAX_LINE_LENGTH)  # it holds for the whole process
        try:
            row = next(rows, None)
        finally:
            csv.field_size_limit(callers_limit)
        if row is None:
            return
        yield row


def _split_rows(lines: Iterable[str], start: str, place: str) -> Iterator[Row | InputError]:
    separator = _find_separator(start)
    first_rows = _first_rows(start, separator)
    is_spaced = any(row[1:] and row[1].startswith(" ") and row_look(tidy(row)) > Look.DATUM for row in first_rows[:1])
    width = _usual_width(first_rows)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" and _is_unquoted(start) else csv.QUOTE_MINIMAL
    source, number = iter(lines), 1
    if _EXCEL_HINT.match(start):
        number += bool(next(source))
    waiting: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(waiting.popleft() if waiting else next(source, ""))
        return taken[-1]

    while True:
        taken.clear()
        reader = csv.reader(
            iter(take, ""), delimiter=separator, skipinitialspace=is_spaced, quoting=quoting, strict=True
        )
        try:
            cells = next(reader, None)
            if cells is None:
                return
        except csv.Error:
            cells = None
        if cells is None or _are_rows(taken, separator, width):
            waiting.extendleft(filter(None, reversed(taken[1:])))
            del taken[1:]
            cells = _split_as_typed(taken[0], separator, width)
        where = f"{place}, line {number}"
        if cells is None:
            yield InputError(f'{where}: a quote is left open. Close it, or write it twice ("").')
        else:
            yield Row(cells, where, number)
        number += len(taken)


def is_table(start: str) -> bool:
    """Whether text of unknown format is a header over rows of the same width. A letter has commas too."""
    rows = _first_rows(start, _find_separator(start))
    titled = (index for index, row in enumerate(rows[: _MAX_TITLE_ROWS + 1]) if is_plainly_header(tidy(row)))
    rows = rows[next(titled, 0) :]
    if len(rows) < 2 or len(rows[0]) < 2 or sum(len(row) == len(rows[0]) for row in rows) < 0.8 * len(rows):
        return False
    header = tidy(rows[0])
    is_full = len(rows) > 2 and all(header) and (len(header) > 2 or asks(header[1]))
    is_likely = row_look(header) >= (Look.PHRASE if is_full else Look.NAME) and not _is_punctuation(rows[:1])
    return is_plainly_header(header) or (is_likely and len(set(map(len, rows))) == 1)


def _find_separator(start: str) -> str:
    """The one that gives a header, and the most rows the same width. `csv.Sniffer` is misled by titles and prose."""
    if hint := _EXCEL_HINT.match(start):
        return hint[1]

    def evidence(separator: str) -> tuple[bool, float, int]:
        rows = _first_rows(start, separator)
        split = [row for row in rows if len(row) > 1]
        width = _usual_width(split)
        even = [row for row in split if len(row) == width]
        has_header = any(_is_header(row, rows, width) for row in split[:10])
        is_grid = len(even) == len(rows) > 1 and not (any(map(phrase_length, rows[0])) and any(row[-1] for row in rows))
        if not has_header and not is_grid:
            even = [row for row in even if separator == "\t" or not _is_punctuation([row])]
        return has_header, len(even) / max(len(rows), 1), width

    scores = {separator: evidence(separator) for separator in _SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    has_header, share, _ = scores[best]
    return best if has_header or share >= 0.5 else _NO_SEPARATOR


def _is_header(row: list[str], rows: list[list[str]], width: int) -> bool:
    """A space after each separator is prose's way, so such a row has more to prove."""
    names = tidy(row)
    if _is_punctuation([row]):
        return is_plainly_header(names) and sum(len(each) >= len(row) for each in rows) * 2 > len(rows)
    is_even = sum(len(each) == len(row) for each in rows) * 2 > len(rows)
    least = Look.PHRASE if row is rows[0] and is_even else Look.NAME
    return (row is rows[0] or len(row) == width) and row_look(names) >= least


def _is_unquoted(start: str) -> bool:
    """Whether tabs and line ends alone make the table, and its quotes are the writers' own."""
    lines = [
        line.split("\t") for line in re.split(r"[\r\n]+", start.strip("\r\n"), maxsplit=_ROWS_JUDGED)[:_ROWS_JUDGED]
    ]
    has_own_quotes = any('"' in cell and not re.fullmatch(_QUOTED, cell.strip()) for line in lines for cell in line)
    return has_own_quotes and len(set(map(len, lines))) == 1 and '"' not in "".join(lines[0])


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines that a pair of quotes joins are rows, with a stray quote in the first and the last."""
    if len(lines) == 1 or width == 1:
        return False
    rows = [line.split(separator) for line in lines if line.strip()]
    if any(len(row) != width or (separator != "\t" and _is_punctuation([row])) for row in rows):
        return False
    is_keyed = all(is_value(row[0]) and not re.match(r"\d{3}\b", row[1]) for row in rows)  # not "1,000 signed"
    return is_keyed or (len(rows) > 2 and separator != "\t") or (width > 2 and separator == "\t")


def _split_as_typed(line: str, separator: str, width: int) -> list[str] | None:
    """The cells of a line whose quotes are partly its writer's own, unless it may have been cut short."""
    end = re.escape(separator)
    found = re.findall(f"(?:{_QUOTED}|([^{end}]*)){end}", line.rstrip("\r\n") + separator)
    cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
    return cells if len(cells) == width and (separator == "\t" or line.count('"') % 2 == 0) else None


def _is_punctuation(rows: list[list[str]]) -> bool:
    """In prose, a space or the end of the line follows each comma or semicolon."""
    return all(cell.startswith(" ") or cell == row[-1] == "" for row in rows for cell in row[1:])


def _usual_width(rows: list[list[str]]) -> int:
    return mode([len(row) for row in rows if len(row) > 1] or [1])


def _first_rows(start: str, separator: str) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):
        for row in islice(csv.reader(StringIO(start, newline=""), delimiter=separator), _ROWS_JUDGED):
            if "".join(row).strip():
                rows.append(row)
    return rows
