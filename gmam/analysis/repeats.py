"""Keeps a row from counting twice when a command is given both a file and the predictions made from it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from gmam.analysis.columns import cells
from gmam.screening.failures import failure_of
from gmam.screening.text import is_blank
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)


@dataclass
class InputFile:
    place: str
    documents: list[Document] = field(default_factory=list)
    has_graphs: bool = False


def holds_graph(document: Document) -> bool:
    return bool(document["components"]) or "predicted_by" in document


def without_repeats(files: Sequence[InputFile], *, keep_graphs: bool = False) -> list[InputFile]:
    """Leave out each file whose rows are all among the predictions of others.

    Two batches that are numbered alike may share a form letter by chance, but not most of their distinct texts.
    With `keep_graphs` no file of graphs is left out, since two may differ on the same rows.
    """
    predicted: dict[tuple[str, str], list[tuple[str, Document]]] = defaultdict(list)
    sizes: dict[str, int] = {}
    repeats = set()
    for index, file in sorted(enumerate(files), key=lambda item: (not item[1].has_graphs, -len(item[1].documents))):
        rows = [row for row in file.documents if not failure_of(row)]
        size = len({row["text"] for row in rows if not is_blank(row["text"])})
        shared = [
            (place, row["text"])
            for row in rows
            if not (keep_graphs and file.has_graphs)
            if (place := next((at for at, other in predicted.get(_key(row), ()) if _agree(row, other)), None))
        ]
        if shared and len(shared) == len(rows):
            logger.info(f"{file.place}: its rows are counted once, as they are in {shared[0][0]} too.")
            repeats.add(index)
            continue
        for place, count in Counter(place for place, text in set(shared) if not is_blank(text)).items():
            if 2 * count > min(size, sizes[place]):
                raise InputError(
                    f"{place} holds predictions for only some rows of {file.place}, and those would count twice. "
                    "Name just one of the two, or predict again."
                )
        if file.has_graphs:
            sizes[file.place] = size
            for row in rows:
                predicted[_key(row)].append((file.place, row))
    return [file for index, file in enumerate(files) if index not in repeats]


def _key(document: Document) -> tuple[str, str]:
    """A made-up id begins with the file's path in its folder, which depends on how the file was named."""
    return document["id"].rpartition("/")[2], document["text"]


def _agree(first: Document, second: Document) -> bool:
    """Whether the columns that both have are the same. `respondent` is part of the id."""
    ours, theirs = cells(first), cells(second)
    return all(ours[name] == theirs[name] for name in (ours.keys() & theirs.keys()) - {"respondent"})
