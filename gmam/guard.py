"""Keeps a command's output apart from its inputs: it may neither replace one nor become one."""

import os
import sys
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any

from datasets_scripts.own_reports import UNTOUCHED, is_own_report
from datasets_scripts.sources import walk_folder
from processing.documents import InputError

_BRAT_PARTNERS = {".txt": ".ann", ".ann": ".txt"}


def guard_inputs(
    output: Path | None, inputs: Iterable[str], attachments: Path | None = None, *, is_report: bool = False
) -> None:
    """`output` is None for standard output. A report may go in an input folder, since readers pass it over."""
    paths = [Path(each) for each in inputs if each]
    folders = [path for path in paths if path.is_dir()]
    if attachments and (folder := _folder_around(attachments, folders)):
        raise InputError(f"{attachments} is in the input folder {folder}, so it would be read twice. Name the table.")

    if written := _identity(output or sys.stdout):
        if output and is_report and _holds_report(output):
            return
        for path in [*paths, *filter(None, [attachments])]:
            for file in _files_read(path):
                if _identity(sys.stdin if str(file) == "-" else file) == written:
                    raise InputError(f"{output or file} is also an input. Write the output somewhere else.")
    if output and not is_report and (folder := _folder_around(output, folders)):
        raise InputError(
            f"{output} is in the input folder {folder}, where a later run would read it. Give -o a path outside it."
        )


def guard_themes(output: Path | None, themes: Path | None) -> None:
    """A corrected workbook is a report, but holds an analyst's work."""
    guard_inputs(output, [str(themes or "")])
    if output and _identity(output) and zipfile.is_zipfile(output) and _holds_report(output):
        with zipfile.ZipFile(output) as workbook:
            if workbook.comment != UNTOUCHED:
                raise InputError(f"{output} may hold your corrections. Give it as --themes, and -o another name.")


def guard_model(output: Path | None, folder: Path) -> None:
    patterns = "*.json", "*.safetensors", "*.onnx", "*.onnx.data"
    guard_inputs(output, [str(file) for pattern in patterns for file in folder.glob(pattern)])


def is_among_inputs(file: Path, inputs: Iterable[str]) -> bool:
    """Whether reading `inputs` would take `file` for comments."""
    files = (_identity(each) for path in inputs for each in _files_read(Path(path)))
    return file.is_file() and not _holds_report(file) and _identity(file) in files


def _identity(file: Path | IO[Any]) -> tuple[int, int] | None:
    """The same for every name of a file, links included. None for a pipe, a device, or what isn't there."""
    with suppress(OSError, ValueError, AttributeError):
        status = os.fstat(file.fileno()) if not isinstance(file, Path) else _resolve(file).stat()
        return (status.st_dev, status.st_ino) if S_ISREG(status.st_mode) else None
    return None


def _files_read(path: Path) -> Iterable[Path]:
    if path.is_dir():
        return (path / name for name, _ in walk_folder(path))
    if path.suffix in _BRAT_PARTNERS:
        return [path, path.with_suffix(_BRAT_PARTNERS[path.suffix])]
    return [path]


def _folder_around(path: Path, folders: list[Path]) -> Path | None:
    # A link in a folder is read, wherever it leads.
    places = [_resolve(each) for each in (path, *Path(os.path.normpath(path.absolute())).parents)]
    return next((each for each in folders if any(place.is_relative_to(_resolve(each)) for place in places)), None)


def _holds_report(path: Path) -> bool:
    with _resolve(path).open("rb") as file:
        return is_own_report(file)


def _resolve(path: Path) -> Path:
    return Path(os.path.realpath(path))
