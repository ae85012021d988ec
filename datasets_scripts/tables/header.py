"""Finds a sheet's header among its first rows: under any titles, in one row or several, or not at all."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from datasets_scripts.tables import cells, names

Cells = Sequence[str]

_MAX_DETAIL_ROWS = 8
_MAX_TITLE_WORDS = 6
_OPEN_QUESTION = "Open-Ended Response"  # in SurveyMonkey's second row
_IMPORT_ID = '{"ImportId"'  # in Qualtrics's third row
_NAME_CODE = re.compile(r"(?:Q|V|QID|Var|Field|Col|Column|Question|Item)[ _]?\d[\w.#]*", re.IGNORECASE)
_RHETORICAL = re.compile(r"why(?!.*\byour?\b)(?: \S+){4}", re.IGNORECASE)
_STATEMENT = re.compile(r"[^\W\d_]{3}[.!]\s[^?]{0,500}\?|^.{250}")
_TO_READER = re.compile(r"\b(?:do|would) you\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\bI\b|\b[Mm]y\b")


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
    if _holds(first, wanted) or not _is_data(first, below):
        is_ruled = _size(first) > 1 and bool(below) and not any(map(str.isalnum, "".join(rows[start + 1])))
        return Header(_distinct(first), start, start + 1 + (is_ruled and any(rows[start + 1])))
    return Header(_distinct([""] * len(first)), start, start, _may_be_headings(first, below))


def is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def could_be_header(row: Cells) -> bool:
    data = sum(map(_is_datum, row))
    return any(row) and (not data or (count_known_names(row) > 0 and data * 2 < _size(row)))


def count_known_names(row: Cells) -> int:
    return sum(map(_is_known_name, row))


def is_plainly_header(row: Cells) -> bool:
    """One familiar word may be an answer, but hardly two, or one beside a question."""
    known = count_known_names(set(row))
    return known > 0 and known + sum(map(_is_prompt, row)) > 1 and could_be_header(row)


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
        are_titles = are_details and len(above) == position and not any(map(_is_text_heading, above))
        is_set_off = not any(rows[index - 1]) and (count_known_names(row) > 0 or (position == 1 and _is_prompt(row[0])))
        is_set_off = is_set_off and not (reach > 1 and could_be_header(rows[start]) and count_known_names(rows[start]))
        is_placed = is_wider or (are_details and is_set_off) or (are_titles and names.names_text(row[0]))
        is_header = could_be_header(row) and (is_placed or _holds(row, wanted) or is_plainly_header(row))
        are_comments = len(above) == position and all(cell.startswith("# ") for cell in above)
        if is_header or are_comments or (are_titles and is_wider):  # The table may have no header.
            start = index
    return start


def _heads_answers(row: Cells, below: list[list[str]]) -> bool:
    return any(
        _is_text_heading(cell) and any(cells.is_prose(each) and each[-1] != ":" for each in _column(below, place))
        for place, cell in enumerate(row)
    )


def _has_second_row(rows: list[list[str]], start: int) -> bool:
    """Whether the next row names columns too: questions under codes, or options under questions."""
    upper, below = rows[start], rows[start + 2 :]
    if not below or not any(lower := rows[start + 1]) or lower == upper:
        return False
    if _OPEN_QUESTION in lower:
        return True
    if any(map(cells.is_quantity, upper)) or (_size(upper) == 1 and not _NAME_CODE.fullmatch("".join(upper))):
        return False
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    if upper[0] and not lower[0] and any(cell and not above for above, cell in pairs):
        return _are_values(_column(below, 0))  # It fills the header's gaps, and has no id or date of its own.
    columns = [_column(below, place) for place in range(len(pairs))]
    if is_plainly_header(lower) or any(
        _is_known_name(cell) and _are_values(column) for cell, column in zip(lower, columns, strict=False)
    ):
        return True
    # An answer may be a question too, so one counts only under a name that doesn't ask already.
    questions = sum(
        (_is_prompt(cell) or _is_text_heading(cell)) and not _is_text_heading(above) for above, cell in pairs
    )
    are_names = all(
        not cell or _is_sign(cell, column) or _is_prompt(cell) or (_NAME_CODE.fullmatch(above) and not _is_datum(cell))
        for (above, cell), column in zip(pairs, columns, strict=True)
    )
    if are_names:
        return questions > 0 or sum(map(_is_sign, lower, columns)) > 1
    return questions * 2 > _size(lower) and not any(map(_is_datum, lower))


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
            is_coded = _NAME_CODE.fullmatch(question)
            joined.append(f"{question} - {cell}" if is_partial and question and not is_coded else cell)
    return joined


def _is_data(row: Cells, below: list[list[str]]) -> bool:
    """Whether the first row is like those below it."""
    columns = [(cell, _column(below, place)) for place, cell in enumerate(row) if cell]
    is_index = not row[0] and _are_values(_column(below, 0))  # as pandas and R write it, without a name
    if is_index or any(_is_sign(cell, column) for cell, column in columns):
        return False
    return any(
        (_is_datum(cell) and (not cells.is_value(cell) or any(map(cells.is_value, column))))
        or (_may_be_answer(cell) and (len(row) == 1 or cells.is_prose(cell) or _is_like(cell, column)))
        for cell, column in columns
    )


def _may_be_headings(row: Cells, below: list[list[str]]) -> bool:
    """Whether the row's only claim to be data is a few words, which are unlike the cells under them."""
    return not any(map(_is_datum, row)) and any(
        _may_be_answer(cell) and len(cell.split()) <= _MAX_TITLE_WORDS and not _is_like(cell, _column(below, place))
        for place, cell in enumerate(row)
    )


