"""How much a cell looks like the name of its column, and how much like one of its values."""

import re
from collections.abc import Collection
from enum import IntEnum

from datasets_scripts.tables import cells, names

_MAX_NAME_LENGTH = 40
_MAX_TITLE_WORDS = 6
_CODE = re.compile(r"(?:Q|V|QID|Var|Field|Col|Column|Question|Item)[ _]?\d[\w.#]*", re.IGNORECASE)
_RHETORICAL = re.compile(
    r"(?:why|warum|pourquoi|¿por qué \w+r)(?!.*\b(?:your?|sie|ihr\w*|du|vous|votre|vos|tu)\b)(?: \S+){4}", re.IGNORECASE
)
_STATEMENT = re.compile(r"[^\W\d_]{3}[.!]\s[^?]{0,500}\?|^.{250}")
_TO_READER = re.compile(r"\b(?:do|would) you\b", re.IGNORECASE)
_WRITER = re.compile(r"\bI\b|\b[Mm]y\b|^\w+ of (?:the )?[A-Z][^?]* [a-z][^?:]*$")  # or "Views of the Trust on fares"


class Look(IntEnum):
    DATUM = -2  # a number, a date, a code, a sentence, or running text like that below it
    PHRASE = -1  # other running text
    WORD = 0  # anything else, such as `Ely` or `Wohnort`
    QUESTION = 1  # or a heading such as `Your views on the plan`
    NAME = 2  # a familiar name, or any words over a column of numbers, dates or codes


def look(cell: str, column: Collection[str] | None = None) -> Look:
    """`column` holds the filled cells below, where they are known."""
    if cells.is_value(cell):
        is_odd = is_coded(cell) or (column and not any(map(cells.is_value, column)))
        return Look.WORD if is_odd else Look.DATUM
    if cells.is_blank(cell) or cells.is_rating(cell):
        return Look.DATUM if cells.is_sentence(cell) else Look.WORD
    if are_values(column or ()) or _is_familiar(cell, column or ()):
        return Look.NAME
    if heads_answers(cell):
        return Look.QUESTION
    if not (length := cells.phrase_length(cell)):
        return Look.WORD
    if cells.is_sentence(cell) or column is None:
        return Look.DATUM if cells.is_sentence(cell) else Look.PHRASE
    alike = sum(0 < cells.phrase_length(each) <= 3 * length and not cells.is_sentence(each) for each in column)
    return Look.DATUM if len(cell.split()) > _MAX_TITLE_WORDS or alike * 2 > len(column) else Look.PHRASE


def could_be_header(row: Collection[str]) -> bool:
    looks = [look(cell) for cell in row if cell]
    return looks.count(Look.DATUM) * 2 < len(looks) and (Look.NAME in looks or Look.DATUM not in looks)


def is_plainly_header(row: Collection[str]) -> bool:
    """One familiar word may be an answer, but hardly two, or one beside a question."""
    return has_name(row) and sum(look(cell) > Look.WORD for cell in set(row)) > 1 and could_be_header(row)


def has_name(row: Collection[str]) -> bool:
    return Look.NAME in map(look, row)


def heads_answers(cell: str) -> bool:
    """A form's question or heading. A comment that sounds like one tells of its writer, or makes a point first."""
    if _WRITER.search(cell):
        return False
    if names.asks(cell):
        return not _RHETORICAL.match(cell) and not (_STATEMENT.search(cell) and not _TO_READER.search(cell))
    return names.heads_text(cell) and not cells.is_sentence(cell)


def is_coded(cell: str) -> bool:
    """Such as `Q1` or `Field 2`."""
    return bool(_CODE.fullmatch(cell))


def are_values(column: Collection[str]) -> bool:
    return bool(column) and all(map(cells.is_value, column))


def _is_familiar(cell: str, column: Collection[str]) -> bool:
    """Such as `Comment`, `Entry ID` or `Your town`, but not `Mill Street`, or `Jobs` among answers."""
    if len(cell) > _MAX_NAME_LENGTH or cell in column or re.search(r"[\d@]|[.!]$", cell):
        return False
    words = names.name_words(cell)
    is_label = names.names_label(cell) and (len(words) == 1 or words[0] == "your" or words[-1] in ("name", "date"))
    if is_label or names.names_id(cell):
        return sum(map(cells.is_prose, column)) * 2 <= len(column)
    return names.names_text(cell)
