"""Reads the input of a report, and gives a graph to each text that has none yet."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from datasets_scripts.own_reports import OwnReportError
from datasets_scripts.reading import ReadOptions, read_documents
from datasets_scripts.sources import Source
from gmam.analysis.in_memory import documents_of
from gmam.analysis.repeats import InputFile, holds_graph, without_repeats
from gmam.prediction.attachments import add_attachments
from gmam.screening.failures import failed_document, failure_of
from gmam.screening.text import is_blank
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)

_GRAPH_KEYS = "components", "relations", "flags", "predicted_by"


class Intake:
    """A file that names a model or has any component counts as predictions, and is not predicted again."""

    def __init__(
        self, inputs: str | os.PathLike[str] | Iterable[Any], options: ReadOptions, attachments: Path | None = None
    ) -> None:
        """`inputs` are a path, a list of `Path`s, or what `documents_of` takes."""
        if isinstance(inputs, str | os.PathLike):
            inputs = [_one_path(inputs)]
        elif isinstance(inputs, Mapping) and "text" in inputs:
            inputs = [inputs]
        elif isinstance(inputs, Mapping):
            raise InputError(f"a mapping of {list(inputs)[:5]} is no list of texts. Give one split, or a list of rows.")
        elif not hasattr(inputs, "itertuples"):
            inputs = list(inputs)
        are_paths = all(isinstance(each, os.PathLike) for each in inputs)
        self.paths, self.attachments = list(map(os.fspath, inputs)) if are_paths else [], attachments
        files = without_repeats([file for path in self.paths for file in _read(path, options, len(self.paths) == 1)])
        if not self.paths:
            documents = documents_of(inputs, options)
            files = [InputFile("the input", documents, any(map(holds_graph, documents)))]
        self.documents = [document for file in files for document in file.documents]
        bare = {each for each in inputs if isinstance(each, str)} if isinstance(inputs, list) else set()
        self._predicted = {each["text"]: each for file in files for each in _predictions_in(file, bare)}
        self.has_predictions = bool(self._predicted)
        if attachments:
            self.documents = list(add_attachments(self.documents, attachments))
        for failure in filter(None, map(failure_of, self.documents)):
            logger.warning(failure)
        if all(map(failure_of, self.documents)):
            raise InputError(f"{', '.join(self.paths) or 'the input'}: there are no texts to report on.")

    @property
    def unpredicted(self) -> list[Document]:
        """One document for each distinct text that has no graph."""
        waiting = {each["text"]: each for each in self.documents if each["text"] not in self._predicted}
        return [document for text, document in waiting.items() if not is_blank(text)]

    def predict(self, model: Any) -> list[Document]:
        """Every document, with its graph."""
        if waiting := self.unpredicted:
            from gmam.prediction.predictor import load
            from gmam.prediction.stream import predict_documents

            predictor = model if hasattr(model, "stream") else load(model, any_language=True)
            for document in predict_documents(predictor, waiting, total=len(waiting)):
                self._predicted[document["text"]] = document
        for document in self.documents:
            if not document["components"] and not is_blank(document["text"]):
                graph = self._predicted[document["text"]]
                document.update({key: graph[key] for key in _GRAPH_KEYS if key in graph})
        return self.documents


def _predictions_in(file: InputFile, bare_texts: set[str]) -> list[Document]:
    """A row with no graph is a new text if it came as a string, or if it names no model where others do."""
    may_be_empty = file.has_graphs and not any("predicted_by" in each for each in file.documents)
    return [each for each in file.documents if holds_graph(each) or (may_be_empty and each["text"] not in bare_texts)]


def _one_path(name: str | os.PathLike[str]) -> Path:
    if isinstance(name, str) and not os.path.exists(name):  # noqa: PTH110 (a text may be too long for a Path)
        raise InputError(f"{name[:80]!r} is no file or folder. To summarise texts, give them in a list.")
    return Path(name)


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
            files[-1].has_graphs |= holds_graph(document)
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
