"""Who sent what: gathers documents into submissions, and accounts for every one of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from gmam.analysis.headcount import count_people
from gmam.screening.failures import failure_of
from gmam.screening.flags import ATTACHMENT_ONLY, LANGUAGE_FLAGS
from gmam.screening.rows import split_rows
from gmam.screening.text import is_blank
from processing.documents import Document

# A submission has the first of these that any of its documents has.
STATUSES = ("analysed", "copies", "not_english", "attachment_only", "failed", "empty")


@dataclass(slots=True)
class Submission:
    """One row of the input: its answers and its attachments."""

    documents: range
    people: int
    status: str = "empty"


def gather_submissions(documents: Sequence[Document], copies_columns: Sequence[str]) -> list[Submission]:
    submissions, start = [], 0
    for row in split_rows(documents):
        submissions.append(Submission(range(start, start + len(row)), count_people(row[0], copies_columns)))
        start += len(row)
    return submissions


def special_status(document: Document) -> str | None:
    """The status of a document that is neither plainly analysed nor a copy."""
    flags = document.get("flags") or []
    if failure_of(document):
        return "failed"
    if ATTACHMENT_ONLY in flags:
        return "attachment_only"
    if is_blank(document["text"]):
        return "empty"
    return "not_english" if LANGUAGE_FLAGS.intersection(flags) else None


def count_coverage(submissions: Sequence[Submission]) -> dict[str, int]:
    """`received`, and the six counts that add up to it."""
    counts = dict.fromkeys(["analysed", "empty", "attachment_only", "copies", "not_english", "failed"], 0)
    for submission in submissions:
        counts[submission.status] += 1
        counts["copies" if submission.status == "analysed" else submission.status] += submission.people - 1
    return {"received": sum(counts.values()), **counts}
