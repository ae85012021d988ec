"""Groups statements that make the same point on the same side, and finds the groups that oppose each other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans

from gmam.analysis.matcher import SIDE_WIDTH
from gmam.analysis.meaning import Meaning
from gmam.screening.text import split_words

# These were chosen with benchmarks/grouping.py.
_SHARES = (0.8, 0.2, 0.4)  # what point, subject and side weigh in two statements' likeness
_MIN_LIKENESS = 0.92
_MAX_GAP = 1.8  # between two groups' points, as a multiple of the spread within either
_LEAST_SPREAD = 0.075
_SPREAD_LENGTH = 170  # characters. A long statement has paraphrases far from it, and a short one hasn't.

_MAX_BLOCK = 5000  # statements that are all compared with each other
_PLAIN_LENGTH = 55
_REMOVABLE_NEGATION = re.compile(r"\b(?:do not|don['’]t|not|never|nicht)\b|^no |n['’]t\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Cluster:
    """Likeness is a product of rows, so that of two clusters' mean rows is the mean over their pairs."""

    members: list[int]
    row: np.ndarray
    point: np.ndarray
    spread: float  # the mean distance between its members' points

    @classmethod
    def of(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        members = [member for part in parts for member in part.members]
        shares = np.array([len(part.members) / len(members) for part in parts], np.float32)
        row, point = shares @ [part.row for part in parts], shares @ [part.point for part in parts]
        return cls(members, row, point, (1 - point @ point) * len(members) / (len(members) - 1))


def group_statements(
    wordings: Sequence[str], weights: Sequence[int], meaning: Meaning, *, heed_gaps: bool = True
) -> list[list[int]]:
    """The places of distinct wordings that make one point, each group's head first. Weights count their writers."""
    if len(wordings) < 2:
        return [[index] for index in range(len(wordings))]
    alone = _describe(wordings, meaning)
    clusters = _join(alone, heed_gaps)
    if len(alone) > _MAX_BLOCK:  # a block's edge may have cut a group in two
        clusters = _join(clusters, heed_gaps)
    # A long wording often asks for more than the rest do, so a short, common one near the centre is the head.
    plainness = 0.05 * np.log(np.array(weights) / np.maximum(list(map(len, wordings)), _PLAIN_LENGTH) ** 2)
    return [
        sorted(each.members, key=lambda member: (-round(alone[member].row @ each.row + plainness[member], 4), member))
        for each in clusters
    ]


def find_opposed(groups: Sequence[Sequence[str]], meaning: Meaning) -> Iterator[tuple[int, int]]:
    """Two groups of wordings oppose each other if they would be one, had either taken the other side."""
    if len(groups) < 2:
        return
    alone = iter(_describe([wording for group in groups for wording in group], meaning))
    clusters = [_Cluster.of([next(alone) for _ in group]) for group in groups]
    rows = np.array([each.row for each in clusters])
    mirrored = np.hstack([rows[:, :-SIDE_WIDTH], -rows[:, -SIDE_WIDTH:]])
    for start in range(0, len(rows), 1000):
        near = np.argwhere(rows[start : start + 1000] @ mirrored[start:].T >= _MIN_LIKENESS) + start
        for first, second in near[near[:, 0] < near[:, 1]].tolist():
            disagree = rows[first, -SIDE_WIDTH:] @ rows[second, -SIDE_WIDTH:] < 0
            if disagree and not _stand_apart([clusters[first]], [clusters[second]]):
                yield first, second


def _describe(wordings: Sequence[str], meaning: Meaning) -> list[_Cluster]:
    points, sides = meaning.match(wordings)
    parts = points, meaning.embed(wordings), _part_negations(wordings, sides)
    rows = np.hstack([share**0.5 * part for share, part in zip(_SHARES, parts, strict=True)])
    return [
        _Cluster([index], rows[index], points[index], (len(wording) / _SPREAD_LENGTH) ** 2)
        for index, wording in enumerate(wordings)
    ]


def _part_negations(wordings: Sequence[str], sides: np.ndarray) -> np.ndarray:
    """The matcher can miss a "not", and so put a wording on one side with its own negation. The plain one is surer."""
    places = {tuple(split_words(wording)): place for place, wording in enumerate(wordings)}
    parted = sides.copy()
    for place, wording in enumerate(wordings):
        rest, count = _REMOVABLE_NEGATION.subn("", wording)
        plain = places.get(tuple(split_words(rest))) if count == 1 else None
        if plain is not None and sides[place] @ sides[plain] > 0:
            parted[place] = -sides[plain]
    return parted


def _join(clusters: Sequence[_Cluster], heed_gaps: bool) -> list[_Cluster]:
    """Average linkage: clusters join while their members are alike on average, unless a gap parts them."""
    rows, most = np.array([each.row for each in clusters]), sum(_SHARES)
    linkage = AgglomerativeClustering(1, metric="precomputed", linkage="average", compute_distances=True)
    joined = []
    for block in _blocks(rows, np.arange(len(rows))):
        branches = dict(enumerate([clusters[index]] for index in block))
        if len(block) > 1:
            tree = linkage.fit(most - rows[block] @ rows[block].T)
            for number, pair in enumerate(tree.children_[tree.distances_ <= most - _MIN_LIKENESS], len(block)):
                first, second = map(branches.pop, pair)
                is_parted = heed_gaps and _stand_apart(first, second)
                branches[number] = first + second if is_parted else [_Cluster.of(first + second)]
        joined += [cluster for branch in branches.values() for cluster in branch]
    return joined


def _stand_apart(first: Sequence[_Cluster], second: Sequence[_Cluster]) -> bool:
    """Two demands in one frame are nearer than many a loose paraphrase, but each one's own wordings are far nearer."""
    gap = 1 - _Cluster.of(first).point @ _Cluster.of(second).point
    return gap >= _MAX_GAP * max(_LEAST_SPREAD, *(each.spread for each in (*first, *second)))


def _blocks(rows: np.ndarray, block: np.ndarray) -> list[np.ndarray]:
    if len(block) <= _MAX_BLOCK:
        return [block]
    is_first = KMeans(2, random_state=0).fit_predict(rows[block]) == 0
    halves = [block[is_first], block[~is_first]] if 0 < is_first.sum() < len(block) else np.array_split(block, 2)
    return [part for half in halves for part in _blocks(rows, half)]
