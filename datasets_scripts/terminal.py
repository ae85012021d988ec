"""Keeps users' text from commanding a terminal."""

import re
from collections.abc import Iterable
from io import TextIOWrapper
from typing import Any, TextIO, cast

# Control characters, except tabs and line ends, and the marks that reverse the order of a line.
_COMMANDS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
# A progress bar begins a write by going back to the start of its line, and goes up in writes of their own.
_BAR_MOVE = re.compile(r"\r|(?:\x1b\[A)+\Z|")


def escape_commands(text: str) -> str:
    """Spell them as JSON does, so that JSON keeps its value."""
    return _COMMANDS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class _Escaping:
    def __init__(self, stream: TextIO, has_bars: bool) -> None:
        self.unescaped, self._has_bars = stream, has_bars

    def write(self, text: str) -> int:
        move = _BAR_MOVE.match(text)[0] if self._has_bars else ""  # type: ignore[index]
        self.unescaped.write(move + escape_commands(text[len(move) :]))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unescaped, name)


def for_people(stream: TextIO, *, has_bars: bool = False) -> TextIO:
    """`stream`, writing an escape for each command, and for each character that its encoding lacks."""
    if isinstance(stream, TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")
    return stream and cast(TextIO, _Escaping(stream, has_bars))


def for_data(stream: TextIO) -> TextIO:
    """`stream`, passing texts on untouched to a file or a program, but not to a terminal."""
    stream = getattr(stream, "unescaped", stream)
    return for_people(stream) if stream.isatty() else stream
