"""Tells which documents come from one row of the input: its answers, and its attachments."""

from collections.abc import Iterable, Iterator

from processing.documents import Document


def row_id(document: Document) -> str:
    """The id of the row behind a document, which its other answers and its attachments share."""
    meta = document.get("meta") or {}
    if is_attachment(document):
        return str(meta["attached_to"])
    if "respondent" in meta and "column" in meta:
        return str(meta["respondent"])
    return document.get("id") or ""


def is_attachment(document: Document) -> bool:
    return {"attached_to", "attachment"} <= (document.get("meta") or {}).keys()


def split_rows(documents: Iterable[Document]) -> Iterator[list[Document]]:
    row: list[Document] = []
    for document in documents:
        if row and not _continues(row, document):
            yield row
            row = []
        row.append(document)
    if row:
        yield row


def _continues(row: list[Document], document: Document) -> bool:
    """Rows of two files may share an id, but no row answers a question twice."""
    own_id = document.get("id", "")
    if row_id(document) != row_id(row[0]) or own_id == row_id(document):
        return False
    return is_attachment(document) or all(each.get("id") != own_id for each in row)
