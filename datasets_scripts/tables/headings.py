"""How much a cell looks like the name of its column, and a row like a header."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum

from datasets_scripts.tables import cells, names

Cells = Sequence[str]

_MAX_NAME_LENGTH = 40
_MAX_TITLE_WORDS = 6
_ROWS_COMPARED = 20
_CODE = re.compile(r"(?:Q|V|QID|Var|Field|Col|Column|Question|Item)[ _]?\d[\w.#]*", re.IGNORECASE)
_RHETORICAL = re.compile(
    r"(?:why|warum|pourquoi|¿por qué \w+r)(?!.*\b(?:your?|sie|ihr\w*|du|vous|votre|vos|tu)\b)(?: \S+){4}", re.IGNORECASE
)
_STATEMENT = re.compile(r"[^\W\d_]{3}[.!]\s[^?]{0,500}\?|^.{250}")
_TO_READER = re.compile(r"\b(?:do|would) you\b", re.IGNORECASE)
_OWN_WORDS = re.compile(
    r"\bI\b|\b[Mm]y\b|^(?!Your )\w+ idea$"
    r"|^\w+ of (?:the )?[A-Z][^?]* [a-z][^?:]*$|^(?:Response|Submission) (?:to|on)(?: [^\s?:]+){6}"  # a letter's title
)


class Look(IntEnum):
    DATUM = -2  # a number, a date, a code, a sentence, or an answer like those below it
    PHRASE = -1  # other running text, which may be either
    WORD = 0  # anything else, such as `Ely` or `Wohnort`
    QUESTION = 1  # or a heading such as `Your views on the plan`
    NAME = 2  # a familiar name, or any words over a column of numbers, dates or codes


def look(cell: str, column: Collection[str] = ()) -> Look:
    """`column` holds the filled cells below, where they are known."""
    if cell in column and len(set(column)) > 1:
        return Look.DATUM
    if is_coded(cell) and not any(map(is_coded, column)):
        return Look.NAME if column else Look.WORD
    if cells.is_value(cell):
        return Look.WORD if column and not any(map(cells.is_value, column)) else Look.DATUM
    phrases = [each for each in column if cells.phrase_length(each) and not cells.is_rating(each)]
    if cells.is_blank(cell) or cells.is_rating(cell):  # `No` may head numbers, and `Support` ticks.
        return Look.DATUM if len(phrases) * 4 > len(column) or cells.is_sentence(cell) else Look.WORD
    if are_values(column):
        return Look.NAME
    if len(cell) <= _MAX_NAME_LENGTH and cell not in column and not re.search(r"[\d@]|[.!]$", cell):
        if names.names_text(cell):
            return Look.NAME
        if _is_label(cell):  # `Jobs` among phrases may be one of them.
            return Look.WORD if len(phrases) * 2 > len(column) else Look.NAME
    if heads_answers(cell):
        return Look.QUESTION
    if not (length := cells.phrase_length(cell)):
        return Look.DATUM if cell.endswith(("!", ".")) and phrases else Look.WORD
    alike = sum(cells.phrase_length(each) <= 3 * length and not cells.is_sentence(each) for each in phrases)
    is_answer = cells.is_sentence(cell) or len(cell.split()) > _MAX_TITLE_WORDS or alike * 2 > len(column)
    return Look.DATUM if is_answer else Look.PHRASE


def cell_looks(row: Cells, below: Sequence[Cells]) -> dict[int, Look]:
    """By column. An empty first cell over ids counts as a name, since a row of data would have one."""
    below = [each for each in below[:_ROWS_COMPARED] if each != row]
    looks = {place: look(cell, column_at(below, place)) for place, cell in enumerate(row) if cell}
    return looks | {0: Look.NAME} if not row[0] and are_values(column_at(below, 0)) else looks


def row_look(row: Cells, below: Sequence[Cells] = ()) -> Look:
    """An id in front makes a row data. Failing that, one name makes it a header, as do more questions than data."""
    looks = list(cell_looks(row, below).values())
    if looks[:1] == [Look.DATUM] and below and are_values([row[0], *column_at(below, 0)]):
        return Look.DATUM
    if Look.NAME in looks or looks.count(Look.QUESTION) > looks.count(Look.DATUM):
        return max(looks)
    # Beside other columns, two or three words are seldom an answer, unless they follow a name like `Ann Lee`.
    is_signed = " " in row[0] and row[0].istitle()
    is_short = len(row) > 1 and Look.DATUM not in looks and not is_signed and not any(map(cells.is_prose, row))
    return Look.WORD if looks and is_short else min(looks, default=Look.DATUM)


def is_plainly_header(row: Cells, below: Sequence[Cells] = ()) -> bool:
    """One familiar word may be an answer, but hardly two, or one beside a question."""
    looks = list({row[place]: each for place, each in cell_looks(row, below).items()}.values())
    return Look.NAME in looks and sum(each > Look.WORD for each in looks) > max(1, looks.count(Look.DATUM))


def heads_answers(cell: str) -> bool:
    """A form's question or heading. A comment that sounds like one tells of its writer, or makes a point first."""
    if _OWN_WORDS.search(cell):
        return False
    if names.asks(cell):
        return not _RHETORICAL.match(cell) and not (_STATEMENT.search(cell) and not _TO_READER.search(cell))
    return names.heads_text(cell) and not cells.is_sentence(cell)


def is_coded(cell: str) -> bool:
    """Such as `Q1` or `Field 2`."""
    return bool(_CODE.fullmatch(cell))


def are_values(column: Collection[str]) -> bool:
    return bool(column) and all(map(cells.is_value, column))


def column_at(rows: Sequence[Cells], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and row[place]]


def _is_label(cell: str) -> bool:
    """Such as `Entry ID` or `Your town`, but not `Mill Street`."""
    words = names.name_words(cell)
    is_short = len(words) == 1 or words[:1] == ["your"] or words[-1:] in (["name"], ["date"])
    return names.names_id(cell) or (is_short and names.names_label(cell))
