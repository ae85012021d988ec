"""Finds similar vectors without comparing all pairs."""

import math
from collections import defaultdict

import numpy as np

_EXACT_UP_TO = 4000
_CELLS_PER_VECTOR = 4
_MAX_CROWD = 4000
_MAX_NEIGHBOURS = 48


class Neighbours:
    """Each vector lies in the cells of its nearest of √n pivots, and meets only the vectors there."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors = vectors
        pivot_count = 1 if len(vectors) <= _EXACT_UP_TO else math.isqrt(len(vectors))
        pivots = vectors[np.random.default_rng(0).choice(len(vectors), pivot_count, replace=False)]
        self._cells = np.argsort(-vectors @ pivots.T)[:, :_CELLS_PER_VECTOR].tolist()
        self._added: dict[int, list[int]] = defaultdict(list)

    def add(self, index: int) -> None:
        for cell in self._cells[index]:
            self._added[cell].append(index)

    def nearest(self, index: int, min_similarity: float) -> list[tuple[float, int]]:
        """Among the vectors added so far, those near vector `index`, nearest first, with their cosines."""
        others = np.unique(np.concatenate([self._added[cell] for cell in self._cells[index]])).astype(int)
        similarities = self.vectors[others] @ self.vectors[index]
        near = np.flatnonzero(similarities >= min_similarity)
        near = near[np.argsort(-similarities[near], kind="stable")[:_MAX_NEIGHBOURS]]
        return list(zip(similarities[near].tolist(), others[near].tolist(), strict=True))

    def density(self, weights: np.ndarray, min_similarity: float) -> np.ndarray:
        """For each vector, the weight around it, counting for more the nearer it is."""
        residents, visitors = defaultdict(list), defaultdict(list)
        for index, cells in enumerate(self._cells):
            residents[cells[0]].append(index)
            for cell in cells:
                visitors[cell].append(index)
        density = np.zeros(len(self.vectors))
        for cell, indices in residents.items():
            crowd = visitors[cell][:_MAX_CROWD]
            closeness = (self.vectors[indices] @ self.vectors[crowd].T - min_similarity).clip(min=0)
            density[indices] = closeness @ weights[crowd]
        return density
