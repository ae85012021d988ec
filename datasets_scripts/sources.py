"""Files, folders, zips and pipes as one sequence of files that can be read more than once."""

import os
import re
import shutil
import stat
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from datasets_scripts import limits
from processing.documents import InputError

Opener = Callable[[], IO[bytes]]
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError)
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class Source:
    """One file. `place` names it in messages; `name` is its path within the folder or zip that holds it.

    Of a pipe that is read as it arrives, `open` gives only the first line, and `rest` can be read once.
    """

    place: str
    name: PurePosixPath
    open: Opener
    is_member: bool = False
    neighbours: Mapping[str, "Source"] = field(default_factory=dict, repr=False, compare=False)
    rest: IO[bytes] | None = None

    @property
    def id(self) -> str:
        return str(self.name.with_suffix(""))

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    def companion(self, suffix: str) -> "Source | None":
        """The file beside this one that differs only in its extension."""
        return self.neighbours.get(self.id + suffix)

    def without_rest(self) -> "Source":
        """What can be read without using up a pipe."""
        return self if self.rest is None else replace(self, rest=BytesIO())


def find_sources(path: str | Path, can_stream: Callable[[Source], bool]) -> Iterator[Source | InputError]:
    """Yield each file that `path` stands for. A source can be opened until the next one is asked for.

    A pipe is copied to a temporary file, unless `can_stream` says so of its first line.
    """
    if str(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input. Name a file, or pipe one in.")
        yield from _pipe(sys.stdin.buffer, "standard input", "stdin", can_stream)
        return
    path = Path(path)
    if path.is_dir():
        yield from _members(str(path), walk_folder(path))
    elif path.is_file():
        beside = {
            file.name: _file(file) for file in (path.with_suffix(".txt"), path.with_suffix(".ann")) if file.is_file()
        }
        yield from _unpack(_file(path, beside))
    else:
        with path.open("rb") as pipe:
            yield from _pipe(pipe, str(path), path.name, can_stream)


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


def walk_folder(root: Path) -> Iterator[tuple[PurePosixPath, Opener]]:
    """Links are followed, to each folder once. A broken link fails when it is opened."""

    def refuse(error: OSError) -> None:
        if _is_content(PurePosixPath(Path(error.filename).relative_to(root).as_posix(), "file")):
            raise InputError(f"{error.filename}: this folder can't be read ({error.strerror}). Move it, or allow it.")

    seen = {root.resolve()}
    for folder, subfolders, names in os.walk(root, onerror=refuse, followlinks=True):
        unseen = {Path(folder, name).resolve(): name for name in sorted(subfolders, reverse=True)}
        subfolders[:] = [name for target, name in unseen.items() if target not in seen]
        seen.update(unseen)
        for path in (Path(folder, name) for name in names):
            if path.is_file() or not path.exists():
                yield PurePosixPath(path.relative_to(root).as_posix()), _opener(path)


def list_folder(root: Path) -> list[PurePosixPath]:
    """The names of the files to read, in order."""
    return sorted((name for name, _ in walk_folder(root) if _is_content(name)), key=lambda n: _natural_order(str(n)))


def _pipe(
    pipe: IO[bytes], place: str, name: str, can_stream: Callable[[Source], bool]
) -> Iterator[Source | InputError]:
    start = bytearray()
    while line := pipe.readline(limits.MAX_LINE_LENGTH):
        start += line
        if not line.isspace():
            break
    source = Source(place, PurePosixPath(name), partial(BytesIO, start), rest=pipe)
    if can_stream(source):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with copy.open("wb") as stream:
            stream.write(start)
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
        files = [
            (PurePosixPath(name), partial(_open_member, archive, member))
            for member in archive.infolist()
            if not (name := _member_name(member)).endswith("/")
        ]
        yield from _members(source.place, files, unpack=False)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Windows may part folders with backslashes, and macOS writes UTF-8 without setting its flag."""
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise OSError("the zip holds a link in the file's place")
    return archive.open(member)


def _members(
    place: str, files: Iterable[tuple[PurePosixPath, Opener]], unpack: bool = True
) -> Iterator[Source | InputError]:
    by_name: dict[str, Source] = {}
    copies: Counter[str] = Counter()
    contents = sorted((file for file in files if _is_content(file[0])), key=lambda file: _natural_order(str(file[0])))
    for name, opener in contents:
        member = Source(f"{place}/{name}", name, opener, True, by_name)
        key = member.id + member.suffix
        while member.id + member.suffix in by_name:  # A zip may hold one name twice.
            copies[key] += 1
            member = replace(member, name=name.with_stem(f"{name.stem} ({copies[key] + 1})"))
        by_name[member.id + member.suffix] = member
    members = by_name.values()
    if not members:
        raise InputError(f"{place}: it holds no files.")
    for member in members:
        if member.suffix == ".ann" and member.companion(".txt"):
            continue
        try:
            yield from _unpack(member) if unpack else [member]
        except InputError as error:
            yield error


def _is_content(path: PurePosixPath) -> bool:
    """False for what operating systems, editors and brat leave among a user's files."""
    return not (
        any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)
        or path.name.lower() in ("", "..", "thumbs.db", "desktop.ini")
        or path.suffix == ".conf"
    )


def _natural_order(name: str) -> list[str | int]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]{1,18})", name))]
