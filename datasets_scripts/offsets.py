"""Offsets as annotation tools count them, turned into code points and checked against the quoted text."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from processing.documents import InputError

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Quotation(NamedTuple):
    """The (start, end) fragments of a span, and what the file says they hold, if it does."""

    name: str
    fragments: list[tuple[int, int]]
    text: str | None


def find_offset_map(text: str, quotations: Sequence[Quotation], place: str) -> Callable[[int], int]:
    """Return the map to code points under which every quotation is found where its offsets say."""
    failures = []
    for to_code_point in _offset_maps(text):
        wrong = [quotation for quotation in quotations if not _matches(text, quotation, to_code_point)]
        if not wrong:
            return to_code_point
        failures.append((wrong, to_code_point))
    wrong, nearest_map = min(failures, key=lambda failure: len(failure[0]))
    name, fragments, quoted = wrong[0]
    start, end = fragments[0][0], fragments[-1][1]
    found = text[nearest_map(start) : nearest_map(end)]
    raise InputError(
        f"{place}: {name} quotes {(quoted or '')[:60]!r}, but {start} to {end} holds {found[:60]!r}. "
        "Mend the offsets, or restore the text that was annotated."
    )


def fit_offset_map(text: str, extents: Sequence[tuple[int, int]]) -> Callable[[int], int]:
    """For a browser's offsets that come with no quotation: the map under which most spans hold whole words."""

    def ragged_edges(to_code_point: Callable[[int], int]) -> int:
        count = 0
        for start, end in ((to_code_point(start), to_code_point(end)) for start, end in extents):
            count += (end > len(text)) + text[start : start + 1].isspace() + text[end - 1 : end].isspace()
            count += sum(0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for edge in (start, end))
        return count

    countings = product((True, False), ("as is", "\n"))
    return min((_offset_map(_widths(text, *counting), 0) for counting in countings), key=ragged_edges)


def _offset_maps(text: str) -> Iterator[Callable[[int], int]]:
    """Plain code points first. Tools also count in UTF-16 or count a byte order mark, and copying a file
    between systems changes its line ends."""
    for utf16, mark, line_end in product((False, True), (0, 1), ("as is", "\n", "\r\n")):
        yield _offset_map(_widths(text, utf16, line_end), mark)


def _widths(text: str, utf16: bool, line_end: str) -> dict[int, int]:
    """Each character that the tool didn't count as one, by its position."""
    widths = {match.start(): 2 for match in _ASTRAL.finditer(text)} if utf16 else {}
    if line_end == "\n":
        widths |= {match.start(): 0 for match in re.finditer("\r(?=\n)", text)}
    elif line_end == "\r\n":
        widths |= {match.start(): 2 for match in re.finditer("(?<!\r)\n", text)}
    return widths


def _offset_map(widths: dict[int, int], mark: int) -> Callable[[int], int]:
    offsets, shifts = [], [mark]
    for position, width in sorted(widths.items()):
        offsets.append(position + shifts[-1])
        shifts.append(shifts[-1] + width - 1)
    return lambda offset: offset if offset <= 0 else offset - shifts[bisect_left(offsets, offset)]


def _matches(text: str, quotation: Quotation, to_code_point: Callable[[int], int]) -> bool:
    if quotation.text is None:
        return True
    found = "".join(text[to_code_point(start) : to_code_point(end)] for start, end in quotation.fragments)
    return _letters(found) == _letters(quotation.text)


def _letters(text: str) -> str:
    # Tools quote a line break as itself, as a space, or as a backslash and an n.
    return re.sub(r"[\s\ufeff]+", "", text).replace("\\n", "")
