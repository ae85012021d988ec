"""Keeps a second run from what one is writing. A run that is killed leaves no lock in force."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from processing.documents import InputError


@contextmanager
def hold_lock(path: Path, target: Path, refusal: str) -> Iterator[None]:
    """`path` is the lock's own file, and `target` the name that the user knows."""
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(refusal) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows removes it on release, and not before
            path.unlink()
        lock.release()
