"""Cuts a text's words into the stretches that a model reads at once."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .places import Place
from .words import Word

_OVERLAP_SHARE = 1 / 3


@dataclass
class Window:
    """One model input. Where it overlaps a neighbour, its edge is a cut and not the text's own edge."""

    input_ids: list[int]
    words: list[Word]
    word_starts: list[int]  # each word's first and last position in `input_ids`
    word_ends: list[int]
    cut_before: bool = False
    cut_after: bool = False
    places: Sequence[Place] = ()  # each word's, where paragraphs are read in context
    # Gold or given annotation, over this window's word positions.
    spans: list[tuple[int, int]] = field(default_factory=list)
    span_components: list[int] = field(default_factory=list)  # each span's index in the document
    span_labels: list[int] = field(default_factory=list)
    links: list[tuple[int, int, int]] = field(default_factory=list)  # source, target, label

    def can_link(self, source: int, target: int) -> bool:
        """Whether no paragraph opens between two of its spans, where that matters."""
        low, high = sorted(self.spans[index][0] for index in (source, target))
        return not any(place.opens_paragraph for place in self.places[low + 1 : high + 1])

    def locate(self, spans: Sequence[Sequence[int]], given: Sequence[Any] = ()) -> list[tuple[int, int, float]]:
        """Each span's first and last character in the text, and the words between it and the nearer cut edge.

        With the document's `given` components, the spans are this window's own, and take their exact offsets.
        """
        located = []
        for position, (first, last) in enumerate(spans):
            start, end = self.words[first].start, self.words[last].end
            if given:
                start, end = (given[self.span_components[position]][key] for key in ("start", "end"))
            before = first if self.cut_before else math.inf
            after = len(self.words) - 1 - last if self.cut_after else math.inf
            located.append((start, end - 1, min(before, after)))
        return located


def make_windows(
    token_ids: list[int],
    words: list[Word],
    *,
    prefix: list[int],
    suffix: list[int],
    max_length: int,
    places: Sequence[Place] = (),
) -> Iterator[Window]:
    """Overlapping windows over `words`, each of at most `max_length` subwords with its special tokens."""
    capacity = max_length - len(prefix) - len(suffix)
    for first, stop in _word_ranges(words, capacity):
        inside = words[first:stop]
        origin = inside[0].first_token
        # Only a single word that is longer than a whole window can pass the capacity.
        body = token_ids[origin : inside[-1].last_token + 1][:capacity]
        yield Window(
            input_ids=[*prefix, *body, *suffix],
            words=inside,
            word_starts=[word.first_token - origin + len(prefix) for word in inside],
            word_ends=[min(word.last_token - origin, capacity - 1) + len(prefix) for word in inside],
            cut_before=first > 0,
            cut_after=stop < len(words),
            places=places[first:stop],
        )


def _word_ranges(words: list[Word], capacity: int) -> Iterator[tuple[int, int]]:
    first = 0
    while first < len(words):
        limit = words[first].first_token + capacity
        stop = max(bisect_left(words, limit, lo=first, key=lambda word: word.last_token), first + 1)
        if stop == len(words):
            yield first, stop
            return
        half = first + (stop - first) // 2
        stop = _first_sentence_start(words, range(stop, half, -1), default=stop)
        yield first, stop
        overlap_from = words[stop].first_token - int(capacity * _OVERLAP_SHARE)
        earliest = bisect_right(words, overlap_from, lo=first + 1, hi=stop, key=lambda word: word.first_token)
        first = _first_sentence_start(words, range(earliest, stop), default=earliest)


def _first_sentence_start(words: list[Word], candidates: range, default: int) -> int:
    return next((index for index in candidates if words[index].starts_sentence), default)
