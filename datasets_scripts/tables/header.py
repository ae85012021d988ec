"""Finds a sheet's header under any titles, and turns the rows below it into records."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from datasets_scripts.notices import Notices
from datasets_scripts.records import Record
from datasets_scripts.tables.cells import is_prose, is_quantity, is_url, names_id, names_text
from processing.documents import InputError

_ROWS_SEARCHED = 60
_FOOTER = re.compile(r"```|(?:grand )?totals?[:\s\d,.]*", re.IGNORECASE)


class Row(NamedTuple):
    cells: list[str]
    place: str


def rows_to_records(
    rows: Iterable[Row | InputError], wanted: Sequence[str], notices: Notices | None = None
) -> Iterator[Record | InputError]:
    """`wanted` holds the column names that the user gave, which settle where the header is."""
    tell = notices.tell if notices else lambda place, choice: None
    rows = _tidy(rows, tell)
    top = list(islice(rows, _ROWS_SEARCHED))
    cells = [row.cells if isinstance(row, Row) else [] for row in top]
    index = _find_header(cells, wanted)
    yield from (row for row in top[:index] if isinstance(row, InputError))
    if index is None:
        return
    header, start, place = cells[index], index + 1, top[index].place  # type: ignore[union-attr]
    below = [row for row in cells[start:] if _filled(row)]
    if any(map(_filled, cells[:index])):
        tell(place, "this is the header; the rows above it are not read.")
    if below and _is_data(header, below[0], wanted):
        header, start = [""] * len(header), index
        tell(place, "there seems to be no header, so this row is read as data.")
    elif len(cells) > start + 1 and any(cell.startswith('{"ImportId"') for cell in cells[start + 1]):
        header, start = cells[start], start + 2  # Qualtrics: codes, then questions, then import ids.

    names, number = _distinct_names(header), 0
    for row in chain(top[start:], rows):
        if isinstance(row, InputError):
            number += 1
            yield row
        elif _filled(row.cells) and (row.cells != header or len(header) == 1):
            number += 1
            if _filled(row.cells[len(names) :]):
                yield InputError(
                    f"{row.place}: the row has {len(row.cells)} cells, but the header has {len(names)}. "
                    "Put quotes around a text that holds the separator."
                )
            else:
                values = dict.fromkeys(names, "") | dict(zip(names, row.cells, strict=False))
                yield Record(values, row.place, number)


def _tidy(rows: Iterable[Row | InputError], tell: Callable[[str, str], None]) -> Iterator[Row | InputError]:
    """Keep one empty row of each run, and leave out a last row that only closes the table."""
    held: list[Row | InputError] = []
    for row in rows:
        if isinstance(row, InputError) or _filled(row.cells):
            yield from held
            held = [row]
        elif len(held) == 1:
            held.append(row)
    last = held[0] if held else None
    if isinstance(last, Row) and _FOOTER.fullmatch(_filled(last.cells)[0]) and not any(map(is_prose, last.cells)):
        tell(last.place, "this row only closes the table, and is not read.")
    elif last:
        yield last


def looks_like_header(cells: Sequence[str]) -> bool:
    filled = _filled(cells)
    data_like = sum(is_quantity(cell) or is_url(cell) or _is_sentence(cell) for cell in filled)
    return bool(filled) and (not data_like or (_has_known_name(filled) and data_like * 2 < len(filled)))


def _find_header(rows: list[list[str]], wanted: Sequence[str]) -> int | None:
    """The best of the rows that could start a table: the first, and those after a gap or a title."""
    widths = [len(_filled(row)) for row in rows]
    if not any(widths):
        return None
    first = next(index for index, width in enumerate(widths) if width)
    candidates = [first]
    for index in range(first + 1, len(rows)):
        after_gap, after_titles = not widths[index - 1], max(widths[:index]) < widths[index]
        if (after_gap or after_titles) and looks_like_header(rows[index]):
            known = _has_known_name(rows[index]) or _holds(rows[index], wanted)
            # Without a familiar name, only a title gives way: a full row of short answers is no header.
            if known or (any(widths[index + 1 :]) and widths[first] * 2 <= widths[index]):
                candidates.append(index)
    if widths[first] == 1 and not _has_known_name(rows[first]) and max(widths) > 1 and len(candidates) == 1:
        return next(index for index, width in enumerate(widths) if width > 1)

    def evidence(index: int) -> tuple[bool, bool, int, bool]:
        row = rows[index]
        heads_texts = any(map(names_text, row)) and not any(_has_digit(cell) or is_prose(cell) for cell in row)
        return _holds(row, wanted), _has_known_name(row), widths[index], heads_texts

    return max(candidates, key=evidence)


def _is_data(first: list[str], second: list[str], wanted: Sequence[str]) -> bool:
    """Whether the supposed header is a row like the next."""
    if _has_known_name(first) or _holds(first, wanted) or not any(map(_is_sentence, first)):
        return False
    pairs = [(a, b) for a, b in zip(first, second, strict=False) if a.strip() and b.strip()]
    return all(is_prose(a) or _has_digit(a) == _has_digit(b) for a, b in pairs)


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def _distinct_names(header: list[str]) -> list[str]:
    names = [" ".join(cell.split()) for cell in header]
    counts = Counter(names)
    return [
        f"column {number}" if not name else name if counts[name] == 1 else f"{name} (column {number})"
        for number, name in enumerate(names, 1)
    ]


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def _has_known_name(cells: Sequence[str]) -> bool:
    """A bare "No" is more often an answer than a heading."""
    short = [cell for cell in _filled(cells) if len(cell) < 40 and cell.lower().strip(".") != "no"]
    return any(names_text(cell) or (names_id(cell) and not _has_digit(cell)) for cell in short)


def _holds(cells: Sequence[str], wanted: Sequence[str]) -> bool:
    names = {" ".join(cell.split()).casefold() for cell in cells}
    return any(" ".join(name.split()).casefold() in names for name in wanted if not name.isdigit())


def _is_sentence(cell: str) -> bool:
    return is_prose(cell) and cell.rstrip().endswith((".", "!", "。"))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))
