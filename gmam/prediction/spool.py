"""Reads all the input before the model runs, onto disk: mistakes show at once, and the job's size is known."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import IO

from processing.documents import Document


class Spool:
    """Documents in `file`, a temporary one, with their count and a digest of their content."""

    def __init__(self, documents: Iterable[Document], file: IO[bytes]) -> None:
        self.file, self.count = file, 0
        digest = hashlib.sha256()
        for document in documents:
            line = json.dumps(document, default=str).encode() + b"\n"
            file.write(line)
            digest.update(line)
            self.count += 1
        self.digest = digest.hexdigest()

    def __iter__(self) -> Iterator[Document]:
        self.file.seek(0)
        return map(json.loads, self.file)
