"""Collect a corpus's files from a zip or a folder, however they are nested."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from datasets_scripts.corpora.corpus import Files
from processing.documents import InputError

Entries = Iterator[tuple[str, Callable[[], bytes]]]  # each file's path, and a function that reads it


def collect_files(source: Path, pattern: str) -> Files:
    """Read the files whose paths end with a match of `pattern`, keyed by that match."""
    wanted = re.compile(rf"(?:^|/)({pattern})$")
    try:
        return {match[1]: read() for name, read in _walk(source) if (match := wanted.search(name))}
    except (zipfile.BadZipFile, zlib.error):
        raise InputError(f"{source}: not a zip archive, or a damaged one. Download it again.") from None


def _walk(source: Path) -> Entries:
    if not source.is_dir():
        yield from _walk_zip(source)
        return
    for path in sorted(source.rglob("*")):
        if _is_zip(path.name) and path.is_file():
            yield from _walk_zip(path)
        else:
            yield path.as_posix(), path.read_bytes


def _walk_zip(file: Path | io.BytesIO) -> Entries:
    with zipfile.ZipFile(file) as archive:
        for name in archive.namelist():
            if _is_zip(name):
                yield from _walk_zip(io.BytesIO(archive.read(name)))
            else:
                yield name, partial(archive.read, name)


def _is_zip(name: str) -> bool:
    """macOS leaves a `._name.zip` beside an archive, which is no archive."""
    return name.endswith(".zip") and not Path(name).name.startswith("._")
