"""Finds a sheet's header among its first rows: under any titles, in one row or several, or not at all."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from datasets_scripts.tables import cells, names
from datasets_scripts.tables.headings import (
    could_be_header,
    count_known_names,
    is_coded,
    is_datum,
    is_known_name,
    is_plainly_header,
    is_prompt,
    is_text_heading,
)

Cells = Sequence[str]

_MAX_DETAIL_ROWS = 8
_MAX_NOTES = 2  # sentences in a small table above the real one
_MAX_TITLE_WORDS = 6
_OPEN_QUESTION = "Open-Ended Response"  # in SurveyMonkey's second row
_IMPORT_ID = '{"ImportId"'  # in Qualtrics's third row


class Header(NamedTuple):
    """The rows from `start` to just before `end` hold the names. In a table without a header, the two are equal."""

    names: list[str]
    start: int
    end: int
    is_doubtful: bool = False


def find_header(rows: list[list[str]], wanted: Cells) -> Header:
    """`rows` have no spaces around their cells, and aren't all empty. The `wanted` names settle any doubt."""
    start = _table_start(rows, wanted)
    first, below = rows[start], list(filter(any, rows[start + 1 :]))
    if len(below) > 1 and any(cell.startswith(_IMPORT_ID) for cell in below[1]):
        return Header(_distinct(_joined(first, below[0], wanted)), start, rows.index(below[1]) + 1)
    if _has_second_row(rows, start):
        return Header(_distinct(_joined(first, below[0], wanted)), start, start + 2)
    if _holds(first, wanted) or not _is_data(first, [row for row in below if row != first]):
        is_ruled = _size(first) > 1 and bool(below) and not any(map(str.isalnum, "".join(rows[start + 1])))
        return Header(_distinct(first), start, start + 1 + (is_ruled and any(rows[start + 1])))
    return Header(_distinct([""] * len(first)), start, start, _may_be_headings(first, below))


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def _table_start(rows: list[list[str]], wanted: Cells) -> int:
    """The first row, unless a later one shows it to be a title or a detail of the export."""
    filled = [index for index, row in enumerate(rows) if any(row)]
    extents = [max(place for place, cell in enumerate(rows[index], 1) if cell) for index in filled]
    start = filled[0]
    for position, index in enumerate(filled[1:], 1):
        is_settled = _holds(rows[start], wanted) or _heads_answers(rows[start], rows[start + 1 : index])
        if is_settled or (index == start + 1 and _has_second_row(rows, start)):
            break
        row, reach, later = rows[index], max(extents[:position]), extents[position:]
        above = [cell for each in rows[:index] for cell in each if cell]
        is_wider = later[0] > reach and sum(extent > reach for extent in later) * 2 > len(later)
        # Such as "Night buses" or "Exported, 9 May": narrow rows with no sentence, which can't be answers.
        are_details = reach <= min(2, later[0]) and position <= _MAX_DETAIL_ROWS and len(later) > 1
        are_details = are_details and not any(map(cells.is_sentence if reach == 1 else cells.is_prose, above))
        are_titles = are_details and len(above) == position and not any(map(is_text_heading, above))
        is_after_gap = not any(rows[index - 1])
        has_names = reach > 1 and could_be_header(rows[start]) and count_known_names(rows[start]) > 0
        is_heading = count_known_names(row) > 0 or (position == 1 and is_prompt(row[0]))
        is_header = could_be_header(row) and (
            is_wider
            or _holds(row, wanted)
            or (is_plainly_header(row) and (reach == 1 or _is_preamble(above, is_after_gap, has_names)))
            or (are_details and is_after_gap and is_heading and not has_names)
            or (are_titles and names.names_text(row[0]))
        )
        are_comments = len(above) == position and all(cell.startswith("# ") for cell in above)
        if is_header or are_comments or (are_titles and is_wider):  # The table may have no header.
            start = index
    return start


def _is_preamble(above: Cells, is_after_gap: bool, has_names: bool) -> bool:
    """Whether rows as wide as the table may be about it, and not part of it."""
    sentences = sum(map(cells.is_sentence, above))
    return sentences <= _MAX_NOTES if is_after_gap else not (sentences or has_names)


