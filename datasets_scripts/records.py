"""What readers share: a record with its place in the file, and errors that cost one record each."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from processing.documents import Document, InputError

Results = Iterator[Document | InputError]
"""What a reader returns. It yields the error of a bad record and goes on; it raises that of a bad file."""


class Record(NamedTuple):
    """A row of a table or a JSON object. `number` counts from 1, and makes an id where there is none."""

    values: dict[str, Any]
    place: str
    number: int


def convert_each(
    records: Iterable[Record | InputError], convert: Callable[[Record], Iterable[Document]]
) -> Results:
    for record in records:
        if isinstance(record, InputError):
            yield record
            continue
        try:
            yield from convert(record)
        except InputError as error:
            yield error


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
