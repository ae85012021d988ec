"""Names each theme with phrases of its own sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from gmam.analysis.meaning import Meaning
from gmam.analysis.theme_phrases import Phrase, count_phrases
from gmam.analysis.theme_space import SentenceSpace
from gmam.analysis.theme_words import stems

_CANDIDATES = 30
_MIN_NEARNESS = 0.3
_MIN_RECURRENCE = 3
_MAX_NAME_WORDS = 5
_DESCRIBING_PHRASES = 4


class _Candidate(NamedTuple):
    score: float
    text: str
    rows: set[int]  # those of the theme that have it


def name_themes(
    space: SentenceSpace, members: Sequence[np.ndarray], meaning: Meaning
) -> Iterator[tuple[str, str] | None]:
    """For each theme's rows, a name that no earlier theme has, and a few more phrases.

    It is None where no phrase near the theme recurs: its sentences share a tone, and no subject.
    """
    sampled = [own if len(own := rows[np.isin(rows, space.sample)]) else rows[:_CANDIDATES] for rows in members]
    phrases = count_phrases({row: space.wordings[row] for row in np.concatenate([space.sample, *sampled]).tolist()})
    taken: set[frozenset[str]] = set()
    for rows in sampled:
        ranked = (each for each in _rank(phrases, rows, space, meaning) if frozenset(stems(each.text)) not in taken)
        if not (distinct := list(_without_shared_words(ranked))):
            yield None
            continue
        first, *others = distinct
        parts = [first, *[other for other in others[:2] if _completes(first, other)][:1]]
        taken.update(frozenset(stems(part.text)) for part in parts)
        name = " and ".join(part.text for part in parts)
        more = [other.text for other in others if other not in parts][:_DESCRIBING_PHRASES]
        yield _capitalised(name), _capitalised(", ".join(more))


def _rank(phrases: list[Phrase], rows: np.ndarray, space: SentenceSpace, meaning: Meaning) -> list[_Candidate]:
    """A good name is frequent in the theme, rare outside it, a whole phrase, and near the theme in meaning."""
    own = set(rows.tolist())
    candidates = []
    for phrase in phrases:
        if inside := phrase.rows & own:
            frequency, share = len(inside) - 0.7, len(inside) / (len(phrase.rows) + 1)
            fullness = 2.5 if " " in phrase.text else 1  # One word is always more frequent, and says less.
            score = frequency**0.5 * share**0.5 * phrase.wholeness * (fullness if len(inside) > 1 else 1)
            candidates.append(_Candidate(score, phrase.text, inside))
    if not (candidates := sorted(candidates, key=lambda each: -each.score)[:_CANDIDATES]):
        return []
    centre = normalize(space.centre(space.vectors[rows]).sum(0, keepdims=True))[0]
    nearness = space.centre(meaning.embed([each.text for each in candidates])) @ centre
    near = [
        each._replace(score=each.score * cosine**2)
        for each, cosine in zip(candidates, nearness, strict=True)
        if cosine >= _MIN_NEARNESS
    ]
    if not any(len(each.rows) >= min(max(_MIN_RECURRENCE, len(own) / 15), len(own) / 3) for each in near):
        return []
    return sorted(near, key=lambda each: -each.score)


def _completes(first: _Candidate, other: _Candidate) -> bool:
    """True if `other` is nearly as good, and names a part of the theme that `first` leaves out."""
    words = f"{first.text} and {other.text}".split()
    adds = len(other.rows - first.rows)
    is_needed = other.score > first.score / 2 and adds >= max(2, len(first.rows) / 3)
    return is_needed and len(words) <= _MAX_NAME_WORDS and words.count("and") == 1


def _without_shared_words(ranked: Iterator[_Candidate]) -> Iterator[_Candidate]:
    seen: set[str] = set()
    for candidate in ranked:
        if seen.isdisjoint(stems(candidate.text)):
            seen.update(stems(candidate.text))
            yield candidate


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
