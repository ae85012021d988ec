"""What each column of a table holds, judged from every row."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any

from datasets_scripts.records import Record
from datasets_scripts.tables import cells, names
from processing.documents import InputError

_DISTINCT_CELLS_JUDGED = 300  # in each column; every copy of these is counted, wherever it stands
_KEPT_LENGTH = 300  # of each end of a cell
_MAX_ID_LENGTH = 200
_MIN_PHRASE_SHARE = 0.2  # low, since many answers are one word
_MAX_STRAY_SHARE = 0.02  # of sentences typed into a column of names or numbers
_MAX_RARE_OPTIONS = 2  # that only one person chose
_MIN_LETTER_WORDS = 6
_BETWEEN_OPTIONS = re.compile(r"[,;|\n]")


class Content(Enum):
    ANSWERS = "people's own words"
    UNCLEAR = "some own words, among options or labels"
    STOCK_SENTENCES = "a few sentences that all repeat: options, or a form letter"
    OTHER = "numbers, codes, names, single words or options"


@dataclass
class Column:
    name: str
    filled: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    unique_values: set[int] | None = field(default_factory=set)  # None once it can't be the id

    def add(self, value: Any) -> None:
        cell = "" if value is None or isinstance(value, list | dict) else str(value).strip()
        if not cell:
            return
        self.filled += 1
        if self.unique_values is not None:
            if len(cell) > _MAX_ID_LENGTH or hash(cell) in self.unique_values or cells.is_personal(cell):
                self.unique_values = None
            else:
                self.unique_values.add(hash(cell))
        if len(cell) > 2 * _KEPT_LENGTH:
            cell = cell[:_KEPT_LENGTH] + cell[-_KEPT_LENGTH:]
        if cell in self.counts or (len(self.counts) < _DISTINCT_CELLS_JUDGED and not cells.is_blank(cell)):
            self.counts[cell] += 1

    @cached_property
    def content(self) -> Content:
        distinct = len(self.counts)
        phrases = {c: n for c, n in self.counts.items() if cells.phrase_length(c) and not cells.is_rating(c)}
        sentences, prose = list(filter(cells.is_sentence, phrases)), list(filter(cells.is_prose, phrases))
        if names.names_label(self.name) and len(sentences) * 2 <= distinct:
            is_plain = len(prose) * 2 <= distinct or names.names_wordy_label(self.name)
            return Content.OTHER if is_plain or not _is_varied(phrases) else Content.UNCLEAR
        if len(phrases) <= _MIN_PHRASE_SHARE * distinct:
            if len(set(sentences) & set(prose)) > _MAX_STRAY_SHARE * distinct:
                return Content.UNCLEAR
            # Single words, or words with capitals, pass for answers only where they were asked for.
            words = [n for cell, n in self.counts.items() if not cells.is_value(cell) and not cells.is_rating(cell)]
            is_asked = names.asks(self.name) and names.invites_text(self.name)
            is_varied = len(words) > 1 and words.count(1) * 4 > self.counts.total() * 3
            return Content.ANSWERS if is_asked and is_varied else Content.OTHER
        if _is_varied(phrases):
            is_asked = names.asks(self.name) or names.heads_text(self.name) or len(self.name.split()) > 2
            is_prose = len({*prose, *sentences}) > _MIN_PHRASE_SHARE * distinct
            return Content.ANSWERS if is_asked or is_prose else Content.UNCLEAR
        if prose and names.names_text(self.name):
            return Content.ANSWERS
        return self._repeated_content(phrases, sentences)

    def _repeated_content(self, phrases: dict[str, int], sentences: list[str]) -> Content:
        """Tell a campaign from a closed question: its letter has full stops, and some people write their own."""
        own = [part for part, count in _parts(phrases).items() if count == 1 and cells.phrase_length(part)]
        total, commonest = sum(phrases.values()), max(phrases, key=lambda cell: phrases[cell])
        has_stops = sum(phrases[cell] for cell in sentences) * 2 > total
        if has_stops and (len(own) > _MAX_RARE_OPTIONS or (own and names.invites_text(self.name))):
            return Content.ANSWERS
        if len(own) > _MAX_RARE_OPTIONS or any(map(cells.is_sentence, own)):
            return Content.UNCLEAR
        if has_stops and any(map(cells.has_sentences, sentences)):
            return Content.UNCLEAR
        is_one_letter = phrases[commonest] * 4 > total * 3 and cells.phrase_length(commonest) >= _MIN_LETTER_WORDS
        return Content.STOCK_SENTENCES if has_stops or is_one_letter else Content.OTHER


def _parts(phrases: dict[str, int]) -> Counter[str]:
    """The cells split at whatever may join ticked options."""
    parts: Counter[str] = Counter()
    for cell, count in phrases.items():
        parts.update({part.strip(): count for part in _BETWEEN_OPTIONS.split(cell)})
    return parts


def _is_varied(phrases: dict[str, int]) -> bool:
    """Whether most of the writing occurs in one row only. By length, so that "See above" weighs little."""
    parts = _parts(phrases)
    once = sum(len(part) for part, count in parts.items() if count == 1)
    return once * 2 > sum(len(part) * count for part, count in parts.items())


@dataclass
class Profile:
    columns: dict[str, Column]
    row_count: int


def profile_columns(records: Iterable[Record | InputError]) -> Profile:
    profile = Profile({}, 0)
    for record in records:
        if isinstance(record, Record):
            profile.row_count += 1
            for name, value in record.values.items():
                if name not in profile.columns:
                    profile.columns[name] = Column(name)
                profile.columns[name].add(value)
    return profile
