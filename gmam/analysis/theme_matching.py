"""Scores sentences against the entries of a codebook."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from gmam.analysis.codebook import CodebookEntry
from gmam.analysis.meaning import Meaning
from gmam.analysis.theme_space import SentenceSpace
from gmam.analysis.theme_words import stems

_STEMS_WEIGHT = 0.5
_PRIOR_ENTRIES = 4  # What entries share tells none apart, but the mean of two or three is their own subject.
_MAX_EXAMPLES = 200
_ENOUGH_EXAMPLES = 5


def score_entries(space: SentenceSpace, codebook: Sequence[CodebookEntry], meaning: Meaning) -> np.ndarray:
    """(sentences, entries). Where an entry has enough examples they define it, so renaming it moves nothing."""
    scores = _score_descriptions(space, codebook, meaning)
    if taught := [column for column, entry in enumerate(codebook) if entry.examples]:
        centres = [_centre(space, codebook[column].examples, meaning) for column in taught]
        by_examples = space.compare(normalize(centres))
        has_enough = np.array([len(codebook[column].examples) >= _ENOUGH_EXAMPLES for column in taught])
        scores[:, taught] = np.where(has_enough, by_examples, np.maximum(by_examples, scores[:, taught]))
    return scores


def _score_descriptions(space: SentenceSpace, codebook: Sequence[CodebookEntry], meaning: Meaning) -> np.ndarray:
    wholes = [f"{entry.name}: {entry.description}" if entry.description else entry.name for entry in codebook]
    parts = [entry.name for entry in codebook] + [entry.description or entry.name for entry in codebook]
    queries = normalize(meaning.embed(wholes + parts).reshape(3, len(codebook), -1).sum(0))
    queries = normalize(queries - queries.sum(0) / (len(codebook) + _PRIOR_ENTRIES))
    by_meaning = np.vstack([space.centre(space.vectors[rows]) @ queries.T for rows in space.batches()])

    tfidf = TfidfVectorizer(analyzer=stems, binary=True, dtype=np.float32)
    tfidf.fit([*(space.wordings[row] for row in space.sample), *wholes, "placeholder"])
    return by_meaning + _STEMS_WEIGHT * (tfidf.transform(space.wordings) @ tfidf.transform(wholes).T).toarray()


def _centre(space: SentenceSpace, examples: Sequence[str], meaning: Meaning) -> np.ndarray:
    distinct = list(dict.fromkeys(examples))
    spread = distinct[:: len(distinct) // _MAX_EXAMPLES + 1]
    return space.place(spread, meaning.embed(spread)).sum(0)
