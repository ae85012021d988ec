"""Documents in, a file or a folder out."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TextIO

from datasets_scripts.files import atomic_path, open_binary_output, open_output
from datasets_scripts.formats import brat, csv, dot, jsonl, label_studio, parquet, text, xaif_writing, xlsx
from datasets_scripts.roles import BY_NAME, Roles
from processing.documents import Document, InputError


@dataclass(frozen=True)
class Writer:
    """The extensions that choose a format, and a function for each kind of output that it can make."""

    suffixes: tuple[str, ...] = ()
    to_text: Callable[[Iterable[Document], TextIO], None] | None = None
    to_bytes: Callable[[Iterable[Document], IO[bytes]], None] | None = None
    to_folder: Callable[[Iterable[Document], Path], None] | None = None
    takes_roles: bool = False


WRITERS = {
    "jsonl": Writer((".jsonl", ".ndjson"), to_text=jsonl.write),
    "json": Writer((".json",), to_text=jsonl.write_list),
    "text": Writer((".txt",), to_text=text.write),
    "csv": Writer((".csv",), to_text=csv.write),
    "tsv": Writer((".tsv",), to_text=csv.write_tsv),
    "xlsx": Writer((".xlsx",), to_bytes=xlsx.write),
    "parquet": Writer((".parquet",), to_bytes=parquet.write),
    "dot": Writer((".dot", ".gv"), to_text=dot.write),
    "brat": Writer(to_folder=brat.write),
    "xaif": Writer((".xaif",), to_text=xaif_writing.write, to_folder=xaif_writing.write_folder, takes_roles=True),
    "label-studio": Writer(to_text=label_studio.write),
}


def choose_format(format: str | None, path: Path | None) -> str:
    """`format`, else that of the path's extension, else text on a terminal and JSON Lines elsewhere."""
    if format:
        return format
    if path is None:
        return "text" if sys.stdout.isatty() else "jsonl"
    suffix = path.suffix.lower()
    if suffix in (".html", ".htm"):
        return "html"
    return next((name for name, writer in WRITERS.items() if suffix in writer.suffixes), "jsonl")


def check_target(path: Path | None, format: str) -> None:
    """Refuse now what writing would refuse only after a long job."""
    writer = WRITERS.get(format, Writer())
    if path is not None and path.is_dir() and (not writer.to_folder or any(path.iterdir())):
        raise InputError(f"{path} is an existing folder. Give -o another name.")
    if writer.to_folder and not writer.to_text and (path is None or path.is_file()):
        raise InputError(f"{format} is a folder of files. Name a new one with -o.")


def write_documents(documents: Iterable[Document], path: Path | None, format: str, roles: Roles = BY_NAME) -> None:
    """Write to `path`, or to standard output if it is None. A failure leaves `path` as it was."""
    if format not in WRITERS:
        raise InputError(f"{format!r} is not a format to write. Choose from {', '.join(WRITERS)}.")
    writer = WRITERS[format]
    options = {"roles": roles} if writer.takes_roles else {}
    names_folder = path is not None and (path.is_dir() or not (path.suffix or path.exists()))
    if writer.to_text and not (writer.to_folder and names_folder):
        with open_output(path) as stream:
            writer.to_text(documents, stream, **options)
    elif writer.to_folder:
        if path is None or (path.exists() and not path.is_dir()):
            raise InputError(f"{format} is a folder of files. Name a new one with -o.")
        with atomic_path(path) as folder:
            folder.mkdir()
            writer.to_folder(documents, folder, **options)
    elif writer.to_bytes:
        with open_binary_output(path) as binary:
            writer.to_bytes(documents, binary)
