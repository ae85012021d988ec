"""The objects in a JSON or JSON Lines file, whichever its extension claims."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

from datasets_scripts import limits
from datasets_scripts.decoding import read_lines, read_start, read_text
from datasets_scripts.records import Record
from datasets_scripts.sources import Source
from processing.documents import InputError

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ENCODED = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"')
_SPACE = re.compile(r"[\s\ufeff]*")


def read_json_records(source: Source, encoding: str | None) -> Iterator[Record | InputError]:
    """Yield each top-level object or item of a top-level list. A bare string stands for its `text`."""
    number = 0
    is_lines = source.rest is not None or _is_lines(source, encoding)
    for place, value in (_line_values if is_lines else _file_values)(source, encoding):
        value = _decode_again(value)
        is_list = isinstance(value, list)
        for position, item in enumerate(map(_decode_again, value) if is_list else [value], 1):
            number += 1
            item_place = f"{place}, item {position}" if is_list else place
            if isinstance(item, InputError):
                yield item
            elif isinstance(item, dict | str):
                yield Record(item if isinstance(item, dict) else {"text": item}, item_place, number)
            else:
                yield InputError(f"{item_place}: expected an object or a text, not {json.dumps(item)[:40]}.")


def _decode_again(value: Any) -> Any:
    """Programs often encode JSON that is encoded already. Such a string is no text."""
    while isinstance(value, str) and (_ENCODED.match(value) or value.startswith(('"{', '"['))):
        try:
            (value,) = _parse(value, "")
        except ValueError:
            break
    return value


def _is_lines(source: Source, encoding: str | None) -> bool:
    """Whether each line is a value, which lets the file stream and a broken line cost only itself."""
    lines = re.split(r"[\r\n]+", read_start(source, encoding).strip(), maxsplit=2)
    first = lines[0].strip()
    if len(lines) == 1 or first.startswith("["):
        return source.suffix != ".json" and not first.startswith("[")
    return first.endswith("}") or (first != "{" and lines[1].startswith("{"))


def _line_values(source: Source, encoding: str | None) -> Iterator[tuple[str, Any]]:
    lines = read_lines(source, encoding) if source.rest is None else _arriving_lines(source, source.rest, encoding)
    for number, line in enumerate(lines, 1):
        try:
            values = [line] if isinstance(line, InputError) else list(_parse(line, source.place, number))
        except InputError as error:
            values = [error]
        for value in values:
            yield f"{source.place}, line {number}", value


def _arriving_lines(source: Source, rest: IO[bytes], encoding: str | None) -> Iterator[str | InputError]:
    """Nothing can be told from bytes that are yet to come, so these are UTF-8, as JSON Lines prescribes."""
    encoding, limit = encoding or "utf-8", limits.MAX_LINE_LENGTH
    for number, line in enumerate(chain(source.open(), iter(partial(rest.readline, limit), b"")), 1):
        if len(line) == limit:
            raise InputError(f"{source.place}: a line is over the limit of {limit:,} characters. Split it up.")
        try:
            yield line.decode(encoding)
        except (UnicodeError, LookupError):
            yield InputError(f"{source.place}, line {number}: it isn't {encoding}. Name its --encoding.")


def _file_values(source: Source, encoding: str | None) -> Iterator[tuple[str, Any]]:
    for value in _parse(read_text(source, encoding, limits.MAX_JSON_FILE_LENGTH), source.place):
        yield source.place, value


def _parse(text: str, place: str, line: int | None = None) -> Iterator[Any]:
    where = f"{place}, line {line}" if line else place
    too_deep = InputError(f"{where}: the JSON is nested over {limits.MAX_JSON_DEPTH} levels deep. Flatten it.")
    end = 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            column = error.pos + 1 if line else error.colno
            raise InputError(
                f"{place}, line {line or error.lineno}: invalid JSON at column {column} "
                f"({error.msg.removesuffix(' at')}). Mend it, or name another --input-format."
            ) from None
        except RecursionError:
            raise too_deep from None
        except ValueError:
            raise InputError(f"{where}: a number has too many digits. Put it in quotes.") from None
        if _depth(value) > limits.MAX_JSON_DEPTH:
            raise too_deep
        if _SURROGATE_ESCAPE.search(text, start, end):
            # Half an emoji, left by a cut at a fixed length, can be neither tokenized nor written.
            value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
        yield value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth
