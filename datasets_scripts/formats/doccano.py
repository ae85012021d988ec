"""doccano's JSON Lines export of spans, with or without relations. A relation's `from_id` is its source."""

from collections.abc import Iterator
from typing import Any

from datasets_scripts.annotations import Link, Span, build_document, expecting, extent_of
from datasets_scripts.notices import Notices
from datasets_scripts.offsets import fit_offset_map
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record
from datasets_scripts.sources import Source
from processing.documents import Document

# Versions and kinds of project differ in these names.
_TEXT_KEYS = ("text", "data")
_SPAN_KEYS = ("entities", "label", "labels", "annotations")


def recognises(values: dict[str, Any]) -> bool:
    return bool(_text_key(values) and _span_key(values))


def _text_key(values: dict[str, Any]) -> str | None:
    return next((key for key in _TEXT_KEYS if isinstance(values.get(key, ()), str | None)), None)


def _span_key(values: dict[str, Any]) -> str | None:
    return next((key for key in _SPAN_KEYS if isinstance(values.get(key), list) and any(map(_span, values[key]))), None)


def _span(item: Any) -> dict[str, Any] | None:
    if isinstance(item, list) and len(item) == 3 and all(str(offset)[:1].isdigit() for offset in item[:2]):
        return {"start": item[0], "end": item[1], "label": item[2]}
    if isinstance(item, dict) and {"start_offset", "label"} <= item.keys():
        return {**item, "start": item["start_offset"], "end": item.get("end_offset")}
    return None


def convert(record: Record, source: Source, options: ReadOptions, notices: Notices) -> Iterator[Document]:
    values = {key: value for key, value in record.values.items() if value != []}
    with expecting("doccano", record.place):
        text = values.pop(_text_key(values) or "text")
        items: list[Any] = [_span(item) for item in values.pop(_span_key(values) or "", [])]
        to_code_point = fit_offset_map(text, [extent_of(item) for item in items])
        spans = {}
        for number, item in enumerate(items):
            start, end = map(to_code_point, extent_of(item))
            spans[str(item.get("id", number))] = Span([(start, end)], str(item["label"]))
        if len(spans) < len(items):
            raise ValueError("two spans have one id")
        links = [Link(str(link["from_id"]), str(link["to_id"]), link["type"]) for link in values.pop("relations", [])]
        id = values.pop(options.id_column or "id", f"{source.id}-{record.number}")
        meta = values.pop("meta") if isinstance(values.get("meta"), dict) else {}
        yield build_document({"id": id, "text": text, "meta": meta | values}, spans, links, record.place, notices)
