"""Component F1 and relation F1, end to end, under any of the scorers."""

from collections.abc import Iterable
from typing import Any

from datasets_scripts.roles import BY_NAME, Roles
from gmam.scoring.counts import Tally, add_up, count_matches, rows, total
from gmam.scoring.items import choose_scorer, default_overlap
from gmam.scoring.overlap import snap_to_gold
from gmam.scoring.pairing import pair_documents
from processing.documents import Document


def score(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    scorer: str = "gmam",
    *,
    overlap: float | None = None,
    roles: Roles = BY_NAME,
) -> dict[str, Any]:
    """Micro-averaged precision, recall and F1 from 0 to 100, and a table by label, for both kinds of item.

    With `overlap` below 1, a span is right when it shares that much of the longer of it and a gold span.
    The default is 0.5 for the scorer `sides`, and 1 for the others. `roles` say which links object.
    """
    overlap = default_overlap(scorer) if overlap is None else overlap
    tallies = tally(gold, predicted, scorer, overlap=overlap, roles=roles)
    counts = add_up(tallies)
    return {
        "scorer": scorer,
        "overlap": overlap,
        "documents": len(tallies),
        **rates(counts),
        "component_labels": rows(counts["component"]),
        "relation_labels": rows(counts["relation"]),
    }


def rates(counts: Tally) -> dict[str, float]:
    components, relations = total(counts["component"]), total(counts["relation"])
    return {
        **components.rates("component_"),
        **relations.rates("relation_"),
        "mean_f1": (components.f1 + relations.f1) / 2,
    }


def tally(
    gold: Iterable[Document], predicted: Iterable[Document], scorer: str, *, overlap: float, roles: Roles = BY_NAME
) -> list[Tally]:
    """The counts behind `score`, for each document in gold's order."""
    pairs = pair_documents(gold, predicted)
    items = choose_scorer(scorer, [expected for expected, _ in pairs], roles)
    if overlap != 1:
        pairs = [(expected, snap_to_gold(expected, found, overlap)) for expected, found in pairs]
    return [
        {
            "component": count_matches(items.components(expected), items.components(found)),
            "relation": count_matches(items.relations(expected), items.relations(found)),
        }
        for expected, found in pairs
    ]
