"""Bytes to text."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import TextIO

import chardet

from datasets_scripts import limits
from datasets_scripts.sources import Source
from processing.documents import InputError

# What spreadsheets and editors save. Rarer ones would win short samples by chance.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32", "mac-roman", "cp932", "cp949", "gb18030", "big5"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
)
_START_LENGTH = 1_000_000
_SAMPLE_BYTES = 100_000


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
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 20, 0) : error.end + 20].decode(encoding, "replace")
            raise InputError(
                f"{source.place}: it isn't all {encoding}, as at {near!r}. Retype that, or name the --encoding."
            ) from None
        except UnicodeError:
            raise _not_text(source) from None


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
    return InputError(f"{source.place}: it isn't text in a usual encoding. Name its --encoding or --input-format.")


def _detect_encoding(source: Source) -> str:
    sample = bytearray()
    with source.open() as stream:
        while len(sample) < _SAMPLE_BYTES and (line := stream.readline(_SAMPLE_BYTES)):
            sample += b"" if line.isascii() else line  # Plain English rows would outvote the others.
    # One word in UTF-8 settles it, so that a stray byte is refused and can't garble every other accent.
    words = [word for word in sample.split() if not word.isascii()]
    is_wide = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if not words or (not is_wide and any(word.decode(errors="ignore").encode() == word for word in words)):
        return "utf-8"
    if encoding := chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"]:
        return encoding
    raise _not_text(source)
