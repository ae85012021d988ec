"""The input's other columns, as documents carry them in `meta`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from processing.documents import Document, InputError


def cells(document: Mapping[str, Any]) -> dict[str, str]:
    """By column. A nested key has a dotted name."""
    return {name: "" if value is None else str(value).strip() for name, value in _flatten(document.get("meta") or {})}


def row_cell(row: Sequence[Document], column: str) -> str:
    """A wide table's columns are on a row's first answer only."""
    return next(filter(None, (cells(document).get(column) for document in row)), "")


def find_column(documents: Sequence[Document], name: str, flag: str) -> str:
    """The column that the user means by `name`, in any letter case."""
    names = list({name: None for document in documents for name in cells(document)})
    for candidate in sorted(names, key=lambda candidate: candidate != name):
        if name.strip().casefold() in (candidate.strip().casefold(), candidate.rpartition(".")[2].casefold()):
            return candidate
    remedy = f"Give {flag} one of {names}." if names else "The input has no columns besides its texts and ids."
    raise InputError(f"there is no column {name!r}. {remedy}")


def _flatten(meta: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in meta.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
