"""Finds the centres of the themes in a sample of sentences."""

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.preprocessing import normalize

_MAX_CLUSTERS = 28  # Some are merged or dropped.
_TRIALS, _STEPS = 20, 4
_UNRELATED = 0.1  # a cosine that says nothing
_MIN_FIT_TO_OTHERS = 0.15
_SAME_THEME = 0.6


def find_centres(points: np.ndarray) -> np.ndarray:
    """Unit vectors, (themes, width). Any one k-means is partly luck, so Ward's method finds what many agree on."""
    count = min(_MAX_CLUSTERS, round(1.5 * len(points) ** 0.5), len(points))
    if count < 2:
        return points
    random = np.random.default_rng(0)
    trials = [_k_means(points, points[random.choice(len(points), count, replace=False)]) for _ in range(_TRIALS)]
    profiles = normalize(np.maximum(points @ np.vstack(trials).T - _UNRELATED, 0))
    labels = AgglomerativeClustering(count).fit_predict(profiles)
    labels = (points @ normalize(_sums(points, labels)).T).argmax(1)
    fits = _fit_the_others(points, labels)
    return _merge_alike(points[fits], labels[fits]) if fits.any() else points[:1]


def _k_means(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """By cosine, which scikit-learn's doesn't offer."""
    for _ in range(_STEPS):
        centres = normalize(_sums(points, (points @ centres.T).argmax(1)))
    return centres


def _fit_the_others(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Which points are near the rest of their cluster. Left in, a stray would draw a small one's centre to itself."""
    _, places, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    others = normalize(_sums(points, labels)[places] - points)
    return ((points * others).sum(1) >= _MIN_FIT_TO_OTHERS) | (sizes[places] == 1)


def _merge_alike(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The centres, where clusters are one if their points are nearly as like each other's as like their own."""
    sums, sizes = _sums(points, labels), np.unique(labels, return_counts=True)[1]
    if len(sums) < 2:
        return normalize(sums)
    between = sums @ sums.T / np.outer(sizes, sizes)
    within = np.where(sizes > 1, (between.diagonal() * sizes - 1) / np.maximum(sizes - 1, 1), 1).clip(_UNRELATED)
    distances = (1 - between / np.sqrt(np.outer(within, within))).clip(0)
    merger = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=1 - _SAME_THEME)
    return normalize(_sums(sums, merger.fit_predict(distances)))


def _sums(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return (np.unique(labels)[:, None] == labels).astype(points.dtype) @ points
