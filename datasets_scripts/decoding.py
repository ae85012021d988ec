"""Bytes to text."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import TextIO

from charset_normalizer import from_bytes

from datasets_scripts import limits
from datasets_scripts.sources import Source
from processing.documents import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_START_LENGTH = 1_000_000
_SAMPLE_BYTES = 4_000_000


@contextmanager
def open_text(source: Source, encoding: str | None) -> Iterator[TextIO]:
    """Open `source` as text, with its line ends untouched and no byte order mark."""
    try:
        encoding = codecs.lookup(encoding or _detect_encoding(source)).name
        "".encode(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding} is unknown. Try utf-8, utf-16 or cp1252.") from None
    with TextIOWrapper(source.open(), "utf-8-sig" if encoding == "utf-8" else encoding, newline="") as stream:
        try:
            yield stream
        except UnicodeError:
            raise InputError(f"{source.place}: it isn't all {encoding}. Name its --encoding.") from None


def read_text(source: Source, encoding: str | None, max_length: int) -> str:
    with open_text(source, encoding) as stream:
        text = stream.read(max_length + 1)
    if len(text) > max_length:
        raise InputError(f"{source.place}: it is over the limit of {max_length:,} characters. Split it up.")
    return _without_nul(text, source)


def read_start(source: Source, encoding: str | None) -> str:
    """Enough of a file to tell its form by."""
    with open_text(source, encoding) as stream:
        return _without_nul(stream.read(_START_LENGTH), source)


def read_lines(source: Source, encoding: str | None) -> Iterator[str]:
    with open_text(source, encoding) as stream:
        while line := stream.readline(limits.MAX_LINE_LENGTH + 1):
            if len(line) > limits.MAX_LINE_LENGTH:
                raise InputError(
                    f"{source.place}: a line is over the limit of {limits.MAX_LINE_LENGTH:,} characters. Split it up."
                )
            yield line


def _without_nul(text: str, source: Source) -> str:
    if text.count("\0") > len(text) / 10:
        raise _not_text(source)
    return text


def _not_text(source: Source) -> InputError:
    return InputError(
        f"{source.place}: it isn't text in UTF-8, Windows-1252, or UTF-16 with a byte order mark. "
        "Name its --encoding or --input-format."
    )


def _detect_encoding(source: Source) -> str:
    # Only a block with more than ASCII tells the encodings apart. Ending at a line cuts no character.
    with source.open() as stream:
        while (sample := stream.read(_SAMPLE_BYTES)) and sample.isascii():
            pass
        if rest := stream.readline(_SAMPLE_BYTES):
            sample += rest + b"\0" * (len(rest) % 2)
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    if not matches:
        raise _not_text(source)
    return min((match.encoding for match in matches), key=_ENCODINGS.index)
