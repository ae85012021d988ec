"""Finds a sheet's header, by how each cell looks against the column under it.

1. The table starts at its first row, unless it widens or a row of names follows before any answer is seen.
2. One name makes that row the header. Failing that, one datum makes it data, and a phrase makes it a doubt.
3. The next row is header too if it has names where ids and dates belong, or more names than other cells.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low
from typing import NamedTuple

from datasets_scripts.tables import cells
from datasets_scripts.tables.headings import Look, are_values, could_be_header, has_name, heads_answers, is_coded, look

Cells = Sequence[str]
Rows = list[list[str]]

_MAX_NOTES = 2  # sentences in a small table above the real one
_OPEN_QUESTION = "Open-Ended Response"  # in SurveyMonkey's second row
_IMPORT_ID = '{"ImportId"'  # in Qualtrics's third row


class Header(NamedTuple):
    """The rows from `start` to just before `end` hold the names. In a table without a header, the two are equal."""

    names: list[str]
    start: int
    end: int
    is_doubtful: bool = False


def find_header(rows: Rows, wanted: Cells) -> Header:
    """`rows` have no spaces around their cells, and aren't all empty. The `wanted` names settle any doubt."""
    start = _table_start(rows, wanted)
    first, below = rows[start], list(filter(any, rows[start + 1 :]))
    has_import_ids = len(below) > 1 and any(cell.startswith(_IMPORT_ID) for cell in below[1])
    if has_import_ids or _has_second_row(first, below):
        last = below[1] if has_import_ids else below[0]
        return Header(_distinct(_joined(first, below[0], wanted)), start, rows.index(last, start) + 1)
    looks = _looks(first, below).values()
    # Beside other columns, two or three words are seldom an answer.
    is_doubtful = Look.PHRASE in looks and (
        len(first) == 1 or any(cells.is_prose(c) and not heads_answers(c) for c in first)
    )
    if Look.NAME not in looks and not _holds(first, wanted) and (Look.DATUM in looks or is_doubtful):
        return Header(_distinct([""] * len(first)), start, start, Look.DATUM not in looks)
    is_ruled = sum(map(bool, first)) > 1 and below and not any(map(str.isalnum, "".join(below[0])))
    return Header(_distinct(first), start, rows.index(below[0] if is_ruled else first, start) + 1)


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def _looks(row: Cells, below: Rows) -> dict[int, Look]:
    """By column. An empty first cell over ids counts as a name, since a row of data would have one."""
    below = [each for each in below if each != row]
    looks = {place: look(cell, _column(below, place)) for place, cell in enumerate(row) if cell}
    return looks | {0: Look.NAME} if not row[0] and are_values(_column(below, 0)) else looks


def _table_start(rows: Rows, wanted: Cells) -> int:
    indices = [index for index, row in enumerate(rows) if any(row)]
    if not _is_detail(rows[indices[-1]]):  # or else all rows may be like that, as in a transcript
        indices = [index for index in indices if _holds(rows[index], wanted) or not _is_detail(rows[index])]
    filled = [rows[index] for index in indices]
    widths = [max(place for place, cell in enumerate(row, 1) if cell) for row in filled]
    gaps = [not any(rows[index - 1]) for index in indices] + [False]
    start = 0
    for at, row in enumerate(filled[1:], 1):
        if _holds(filled[start], wanted) or _has_answers(filled[start], filled[start + 1 : at]):
            break
        is_set_apart = gaps[at] and not gaps[at + 1]
        if at == start + 1 and not is_set_apart and _has_second_row(filled[start], filled[at:]):
            break
        is_wider = min(widths[at], median_low(widths[at:])) > max(widths[:at])
        if _holds(row, wanted) or _opens_table(filled[start:at], row, filled[at + 1 :], is_wider, is_set_apart):
            start = at
    return indices[start]


def _is_detail(row: Cells) -> bool:
    """Such as `# Source: the clerk`, or `Exported:` beside a date."""
    label, *rest = filter(None, row)
    return label.startswith("# ") if not rest else label[-1] == ":" and len(rest) == 1 and look(rest[0]) <= Look.WORD


def _opens_table(above: Rows, row: Cells, below: Rows, is_wider: bool, is_set_apart: bool) -> bool:
    notes = [cell for each in above for cell in each if cell]
    sentences = sum(map(cells.is_sentence, notes))
    if is_wider:
        are_titles = len(notes) == len(above) and not sentences and not any(map(heads_answers, notes))
        return are_titles or could_be_header(row)
    if sentences > _MAX_NOTES or not below:
        return False
    looks = _looks(row, below).values()
    has_some_names, is_plain = sum(looks) > 0 or has_name(row), sum(looks) > min(len(looks), Look.NAME)
    may_be_table = sentences or has_name(above[0]) or (not is_set_apart and "?" in "".join(notes))
    return sum([has_some_names, is_plain, is_set_apart, not may_be_table]) >= 3


def _has_answers(header: Cells, below: Rows) -> bool:
    return any(
        heads_answers(cell) and any(cells.is_prose(each) and each[-1] != ":" for each in _column(below, place))
        for place, cell in enumerate(header)
    )


def _has_second_row(upper: Cells, below: Rows) -> bool:
    if len(below) < 2 or (lower := below[0]) == upper:
        return False
    if _OPEN_QUESTION in lower:
        return True
    looks, over = _looks(lower, below[1:]), [*upper, *[""] * len(lower)]
    is_note = any(map(cells.is_quantity, upper)) or (sum(map(bool, upper)) == 1 and not is_coded("".join(upper)))
    if is_note or any(cells.is_sentence(lower[place]) and heads_answers(over[place]) for place in looks):
        return False
    # Under a question, another question is an answer.
    names = {place for place in looks if looks[place] > (Look.QUESTION if heads_answers(over[place]) else Look.WORD)}
    keys = {place: lower[place] for place in names if are_values(_column(below[1:], place))}
    fills_gaps = 0 in keys and upper[0] and not all(over[place] for place in looks)
    if fills_gaps or has_name(keys.values()) or len(set(keys.values())) > 2:
        return True
    others = [place for place in looks.keys() - names if looks[place] is Look.DATUM or not is_coded(over[place])]
    return sum(bool(lower[place]) for place in names) > len(others)


def _joined(upper: Cells, lower: Cells, wanted: Cells) -> list[str]:
    """The lower row's names, under their question if that row alone doesn't name every column."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    is_partial = any(above and not cell for above, cell in pairs)
    joined, question = [], ""
    for above, cell in pairs:
        question = above or question
        if cell in ("", _OPEN_QUESTION) or _holds([above], wanted):
            joined.append(above or question * bool(cell))
        else:
            joined.append(f"{question} - {cell}" if is_partial and question and not is_coded(question) else cell)
    return joined


def _holds(row: Cells, wanted: Cells) -> bool:
    return any(" ".join(name.split()).casefold() in map(str.casefold, row) for name in wanted if not name.isdigit())


def _column(rows: Rows, place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _distinct(header: Cells) -> list[str]:
    counts = Counter(header)
    return [
        f"column {number}" if not name else name if counts[name] == 1 else f"{name} (column {number})"
        for number, name in enumerate(header, 1)
    ]
