"""Which kind of JSON a file holds: documents, an annotation tool's export, or a table."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from datasets_scripts.formats import doccano, json_table, jsonl, label_studio, prodigy, xaif
from datasets_scripts.json_records import read_json_records
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record, Results, convert_each
from datasets_scripts.sources import Source
from processing.documents import Document, InputError

Converter = Callable[[Record, Source, ReadOptions, Notices], Iterator[Document]]

_RECORDS_SAMPLED = 20


class Kind(NamedTuple):
    """JSON whose every record stands alone, and is told by its keys."""

    recognises: Callable[[dict[str, Any]], bool]
    convert: Converter

    def read(self, source: Source, options: ReadOptions, notices: Notices) -> Results:
        records = read_json_records(source, options.encoding)
        return convert_each(records, lambda record: self.convert(record, source, options, notices))


KINDS = {
    "documents": Kind(jsonl.recognises, jsonl.convert),
    "prodigy": Kind(prodigy.recognises, prodigy.convert),
    "label-studio": Kind(label_studio.recognises, label_studio.convert),
    "xaif": Kind(xaif.recognises, xaif.convert),
    "doccano": Kind(doccano.recognises, doccano.convert),
}


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    sample = _sample(source, options)
    if not sample:
        notices.count(source.place, "JSON files with no objects")
    usual = _usual_converter(source, sample, options)
    if usual is None:
        return json_table.read(source, options, notices)

    def convert(record: Record) -> Iterator[Document]:
        # The first annotated record may come late.
        return (_recognise([record.values]) or usual)(record, source, options, notices)

    return convert_each(read_json_records(source, options.encoding), convert)


def can_stream(source: Source, options: ReadOptions) -> bool:
    """Whether a pipe's first line is a whole record that leaves nothing to be chosen from the later ones."""
    if options.input_format not in (None, "json", "jsonl", *KINDS):
        return False
    start = source.open().read(100).removeprefix(b"\xef\xbb\xbf").lstrip()
    if not start.startswith(b"{") or b"\0" in start:  # UTF-16 can't be cut into lines as bytes.
        return False
    try:
        sample = _sample(source, options)
    except InputError:
        return False
    if len(sample) != 1 or isinstance(sample[0], InputError):
        return False
    return options.input_format in KINDS or _usual_converter(source, sample, options) is not None


def _sample(source: Source, options: ReadOptions) -> list[Record | InputError]:
    return list(islice(read_json_records(source.without_rest(), options.encoding), _RECORDS_SAMPLED))


def _usual_converter(source: Source, sample: list[Record | InputError], options: ReadOptions) -> Converter | None:
    """None for a table, whose columns are chosen from all its rows."""
    objects = [record.values for record in sample if isinstance(record, Record)]
    if recognised := _recognise(objects):
        return recognised
    if jsonl.holds_plain_texts(objects, options):
        return jsonl.convert
    return jsonl.convert_named if source.rest is not None and jsonl.has_named_keys(objects[0], options) else None


def _recognise(objects: list[dict[str, Any]]) -> Converter | None:
    return next((kind.convert for kind in KINDS.values() if any(map(kind.recognises, objects))), None)
