"""Reads the input of a report, and gives a graph to each text that has none yet."""

import logging
from collections.abc import Sequence
from pathlib import Path

from datasets_scripts.reading import ReadOptions, read_documents
from gmam.analysis.screening import screen
from gmam.analysis.submissions import why_unread
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)


class Intake:
    """An input with any component in it counts as predictions, and is not predicted again."""

    def __init__(
        self, inputs: Sequence[str], options: ReadOptions, attachments: Path | None = None, any_language: bool = False
    ) -> None:
        self.failed = 0
        rows: list[Document] = []
        self._predicted: dict[str, Document] = {}
        for path in inputs:
            documents = self._read(path, options, is_alone=len(inputs) == 1)
            if any(document["components"] for document in documents):
                self._predicted.update((document["text"], document) for document in documents)
            rows += documents
        if not rows:
            raise InputError(f"{', '.join(inputs)}: there are no texts to report on.")
        self.has_predictions = bool(self._predicted)
        if attachments:  # They are read afresh, so those that came with the predictions would be doubled.
            rows = [row for row in rows if "attached_to" not in row.get("meta", {})]
        self.documents = list(screen(rows, attachments, logger.warning, any_language=any_language))

    @property
    def unpredicted(self) -> list[Document]:
        """One document for each distinct text that the summary can use and that has no graph."""
        waiting = (each for each in self.documents if each["text"] not in self._predicted and not why_unread(each))
        return list({document["text"]: document for document in waiting}.values())

    def predict(self, model: str | None) -> None:
        if waiting := self.unpredicted:
            from gmam.hub.loading import load
            from gmam.prediction.stream import predict_documents

            for document in predict_documents(load(model), waiting, total=len(waiting)):
                self._predicted[document["text"]] = document
        for document in self.documents:
            if not document["components"] and not why_unread(document):
                graph = self._predicted[document["text"]]
                document.update({key: graph[key] for key in graph.keys() & {"components", "relations", "flags"}})

    def _read(self, path: str, options: ReadOptions, is_alone: bool) -> list[Document]:
        try:
            return list(read_documents(path, options, self._fail))
        except InputError as error:
            if is_alone or not Path(path).exists():
                raise
            self._fail(error)
            return []

    def _fail(self, error: InputError) -> None:
        logger.warning(error)
        self.failed += 1
