"""The runs of words on a page, with their places."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from ctypes import c_double, c_ulong, c_ushort, sizeof
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high
from typing import Any, NamedTuple

from datasets_scripts.extras import require

GUTTER = 1.25  # in ems: wider than two spaces of a typewriter

# PDFium gives a hyphen at a line's end as U+0002, and no break after it.
_WORD = re.compile(r"[^ \t\r\n\xa0\x02]+\x02?|\x02")
_ARTIFACT = "Artifact".encode("utf-16-le")
_UNMAPPED = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


@dataclass(eq=False)
class Fragment:
    """Words on one baseline, with no gutter among them. Lengths are in points, and `y` runs down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_turned: bool = False  # It runs across the page's other text, as a stamp or a watermark does.

    def is_level_with(self, other: "Fragment") -> bool:
        return abs(self.y - other.y) < 0.6 * max(self.size, other.size)


class Page(NamedTuple):
    fragments: list[Fragment]
    height: float


class Typesetting(NamedTuple):
    """The size of the body's type, and the distance between its lines."""

    size: float
    pitch: float

    def is_small(self, fragment: Fragment) -> bool:
        return fragment.size < 0.93 * self.size

    def are_apart(self, one: Fragment, other: Fragment) -> bool:
        return abs(one.y - other.y) > (1.0 if self.is_small(one) != self.is_small(other) else 1.3) * self.pitch + 1


def measure(pages: list[Page]) -> Typesetting:
    fragments = [fragment for page in pages for fragment in page.fragments]
    size = median_high([fragment.size for fragment in fragments for _ in fragment.text[::8]] or [0.0])
    steps = [round(below.y - above.y) for above, below in pairwise(fragments) if abs(below.size - size) < 0.5]
    counts = Counter(sorted(step for step in steps if 0.9 * size < step < 2.6 * size))
    return Typesetting(size, max(counts, key=counts.__getitem__, default=1.2 * size))


def group_rows(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    rows: list[list[Fragment]] = []
    for fragment in fragments:
        if rows and fragment.is_level_with(rows[-1][0]):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return rows


class _Word(NamedTuple):
    text: str
    corners: list[tuple[float, float]]
    origin: tuple[float, float]
    size: float
    angle: float


def read_page(page: Any) -> Page:
    """The fragments of a pypdfium2 page in the order of drawing, turned so that most of them are upright."""
    words = list(_words(page.get_textpage()))
    quarters = Counter(round(word.angle / (math.pi / 2)) % 4 for word in words)
    angle = max(quarters, key=quarters.__getitem__, default=0) * math.pi / 2
    cos, sin = round(math.cos(angle)), round(math.sin(angle))
    left, bottom, right, top = page.get_bbox()
    page_top, page_bottom = sorted((left * sin - bottom * cos, right * sin - top * cos))

    fragments: list[Fragment] = []
    for word in words:
        edges = [x * cos + y * sin for x, y in word.corners]
        y = word.origin[0] * sin - word.origin[1] * cos - page_top
        new = Fragment(word.text, min(edges), max(edges), y, word.size, math.cos(word.angle - angle) < 0.95)
        if not fragments or not _continues(fragments[-1], new):
            fragments.append(new)
            continue
        last = fragments[-1]
        # The largest word speaks for its line, but a bullet or an initial doesn't.
        if len(last.text) == 1 or (len(new.text) > 1 and new.size > last.size):
            last.y, last.size = new.y, new.size
        last.text += f" {new.text}"
        last.left, last.right = min(last.left, new.left), max(last.right, new.right)
    return Page(fragments, page_bottom - page_top)


def _continues(last: Fragment, new: Fragment) -> bool:
    if last.is_turned or new.is_turned:
        return last.is_turned and new.is_turned
    gap = max(new.left - last.right, last.left - new.right)
    return new.is_level_with(last) and gap < GUTTER * max(last.size, new.size)


def _words(text_page: Any) -> Iterator[_Word]:
    pdfium = require("pypdfium2.raw", "formats")
    handle, matrix, x, y = text_page.raw, pdfium.FS_MATRIX(), c_double(), c_double()
    codes = (pdfium.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    for match in _WORD.finditer("".join(chr(code if code <= 0x10FFFF else 0) for code in codes)):
        first, last = match.start(), match.end() - 1
        middle = (first + last) // 2
        if _is_pagination(pdfium, pdfium.FPDFText_GetTextObject(handle, middle)):
            continue
        pdfium.FPDFText_GetMatrix(handle, middle, matrix)
        pdfium.FPDFText_GetCharOrigin(handle, middle, x, y)
        boxes = [text_page.get_charbox(index, loose=True) for index in (first, last)]
        corners = [corner for box in boxes for corner in (box[:2], box[2:])]
        size = abs(pdfium.FPDFText_GetFontSize(handle, middle)) * math.hypot(matrix.c, matrix.d)
        if size < 2:  # A bitmap font has a scale of its own.
            size = max(abs(box[3] - box[1]) for box in boxes)
        # A character may come as a surrogate pair, and a broken font may give half of one.
        text = match[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x02", "-")
        yield _Word(_UNMAPPED.sub("\ufffd", text), corners, (x.value, y.value), size, math.atan2(matrix.b, matrix.a))


def _is_pagination(pdfium: Any, text_object: Any) -> bool:
    """Word processors tag their headers, footers and watermarks, as the only artifacts that have a subtype."""
    for index in range(pdfium.FPDFPageObj_CountMarks(text_object)):
        mark, name = pdfium.FPDFPageObj_GetMark(text_object, index), (c_ushort * 16)()
        pdfium.FPDFPageObjMark_GetName(mark, name, sizeof(name), c_ulong())
        if bytes(name).startswith(_ARTIFACT) and pdfium.FPDFPageObjMark_GetParamValueType(mark, b"Subtype"):
            return True
    return False
