"""Finds the phrases that could head a theme. With no tagger, the words around each use tell a noun phrase."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gmam.analysis.theme_words import BEFORE_NOUNS, BEFORE_VERBS, FUNCTION_WORDS

_TOKEN = re.compile(r"(?:[^\W\d]\.){2,}|\$?\d+(?:[.,]\d+)+|\w+(?:[-'&]\w+)*|\S")
_SHOUTING = re.compile(r"\b[A-Z]{2,}(?: [A-Z]{2,}){2,}\b")
_JOINERS = frozenset(["of", "and", "for", "in", "with"])
_OBJECTS = frozenset(["a", "an", "the", "this", "our", "their", "my", "them", "us", "more"])
_MAX_WORDS = 4


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    rows: set[int]
    wholeness: float  # from 0 to 1: how often it starts and ends where a noun phrase would


class _Use(NamedTuple):
    row: int
    spelling: str
    before: str
    after: str


def count_phrases(wordings: Mapping[int, str]) -> list[Phrase]:
    uses = defaultdict(list)
    for row, wording in wordings.items():
        for use in _find_uses(row, wording):
            uses[use.spelling.lower()].append(use)
    phrases = (Phrase(_spelling(own), {use.row for use in own}, _wholeness(own)) for own in uses.values())
    # Only recurrence shows that a longer run of words is a unit.
    return [each for each in phrases if len(each.rows) > 1 or each.text.count(" ") <= (each.wholeness > 0.5)]


def _find_uses(row: int, wording: str) -> Iterator[_Use]:
    """Each run of a few words that starts and ends with a subject word."""
    tokens = _TOKEN.findall(
        wording.lower() if wording.isupper() else _SHOUTING.sub(lambda run: run[0].lower(), wording)
    )
    lower = [*map(str.lower, tokens), ""]
    for start in filter(lambda place: _has_subject(lower[place]), range(len(tokens))):
        for end in range(start + 1, min(start + _MAX_WORDS, len(tokens)) + 1):
            if _has_subject(lower[end - 1]):
                yield _Use(row, " ".join(tokens[start:end]), lower[start - 1], lower[end])
            elif lower[end - 1] not in _JOINERS:
                break


def _spelling(uses: list[_Use]) -> str:
    """The usual one inside a sentence, where a capital means something."""
    inner = [use.spelling for use in uses if use.before]
    first = uses[0].spelling
    return Counter(inner).most_common(1)[0][0] if inner else first.lower() if first[1:].islower() else first


def _wholeness(uses: list[_Use]) -> float:
    opens = sum(_opens_noun(use.before) for use in uses)
    closes = sum(not _has_subject(use.after) and use.after not in _OBJECTS for use in uses)
    return (opens + 0.25) * (closes + 0.25) / (len(uses) + 0.5) ** 2


def _opens_noun(before: str) -> float:
    return 1 if before in BEFORE_NOUNS else 0 if before in BEFORE_VERBS else 0.25 if _has_subject(before) else 0.5


def _has_subject(word: str) -> bool:
    return len(word) > 1 and word not in FUNCTION_WORDS
