"""Reads the input of a report, and gives a graph to each text that has none yet."""

import logging
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from datasets_scripts.reading import ReadOptions, read_documents
from gmam.prediction.attachments import add_attachments
from gmam.screening.failures import OnError, failure_of, keep_failures
from gmam.screening.flags import flag
from gmam.screening.text import is_blank
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)


class Intake:
    """An input with any component in it counts as predictions, and is not predicted again."""

    def __init__(self, inputs: Sequence[str], options: ReadOptions, attachments: Path | None = None) -> None:
        self.documents: list[Document] = []
        self._predicted: dict[str, Document] = {}
        for path in inputs:
            documents = list(keep_failures(partial(_read, path, options, len(inputs) == 1), [path]))
            if any(document["components"] for document in documents):
                self._predicted.update((document["text"], document) for document in documents)
            self.documents += documents
        self.has_predictions = bool(self._predicted)
        if attachments:
            self.documents = list(add_attachments(self.documents, attachments))
        for failure in filter(None, map(failure_of, self.documents)):
            logger.warning(failure)
        if all(map(failure_of, self.documents)):
            raise InputError(f"{', '.join(inputs)}: there are no texts to report on.")

    @property
    def unpredicted(self) -> list[Document]:
        """One document for each distinct text that has no graph."""
        waiting = {each["text"]: each for each in self.documents if each["text"] not in self._predicted}
        return [document for text, document in waiting.items() if not is_blank(text)]

    def predict(self, model: str | None, languages: Collection[str] | None) -> list[Document]:
        """Every document, with its graph and its flags. Those depend on its row too, so copies don't share them."""
        if waiting := self.unpredicted:
            from gmam.prediction.predictor import load
            from gmam.prediction.stream import predict_documents

            for document in predict_documents(load(model, any_language=True), waiting, total=len(waiting)):
                self._predicted[document["text"]] = document
        for document in self.documents:
            if not document["components"] and not is_blank(document["text"]):
                graph = self._predicted[document["text"]]
                document.update({key: graph[key] for key in graph.keys() & {"components", "relations", "flags"}})
        return [flag(document, languages) for document in self.documents]


def _read(path: str, options: ReadOptions, is_alone: bool, on_error: OnError) -> Iterator[Document]:
    try:
        yield from read_documents(path, options, on_error)
    except InputError as error:
        if is_alone or not Path(path).exists():
            raise
        on_error(error)
