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
_MIN_WRITTEN_SHARE = 0.2  # low, since many answers are one word
_MAX_RARE_OPTIONS = 2  # that only one person chose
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

    @property
    def has_words(self) -> bool:
        return not all(map(cells.is_value, self.counts))

    @cached_property
    def content(self) -> Content:
        phrases = {c: n for c, n in self.counts.items() if cells.phrase_length(c) and not cells.is_rating(c)}
        sentences = {cell: count for cell, count in phrases.items() if cells.is_sentence(cell)}
        is_written = sum(sentences.values()) * 2 > sum(phrases.values())
        if names.names_label(self.name) and len(sentences) * 2 <= len(self.counts):
            return Content.OTHER
        if len(phrases) <= _MIN_WRITTEN_SHARE * len(self.counts):
            return Content.UNCLEAR if sum(map(cells.is_prose, sentences)) > len(self.counts) / 50 else Content.OTHER

        # Split, since ticked options are joined in many ways. A part that only one row has is someone's own.
        parts: Counter[str] = Counter()
        for cell, count in phrases.items():
            parts.update({part.strip(): count for part in _BETWEEN_OPTIONS.split(cell)})
        own = [part for part, count in parts.items() if count == 1 and cells.phrase_length(part)]
        once = sum(len(part) for part, count in parts.items() if count == 1)
        is_varied = once * 2 > sum(len(part) * count for part, count in parts.items())
        if is_varied:
            is_invited = names.asks(self.name) or names.mentions_text(self.name) or len(self.name.split()) > 2
            is_prose = sum(map(cells.is_prose, phrases)) > _MIN_WRITTEN_SHARE * len(self.counts)
            return Content.ANSWERS if is_invited or is_prose or is_written else Content.UNCLEAR
        if names.names_text(self.name) and any(map(cells.is_prose, phrases)):
            return Content.ANSWERS
        if is_written and (len(own) > _MAX_RARE_OPTIONS or (own and names.mentions_text(self.name))):
            return Content.ANSWERS  # a campaign
        if len(own) > _MAX_RARE_OPTIONS or any(map(cells.is_sentence, own)):
            return Content.UNCLEAR
        if is_written:
            return Content.UNCLEAR if any(map(cells.has_sentences, sentences)) else Content.STOCK_SENTENCES
        return Content.OTHER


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
