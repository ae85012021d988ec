"""A text as the page's script holds it: without a form's markup, and counted in UTF-16 units."""

import re
from bisect import bisect_right

from gmam.screening.text import strip_markup

_MAY_CHANGE_LENGTH = re.compile(r"</?[a-zA-Z][^<>]*>|&#?\w{1,30};|[\ud800-\udfff\U00010000-\U0010ffff]")


class ShownText:
    def __init__(self, text: str) -> None:
        self._ends, self._shifts = [0], [0]
        self.text = _MAY_CHANGE_LENGTH.sub(self._resolve, text)

    def span(self, start: int, end: int) -> list[int]:
        """Where the document's offsets fall in `text`."""
        return [offset + self._shifts[bisect_right(self._ends, offset) - 1] for offset in (start, end)]

    def _resolve(self, match: re.Match[str]) -> str:
        shown = strip_markup(match[0])
        self._ends.append(match.end())
        self._shifts.append(self._shifts[-1] + len(shown.encode("utf-16-le")) // 2 - len(match[0]))
        return shown
