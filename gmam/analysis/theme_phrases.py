"""Finds the phrases that could head a theme. With no tagger, the words around each use tell a noun phrase."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gmam.analysis.theme_words import BEFORE_NOUNS, BEFORE_VERBS, function_words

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
    opens: float  # how surely a noun phrase starts here
    closes: bool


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
    grammar = function_words(lower)
    has_subject = [len(word) > 1 and word not in grammar for word in lower]
    for start in filter(has_subject.__getitem__, range(len(tokens))):
        before = lower[start - 1]
        opens = 0.25 if has_subject[start - 1] else 1 if before in BEFORE_NOUNS else 0.5 * (before not in BEFORE_VERBS)
        for end in range(start + 1, min(start + _MAX_WORDS, len(tokens)) + 1):
            if has_subject[end - 1]:
                closes = not has_subject[end] and lower[end] not in _OBJECTS
                yield _Use(row, " ".join(tokens[start:end]), before, opens, closes)
            elif lower[end - 1] not in _JOINERS:
                break


def _spelling(uses: list[_Use]) -> str:
    """The usual one inside a sentence, where a capital means something."""
    inner = [use.spelling for use in uses if use.before]
    first = uses[0].spelling
    return Counter(inner).most_common(1)[0][0] if inner else first.lower() if first[1:].islower() else first


def _wholeness(uses: list[_Use]) -> float:
    opens, closes = sum(use.opens for use in uses), sum(use.closes for use in uses)
    return (opens + 0.25) * (closes + 0.25) / (len(uses) + 0.5) ** 2
