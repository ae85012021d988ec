"""Our own documents, as JSON Lines or as a JSON list."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record, Results, convert_each
from datasets_scripts.sources import Source
from datasets_scripts.tables.names import names_id
from datasets_scripts.terminal import escape_commands
from processing.documents import Document, InputError, make_document

# Some readers of lines also break at these, which JSON leaves unescaped.
_LINE_BREAKS = {"\u2028": "\\u2028", "\u2029": "\\u2029"}


def recognises(values: dict[str, Any]) -> bool:
    return isinstance(values.get("components"), list)


def holds_plain_texts(sample: list[dict[str, Any]], options: ReadOptions) -> bool:
    """Whether the objects are documents without their lists, which leaves no column to choose."""
    if set(options.text_columns) - {"text"} or options.id_column not in (None, "id"):
        return False
    texts = [values for values in sample if isinstance(values.get("text", ()), str | None)]
    return not sample or any("id" in values or not any(map(names_id, values)) for values in texts)


def has_named_keys(values: dict[str, Any], options: ReadOptions) -> bool:
    """Whether the object is a flat row in which the options leave neither the text nor the id to choose."""
    text_key, *others = options.text_columns or ["text"]
    if others or text_key not in values or any(isinstance(value, dict | list) for value in values.values()):
        return False
    return (options.id_column or "id") in values or not (options.id_column or any(map(names_id, values)))


def convert_named(record: Record, source: Source, options: ReadOptions, notices: Notices) -> Iterator[Document]:
    meta, (text_key,) = dict(record.values), options.text_columns or ["text"]
    if text_key not in meta:
        raise InputError(f"{record.place}: there is no {text_key!r} among the keys {list(meta)}.")
    values = {"text": meta.pop(text_key), "id": meta.pop(options.id_column or "id", None), "meta": meta}
    return _document(record._replace(values=values), source, options)


def convert(record: Record, source: Source, options: ReadOptions, notices: Notices) -> Iterator[Document]:
    return _document(record, source, options)


def _document(record: Record, source: Source, options: ReadOptions) -> Iterator[Document]:
    values = record.values
    if values.get("id") in (None, ""):
        values = {**values, "id": f"{source.id}-{record.number}"}
    # Without a text, only a graph makes a document.
    require_text = options.require_text or "components" not in values
    yield make_document(values, record.place, require_text=require_text)


def read_records(records: Iterable[Record | InputError], source: Source, options: ReadOptions) -> Results:
    return convert_each(records, lambda record: _document(record, source, options))


def to_line(value: Any) -> str:
    line = escape_commands(json.dumps(value, ensure_ascii=False, default=str))
    for character, escape in _LINE_BREAKS.items():
        line = line.replace(character, escape)
    return line


def write(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        stream.write(to_line(document) + "\n")


def write_list(values: Iterable[Any], stream: TextIO) -> None:
    stream.write("[")
    for index, value in enumerate(values):
        stream.write(f"{',' if index else ''}\n{to_line(value)}")
    stream.write("\n]\n")
