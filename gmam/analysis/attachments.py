"""Finds a row's files in a folder, by its id, and reads each as a document of its own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from datasets_scripts.reading import ReadOptions, read_documents
from processing.documents import Document, InputError

_PROSE_SUFFIXES = (".pdf", ".docx", ".txt", ".md", ".html", ".htm")
# "c7-2.pdf" is the second file of c7, but "c7-002.pdf" belongs to the longer id c7-002.
_END_OF_ID = re.compile(r"[ _(]|[-.](?!0|\d{3})|$")


class AttachmentFolder:
    """Holds `ID.pdf`, `ID_attachment_1.pdf` or `ID/letter.pdf`. Each file is read once."""

    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder. Give --attachments the folder that holds the files.")
        self._root = root
        self._files_by_id: dict[str, list[Path]] = defaultdict(list)
        self.unmatched: set[Path] = set()
        for path in sorted(path.relative_to(root) for path in root.rglob("*") if path.is_file()):
            if not any(part.startswith(".") for part in path.parts):
                self.unmatched.add(path)
                for row_id in _possible_ids(path):
                    self._files_by_id[row_id.casefold()].append(path)

    def claim(self, row_id: str) -> list[Path]:
        paths = [path for path in self._files_by_id.get(row_id.casefold(), []) if path in self.unmatched]
        self.unmatched.difference_update(paths)
        return paths

    def read(
        self, path: Path, row: Document, row_id: str, on_error: Callable[[InputError], None]
    ) -> Iterator[Document]:
        if path.suffix.lower() not in _PROSE_SUFFIXES:
            on_error(InputError(f"{self._root / path}: not read. Save it as a PDF, DOCX or text file."))
            return
        options = ReadOptions(input_format="text" if path.suffix.lower() == ".txt" else None)
        try:
            texts = [document["text"] for document in read_documents(self._root / path, options)]
        except InputError as error:
            on_error(error)
        except OSError as error:
            on_error(InputError(f"{self._root / path}: {error.strerror}."))
        else:
            name = path.as_posix().removeprefix(f"{row_id}/")
            yield {
                "id": f"{row_id}/{name}",
                "text": "\n\n".join(texts),
                "components": [],
                "relations": [],
                "meta": {**row.get("meta", {}), "attached_to": row_id, "attachment": name},
            }


def _possible_ids(path: Path) -> set[str]:
    """A subfolder's name is an id. So `7/1.pdf` belongs to row 7, and never to row 1."""
    name = path.parts[0] if len(path.parts) > 1 else path.stem
    return {name[: end.start()] for end in _END_OF_ID.finditer(name)} - {""}
