"""Groups statements that make the same point on the same side, and finds the groups that oppose each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans

from gmam.analysis.meaning import Meaning

# Chosen with benchmarks/grouping.py. Likeness is the cosine of two points, plus a share of their sides' product.
_SIDE_SHARE = 0.5
_MIN_LIKENESS = 0.8
_MAX_BLOCK = 5000  # statements that are all compared with each other
_HEAD_CHARACTERS = 60


@dataclass
class Grouping:
    groups: list[list[int]]  # indices into the wordings, each group's head first
    opposed: list[tuple[int, int]]  # indices into the groups


def group_statements(wordings: Sequence[str], weights: Sequence[int], meaning: Meaning) -> Grouping:
    """Distinct wordings that make one point, and the groups that take opposite sides. Weights count their writers."""
    if len(wordings) < 2:
        return Grouping([[index] for index in range(len(wordings))], [])
    points, sides = meaning.match(wordings)
    vectors = np.hstack([points, _SIDE_SHARE**0.5 * sides])
    groups = _cluster(vectors)
    if len(wordings) > _MAX_BLOCK:  # a block's edge may have cut a group in two
        groups = [np.concatenate([groups[each] for each in twins]) for twins in _cluster(_means(vectors, groups))]

    centres = _means(vectors, groups)
    mirrored = centres.copy()
    mirrored[:, points.shape[1] :] *= -1
    # A long wording often asks for more than the rest do, so a short one near the centre heads the group.
    plainness = 0.05 * np.log(np.maximum(weights, 1) / np.maximum(list(map(len, wordings)), _HEAD_CHARACTERS) ** 2)
    return Grouping(
        [
            members[np.argsort(-vectors[members] @ centre - plainness[members], kind="stable")].tolist()
            for members, centre in zip(groups, centres, strict=True)
        ],
        list(_opposed(centres, mirrored)),
    )


def _cluster(vectors: np.ndarray) -> list[np.ndarray]:
    """Average linkage: groups join while their members are alike on average."""
    groups = []
    for block in _blocks(vectors, np.arange(len(vectors))):
        if len(block) == 1:
            groups.append(block)
            continue
        distances = 1 + _SIDE_SHARE - vectors[block] @ vectors[block].T
        labels = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=1 + _SIDE_SHARE - _MIN_LIKENESS
        ).fit_predict(distances)
        groups += [block[labels == label] for label in range(labels.max() + 1)]
    return groups


def _blocks(vectors: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    if len(rows) <= _MAX_BLOCK:
        return [rows]
    is_first = KMeans(2, random_state=0).fit_predict(vectors[rows]) == 0
    halves = [rows[is_first], rows[~is_first]] if 0 < is_first.sum() < len(rows) else np.array_split(rows, 2)
    return [block for half in halves for block in _blocks(vectors, half)]


def _means(vectors: np.ndarray, groups: Sequence[np.ndarray]) -> np.ndarray:
    return np.array([vectors[members].mean(axis=0) for members in groups])


def _opposed(centres: np.ndarray, mirrored: np.ndarray) -> Iterator[tuple[int, int]]:
    """Two groups oppose each other if they would be one, had either taken the other side."""
    for first in range(0, len(centres), 1000):
        rows = centres[first : first + 1000]
        likeness = rows @ mirrored.T
        for row, column in np.argwhere((likeness >= _MIN_LIKENESS) & (likeness > rows @ centres.T)).tolist():
            if first + row < column:
                yield first + row, column
