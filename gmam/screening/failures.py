"""A row or a file that can't be read keeps its place, as a document with no text, so that it is still counted."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from processing.documents import Document, InputError, make_document

FAILED = "failed"
_CAUSE = "gmam_error"  # in `meta`, which more formats keep than `flags`

OnError = Callable[[InputError], None]


def failed_document(error: InputError, paths: Sequence[str | Path] = ()) -> Document:
    """It has the row's id and columns if they were read. The folders above `paths` are nobody else's business."""
    cause = min(
        (str(error).removeprefix(f"{Path(path).parent}{os.sep}") for path in paths), key=len, default=str(error)
    )
    known = {**(error.record or {}), "text": "", "components": [], "relations": [], "flags": [FAILED]}
    document: Document = {"id": cause.partition(": ")[0]} | make_document(known, cause)
    return {**document, "meta": {**document.get("meta", {}), _CAUSE: cause}}


def failure_of(document: Document) -> str | None:
    cause = (document.get("meta") or {}).get(_CAUSE)
    return str(cause) if cause and not document["text"] else None


def keep_failures(
    read: Callable[[OnError], Iterable[Document]], paths: Sequence[str], on_error: OnError | None = None
) -> Iterator[Document]:
    """The documents of `read`, and one in the place of each error that it reports."""
    failed: deque[Document] = deque()

    def keep(error: InputError) -> None:
        if on_error:
            on_error(error)
        failed.append(failed_document(error, paths))

    for document in read(keep):
        while failed:
            yield failed.popleft()
        yield document
    yield from failed
