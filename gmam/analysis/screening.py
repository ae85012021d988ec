"""What happens to texts around the model: attachments are read before it, and flags are set after it."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from gmam.analysis.attachments import AttachmentFolder
from gmam.analysis.failures import OnError
from gmam.analysis.language import is_not_english
from gmam.analysis.pointers import only_points_to_files
from gmam.analysis.rows import is_attachment, row_id, split_rows
from gmam.analysis.text import is_blank
from gmam.prediction.spool import Spool
from processing.documents import Document

ATTACHMENT_ONLY = "attachment-only"
NOT_ENGLISH = "not-english"

logger = logging.getLogger(__name__)


def add_attachments(documents: Iterable[Document], root: Path, on_error: OnError | None = None) -> Iterator[Document]:
    """Yield each row's documents, then one more for each of its files in `root`.

    An attachment's id is `ROW/FILE`, and its `meta` is the row's, plus `attached_to` and `attachment`.
    Those that came with earlier predictions are read afresh.
    """
    with tempfile.TemporaryFile() as file:
        spool = Spool((each for each in documents if not is_attachment(each)), file)  # a file's row may come last
        folder = AttachmentFolder(root, (row_id(row[0]) for row in split_rows(spool)))
        for row in split_rows(spool):
            paths = folder.files_by_id.get(row_id(row[0]), [])
            for document in row:
                yield _with_flags(document, [ATTACHMENT_ONLY]) if paths and is_blank(document["text"]) else document
            for path in paths:
                yield folder.read(path, row[0], row_id(row[0]), on_error)
    if folder.unmatched:
        logger.warning(
            f"{root}: {len(folder.unmatched):,} file(s) match no id and were not read, such as "
            f"{folder.unmatched[0]}. Name each ID.pdf or ID_1.pdf, or put it in a folder named ID."
        )


def flag(document: Document, *, any_language: bool = False) -> Document:
    """A document that has its graph, with the flags that it deserves now. Nothing else of it changes."""
    if is_blank(document["text"]):
        points = ATTACHMENT_ONLY in document.get("flags", ()) or only_points_to_files(document)
        return _with_flags(document, [ATTACHMENT_ONLY] * points)
    if only_points_to_files(document):
        return _with_flags(document, [ATTACHMENT_ONLY])
    return _with_flags(document, [NOT_ENGLISH] * (not any_language and is_not_english(document["text"])))


def _with_flags(document: Document, ours: list[str]) -> Document:
    flags = [each for each in document.get("flags", ()) if each not in (ATTACHMENT_ONLY, NOT_ENGLISH)] + ours
    return {key: value for key, value in {**document, "flags": flags}.items() if key != "flags" or flags}
