"""How far a score depends on which documents are in the test set: intervals, and a paired test."""

from collections.abc import Iterator, Sequence

import numpy as np

from datasets_scripts.roles import BY_NAME, Roles
from gmam.scoring.counts import Counts, Tally, add_up
from gmam.scoring.given_spans import GIVEN_SPANS, rates_given_spans, tally_given_spans
from gmam.scoring.scorers import rates, tally
from processing.documents import Document

RESAMPLES = 1000


def intervals(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    scorer: str = "gmam",
    *,
    overlap: float = 1.0,
    roles: Roles = BY_NAME,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, list[float]]:
    """The 95% percentile interval of each F1, from a bootstrap over documents.

    `scorer` may also be `given-spans`.
    """
    table = _CountTable(gold, [predicted], scorer, overlap, roles)
    (counts,) = table.runs
    samples = [table.f1s(weights @ counts) for weights in _resample(len(gold), resamples, seed)]
    return dict(zip(table.names, _middle_95(samples), strict=True))


def compare(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    other: Sequence[Document],
    scorer: str = "gmam",
    *,
    overlap: float = 1.0,
    roles: Roles = BY_NAME,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, dict[str, float | list[float]]]:
    """For each F1: the other run's figure, the lead of `predicted` over it, an interval and a p-value.

    The interval is from a paired bootstrap. The p-value is two-sided, from swapping the two runs'
    predictions for random documents (approximate randomisation).
    """
    table = _CountTable(gold, [predicted, other], scorer, overlap, roles)
    ours, theirs = table.runs

    def lead(kept: np.ndarray, swapped: np.ndarray) -> np.ndarray:
        return table.f1s(kept @ ours + swapped @ theirs) - table.f1s(kept @ theirs + swapped @ ours)

    everything, nothing = np.ones(len(gold)), np.zeros(len(gold))
    observed = lead(everything, nothing)
    bounds = _middle_95([lead(weights, nothing) for weights in _resample(len(gold), resamples, seed)])
    rng = np.random.RandomState(seed)
    swaps = (rng.randint(2, size=len(gold)) for _ in range(resamples))
    by_chance = np.array([lead(1 - swapped, swapped) for swapped in swaps])
    p_values = (1 + (abs(by_chance) >= abs(observed) - 1e-9).sum(axis=0)) / (1 + resamples)
    other_f1s = table.f1s(everything @ theirs)
    return {
        name: {
            "other": float(other_f1s[index]),
            "difference": float(observed[index]),
            "interval": bounds[index],
            "p_value": float(p_values[index]),
        }
        for index, name in enumerate(table.names)
    }


class _CountTable:
    """Each run's counts as a matrix with a row for each document, so that a resample is one product."""

    def __init__(
        self, gold: Sequence[Document], runs: Sequence[Sequence[Document]], scorer: str, overlap: float, roles: Roles
    ) -> None:
        if scorer == GIVEN_SPANS:
            self._rates = rates_given_spans
            tallies = [tally_given_spans(gold, run) for run in runs]
        else:
            self._rates = rates
            tallies = [tally(gold, run, scorer, overlap=overlap, roles=roles) for run in runs]
        self._seen = add_up([add_up(run) for run in tallies])
        self.names = [name for name in self._rates(self._seen) if "f1" in name]
        self.runs = [np.array([self._flatten(counts) for counts in run], dtype=float) for run in tallies]

    def f1s(self, row: np.ndarray) -> np.ndarray:
        triples = iter(row.reshape(-1, 3).astype(int).tolist())
        figures = self._rates(
            {kind: {label: Counts(*next(triples)) for label in labels} for kind, labels in self._seen.items()}
        )
        return np.array([figures[name] for name in self.names])

    def _flatten(self, counts: Tally) -> list[int]:
        return [
            number
            for kind, labels in self._seen.items()
            for label in labels
            for number in vars(counts[kind].get(label, Counts())).values()
        ]


def _resample(size: int, resamples: int, seed: int) -> Iterator[np.ndarray]:
    """How often each document is drawn. Unlike `Generator`, `RandomState` is the same in every NumPy."""
    rng = np.random.RandomState(seed)
    for _ in range(resamples):
        yield np.bincount(rng.randint(size, size=size), minlength=size)


def _middle_95(samples: list[np.ndarray]) -> list[list[float]]:
    return np.percentile(samples, [2.5, 97.5], axis=0).T.tolist()
