"""How many people a row stands for, where a column such as `Signatures` says, and which rows are one person's."""

import re
import unicodedata
from collections.abc import Sequence

from gmam.analysis.columns import cells, find_column
from gmam.screening.rows import row_id
from gmam.screening.text import is_blank, split_words
from processing.documents import Document, InputError

_COLUMN = re.compile(
    r"(?:.*\.)?[\W_]*(?:(?:number|no|num|n|count|total|of)[\W_]*)*"
    r"(?:copies|duplicates?|signatures|signature(?=[\W_]*(?:count|total))|signatories|signers|senders)"
    r"(?:[\W_]*(?:comments|submissions|count|total|received|collected|number|approx|n))*[\W_]*",
    re.IGNORECASE,
)
# People come whole, so any mark before a group of three digits parts thousands.
_COUNT = re.compile(
    r"(?:(?:about|approx(?:imately)?|around|roughly|over|at least|more than|nearly|ca?)\.?|[~≈>x])?\s*"
    r"(?P<number>[1-9]\d{0,2}(?P<mark>[,.'’\s])(?:\d{2,3}(?P=mark))*\d{3}|\d{1,9})(?:[.,]00?)?"
    r"\s*\+?\s*(?:people|signatures?|signatories|signers|names|cop(?:y|ies))?",
    re.IGNORECASE,
)
_NOBODY = re.compile(
    r"(?:(?:name|anon|unknown|confidential|private|concerned|a|local|citizen|resident|n a|0)(?: |$))*"
    r"|.*\b(?:anonymous(?:ly)?|withheld|redacted)\b.*"
)


def find_copies_columns(documents: Sequence[Document], named: Sequence[str] = ()) -> list[str]:
    """Those `named`, then those with a telling name and a number in them: each file may have its own.

    An empty name turns the search off.
    """
    columns = [find_column(documents, name, "--copies-column") for name in named if name]
    if "" in named:
        return columns
    rows = (row for row in map(cells, documents) if row.keys().isdisjoint(columns))
    counting = {name: None for row in rows for name, value in row.items() if re.search(r"\d", value)}
    return columns + list(filter(_COLUMN.fullmatch, counting))


def count_people(document: Document, columns: Sequence[str]) -> int:
    """A cell that isn't plainly a count stops the report, since any number in its place would be made up."""
    row = cells(document) if columns else {}
    counts = {}
    for column in columns:
        if not is_blank(value := row.get(column, "")):
            if not (count := _COUNT.fullmatch(value)):
                raise InputError(
                    f"row {row_id(document)}: {value[:40]!r} under {column!r} is not a number of people. Write a "
                    'whole number, or give --copies-column another column, or "" for none.'
                )
            counts[column] = max(int(re.sub(r"\D", "", count["number"])), 1)
    if len(set(counts.values())) > 1:
        raise InputError(
            f"row {row_id(document)}: {' and '.join(map(repr, counts))} give different numbers of people. "
            "Name the right one with --copies-column."
        )
    return max(counts.values(), default=1)


def submitter_key(cell: str) -> str:
    """The same for "Ann  Lee" and "ann lee". Empty for a cell that names nobody, such as "Anonymous"."""
    key = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return "" if is_blank(key) or _NOBODY.fullmatch(" ".join(split_words(key))) else key
