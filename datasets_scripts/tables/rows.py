"""A sheet's rows as records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice, pairwise
from typing import NamedTuple

from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record
from datasets_scripts.tables.cells import is_prose, is_value, phrase_length
from datasets_scripts.tables.header import distinct, find_header
from datasets_scripts.tables.headings import Look, is_plainly_header
from processing.documents import InputError

_ROWS_SEARCHED = 60
_REMEDY = "Give --header-row the number of the row just above the answers, or 0 if none is."
_FOOTER = re.compile(r"```|(?:grand )?totals?[:\s\d,.]*", re.IGNORECASE)


class Row(NamedTuple):
    cells: list[str]
    place: str
    number: int


_END = Row([], "", 0)


def rows_to_records(
    rows: Iterable[Row | InputError], options: ReadOptions, notices: Notices | None = None
) -> Iterator[Record | InputError]:
    tell = notices.tell if notices else lambda place, choice: None
    if given := options.header_row:
        rows = dropwhile(lambda row: isinstance(row, InputError) or row.number < given, rows)
    rows = _without_extra_gaps(rows)
    top = list(islice(rows, _ROWS_SEARCHED))
    tidy_top = [tidy(row.cells) if isinstance(row, Row) else [] for row in top]
    if not any(map(any, tidy_top)):
        yield from (row for row in chain(top, rows) if isinstance(row, InputError))
        return
    if given is None:
        names, start, end, look = find_header(tidy_top, options.named_columns)
        place, first = top[start].place, max(tidy_top[start], key=len)[:60]  # type: ignore[union-attr]
        if look is Look.PHRASE:
            raise InputError(f"{place}: {first!r} could be a title, a heading or an answer. {_REMEDY}")
        if start or end != 1 or not is_plainly_header(tidy_top[0]):
            role = "an answer" if end == start else "a heading" + ", as is the next row" * (end > start + 1)
            tell(place, f"{first!r} is read as {role}{', and no row above is read' * bool(start)}. Wrong? {_REMEDY}")
    else:
        start, end = 0, int(isinstance(top[0], Row) and top[0].number == given)
        names = distinct(tidy_top[0] if end and any(tidy_top[0]) else [""] * max(map(len, tidy_top)))
    yield from (row for row in top[:end] if isinstance(row, InputError))

    headings = [list(filter(None, row)) for row in tidy_top[start:end] if len(names) > 1]
    first_cells = [row[0] for row in tidy_top[end:] if row and row[0]]
    is_keyed = len(names) > 1 and sum(map(is_value, first_cells)) * 2 >= len(first_cells)
    number, is_after_gap = 0, False
    for row, following in pairwise(chain(top[end:], rows, [_END])):
        if isinstance(row, InputError):
            number += 1
            yield row
            continue
        filled = [cell for cell in map(str.strip, row.cells) if cell]
        # Words alone, where the other rows have an id or a date.
        is_stray = is_keyed and len(filled) == 1 and bool(row.cells[0].strip()) and not is_value(filled[0])
        if not filled or tidy(filled) in headings:
            pass
        elif following is _END and _FOOTER.fullmatch(filled[0]) and not any(map(is_prose, filled)):
            tell(row.place, "this row only closes the table, and is not read.")
        elif is_stray and is_after_gap:
            tell(row.place, f"{filled[0][:40]!r} is a note, and is not read.")
            continue
        elif is_after_gap and is_plainly_header(filled):
            raise InputError(f"{row.place}: a second table starts here. Put each table in a file of its own.")
        else:
            number += 1
            yield _record(row, names, number, is_fragment=is_stray and phrase_length(filled[0]) > 0)
        is_after_gap = not filled


def tidy(cells: Sequence[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells]


def _record(row: Row, names: list[str], number: int, is_fragment: bool) -> Record | InputError:
    if is_fragment:
        return InputError(
            f"{row.place}: the row has only words, where the others have {names[0]!r}. "
            "Delete it if it is a note, or put quotes around a text of several lines."
        )
    if "".join(row.cells[len(names) :]).strip():
        return InputError(
            f"{row.place}: the row has {len(row.cells)} cells, but the header has {len(names)}. "
            "Put quotes around a text that holds the separator."
        )
    return Record(dict.fromkeys(names, "") | dict(zip(names, row.cells, strict=False)), row.place, number)


def _without_extra_gaps(rows: Iterable[Row | InputError]) -> Iterator[Row | InputError]:
    """Keep one empty row of each run, and none at the end."""
    gap: list[Row] = []
    for row in rows:
        if isinstance(row, Row) and not any(map(str.strip, row.cells)):
            gap = [row]
        else:
            yield from [*gap, row]
            gap = []