def _heads_answers(row: Cells, below: list[list[str]]) -> bool:
    return any(
        is_text_heading(cell) and any(cells.is_prose(each) and each[-1] != ":" for each in _column(below, place))
        for place, cell in enumerate(row)
    )


def _has_second_row(rows: list[list[str]], start: int) -> bool:
    """Whether the next row names columns too: questions under codes, or options under questions."""
    upper, below = rows[start], rows[start + 2 :]
    if not below or not any(lower := rows[start + 1]) or lower == upper:
        return False
    if _OPEN_QUESTION in lower:
        return True
    if any(map(cells.is_quantity, upper)) or (_size(upper) == 1 and not is_coded("".join(upper))):
        return False
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    if upper[0] and not lower[0] and any(cell and not above for above, cell in pairs):
        return _are_values(_column(below, 0))  # It fills the header's gaps, and has no id or date of its own.
    columns = [_column(below, place) for place in range(len(pairs))]
    if any(is_text_heading(above) and is_datum(cell) for above, cell in pairs):
        return False
    if is_plainly_header(lower) or any(
        is_known_name(cell) and _are_values(column) for cell, column in zip(lower, columns, strict=False)
    ):
        return True
    # An answer may be a question too, so one counts only under a name that doesn't ask already.
    questions = sum((is_prompt(cell) or is_text_heading(cell)) and not is_text_heading(above) for above, cell in pairs)
    are_names = all(
        not cell or _is_sign(cell, column) or is_prompt(cell) or (is_coded(above) and not is_datum(cell))
        for (above, cell), column in zip(pairs, columns, strict=True)
    )
    if are_names:
        return questions > 0 or sum(map(_is_sign, lower, columns)) > 1
    return questions * 2 > _size(lower) and not any(map(is_datum, lower))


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


def _is_data(row: Cells, below: list[list[str]]) -> bool:
    """Whether the first row is like those below it."""
    columns = [(cell, _column(below, place)) for place, cell in enumerate(row) if cell]
    is_index = not row[0] and _are_values(_column(below, 0))  # as pandas and R write it, without a name
    if is_index or any(_is_sign(cell, column) for cell, column in columns):
        return False
    return any(
        (is_datum(cell) and (not cells.is_value(cell) or any(map(cells.is_value, column))))
        or (_may_be_answer(cell) and (len(row) == 1 or cells.is_prose(cell) or _is_like(cell, column)))
        for cell, column in columns
    )


def _may_be_headings(row: Cells, below: list[list[str]]) -> bool:
    """Whether the row's only claim to be data is a few words, which are unlike the cells under them."""
    return not any(map(is_datum, row)) and any(
        _may_be_answer(cell) and len(cell.split()) <= _MAX_TITLE_WORDS and not _is_like(cell, _column(below, place))
        for place, cell in enumerate(row)
    )


def _may_be_answer(cell: str) -> bool:
    return cells.phrase_length(cell) > 0 and not is_text_heading(cell)


def _is_like(cell: str, column: Cells) -> bool:
    """Whether most of a column is, like this cell, running text without a full stop, and not far longer."""
    longest = 3 * cells.phrase_length(cell)
    alike = sum(0 < cells.phrase_length(each) <= longest and not cells.is_sentence(each) for each in column)
    return alike * 2 > len(column)


def _is_sign(cell: str, column: Cells) -> bool:
    """Whether a cell shows its row to be a header: a familiar name, or any words over numbers."""
    is_name = not (cells.is_blank(cell) or cells.is_rating(cell) or cells.is_value(cell))
    return (is_known_name(cell) and cell not in column) or (is_name and _are_values(column))


def _are_values(column: Cells) -> bool:
    return bool(column) and all(map(cells.is_value, column))


def _holds(row: Cells, wanted: Cells) -> bool:
    return any(" ".join(name.split()).casefold() in map(str.casefold, row) for name in wanted if not name.isdigit())


def _size(row: Cells) -> int:
    return sum(map(bool, row))


def _column(rows: list[list[str]], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _distinct(header: Cells) -> list[str]:
    counts = Counter(header)
    return [
        f"column {number}" if not name else name if counts[name] == 1 else f"{name} (column {number})"
        for number, name in enumerate(header, 1)
    ]
