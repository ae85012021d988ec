"""Whether a cell, or a row taken alone, reads as a heading or as data."""

import re
from collections.abc import Collection

from datasets_scripts.tables import cells, names

_MAX_NAME_LENGTH = 40
_CODE = re.compile(r"(?:Q|V|QID|Var|Field|Col|Column|Question|Item)[ _]?\d[\w.#]*", re.IGNORECASE)
_RHETORICAL = re.compile(r"why(?!.*\byour?\b)(?: \S+){4}", re.IGNORECASE)
_STATEMENT = re.compile(r"[^\W\d_]{3}[.!]\s[^?]{0,500}\?|^.{250}")
_TO_READER = re.compile(r"\b(?:do|would) you\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\bI\b|\b[Mm]y\b")


def could_be_header(row: Collection[str]) -> bool:
    data = sum(map(is_datum, row))
    return any(row) and (not data or (count_known_names(row) > 0 and data * 2 < sum(map(bool, row))))


def is_plainly_header(row: Collection[str]) -> bool:
    """One familiar word may be an answer, but hardly two, or one beside a question."""
    known = count_known_names(row)
    return known > 0 and known + sum(map(is_prompt, row)) > 1 and could_be_header(row)


def count_known_names(row: Collection[str]) -> int:
    return sum(map(is_known_name, set(row)))


def is_known_name(cell: str) -> bool:
    """Such as `Comment`, `Entry ID` or `Your town`, but not `No`, `No comment` or `Mill Street`."""
    if len(cell) > _MAX_NAME_LENGTH or re.search(r"[\d@]|[.!]$", cell) or cells.is_blank(cell) or cells.is_rating(cell):
        return False
    words = names.name_words(cell)
    is_label = names.names_label(cell) and (len(words) == 1 or words[0] == "your" or words[-1] in ("name", "date"))
    return not cells.is_value(cell) and (is_label or names.names_text(cell) or names.names_id(cell))


def is_coded(cell: str) -> bool:
    """Such as `Q1` or `Field 2`."""
    return bool(_CODE.fullmatch(cell))


def is_prompt(cell: str) -> bool:
    """A form's question. A comment's follows a statement, or speaks of its writer."""
    is_comment = _FIRST_PERSON.search(cell) or (_STATEMENT.search(cell) and not _TO_READER.search(cell))
    return names.asks(cell) and not is_comment


def is_text_heading(cell: str) -> bool:
    if is_prompt(cell):
        return not _RHETORICAL.match(cell)
    return names.heads_text(cell) and not cells.is_sentence(cell) and not _FIRST_PERSON.search(cell)


def is_datum(cell: str) -> bool:
    return (cells.is_value(cell) and not is_coded(cell)) or (cells.is_sentence(cell) and not is_prompt(cell))
