"""Output that appears whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import IO, TextIO

from datasets_scripts.terminal import for_data
from processing.documents import InputError

_DESCRIPTOR_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


def is_device_or_pipe(path: Path) -> bool:
    return path.exists() and not path.is_dir() and (not path.is_file() or path.parent in _DESCRIPTOR_FOLDERS)


@contextmanager
def atomic_path(path: str | Path) -> Iterator[Path]:
    """Yield a path at which to create a file or a folder, and move that to `path` if the block succeeds.

    A file at `path` is replaced. A folder with anything in it is refused.
    A device or a pipe can't be replaced, so it is yielded itself.
    """
    path = Path(path)
    if is_device_or_pipe(path):
        yield path
        return
    target = Path(os.path.realpath(path))
    if target.is_dir() and any(target.iterdir()):
        raise InputError(f"{path} is a folder that already holds files. Remove it, or choose another name.")
    staging = None
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".gmam-", dir=target.parent))
        draft = staging / target.name
        yield draft
        if target.exists():
            if target.is_dir() != draft.is_dir():
                kind = "folder" if target.is_dir() else "file"
                raise InputError(f"{path} is an existing {kind}. Choose another name.")
            shutil.copymode(target, draft)
        if target.is_dir():
            target.rmdir()  # which fails if it has been filled meanwhile
        draft.replace(target)
    except OSError as error:
        # Name the user's path, where the error names none or one that they have never seen.
        if error.strerror and (error.filename is None or ".gmam-" in str(error.filename)):
            error.filename = str(path)
        raise
    finally:
        if staging:
            shutil.rmtree(staging, ignore_errors=True)


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Open `path` atomically, or standard output if it is None, for UTF-8 text with line ends as written.

    A pipe gets each line as it is written.
    """
    if path is None:
        with ExitStack() as stack:
            if hasattr(stdout := sys.stdout, "reconfigure"):
                callers = {name: getattr(stdout, name) for name in ("encoding", "errors", "line_buffering")}
                stack.callback(stdout.reconfigure, **callers)
                stdout.reconfigure(encoding="utf-8", errors="replace", newline="", line_buffering=True)
            stream = stack.enter_context(redirect_stdout(for_data(stdout)))
            yield stream
            stream.flush()
        return
    buffering = 1 if is_device_or_pipe(path) else -1
    with (
        _file_draft(path) as draft,
        draft.open("a", buffering, encoding="utf-8", errors="replace", newline="") as file,
    ):
        yield for_data(file)


@contextmanager
def open_binary_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Like `open_output`, for libraries that write bytes and may seek."""
    with ExitStack() as stack:
        target = stack.enter_context(stack.enter_context(_file_draft(path)).open("ab")) if path else sys.stdout.buffer
        if target.isatty():
            raise InputError("this format isn't for a terminal. Name a file with -o.")
        seekable = stack.enter_context(tempfile.TemporaryFile())
        yield seekable
        seekable.seek(0)
        shutil.copyfileobj(seekable, target)
        target.flush()


def _file_draft(path: Path) -> AbstractContextManager[Path]:
    if path.is_dir():
        raise InputError(f"{path} is a folder, and this format is one file. Give -o a file's name.")
    return atomic_path(path)
