"""What readers share: a record with its place in the file, and errors that cost one record each."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from processing.documents import Document, InputError

Results = Iterator[Document | InputError]
"""What a reader returns. It yields the error of a bad record and goes on; it raises that of a bad file."""


class Record(NamedTuple):
    """A row of a table or a JSON object. `number` counts from 1, and makes an id where there is none."""

    values: dict[str, Any]
    place: str
    number: int


def convert_each(records: Iterable[Record | InputError], convert: Callable[[Record], Iterable[Document]]) -> Results:
    for record in records:
        if isinstance(record, InputError):
            yield record
            continue
        try:
            yield from convert(record)
        except InputError as error:
            yield error


@contextmanager
def reading_as(kind: str, place: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file, which may be of any type, into a user's error."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:100] or type(error).__name__
        raise InputError(f"{place}: it can't be read as {kind} ({cause}). Save it again.") from error
