"""Finds a sheet's header, by how each row looks against the columns under it.

The table starts at its first row, unless it widens, or a better header follows before any answer is seen.
The next row is header too if it has names where ids and dates belong, or more names than other cells.
"""

from collections import Counter
from itertools import zip_longest
from statistics import median_low
from typing import NamedTuple

from datasets_scripts.tables import cells, headings
from datasets_scripts.tables.headings import Cells, Look, are_values, column_at, heads_answers, is_coded, row_look

Rows = list[list[str]]

_MAX_NOTES = 3  # titles, or sentences in a small table, above the real one
_OPEN_QUESTION = "Open-Ended Response"  # in SurveyMonkey's second row
_IMPORT_ID = '{"ImportId"'  # in Qualtrics's third row


class Header(NamedTuple):
    """The rows from `start` to just before `end` hold the names. In a table without a header, the two are equal."""

    names: list[str]
    start: int
    end: int
    look: Look = Look.WORD


def find_header(rows: Rows, wanted: Cells) -> Header:
    """`rows` have no spaces around their cells, and aren't all empty. The `wanted` names settle any doubt."""
    start = _table_start(rows, wanted)
    first, below = rows[start], list(filter(any, rows[start + 1 :]))
    has_import_ids = any(cell.startswith(_IMPORT_ID) for row in below[1:2] for cell in row)
    if has_import_ids or _has_second_row(first, below):
        return Header(distinct(_joined(first, below[0], wanted)), start, rows.index(below[has_import_ids], start) + 1)
    look = Look.NAME if _holds(first, wanted) else row_look(first, below)
    if look < Look.WORD:
        return Header(distinct([""] * len(first)), start, start, look)
    is_ruled = sum(map(bool, first)) > 1 and below and not any(map(str.isalnum, "".join(below[0])))
    return Header(distinct(first), start, rows.index(below[0] if is_ruled else first, start) + 1, look)


def _table_start(rows: Rows, wanted: Cells) -> int:
    indices = [index for index, row in enumerate(rows) if any(row)]
    if not _is_detail(rows[indices[-1]]):  # or else all rows may be like that, as in a transcript
        indices = [index for index in indices if _holds(rows[index], wanted) or not _is_detail(rows[index])]
    filled = [rows[index] for index in indices]
    widths = [max(place for place, cell in enumerate(row, 1) if cell) for row in filled]
    gaps = [not any(rows[index - 1]) for index in indices]
    start = 0
    for at, row in enumerate(filled[1:], 1):
        above, below = filled[start:at], filled[at + 1 :]
        if _holds(above[0], wanted) or _has_answers(above[0], above[1:]):
            break
        if len(above) == 1 and not gaps[at] and _has_second_row(above[0], filled[at:]):
            break
        is_wider = min(widths[at], median_low(widths[at:])) > max(widths[:at])
        # Among other gaps, one may be an empty answer.
        is_apart = gaps[at] and (not any(gaps[at + 1 :]) or row_look(row, below) is Look.NAME)
        if _holds(row, wanted) or _opens_table(above, row, below, is_wider, is_apart):
            start = at
    return indices[start]


def _opens_table(above: Rows, row: Cells, below: Rows, is_wider: bool, is_apart: bool) -> bool:
    notes = [cell for each in above for cell in each if cell]
    sentences, are_titles = sum(map(cells.is_sentence, notes)), len(notes) == len(above)
    if not is_wider and (sentences >= _MAX_NOTES or not below or (are_titles and len(notes) > _MAX_NOTES)):
        return False
    top, look = row_look(above[0], [*above[1:], row, *below]), row_look(row, below)
    if is_wider:
        may_be_first = (sentences or top > Look.WORD) and any(map(cells.is_prose, column_at(below, 0)))
        return (are_titles and not may_be_first) or (look > Look.DATUM and (are_titles or is_apart or look >= top))
    if not are_titles:
        is_unlike_table = top < Look.QUESTION and not sentences
        return look > Look.WORD and headings.is_plainly_header(row, below) + is_apart + is_unlike_table > 1
    if is_apart:  # A sentence may be an answer, and a lone word the heading.
        return look >= max(top, Look.QUESTION if sentences or " " not in notes[0] else Look.PHRASE)
    return look is Look.NAME and top < look and not sentences and "?" not in notes[0]


def _is_detail(row: Cells) -> bool:
    """Such as `# Source: the clerk`, or `Exported:` beside a date."""
    label, *rest = filter(None, row)
    return label.startswith("# ") if not rest else label[-1] == ":" and len(rest) == 1 and row_look(rest) <= Look.WORD


def _has_answers(header: Cells, below: Rows) -> bool:
    return any(
        heads_answers(cell) and any(cells.is_prose(each) and each[-1] != ":" for each in column_at(below, place))
        for place, cell in enumerate(header)
    )


def _has_second_row(upper: Cells, below: Rows) -> bool:
    if len(below) < 2 or (lower := below[0]) == upper:
        return False
    if _OPEN_QUESTION in lower:
        return True
    looks, over = headings.cell_looks(lower, below[1:]), [*upper, *[""] * len(lower)]
    is_note = any(map(cells.is_quantity, upper)) or (sum(map(bool, upper)) == 1 and not is_coded("".join(upper)))
    if is_note or any(cells.is_sentence(lower[place]) and heads_answers(over[place]) for place in looks):
        return False
    # Under a question, another question is an answer.
    names = {place for place in looks if looks[place] > (Look.QUESTION if heads_answers(over[place]) else Look.WORD)}
    keys = {place: lower[place] for place in names if are_values(column_at(below[1:], place))}
    fills_gaps = 0 in keys and upper[0] and not all(over[place] for place in looks)
    if fills_gaps or Look.NAME in map(headings.look, keys.values()) or len(set(keys.values())) > 2:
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


def distinct(header: Cells) -> list[str]:
    counts = Counter(header)
    return [
        f"column {number}" if not name else name if counts[name] == 1 else f"{name} (column {number})"
        for number, name in enumerate(header, 1)
    ]
