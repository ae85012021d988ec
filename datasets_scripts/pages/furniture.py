"""Running headers, footers and page numbers. Repetition alone proves nothing: a body may repeat itself too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from datasets_scripts.pages.fragments import Fragment, Page, Typesetting, group_rows

_MARGIN = 66  # points from the page's edge to a baseline; a body begins at about 72
_EDGE_SHARE = 0.22  # of the page's height, in which furniture may stand
_BLOCK_ROWS = 4
_NEIGHBOURS = (-2, -1, 1, 2)  # Left and right pages may differ, and a file may join several letters.

_PAGE = r"(?:p ?a ?g ?e|pg|p|p[aá]g(?:ina)?|seite|s|sid[ae]|str(?:[ao]na)?|стр(?:аница)?)\b\.?"
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?P<number>\d{{1,4}}|[ivx]{{1,5}}|(?<=page )(?:{'|'.join(_SPELLED)}))"
_TOTAL = r"(?P<total>(?:\s*/\s*|\s+[^\W\d]{1,3}\s+)\d{1,4})"  # "of 5", in any language
_LABEL = re.compile(rf"[-–—~\[(\s]*(?P<word>{_PAGE}:?\s*)?{_NUMBER}{_TOTAL}?[-–—~\])|\s]*(?:{_PAGE})?", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s[-–—|•·]\s|,\s|\s(?=Page \d+ of \d+$)")
_SENTENCE = re.compile(r"[,:]$|\b[a-z]\S* \S*[.!?][\"”’)]?$|\s[a-z]\S*[.!?][\"”’)]?$|[^\x00-\u024f]\S*[.!?。]$")


@dataclass
class Furniture:
    """`suspects` stand apart at a page's edge, and are furniture if they are found to cut a sentence."""

    certain: set[Fragment] = field(default_factory=set)
    suspects: set[Fragment] = field(default_factory=set)
    lone_footers: set[Fragment] = field(default_factory=set)  # The suspects that may be notes.


class _Row(NamedTuple):
    fragments: list[Fragment]
    text: str
    depth: float  # from the edge


def find_furniture(pages: list[Page], typesetting: Typesetting) -> Furniture:
    furniture = Furniture()
    for is_foot in (False, True):
        edges = [_rows_from_edge(page, is_foot) for page in pages]
        for index, page in enumerate(pages):
            others = {step: edges[index + step] for step in _NEIGHBOURS if 0 <= index + step < len(pages)}
            _Edge(index + 1, is_foot, others, typesetting).search(edges[index], page.height, furniture)
    stamps = [{fragment.text for fragment in page.fragments if fragment.is_turned} for page in pages]
    repeated = set().union(*(one & other for one, other in pairwise(stamps)))
    furniture.certain.update(
        each for page in pages for each in page.fragments if each.is_turned and each.text in repeated
    )
    return furniture


def _rows_from_edge(page: Page, is_foot: bool) -> list[_Row]:
    upright = sorted((each for each in page.fragments if not each.is_turned), key=lambda each: each.y, reverse=is_foot)
    rows = [sorted(row, key=lambda each: each.left) for row in group_rows(upright)[: 3 * _BLOCK_ROWS]]
    return [
        _Row(row, " ".join(each.text for each in row), page.height - row[0].y if is_foot else row[0].y) for row in rows
    ]


