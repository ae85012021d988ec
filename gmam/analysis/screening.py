"""What happens to texts before the model: they are flagged, and their attachments are read."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gmam.analysis.attachments import AttachmentFolder
from gmam.analysis.language import is_not_english
from gmam.analysis.pointers import only_points_to_files
from processing.documents import Document, InputError

ATTACHMENT_ONLY = "attachment-only"
NOT_ENGLISH = "not-english"

logger = logging.getLogger(__name__)


def screen(
    documents: Iterable[Document],
    attachments: Path | None = None,
    on_error: Callable[[InputError], None] | None = None,
    *,
    any_language: bool = False,
) -> Iterator[Document]:
    """Yield each document with its flags, then one more document for each of its files in `attachments`.

    An attachment's id is `ROW/FILE`, and its `meta` is the row's, plus `attached_to` and `attachment`.
    A file that can't be read goes to `on_error`, or is raised if there is none.
    With `any_language`, no text is flagged `not-english`, even one that came with that flag.
    """
    folder = AttachmentFolder(Path(attachments)) if attachments else None
    for document in documents:
        row = row_id(document)
        paths = folder.claim(row) if folder else []
        yield _flag(document, any_language, has_files=bool(paths))
        if folder:
            for path in paths:
                for attached in folder.read(path, document, row, on_error or _raise):
                    yield _flag(attached, any_language)
    if folder and folder.unmatched:
        logger.warning(
            f"{attachments}: {len(folder.unmatched):,} file(s) match no id and were not read, such as "
            f"{min(folder.unmatched)}. Name each ID.pdf or ID_1.pdf, or put it in a folder named ID."
        )


def row_id(document: Document) -> str:
    """The id of the row behind a document, which its other answers and its attachments share."""
    meta = document.get("meta") or {}
    if "attached_to" in meta and "attachment" in meta:
        return str(meta["attached_to"])
    if "respondent" in meta and "column" in meta:
        return str(meta["respondent"])
    return document.get("id") or ""


def _flag(document: Document, any_language: bool, has_files: bool = False) -> Document:
    flags = document.get("flags") or []
    if any_language and NOT_ENGLISH in flags:
        flags = [flag for flag in flags if flag != NOT_ENGLISH]
        document = {**document, "flags": flags}
    if only_points_to_files(document) or (has_files and not document["text"].strip()):
        flag = ATTACHMENT_ONLY
    elif not any_language and document["text"].strip() and is_not_english(document["text"]):
        flag = NOT_ENGLISH
    else:
        return document
    return document if flag in flags else {**document, "flags": [*flags, flag]}


def _raise(error: InputError) -> None:
    raise error
