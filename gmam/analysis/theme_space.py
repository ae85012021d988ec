"""The space in which sentences are compared for their subject."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from gmam.analysis.theme_words import stems

_MAX_SAMPLE = 4000
_NEAR_COPY = 0.9
_BATCH = 2000
_MAX_STEMS = 2000
_STEMS_WEIGHT = 0.6
_COMMON_SHARE, _MIN_SAMPLE_FOR_COMMON = 0.11, 300
_PRIOR_SENTENCES = 20  # The mean of a few sentences is their own subject, so it is drawn towards zero.


class SentenceSpace:
    """A sentence is its vector and its TF-IDF, less their means, which hold the subject that all comments share.

    Long comments name that subject again and again, so what their commonest words explain is taken out too. In short
    answers, a common word is a theme. All this is learned from `sample`, where a form letter's light edits count once.
    """

    def __init__(self, wordings: Sequence[str], vectors: np.ndarray, candidates: np.ndarray, are_long: bool) -> None:
        self.wordings, self.vectors = wordings, vectors
        self.sample = _sample(vectors, candidates)
        sampled = [wordings[row] for row in self.sample]
        self._tfidf = TfidfVectorizer(analyzer=stems, binary=True, max_features=_MAX_STEMS, dtype=np.float32)
        self._tfidf.fit([*sampled, "placeholder"])  # It refuses an empty vocabulary.
        count = len(sampled) + _PRIOR_SENTENCES
        self._mean_vector = vectors[self.sample].sum(0) / count
        tfidf = self._tfidf.transform(sampled).toarray()
        self._mean_tfidf = tfidf.sum(0) / count
        shares = (tfidf > 0).mean(0)
        is_common = shares > (_COMMON_SHARE if are_long and len(sampled) >= _MIN_SAMPLE_FOR_COMMON else 1)
        self._common, self._common_shares = np.flatnonzero(is_common), shares[is_common].astype(np.float32)
        self._explained = np.linalg.lstsq(self._common_words(tfidf), self._join(tfidf, vectors[self.sample]))[0]

    def centre(self, vectors: np.ndarray) -> np.ndarray:
        return normalize(vectors - self._mean_vector)

    def place(self, wordings: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        """Unit vectors."""
        tfidf = self._tfidf.transform(wordings).toarray()
        return normalize(self._join(tfidf, vectors) - self._common_words(tfidf) @ self._explained)

    def points(self, rows: np.ndarray) -> np.ndarray:
        return self.place([self.wordings[row] for row in rows], self.vectors[rows])

    def batches(self) -> list[np.ndarray]:
        """All rows, in parts whose points fit in memory."""
        return np.array_split(np.arange(len(self.wordings)), len(self.wordings) // _BATCH + 1)

    def compare(self, centres: np.ndarray) -> np.ndarray:
        """Cosines, (sentences, centres)."""
        return np.vstack([self.points(rows) @ centres.T for rows in self.batches()])

    def _join(self, tfidf: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        return np.hstack([self.centre(vectors), _STEMS_WEIGHT * (tfidf - self._mean_tfidf)])

    def _common_words(self, tfidf: np.ndarray) -> np.ndarray:
        return (tfidf[:, self._common] > 0) - self._common_shares


def _sample(vectors: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """The first candidates that are no near copy of an earlier one."""
    kept = candidates[:0]
    for start in range(0, len(candidates), _BATCH):
        rows = candidates[start : start + _BATCH]
        alike = vectors[rows] @ vectors[np.concatenate([kept, rows])].T > _NEAR_COPY
        kept = np.concatenate([kept, rows[~np.tril(alike, len(kept) - 1).any(1)]])
        if len(kept) >= _MAX_SAMPLE:
            break
    return kept[:_MAX_SAMPLE]
