"""Groups statements that make the same point on the same side, and finds the groups that oppose each other."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans

from gmam.analysis.matcher import SIDE_WIDTH
from gmam.analysis.meaning import Meaning

# What point, subject and side weigh in two statements' likeness. Chosen with benchmarks/grouping.py.
_SHARES = (0.6, 0.4, 0.25)
_MIN_LIKENESS = 0.8
_SHORTNESS_COST = 0.1  # One word in five that differs is another demand; one in twenty is seldom.
_SHORT, _LONG = 25, 110  # characters
_MAX_BLOCK = 5000  # statements that are all compared with each other


def group_statements(wordings: Sequence[str], weights: Sequence[int], meaning: Meaning) -> list[list[int]]:
    """The places of distinct wordings that make one point, each group's head first. Weights count their writers."""
    if len(wordings) < 2:
        return [[index] for index in range(len(wordings))]
    rows = _describe(wordings, meaning)
    groups = _cluster(rows)
    if len(rows) > _MAX_BLOCK:  # a block's edge may have cut a group in two
        groups = [np.concatenate([groups[each] for each in twins]) for twins in _cluster(_means(rows, groups))]
    centres = _means(rows, groups)
    # A long wording often asks for more than the rest do, so a short, common one near the centre is the head.
    plainness = 0.05 * np.log(np.array(weights) / np.maximum(list(map(len, wordings)), _LONG / 2) ** 2)
    return [
        members[np.argsort(-rows[members, 1:] @ centre[1:] - plainness[members], kind="stable")].tolist()
        for members, centre in zip(groups, centres, strict=True)
    ]


def find_opposed(groups: Sequence[Sequence[str]], meaning: Meaning) -> Iterator[tuple[int, int]]:
    """Two groups of wordings oppose each other if they would be one, had either taken the other side."""
    if len(groups) < 2:
        return
    rows = _describe([wording for group in groups for wording in group], meaning)
    centres = _means(rows, np.split(np.arange(len(rows)), np.cumsum(list(map(len, groups[:-1])))))
    mirrored = centres.copy()
    mirrored[:, -SIDE_WIDTH:] *= -1
    for start in range(0, len(centres), 1000):
        for row, second in np.argwhere(_likeness(centres[start : start + 1000], mirrored) >= _MIN_LIKENESS).tolist():
            first = start + row
            if first < second and centres[first, -SIDE_WIDTH:] @ centres[second, -SIDE_WIDTH:] < 0:
                yield first, second


def _describe(wordings: Sequence[str], meaning: Meaning) -> np.ndarray:
    """A row for each: what its shortness costs, then its point, its subject and its side."""
    points, sides = meaning.match(wordings)
    parts = [share**0.5 * part for share, part in zip(_SHARES, (points, meaning.embed(wordings), sides), strict=True)]
    cost = _SHORTNESS_COST * np.log(_LONG / np.clip(list(map(len, wordings)), _SHORT, _LONG))
    return np.column_stack([cost.astype(points.dtype), *parts])


def _likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """It is linear in each row, so that of two groups' mean rows is the mean over their pairs."""
    return first[:, 1:] @ second[:, 1:].T - (first[:, :1] + second[:, 0]) / 2


def _cluster(rows: np.ndarray) -> list[np.ndarray]:
    """Average linkage: groups join while their members are alike on average."""
    most = sum(_SHARES)
    linkage = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=most - _MIN_LIKENESS
    )
    groups = []
    for block in _blocks(rows, np.arange(len(rows))):
        labels = linkage.fit_predict(most - _likeness(rows[block], rows[block])) if len(block) > 1 else np.array([0])
        groups += [block[labels == label] for label in range(labels.max() + 1)]
    return groups


def _blocks(rows: np.ndarray, block: np.ndarray) -> list[np.ndarray]:
    if len(block) <= _MAX_BLOCK:
        return [block]
    is_first = KMeans(2, random_state=0).fit_predict(rows[block]) == 0
    halves = [block[is_first], block[~is_first]] if 0 < is_first.sum() < len(block) else np.array_split(block, 2)
    return [part for half in halves for part in _blocks(rows, half)]


def _means(rows: np.ndarray, groups: Sequence[np.ndarray]) -> np.ndarray:
    return np.array([rows[members].mean(axis=0) for members in groups])
