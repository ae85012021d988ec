"""Lay out the results of `gmam evaluate` as plain-text tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gmam.scoring.given_spans import GIVEN_SPANS

Results = Mapping[str, Any]
Table = list[list[str]]

_HEADER = ["precision", "recall", "F1", "correct", "predicted", "gold"]
_F1_NAMES = {
    "component_f1": "component F1",
    "relation_f1": "relation F1",
    "link_f1": "link F1",
    "type_f1": "type F1, macro",
    "type_f1_without_reference": "  without reference",
    "mean_f1": "mean",
}


def format_results(results: Results) -> str:
    title = f"{results['documents']} document{'s' * (results['documents'] != 1)}, "
    title += "spans given" if results["scorer"] == GIVEN_SPANS else f"{results['scorer']} scorer"
    if results.get("overlap", 1) != 1:
        title += f", spans matched at {100 * results['overlap']:g}% overlap"
    tables = [_headline(results), _by_label(results)]
    if "errors" in results:
        tables += _errors(results["errors"])
    if "reliability" in results:
        tables += _reliability(results["reliability"])
    return "\n\n".join([title, *map(_align, tables)])


def _headline(results: Results) -> Table:
    table = [["", "score"]]
    if "intervals" in results:
        table[0] += ["95% interval"]
    if "against" in results:
        table[0] += ["other run", "difference", "95% interval", "p"]
    for key, name in _F1_NAMES.items():
        if key not in results:
            continue
        row = [name, f"{results[key]:.2f}"]
        if "intervals" in results:
            row += ["{:.1f} to {:.1f}".format(*results["intervals"][key])]
        if "against" in results:
            test = results["against"][key]
            interval = "{:+.1f} to {:+.1f}".format(*test["interval"])
            row += [f"{test['other']:.2f}", f"{test['difference']:+.2f}", interval, f"{test['p_value']:.3f}"]
        table.append(row)
    return table


def _by_label(results: Results) -> Table:
    if results["scorer"] == GIVEN_SPANS:
        return [
            ["", *_HEADER],
            ["types"],
            *_label_rows(results["type_labels"]),
            ["links", *_rates(results, "link_")],
            ["labels of the gold links found"],
            *_label_rows(results["link_labels"]),
        ]
    table = [["", *_HEADER]]
    for kind in ("component", "relation"):
        labels = results[f"{kind}_labels"]
        table += [
            [f"{kind}s", *_rates(results, f"{kind}_"), *_counts(*labels.values())],
            *_label_rows(labels),
        ]
    return table


def _label_rows(labels: Results) -> Table:
    return [[f"  {label or '(no label)'}", *_rates(row), *_counts(row)] for label, row in labels.items()]


def _rates(row: Results, prefix: str = "") -> list[str]:
    return [f"{row[prefix + key]:.2f}" for key in ("precision", "recall", "f1")]


def _counts(*rows: Results) -> list[str]:
    return [str(sum(row[key] for row in rows)) for key in ("correct", "predicted", "gold")]


def _errors(errors: Results) -> Iterator[Table]:
    for kind in ("components", "relations"):
        outcomes = [[f"  {name.replace('_', ' ')}", str(count)] for name, count in errors[kind].items()]
        yield [[f"outcomes of {kind}", "count"], *outcomes]
    yield [["links by distance", "recall", "correct", "gold"]] + [
        [f"  {distance}", f"{row['recall']:.2f}", str(row["correct"]), str(row["gold"])]
        for distance, row in errors["recall_by_distance"].items()
    ]


def _reliability(reliability: Results) -> Iterator[Table]:
    for kind in ("components", "relations"):
        bins = [
            [
                f"  {row['from']:.1f} to {row['to']:.1f}",
                str(row["count"]),
                f"{row['mean_score']:.2f}",
                f"{row['accuracy']:.2f}",
            ]
            for row in reliability[kind]["bins"]
        ]
        error = [
            "expected calibration error",
            "",
            "",
            f"{reliability[kind]['expected_calibration_error']:.3f}",
        ]
        yield [[f"scores of {kind}", "count", "mean score", "share right"], *bins, error]
    yield [["links scored at least", *_HEADER]] + [
        [f"  {row['threshold']:.1f}", *_rates(row), *_counts(row)] for row in reliability["thresholds"]
    ]


def _align(table: Sequence[Sequence[str]]) -> str:
    """Names go left and figures right. A row may be shorter than the header."""
    widths = [max(len(row[column]) for row in table if column < len(row)) for column in range(len(table[0]))]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip() for name, *cells in table
    )
