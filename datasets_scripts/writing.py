"""Documents in, a file or a folder out."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from datasets_scripts.files import open_output
from datasets_scripts.formats import jsonl, text
from processing.documents import Document, InputError


@dataclass(frozen=True)
class Writer:
    """The extensions that choose a format, and a function for each kind of output that it can make."""

    suffixes: tuple[str, ...] = ()
    to_text: Callable[[Iterable[Document], TextIO], None] | None = None


WRITERS = {
    "jsonl": Writer((".jsonl", ".ndjson"), to_text=jsonl.write),
    "json": Writer((".json",), to_text=jsonl.write_list),
    "text": Writer((".txt",), to_text=text.write),
}


def choose_format(format: str | None, path: Path | None) -> str:
    """`format` if given, else that of the path's extension, else text on a terminal and JSON Lines elsewhere."""
    if format:
        return format
    if path is None:
        return "text" if sys.stdout.isatty() else "jsonl"
    suffix = path.suffix.lower()
    if suffix in (".html", ".htm"):
        return "html"
    return next((name for name, writer in WRITERS.items() if suffix in writer.suffixes), "jsonl")


def write_documents(documents: Iterable[Document], path: Path | None, format: str) -> None:
    """Write to `path`, or to standard output if it is None. A failure leaves `path` as it was."""
    if format not in WRITERS:
        raise InputError(f"{format!r} is not a format to write. Choose from {', '.join(WRITERS)}.")
    writer = WRITERS[format]
    if writer.to_text:
        with open_output(path) as stream:
            writer.to_text(documents, stream)
