"""A job's finished documents, kept beside its output until that is whole, so that a stopped job can resume."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from gmam.locks import hold_lock
from processing.documents import Document, InputError


def digest_model(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*folder.glob("*config.json"), *folder.glob("*.safetensors"), *folder.glob("*.onnx*")]):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def lock_output(output: Path) -> AbstractContextManager[None]:
    refusal = f"Another run is writing {output}. Wait for it, or give -o another name."
    return hold_lock(_beside(output, "lock"), output, refusal)


def _beside(output: Path, suffix: str) -> Path:
    output = output.resolve()
    return output.with_name(f".{output.name}.{suffix}")


class Journal:
    """JSON Lines: what identifies the job (its `input`, `model` and `options`), then a line for each document."""

    def __init__(self, output: Path, job: dict[str, Any]) -> None:
        self.output = output
        self.path = _beside(output, "progress")
        self.job = job

    def recover(self, *, must_match: bool) -> int:
        """How many documents an earlier run of this very job finished. A line that it left torn is cut off."""
        if not self.path.is_file():
            return 0
        lines = self._whole_lines()
        size, earlier = next(lines, (0, self.job))
        if changed := [part for part in self.job if earlier.get(part) != self.job[part]]:
            if must_match:
                raise InputError(
                    f"Can't resume {self.output}: the {' and the '.join(changed)} changed since that run. Leave "
                    "out --resume to start again."
                )
            size = count = 0
        else:
            count = 0
            for length, _ in lines:
                size, count = size + length, count + 1
        lines.close()
        os.truncate(self.path, size)
        return count

    def extend(self, documents: Iterable[Document]) -> None:
        try:
            with self.path.open("a", encoding="ascii", buffering=1) as file:
                if not file.tell():
                    file.write(json.dumps(self.job) + "\n")
                for document in documents:
                    file.write(json.dumps(document) + "\n")
        except OSError as error:
            is_kept = self.path.is_file() and any(itertools.islice(self._whole_lines(), 1, 2))
            advice = ". What is finished is kept: repeat the command with --resume" if is_kept else ""
            raise OSError(error.errno, f"{error.strerror}{advice}", str(self.output)) from error

    def __iter__(self) -> Iterator[Document]:
        lines = self._whole_lines()
        next(lines)
        return (document for _, document in lines)

    def _whole_lines(self) -> Any:
        with self.path.open("rb") as file:
            for line in file:
                try:
                    record = json.loads(line)
                except ValueError:
                    return
                if line.endswith(b"\n"):
                    yield len(line), record
