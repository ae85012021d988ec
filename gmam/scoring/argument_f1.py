"""Component F1 and relation F1 as a script that `evaluate.load` opens. It needs one import a line."""

import json
from collections.abc import Iterable
from typing import Any

import datasets
import evaluate

from gmam.scoring.scorers import score
from processing.documents import Document, from_row, make_document

_INPUTS = """
Args:
    predictions: documents, or rows of a `Dataset` of documents.
    references: the gold documents. They are matched by id, or by position if none has one.
    scorer: "gmam" (the default), "morio", "eger" or "sides".
    overlap: the share of a span that must match (default 1, or 0.5 for "sides").
Returns:
    component_f1 and relation_f1 from 0 to 100, each with its _precision and _recall, and the tables
    component_labels and relation_labels.
"""


class ArgumentF1(evaluate.Metric):
    """Documents are stored as JSON, since Arrow would turn their optional keys into required ones."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description="Component F1 and relation F1 of argument graphs.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features(
                {"predictions": datasets.Value("string"), "references": datasets.Value("string")}
            ),
        )

    def add(self, *, prediction: Document, reference: Document) -> None:
        """Add one predicted document and its gold."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Iterable[Document], references: Iterable[Document]) -> None:
        """Add predicted documents and as many gold ones."""
        super().add_batch(predictions=_encode(predictions, "prediction"), references=_encode(references, "reference"))

    def _compute(
        self, predictions: list[str], references: list[str], scorer: str = "gmam", overlap: float | None = None
    ) -> dict[str, Any]:
        return score(map(json.loads, references), map(json.loads, predictions), scorer, overlap=overlap)


def _encode(rows: Iterable[Document], side: str) -> list[str]:
    return [
        json.dumps(make_document(from_row(row), f"{side} {number}", require_text=False), default=str)
        for number, row in enumerate(rows, 1)
    ]