def _may_be_answer(cell: str) -> bool:
    return cells.phrase_length(cell) > 0 and not _is_text_heading(cell)


def _is_like(cell: str, column: Cells) -> bool:
    """Whether most of a column is, like this cell, running text without a full stop, and not far longer."""
    longest = 3 * cells.phrase_length(cell)
    return sum(0 < cells.phrase_length(each) <= longest and not cells.is_sentence(each) for each in column) * 2 > len(
        column
    )


def _is_sign(cell: str, column: Cells) -> bool:
    """Whether a cell shows its row to be a header: a familiar name, or any words over numbers."""
    is_name = not (cells.is_blank(cell) or cells.is_rating(cell) or cells.is_value(cell))
    return _is_known_name(cell) or (is_name and _are_values(column))


def _are_values(column: Cells) -> bool:
    return bool(column) and all(map(cells.is_value, column))


def _is_known_name(cell: str) -> bool:
    if (
        len(cell) > 40
        or cells.is_blank(cell)
        or cells.is_value(cell)
        or cell.endswith((".", "!"))
        or cells.is_rating(cell)
    ):
        return False
    words = names.name_words(cell)
    is_label = names.names_label(cell) and (len(words) == 1 or words[0] == "your" or words[-1] in ("name", "date"))
    return not any(map(str.isdigit, cell)) and (is_label or names.names_text(cell) or names.names_id(cell))


def _is_prompt(cell: str) -> bool:
    """A form's question. A comment's follows a statement, or speaks of its writer."""
    is_comment = bool(_FIRST_PERSON.search(cell)) or (bool(_STATEMENT.search(cell)) and not _TO_READER.search(cell))
    return names.asks(cell) and not is_comment


def _is_text_heading(cell: str) -> bool:
    if _is_prompt(cell):
        return not _RHETORICAL.match(cell)
    return names.heads_text(cell) and not cells.is_sentence(cell) and not _FIRST_PERSON.search(cell)


def _is_datum(cell: str) -> bool:
    return (cells.is_value(cell) and not _NAME_CODE.fullmatch(cell)) or (
        cells.is_sentence(cell) and not _is_prompt(cell)
    )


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
