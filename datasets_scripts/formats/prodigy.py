"""Prodigy's export of spans and relations. A relation's `head` is its source."""

from collections.abc import Iterator
from typing import Any

from datasets_scripts.annotations import Link, Span, build_document, expecting, extent_of
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record
from datasets_scripts.sources import Source
from processing.documents import Document


def recognises(values: dict[str, Any]) -> bool:
    return "text" in values and ("_task_hash" in values or isinstance(values.get("spans"), list))


def convert(record: Record, source: Source, options: ReadOptions, notices: Notices) -> Iterator[Document]:
    if record.values.get("answer", "accept") != "accept":
        notices.count(record.place, "Rejected or ignored Prodigy rows, left out")
        return
    with expecting("Prodigy", record.place):
        yield _document(record, f"{source.id}-{record.number}", options, notices)


def _document(record: Record, default_id: str, options: ReadOptions, notices: Notices) -> Document:
    task = record.values
    spans: dict[str, Span] = {}

    def add(span: dict[str, Any]) -> str:
        (start, end), label = extent_of(span), span.get("label") or ""
        key = f"{start}-{end} {label}".strip()
        spans.setdefault(key, Span([(start, end)], label, _quote(span, task.get("tokens"))))
        return key

    by_extent = {extent_of(span): add(span) for span in task.get("spans") or []}

    def link_end(span: dict[str, Any]) -> str:
        """A link may also end on a bare token, which becomes an untyped component."""
        return (not span.get("label") and by_extent.get(extent_of(span))) or add(span)

    links = [
        Link(link_end(relation["head_span"]), link_end(relation["child_span"]), relation.get("label") or "")
        for relation in task.get("relations") or []
    ]
    meta = task.get("meta") or {}
    id_key = options.id_column or "id"
    id = next(value for value in (task.get(id_key), meta.get(id_key), default_id) if value is not None)
    return build_document({"id": id, "text": task["text"], "meta": meta}, spans, links, record.place, notices)


def _quote(span: dict[str, Any], tokens: list[dict[str, Any]] | None) -> str | None:
    if "text" in span or not tokens or not {"token_start", "token_end"} <= span.keys():
        return span.get("text")
    return " ".join(token["text"] for token in tokens[int(span["token_start"]) : int(span["token_end"]) + 1])
