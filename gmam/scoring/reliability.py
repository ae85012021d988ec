"""Whether scores mean what they say: the chance that an item is right under the `gmam` scorer."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from gmam.scoring.counts import Counts
from gmam.scoring.items import typed_links, typed_spans
from gmam.scoring.pairing import pair_documents
from processing.documents import Document, InputError

BINS = 10
THRESHOLDS = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)

Outcome = tuple[float, bool]  # a prediction's score, and whether it is right


def reliability(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    *,
    bins: int = BINS,
    thresholds: Sequence[float] = THRESHOLDS,
) -> dict[str, Any]:
    """A reliability table for components and for relations, and how links fare above each threshold.

    In the tables, scores, accuracy and expected calibration error run from 0 to 1. Under `thresholds`,
    precision, recall and F1 run from 0 to 100.
    """
    outcomes = scored_outcomes(gold, predicted)
    gold_links = sum(len(document["relations"]) for document in gold)
    by_threshold = []
    for threshold in thresholds:
        kept = [right for score, right in outcomes["relations"] if score >= threshold]
        by_threshold.append({"threshold": threshold, **Counts(sum(kept), len(kept), gold_links).row()})
    return {**{kind: _bin(items, bins) for kind, items in outcomes.items()}, "thresholds": by_threshold}


def scored_outcomes(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, list[Outcome]]:
    """The outcome of each of the predicted `components` and `relations`: what calibration is fitted to."""
    outcomes: dict[str, list[Outcome]] = {"components": [], "relations": []}
    for number, (expected, found) in enumerate(pair_documents(gold, predicted), 1):
        for kind, items in (("components", typed_spans), ("relations", typed_links)):
            unmatched = set(items(expected))
            for prediction, item in zip(found[kind], items(found), strict=True):
                if prediction.get("score") is None:
                    raise InputError(
                        f'predicted document {found.get("id", number)!r} has {kind} without a "score", '
                        "which reliability needs."
                    )
                outcomes[kind].append((prediction["score"], item in unmatched))
                unmatched.discard(item)
    return outcomes


def _bin(outcomes: list[Outcome], bins: int) -> dict[str, Any]:
    members: list[list[Outcome]] = [[] for _ in range(bins)]
    for score, right in outcomes:
        members[min(int(score * bins), bins - 1)].append((score, right))
    rows = [
        {
            "from": index / bins,
            "to": (index + 1) / bins,
            "count": len(inside),
            "mean_score": fmean(score for score, _ in inside),
            "accuracy": fmean(right for _, right in inside),
        }
        for index, inside in enumerate(members)
        if inside
    ]
    error = sum(row["count"] / len(outcomes) * abs(row["accuracy"] - row["mean_score"]) for row in rows)
    return {"expected_calibration_error": float(error), "bins": rows}
