"""What the writer and the reader of a summary's workbook agree on."""

import re
from typing import NamedTuple, Self

from gmam.analysis.corrections import cell_text, digest

KEY = "gmam key"
_KEY = re.compile(r"([TRQSN])(\d+)-([0-9a-f]{14})-([0-9a-f]{14})")


class Sheet(NamedTuple):
    title: str
    text: str  # the column that says what a row is
    parent: str  # the column that says where it belongs


THEMES = Sheet("Themes", "name", "")
REQUESTS = Sheet("Requests", "request", "theme")
QUOTATIONS = Sheet("Quotations", "quotation", "request")
SENTENCES = Sheet("Sentences", "sentence", "theme")
NAMED_REQUEST = "N"  # in place of R, for a request whose name an analyst wrote


class Key(NamedTuple):
    """A row as it was written. It travels with the row, so sorting does no harm, and an edit shows against it."""

    kind: str
    number: int
    text: str
    parent: str

    def __str__(self) -> str:
        return f"{self.kind}{self.number}-{self.text}-{self.parent}"

    @classmethod
    def parse(cls, cell: str) -> Self | None:
        found = _KEY.fullmatch(cell)
        return cls(found[1], int(found[2]), found[3], found[4]) if found else None


def name_digest(name: str) -> str:
    return digest(cell_text(name).casefold())
