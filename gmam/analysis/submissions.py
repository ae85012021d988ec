"""Who sent what: gathers documents into submissions, and accounts for every one of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from gmam.analysis.columns import cells, row_cell
from gmam.analysis.headcount import count_people, submitter_key
from gmam.screening.failures import failure_of
from gmam.screening.flags import ATTACHMENT_ONLY, LANGUAGE_FLAGS
from gmam.screening.pointers import count_listed_files, points_to_files
from gmam.screening.rows import is_attachment, split_rows
from gmam.screening.text import is_blank
from processing.documents import Document

# A submission has the first of these that any of its documents has, unless it is partly read.
_STATUSES = ("analysed", "copies", "not_english", "attachment_only", "failed", "empty")
_READ = _STATUSES[:2]
PARTLY_READ = "partly_read"


@dataclass(slots=True)
class Submission:
    """One row of the input: its answers and its attachments."""

    documents: range
    people: int
    person: int  # the first submission from the same sender
    status: str


def gather_submissions(
    documents: Sequence[Document],
    statuses: Sequence[str],
    copies_columns: Sequence[str] = (),
    submitter_column: str | None = None,
) -> list[Submission]:
    """One sender's filings are one person's only if they stand for equally many, unlike a letter and a petition."""
    submissions: list[Submission] = []
    first_from: dict[tuple[str, int], int] = {}
    start = 0
    for place, row in enumerate(split_rows(documents)):
        people = count_people(row[0], copies_columns)
        sender = submitter_key(row_cell(row, submitter_column)) if submitter_column else ""
        person = first_from.setdefault((sender, people), place) if sender else place
        end = start + len(row)
        submissions.append(Submission(range(start, end), people, person, _row_status(row, statuses[start:end])))
        start = end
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
    """`received`, and the counts that add up to it."""
    counts = dict.fromkeys(["analysed", "empty", "attachment_only", "copies", "not_english", "failed", PARTLY_READ], 0)
    for submission in submissions:
        counts[submission.status] += 1
        counts["copies" if submission.status == "analysed" else submission.status] += submission.people - 1
    return {"received": sum(counts.values()), **counts}


def _row_status(row: list[Document], statuses: Sequence[str]) -> str:
    status = min(statuses, key=_STATUSES.index)
    return PARTLY_READ if status in _READ and ("failed" in statuses or _has_unread_file(row, statuses)) else status


def _has_unread_file(row: list[Document], statuses: Sequence[str]) -> bool:
    files = [status for each, status in zip(row, statuses, strict=True) if is_attachment(each)]
    answers = [each for each in row if not is_attachment(each)]
    listed = max((count_listed_files(cells(each)) for each in answers), default=0)
    if files:
        return listed > len(files) or "empty" in files  # a scan has no text
    return bool(listed) or "attachment_only" in statuses or any(points_to_files(each["text"]) for each in answers)
