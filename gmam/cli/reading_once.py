"""Reads the inputs of `predict` and `convert`, so that a row beside its own predictions comes out once."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from datasets_scripts.files import is_device_or_pipe
from datasets_scripts.reading import ReadOptions, read_documents
from datasets_scripts.sources import Source
from gmam.analysis.repeats import InputFile, holds_graph, without_repeats
from gmam.screening.text import is_blank
from processing.documents import Document, InputError


def read_once(
    inputs: Sequence[str], options: ReadOptions, on_error: Callable[[InputError], None] | None, *, keep_graphs: bool
) -> Iterator[Document]:
    """As `read_documents`. Several files wait on disk until all are read, since the last may repeat the first."""
    paths = list(map(Path, inputs))
    is_one_file = len(paths) == 1 and not paths[0].is_dir() and paths[0].suffix.lower() != ".zip"
    if is_one_file or "-" in inputs or any(map(is_device_or_pipe, paths)):
        yield from read_documents(inputs, options, on_error)
        return

    files: list[InputFile] = []
    errors: list[InputError] = []
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:

        def begin(source: Source | None) -> None:
            files.append(InputFile(source.place if source else "a damaged zip"))

        def fail(error: InputError) -> None:
            print(json.dumps([len(files) - 1, len(errors)]), file=waiting)
            errors.append(error)

        def replay() -> Iterator[tuple[InputFile, Document | int]]:
            waiting.seek(0)
            return ((files[number], item) for number, item in map(json.loads, waiting))

        for document in read_documents(inputs, options, on_error and fail, begin):
            files[-1].has_graphs |= holds_graph(document)
            print(json.dumps([len(files) - 1, document], default=str), file=waiting)
        if len(files) > 1 and any(file.has_graphs for file in files):
            for file, item in replay():
                if isinstance(item, dict) and "text" in item:
                    file.documents.append(_fingerprint(item))
        kept = set(map(id, without_repeats(files, keep_graphs=keep_graphs)))
        for file, item in replay():
            if id(file) not in kept:
                continue
            if isinstance(item, dict):
                yield item
            elif on_error:
                on_error(errors[item])


def _fingerprint(document: Document) -> Document:
    """All that tells a repeat, so that no text is held in memory."""
    text = "" if is_blank(document["text"]) else hashlib.sha256(ascii(document["text"]).encode()).hexdigest()
    return {"id": document["id"], "text": text, "meta": document.get("meta")}