@dataclass
class _Edge:
    """The head or the foot of one page. `others` holds the same edge of nearby pages, by their distance."""

    page_number: int
    is_foot: bool
    others: dict[int, list[_Row]]
    typesetting: Typesetting

    def search(self, rows: list[_Row], height: float, furniture: Furniture) -> None:
        """Work inwards, and stop at the first row of the body."""
        for block, inner in self._blocks(rows):
            if block[0].depth > _EDGE_SHARE * height:
                return
            count = self._count_certain(block, inner)
            furniture.certain.update(fragment for row in block[:count] for fragment in row.fragments)
            if not (rest := block[count:]):
                continue
            if not self._is_suspect(rest):
                return
            fragments = [fragment for row in rest for fragment in row.fragments]
            furniture.suspects.update(fragments)
            if self.is_foot and not all(map(self._is_repeated, rest)):
                furniture.lone_footers.update(fragments)

    def _blocks(self, rows: list[_Row]) -> Iterator[tuple[list[_Row], _Row | None]]:
        """Each run of rows with no space among them, and the row after it."""
        start = 0
        for end, (row, inner) in enumerate(zip(rows, [*rows[1:], None], strict=False), 1):
            if inner is None or self.typesetting.are_apart(row.fragments[0], inner.fragments[0]):
                yield rows[start:end], inner
                start = end

    def _count_certain(self, block: list[_Row], inner: _Row | None) -> int:
        """How many of the block's rows, from the edge, are furniture."""
        if len(block) <= _BLOCK_ROWS and self._is_furniture(block, inner):
            return len(block)
        # A full page may leave no space before its margin.
        edge, *rest = block
        if not rest or edge.depth >= _MARGIN or self._is_prose(edge, block):
            return 0
        is_next_line = abs(rest[0].depth - edge.depth - self.typesetting.pitch) < 1 and not self._is_small(edge)
        return int(self._is_numbered(edge, is_alone=False) or (self._is_repeated(edge) and not is_next_line))

    def _is_furniture(self, block: list[_Row], inner: _Row | None) -> bool:
        is_outside = block[0].depth < _MARGIN or all(map(self._is_small, block))
        is_running = is_outside and all(map(self._is_repeated, block))
        if not any(self._is_prose(row, block) for row in block):
            # A letter's second page may be its only one with a name, a date and a number at the top.
            return is_running or any(self._is_numbered(row, is_alone=len(block) == 1) for row in block)
        # A sentence has to stand far from a body that changes.
        if not is_running or inner is None or self._is_repeated(inner):
            return False
        return inner.depth - block[-1].depth > 2.3 * self.typesetting.pitch

    def _is_suspect(self, block: list[_Row]) -> bool:
        if len(block) > _BLOCK_ROWS or (not self.is_foot and block[0].text[0].islower()):
            return False
        is_wrapped = any(self._is_long(row) for row in block) and self.is_foot
        return all(map(self._is_repeated, block)) or (block[0].depth < _MARGIN and not is_wrapped)

    def _is_small(self, row: _Row) -> bool:
        return all(map(self.typesetting.is_small, row.fragments))

    def _is_long(self, row: _Row) -> bool:
        return not self._is_small(row) and sum(word.islower() for word in row.text.split()) >= 6

    def _is_prose(self, row: _Row, block: list[_Row]) -> bool:
        is_sentence = bool(_SENTENCE.search(row.text[-80:])) and not self._is_small(row)
        return is_sentence or (len(block) > 1 and self._is_long(row))

    def _is_repeated(self, row: _Row) -> bool:
        return any(_is_same(row.text, other.text, step) for step, other in self._level_rows(row))

    def _level_rows(self, row: _Row) -> Iterator[tuple[int, _Row]]:
        for step, rows in self.others.items():
            yield from ((step, other) for other in rows if abs(other.depth - row.depth) < 0.6 * self.typesetting.size)

    def _is_numbered(self, row: _Row, is_alone: bool) -> bool:
        """Whether the row gives the page's number, and not some other."""
        in_margin = row.depth < _MARGIN
        for part, is_clear in self._parts(row):
            if not (label := _LABEL.fullmatch(part)):
                continue
            counts_up = any(
                other_part != part and _is_same(part, other_part, step)
                for step, other in self._level_rows(row)
                for other_part, _ in self._parts(other)
            )
            fits = counts_up or label["number"].lower() in (
                str(self.page_number),
                *_SPELLED[self.page_number - 1 :][:1],
            )
            if label["word"] or label["total"] or (is_alone and part == row.text):
                is_label = fits or (in_margin and is_clear)
            else:  # A bare number among other things.
                is_label = (counts_up and is_clear) or (fits and in_margin and (is_clear or row.text.endswith(part)))
            if is_label:
                return True
        return False

    def _parts(self, row: _Row) -> Iterator[tuple[str, bool]]:
        """What may be a label, and whether it stands well clear of the rest, as a list's number doesn't."""
        yield row.text, True
        gaps = [right.left - left.right for left, right in pairwise(row.fragments)]
        for index, fragment in enumerate(row.fragments):
            yield fragment.text, all(gap > 4 * fragment.size for gap in gaps[max(index - 1, 0) : index + 1])
            first, *others = _SEPARATOR.split(fragment.text)
            yield from ((part, False) for part in ([first, others[-1]] if others else []))


def _is_same(text: str, other: str, step: int) -> bool:
    """Whether two texts differ only in numbers that follow the pages, which lie `step` apart."""
    parts, other_parts = (re.split(r"(\d{1,9})", each) for each in (text, other))
    return parts[::2] == other_parts[::2] and all(
        int(later) - int(number) in (0, step) for number, later in zip(parts[1::2], other_parts[1::2], strict=True)
    )
