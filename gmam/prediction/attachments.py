"""Finds a row's files in a folder, by its id, and reads each as a document of its own."""

import logging
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from datasets_scripts.own_reports import is_own_report
from datasets_scripts.reading import ReadOptions, read_documents
from gmam.prediction.spool import Spool
from gmam.screening.failures import OnError, failed_document
from gmam.screening.flags import ATTACHMENT_ONLY, with_flags
from gmam.screening.rows import is_attachment, row_id, split_rows
from gmam.screening.text import is_blank
from processing.documents import Document, InputError

_PROSE_SUFFIXES = (".pdf", ".docx", ".txt", ".md", ".html", ".htm")
# "c7-2.pdf" may be the second file of c7, but "c7-002.pdf" belongs to the longer id c7-002.
_END_OF_ID = re.compile(r"[ _(]|[-.](?!0|\d{3})|$")
_REPEAT_MARK = re.compile(r" \(row \d+\)$")  # what a table adds to a respondent's id that it has met before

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
                yield with_flags(document, [ATTACHMENT_ONLY]) if paths and is_blank(document["text"]) else document
            for path in paths:
                yield folder.read(path, row[0], on_error)
    if folder.unmatched:
        logger.warning(
            f"{root}: {len(folder.unmatched):,} file(s) match no id and were not read, such as "
            f"{folder.unmatched[0]}. Name each ID.pdf or ID_1.pdf, or put it in a folder named ID."
        )


class AttachmentFolder:
    """Holds `ID.pdf`, `ID_attachment_1.pdf` or `ID/letter.pdf`. A file goes to the longest id that fits its name."""

    def __init__(self, root: Path, row_ids: Iterable[str]) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder. Give --attachments the folder that holds the files.")
        self._root = root
        rows: dict[str, Counter[str]] = defaultdict(Counter)
        for id in (_REPEAT_MARK.sub("", each) for each in row_ids):
            rows[id.casefold()][id] += 1
        self.files_by_id: dict[str, list[Path]] = defaultdict(list)
        self.unmatched: list[Path] = []
        for path in sorted(path.relative_to(root) for path in root.rglob("*") if path.is_file()):
            if any(part.startswith(".") for part in path.parts) or _is_report(root / path):
                continue
            name = next((name for name in _possible_ids(path) if name.casefold() in rows), None)
            if name is None:
                self.unmatched.append(path)
                continue
            fitting = rows[name.casefold()]
            owners = [name] * fitting[name] or list(fitting.elements())
            if len(owners) > 1:
                raise InputError(
                    f"{root / path}: {len(owners):,} rows have the id {name!r}, so it can't be told whose file this "
                    "is. Give the rows distinct ids, or name another --id-column."
                )
            self.files_by_id[owners[0]].append(path)

    def read(self, path: Path, row: Document, on_error: OnError | None) -> Document:
        id = row_id(row)
        name = path.as_posix().removeprefix(f"{id}/")
        meta = {**row.get("meta", {}), "attached_to": id, "attachment": name}
        document = {"id": f"{id}/{name}", "text": "", "components": [], "relations": [], "meta": meta}
        try:
            return {**document, "text": _read_text(self._root / path)}
        except InputError as error:
            if on_error:
                on_error(error)
            return failed_document(InputError(str(error), record=document), [self._root])


def _read_text(path: Path) -> str:
    if path.suffix.lower() not in _PROSE_SUFFIXES:
        raise InputError(f"{path}: not read. Save it as a PDF, DOCX or text file.")
    options = ReadOptions(input_format="text" if path.suffix.lower() == ".txt" else None)
    return "\n\n".join(document["text"] for document in read_documents(path, options))


def _is_report(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return is_own_report(file)
    return False


def _possible_ids(path: Path) -> list[str]:
    """Longest first. A subfolder's name is an id, so `7/1.pdf` belongs to row 7, and never to row 1."""
    name = path.parts[0] if len(path.parts) > 1 else path.stem
    return [name[: end.start()] for end in _END_OF_ID.finditer(name) if end.start()][::-1]
