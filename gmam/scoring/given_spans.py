"""Scores for types and links when the spans are given, as in Morio et al. (2020)."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from gmam.scoring.counts import CountsByLabel, Item, Tally, add_up, count_matches, rows, total
from gmam.scoring.items import links, span, typed_spans
from gmam.scoring.pairing import pair_documents
from processing.documents import Document, InputError

GIVEN_SPANS = "given-spans"
# CDCP's test set has a single one, which would be a fifth of the macro average.
RARE_TYPE = "reference"


def score_given_spans(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, Any]:
    """Link F1 over directed pairs, macro F1 over gold's types, and their mean, from 0 to 100.

    `link_labels` scores the labels of only those gold links that were predicted. It is the paper's figure
    for all gold links when every pair is predicted, as with a threshold of 0.
    """
    tallies = tally_given_spans(gold, predicted)
    counts = add_up(tallies)
    return {
        "scorer": GIVEN_SPANS,
        "documents": len(tallies),
        **rates_given_spans(counts),
        "type_labels": rows(counts["type"]),
        "link_labels": rows(counts["label"]),
    }


def rates_given_spans(counts: Tally) -> dict[str, float]:
    types, pairs = counts["type"], total(counts["link"])
    rates = {**pairs.rates("link_"), "type_f1": _macro_f1(types)}
    if RARE_TYPE in types:
        common = {label: row for label, row in types.items() if label != RARE_TYPE}
        rates["type_f1_without_reference"] = _macro_f1(common)
    return {**rates, "mean_f1": (pairs.f1 + rates["type_f1"]) / 2}


def tally_given_spans(gold: Iterable[Document], predicted: Iterable[Document]) -> list[Tally]:
    """The counts behind `score_given_spans`, for each document in gold's order."""
    tallies = []
    for number, (expected, found) in enumerate(pair_documents(gold, predicted), 1):
        if strays := set(map(span, found["components"])) - set(map(span, expected["components"])):
            start, end = min(strays)
            raise InputError(
                f"document {expected.get('id', number)!r} has a predicted span, {start} to {end}, that gold "
                "lacks. Predict with --given-spans, or score without it."
            )
        gold_links, predicted_links = links(expected), links(found)
        gold_pairs = {link.place for link in gold_links}
        predicted_pairs = {link.place for link in predicted_links}
        tallies.append(
            {
                "type": count_matches(typed_spans(expected), typed_spans(found)),
                "link": count_matches(
                    (Item("link", pair) for pair in gold_pairs),
                    (Item("link", pair) for pair in predicted_pairs),
                ),
                "label": count_matches(
                    (link for link in gold_links if link.place in predicted_pairs),
                    (link for link in predicted_links if link.place in gold_pairs),
                ),
            }
        )
    return tallies


def _macro_f1(table: CountsByLabel) -> float:
    return fmean([counts.f1 for counts in table.values() if counts.gold] or [0.0])
