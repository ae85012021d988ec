"""Who sent what: gathers documents into submissions, and accounts for every one of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gmam.analysis.screening import ATTACHMENT_ONLY, NOT_ENGLISH, row_id
from gmam.analysis.text import strip_markup
from processing.documents import Document, InputError

# A submission has the first of these that any of its documents has.
STATUSES = ("analysed", "copies", "not_english", "attachment_only", "empty")

_COPIES_COLUMN = re.compile(
    r"(?:.*\.)?(?:(?:number|no\.?|num|n|count)[ _]?(?:of)?[ _]?)?(?:copies|duplicates?|signatures)"
    r"[ _]?(?:comments|submissions|count|received)?",
    re.IGNORECASE,
)
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[, ]\d{3}){1,2}|\d{1,9})(?:\.0+)?")


@dataclass(slots=True)
class Submission:
    """One row of the input: its answers and its attachments."""

    documents: list[int]
    people: int
    status: str = "empty"


def gather_submissions(documents: Sequence[Document], copies_column: str | None) -> list[Submission]:
    submissions: list[Submission] = []
    previous_row = None
    for index, document in enumerate(documents):
        row = row_id(document)
        if row == previous_row and row != document.get("id", ""):
            submissions[-1].documents.append(index)
        else:
            count = _WHOLE_NUMBER.fullmatch(cell(document, copies_column)) if copies_column else None
            submissions.append(Submission([index], max(int(re.sub(r"\D", "", count[1])), 1) if count else 1))
        previous_row = row
    return submissions


def why_unread(document: Document) -> str | None:
    """The status of a document that the summary can't use."""
    flags = document.get("flags") or []
    if ATTACHMENT_ONLY in flags:
        return "attachment_only"
    if NOT_ENGLISH in flags:
        return "not_english"
    return None if strip_markup(document["text"]).strip() else "empty"


def count_coverage(submissions: Sequence[Submission], failed: int) -> dict[str, int]:
    """`received`, and the six counts that add up to it."""
    counts = dict.fromkeys(["analysed", "empty", "attachment_only", "copies", "not_english"], 0)
    for submission in submissions:
        counts[submission.status] += 1
        counts["copies" if submission.status == "analysed" else submission.status] += submission.people - 1
    return {"received": sum(counts.values()) + failed, **counts, "failed": failed}


def find_copies_column(documents: Sequence[Document]) -> str | None:
    return next(filter(_COPIES_COLUMN.fullmatch, _column_names(documents)), None)


def find_column(documents: Sequence[Document], name: str, flag: str) -> str:
    """The column that the user means by `name`, in any letter case."""
    names = _column_names(documents)
    for candidate in sorted(names, key=lambda candidate: candidate != name):
        if name.strip().casefold() in (candidate.strip().casefold(), candidate.rpartition(".")[2].casefold()):
            return candidate
    remedy = f"Give {flag} one of {names}." if names else "The input has no columns besides its texts and ids."
    raise InputError(f"there is no column {name!r}. {remedy}")


def cell(document: Mapping[str, Any], column: str) -> str:
    value = dict(_flatten(document.get("meta") or {})).get(column)
    return "" if value is None else str(value).strip()


def _column_names(documents: Sequence[Document]) -> list[str]:
    return list({name: None for document in documents for name, _ in _flatten(document.get("meta") or {})})


def _flatten(meta: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in meta.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
