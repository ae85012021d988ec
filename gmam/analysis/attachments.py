"""Finds a row's files in a folder, by its id, and reads each as a document of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from datasets_scripts.own_reports import is_own_report
from datasets_scripts.reading import ReadOptions, read_documents
from gmam.analysis.failures import OnError, failed_document
from processing.documents import Document, InputError

_PROSE_SUFFIXES = (".pdf", ".docx", ".txt", ".md", ".html", ".htm")
# "c7-2.pdf" may be the second file of c7, but "c7-002.pdf" belongs to the longer id c7-002.
_END_OF_ID = re.compile(r"[ _(]|[-.](?!0|\d{3})|$")
_REPEAT_MARK = re.compile(r" \(row \d+\)$")  # what a table adds to a respondent's id that it has met before


class AttachmentFolder:
    """Holds `ID.pdf`, `ID_attachment_1.pdf` or `ID/letter.pdf`. A file goes to the longest id that fits its name."""

    def __init__(self, root: Path, row_ids: Iterable[str]) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder. Give --attachments the folder that holds the files.")
        self._root = root
        rows: dict[str, Counter[str]] = defaultdict(Counter)
        for row_id in (_REPEAT_MARK.sub("", row_id) for row_id in row_ids):
            rows[row_id.casefold()][row_id] += 1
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

    def read(self, path: Path, row: Document, row_id: str, on_error: OnError | None) -> Document:
        name = path.as_posix().removeprefix(f"{row_id}/")
        meta = {**row.get("meta", {}), "attached_to": row_id, "attachment": name}
        document = {"id": f"{row_id}/{name}", "text": "", "components": [], "relations": [], "meta": meta}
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
