"""What an analyst decided in a workbook. Texts go by their words, so decisions outlast ids and the order of rows."""

import hashlib
import re
from dataclasses import dataclass, field

from gmam.analysis.codebook import CodebookEntry
from gmam.screening.text import split_words

_MAX_LENGTH = 2000
# What a workbook can't hold, and what Excel would take for the code of a character.
_UNSAFE = re.compile("[\x00-\x1f\ufffe\uffff]|(?<=_)(?=x[0-9A-Fa-f]{4}_)")


@dataclass(frozen=True, slots=True)
class SettledRequest:
    name: str  # empty unless the analyst wrote it
    theme: int | None


@dataclass(frozen=True, slots=True)
class SettledQuotation:
    text: str
    request: int
    rank: int


@dataclass(slots=True)
class Corrections:
    """The mappings go by `fingerprint`, and hold every text that the analyst has seen. Any other is new."""

    themes: list[CodebookEntry]
    requests: list[SettledRequest] = field(default_factory=list)
    quotations: dict[str, SettledQuotation | None] = field(default_factory=dict)  # None is no request
    sentences: dict[str, dict[int, int]] = field(default_factory=dict)  # its rank in each of its themes
    moved_from: dict[str, int | None] = field(default_factory=dict)  # for a quotation, the theme that it has left
    unfilled: set[int] = field(default_factory=set)  # themes just added, with nothing put in them


def cell_text(text: str) -> str:
    """`text` as a cell gives it back, whichever program saves it."""
    text = " ".join(_UNSAFE.sub(" ", text).split())
    return text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 1] + "…"


def fingerprint(text: str) -> str:
    return digest(" ".join(split_words(cell_text(text))))


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=7).hexdigest()
