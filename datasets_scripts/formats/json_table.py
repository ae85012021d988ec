"""Any other JSON: finds the list that holds the texts, and reads it as a table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from datasets_scripts.json_records import read_json_records
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record, Results
from datasets_scripts.sources import Source
from datasets_scripts.tables.cells import is_prose, is_value
from datasets_scripts.tables.documents import read_table
from datasets_scripts.tables.names import names_label, names_text
from processing.documents import InputError

KeyPath = tuple[str, ...]
"""The keys of the lists to descend through."""

_OBJECTS_SEARCHED = 1_000


class _Evidence(NamedTuple):
    """That a level holds the texts, strongest first."""

    has_wanted_path: bool
    has_wanted_column: bool
    is_named: bool  # It has prose under a key such as `body`.
    shallowness: int
    prose_length: int
    has_text_key: bool


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    def objects() -> Iterator[Record | InputError]:
        return read_json_records(source, options.encoding)

    sample = [item.values for item in islice(objects(), _OBJECTS_SEARCHED) if isinstance(item, Record)]
    levels: dict[KeyPath, list[dict[str, Any]]] = defaultdict(list)
    _gather_levels((row for value in sample for row in _unpivot(value, len(sample) == 1)), (), levels)
    path = _choose_level(levels, options, source.place, notices)
    own_names = [name.removeprefix(_dotted(path, "")) for name in options.text_columns]
    options = replace(options, text_columns=own_names)
    if not options.text_columns and any(isinstance(row.get("text"), str) for row in levels[path]):
        options = replace(options, text_columns=("text",))
    own_keys = {key for row in levels[path] for key in row}
    context: set[str] = set()

    def records() -> Iterator[Record | InputError]:
        number = 0
        for item in objects():
            if isinstance(item, InputError):
                number += 1
                yield item
                continue
            rows = [row for value in _unpivot(item.values, len(sample) == 1) for row in _descend(value, path, {})]
            for position, (own, inherited) in enumerate(rows, 1):
                number += 1
                inherited = {f"parent.{k}" if k in own_keys else k: value for k, value in inherited.items()}
                context.update(inherited)
                place = f"{item.place}, record {position}" if len(rows) > 1 else item.place
                yield Record(own | {k: v for k, v in inherited.items() if k not in own}, place, number)

    return read_table(records, source.id, source.place, options, notices, context)


def _choose_level(
    levels: dict[KeyPath, list[dict[str, Any]]], options: ReadOptions, place: str, notices: Notices
) -> KeyPath:
    evidence = {path: _evidence(path, rows, options) for path, rows in levels.items() if "components" not in path}
    best = max(evidence, key=lambda path: evidence[path], default=())
    rivals = [path for path in evidence if evidence[path].is_named]
    if len(rivals) > 1 and not options.text_columns:
        keys = (_dotted(path, key) for path in rivals for key in _text_keys(levels[path]))
        raise InputError(
            f"{place}: the texts could be in {' or '.join(map(repr, keys))}, which are different lists. "
            "Name one with --text-column."
        )
    for path in evidence:
        if evidence[path].prose_length and path != best[: len(path)]:
            notices.tell(place, f"the texts at {'.'.join(path)!r} are not read as documents.")
    return best


def _text_keys(rows: list[dict[str, Any]]) -> list[str]:
    return list({key: None for row in rows for key in row if isinstance(row[key], str) and names_text(key)})


def _dotted(path: KeyPath, key: str) -> str:
    return ".".join((*path, key))


def _unpivot(value: dict[str, Any], is_whole_file: bool) -> list[dict[str, Any]]:
    """The rows of an object that is keyed by id or by column, as pandas writes; or else the object itself."""
    items = list(value.values())
    if set(value) >= {"columns", "data"} and isinstance(value["columns"], list) and _are(value["data"], list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if len(items) > 1 and _are(items, dict) and all(item.keys() == items[0].keys() for item in items):
        if any(map(names_text, items[0])):
            return [{"key": key, **item} for key, item in value.items()]
        if all(key.isdecimal() for key in items[0]):
            return [{name: column[key] for name, column in value.items()} for key in items[0]]
    if is_whole_file and _are(items, str) and all(map(is_value, value)):
        return [{"key": key, "text": text} for key, text in value.items()]
    is_columnar = _are(items, list) and len(set(map(len, items))) == 1
    if is_columnar and not any(isinstance(cell, dict) for column in items for cell in column):
        return [dict(zip(value, row, strict=True)) for row in zip(*items, strict=True)]
    return [value]


def _are(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)


def _flatten(value: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, item in value.items():
        flat.update(_flatten(item, f"{prefix}{key}.") if isinstance(item, dict) else {prefix + key: item})
    return flat


def _children(key: str, value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        return []
    return [item if isinstance(item, dict) else {key: item} for item in value if isinstance(item, dict | str)]


def _gather_levels(
    objects: Iterable[dict[str, Any]], path: KeyPath, levels: dict[KeyPath, list[dict[str, Any]]]
) -> None:
    for row in map(_flatten, islice(objects, _OBJECTS_SEARCHED)):
        levels[path].append(row)
        for key, value in row.items():
            _gather_levels(_children(key, value), (*path, key), levels)


def _evidence(path: KeyPath, rows: list[dict[str, Any]], options: ReadOptions) -> _Evidence:
    strings = [(key, value) for row in rows for key, value in row.items() if isinstance(value, str)]
    keys = {key for key, _ in strings}
    wanted = {name.casefold().rpartition(".")[2] for name in options.text_columns}
    prose = [(key, value) for key, value in strings if is_prose(value) and not names_label(key)]
    is_named = any(names_text(key) for key, _ in prose)
    # A lone `message` beside a list is an API's status line.
    is_named = is_named and (len(rows) > 1 or bool(path) or not any(isinstance(v, list) for v in rows[0].values()))
    return _Evidence(
        any(_dotted(path, key) in options.text_columns for key in keys),
        any(key.casefold().rpartition(".")[2] in wanted for key in keys),
        is_named,
        -len(path) if is_named else 0,
        sum(len(value) for _, value in prose),
        any(map(names_text, keys)),
    )


def _descend(
    value: dict[str, Any], path: KeyPath, inherited: dict[str, Any]
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Yield each row at `path`, with the values of the objects around it."""
    row = _flatten(value)
    if not path:
        yield row, inherited
        return
    around = {key: item for key, item in row.items() if key != path[0] and not _are(item, dict)}
    outer = {f"parent.{key}" if key in around else key: item for key, item in inherited.items()}
    for child in _children(path[0], row.get(path[0])):
        yield from _descend(child, path[1:], around | outer)
