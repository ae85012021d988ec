"""Cuts files into parts: the runs of documents that a worker predicts and writes as one file."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.reading import READERS
from datasets_scripts.records import Results
from datasets_scripts.sources import Source, list_folder
from gmam.screening.failures import failed_document
from processing.documents import Document, InputError

# Those whose files stand alone and hold many rows.
_FORMATS = {suffix: name for name in ("parquet", "jsonl", "json", "csv", "tsv") for suffix in READERS[name].suffixes}
_PART_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Inputs:
    """The files `names` under `root`, which every machine reads by that path. The user calls it `shown`."""

    root: Path
    shown: Path
    names: list[str]


def find_inputs(path: Path, notices: Notices) -> Inputs:
    """In the order that `gmam predict` reads them."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Mount a bucket, or use gmam.BatchPredictor on it.")
    shown = path if path.is_dir() else path.parent
    names = []
    for name in list_folder(path) if path.is_dir() else [PurePosixPath(path.name)]:
        if name.suffix.lower() in _FORMATS:
            names.append(str(name))
        elif not name.name.startswith("_"):  # such as Spark's _SUCCESS
            notices.count(str(shown / name), "Files that aren't Parquet, JSON or CSV, left unread")
    if not names:
        raise InputError(f"{path} holds no Parquet, JSON Lines or CSV. `gmam convert` makes those from other formats.")
    return Inputs(shown.absolute(), shown, names)


def read_parts(
    file: dict[str, Any], *, root: Path, shown: Path, options: ReadOptions, rows: int
) -> Iterator[dict[str, str]]:
    """A task. It gives the same parts under the same names each time, so a repeat after a crash doubles nothing."""
    path, notices = root / file["name"], _KeptNotices()
    source = Source(str(shown / file["name"]), PurePosixPath(file["name"]), partial(path.open, "rb"), is_member=True)
    results = _read(source, options, notices)
    documents = (failed_document(each, [shown]) if isinstance(each, InputError) else each for each in results)
    for number, part in enumerate(_cut(documents, rows)):
        name = f"part-{file['number']:06}-{number:06}"
        yield {"name": name, "documents": json.dumps(part, default=str), "notices": notices.take()}


def _read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    try:
        yield from READERS[options.input_format or _FORMATS[source.suffix]].read(source, options, notices)
    except InputError as error:
        yield error


def _cut(documents: Iterable[Document], rows: int) -> Iterator[list[Document]]:
    """At least one part, since an empty file has its notice too."""
    part: list[Document] = []
    size = 0
    for document in documents:
        if len(part) == rows or size >= _PART_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(document)
        size += len(document["text"])
    yield part


class _KeptNotices(Notices):
    """Keeps them to be sent to the user's machine, and said there by `replay`."""

    def __init__(self) -> None:
        self._calls: list[tuple[str, str, str]] = []

    def tell(self, place: str, choice: str) -> None:
        self._calls.append(("tell", place, choice))

    def count(self, place: str, loss: str) -> None:
        self._calls.append(("count", place, loss))

    def take(self) -> str:
        calls, self._calls = self._calls, []
        return json.dumps(calls)


def replay(calls: str, notices: Notices) -> None:
    for method, place, message in json.loads(calls):
        getattr(notices, method)(place, message)
