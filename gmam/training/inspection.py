"""What a set of annotated documents holds, and what training would lose of it."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from gmam.training.data import Splits, find_copies
from processing.alignment import REMEDIES
from processing.documents import Document

_EXAMPLES = 3


def inspect_splits(splits: Splits, processor: Any) -> dict[str, Any]:
    documents = [*splits.train, *splits.dev]
    words, subwords, windowed = [], [], 0
    problems: dict[str, dict[str, Any]] = {}
    for document in documents:
        windows, found = processor.encode_gold(document)
        words.append(len(document["text"].split()))
        subwords += [len(window.input_ids) for window in windows]
        windowed += any(window.cut_after for window in windows)
        for kind, count in found.items():
            problem = problems.setdefault(kind, {"count": 0, "outcome": REMEDIES[kind], "documents": []})
            problem["count"] += count
            problem["documents"].append(document["id"])

    sides = [
        {**document, "id": (index >= len(splits.train), document["id"])} for index, document in enumerate(documents)
    ]
    copies: list[Any] = find_copies(sides)
    return {
        "documents": {"train": len(splits.train), "dev": len(splits.dev)},
        "without_components": sum(not document["components"] for document in documents),
        "component_labels": _count_labels(documents, "components"),
        "relation_labels": _count_labels(documents, "relations"),
        "words": {"least": min(words), "median": statistics.median(words), "most": max(words)},
        "longest_window": max(subwords, default=0),
        "windowed": windowed,
        "copies": [[id for _, id in group] for group in copies],
        "shared_between_splits": [[id for _, id in group] for group in copies if group[0][0] != group[-1][0]],
        "problems": problems,
    }


def describe(report: dict[str, Any]) -> str:
    counts, words = report["documents"], report["words"]
    lines = [
        f"Documents: {counts['train']:,} to train on, {counts['dev']:,} for dev; "
        f"{report['without_components']:,} have no components.",
        f"Words: {words['least']:,} to {words['most']:,}, median {words['median']:,g}; "
        f"{report['windowed']:,} text(s) need several windows.",
    ]
    for kind in ("component", "relation"):
        labels = ", ".join(f"{label!r} {count:,}" for label, count in report[f"{kind}_labels"].items())
        lines.append(f"{kind.capitalize()}s: {labels or 'none'}.")
    for key, title in (
        ("copies", "Texts that occur twice or more"),
        ("shared_between_splits", "Texts in both train and dev, which flatter dev scores"),
    ):
        if report[key]:
            lines.append(f"{title}: {len(report[key]):,} ({_some([' = '.join(ids) for ids in report[key]])}).")
    for kind, problem in report["problems"].items():
        lines.append(
            f"{kind.capitalize()}: {problem['count']:,}, {problem['outcome']} (in {_some(problem['documents'])})."
        )
    if not report["problems"]:
        lines.append("The model can express every annotation that was read.")
    return "\n".join(lines)


def _count_labels(documents: Sequence[Document], kind: str) -> dict[str, int]:
    return dict(Counter(item["label"] for document in documents for item in document[kind]).most_common())


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_EXAMPLES]) + (", ..." if len(names) > _EXAMPLES else "")
