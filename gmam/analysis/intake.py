"""Reads the input of a report, and gives a graph to each text that has none yet."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

from datasets_scripts.own_reports import OwnReportError
from datasets_scripts.reading import ReadOptions, read_documents
from datasets_scripts.sources import Source
from gmam.analysis.repeats import InputFile, without_repeats
from gmam.prediction.attachments import add_attachments
from gmam.screening.failures import failed_document, failure_of
from gmam.screening.flags import flag
from gmam.screening.text import is_blank
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)


class Intake:
    """A file with any component in it counts as predictions, and is not predicted again."""

    def __init__(self, inputs: Sequence[str], options: ReadOptions, attachments: Path | None = None) -> None:
        files = without_repeats([file for path in inputs for file in _read(path, options, len(inputs) == 1)])
        self.documents = [document for file in files for document in file.documents]
        self._predicted = {each["text"]: each for file in files if file.has_graphs for each in file.documents}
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


def _read(path: str, options: ReadOptions, is_alone: bool) -> list[InputFile]:
    files: list[InputFile] = []
    in_brat: list[InputFile] = []

    def begin(source: Source | None) -> None:
        files.append(InputFile(source.place if source else path))
        if source and source.companion(".ann"):
            in_brat.append(files[-1])

    def fail(error: InputError) -> None:
        files[-1].documents.append(failed_document(error, [path]))

    try:
        for document in read_documents(path, options, fail, begin):
            files[-1].documents.append(document)
            files[-1].has_graphs |= bool(document["components"])
    except InputError as error:
        if is_alone or not Path(path).exists():
            raise
        if not isinstance(error, OwnReportError):
            begin(None)
            fail(error)
    if any(file.has_graphs for file in in_brat):  # Then an empty .ann says that its text has no argument.
        for file in in_brat:
            file.has_graphs = True
    return files
