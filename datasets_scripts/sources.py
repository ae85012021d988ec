"""Files, folders, zips and pipes as one sequence of files that can be read more than once."""

import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from datasets_scripts import limits
from processing.documents import InputError

Opener = Callable[[], IO[bytes]]
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError)


@dataclass(frozen=True)
class Source:
    """One file. `place` names it in messages; `name` is its path within the folder or zip that holds it."""

    place: str
    name: PurePosixPath
    open: Opener
    is_member: bool = False
    neighbours: Mapping[str, "Source"] = field(default_factory=dict, repr=False, compare=False)

    @property
    def id(self) -> str:
        return str(self.name.with_suffix(""))

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def companion(self, suffix: str) -> "Source | None":
        """The file beside this one that differs only in its extension."""
        return self.neighbours.get(self.id + suffix)


def find_sources(path: str | Path) -> Iterator[Source | InputError]:
    """Yield each file that `path` stands for. A source can be opened until the next one is asked for."""
    if str(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input. Name a file, or pipe one in.")
        yield from _spool(sys.stdin.buffer, "standard input", "stdin")
        return
    path = Path(path)
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
        yield from _members(str(path), {name: _opener(file) for name, file in files.items()})
    elif path.is_file():
        beside = {
            file.name: _file(file) for file in (path.with_suffix(".txt"), path.with_suffix(".ann")) if file.is_file()
        }
        yield from _unpack(_file(path, beside))
    else:
        with path.open("rb") as pipe:
            yield from _spool(pipe, str(path), path.name)


def open_zip(stream: IO[bytes], place: str, max_bytes: int) -> zipfile.ZipFile:
    """Open an archive within the limits. `zipfile` reads no more of a member than its declared size."""
    try:
        archive = zipfile.ZipFile(stream)
    except (*ZIP_ERRORS, NotImplementedError, UnicodeDecodeError):
        raise InputError(
            f"{place}: it is damaged, locked with a password, or not what its extension says. Save it again."
        ) from None
    members = archive.infolist()
    if (size := sum(member.file_size for member in members)) > max_bytes:
        raise InputError(f"{place}: it unpacks to {size:,} bytes, over the limit of {max_bytes:,}. Split it up.")
    if len(members) > limits.MAX_ZIP_MEMBERS:
        raise InputError(f"{place}: it holds over {limits.MAX_ZIP_MEMBERS:,} files. Split it up.")
    readable = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(member.flag_bits & 1 or member.compress_type not in readable for member in members):
        raise InputError(f"{place}: it has a password or an unusual compression. Unpack it first.")
    return archive


def _opener(path: Path) -> Opener:
    return lambda: path.open("rb")


def _file(path: Path, neighbours: Mapping[str, Source] | None = None) -> Source:
    return Source(str(path), PurePosixPath(path.name), _opener(path), neighbours=neighbours or {})


def _spool(pipe: IO[bytes], place: str, name: str) -> Iterator[Source | InputError]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with copy.open("wb") as stream:
            shutil.copyfileobj(pipe, stream)
        suffix = ".zip" if _is_plain_zip(copy) else ""
        yield from _unpack(Source(place, PurePosixPath(name + suffix), _opener(copy)))


def _is_plain_zip(path: Path) -> bool:
    """Workbooks and Word documents are zips too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "[Content_Types].xml" not in archive.namelist()
    except ZIP_ERRORS:
        return False


def _unpack(source: Source) -> Iterator[Source | InputError]:
    if source.suffix != ".zip":
        yield source
        return
    with source.open() as stream, open_zip(stream, source.place, limits.MAX_UNPACKED_BYTES) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        openers: dict[str, Opener] = {member.filename: partial(archive.open, member) for member in files}
        yield from _members(source.place, openers, unpack=False)


def _members(place: str, openers: Mapping[str, Opener], unpack: bool = True) -> Iterator[Source | InputError]:
    members: list[Source] = []
    by_name: dict[str, Source] = {}
    for name in sorted(filter(_is_content, openers), key=_natural_order):
        member = Source(f"{place}/{name}", PurePosixPath(name), openers[name], True, by_name)
        members.append(member)
        by_name[member.id + member.suffix] = member
    if not members:
        raise InputError(f"{place}: it holds no files.")
    for member in members:
        if member.suffix == ".ann" and member.companion(".txt"):
            continue
        try:
            yield from _unpack(member) if unpack else [member]
        except InputError as error:
            yield error


def _is_content(name: str) -> bool:
    """False for what operating systems, editors and brat leave among a user's files."""
    path = PurePosixPath(name)
    return not (
        any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)
        or path.name.lower() in ("", "..", "thumbs.db", "desktop.ini")
        or path.suffix == ".conf"
    )


def _natural_order(name: str) -> list[str | int]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]{1,18})", name))]
