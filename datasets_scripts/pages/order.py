"""The order in which to read a page. That of drawing is kept, except where the layout plainly says otherwise."""

import unicodedata
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from datasets_scripts.pages.fragments import GUTTER, Fragment, Typesetting, group_rows

_BLANK_LINES = 3  # A wider space ends columns.
_MAX_FLOWS = 300  # A page with more is a map or a chart, which has no order.

Interval = tuple[float, float]


class _Flow(NamedTuple):
    """Fragments that were drawn one after another, down the page."""

    fragments: list[Fragment]
    left: float
    right: float
    top: float
    bottom: float

    def precedes(self, other: "_Flow") -> bool:
        if self.left < other.right and other.left < self.right:
            return self.bottom < other.top
        return self.right <= other.left and self.top < other.bottom and other.top < self.bottom


def reading_order(fragments: list[Fragment], typesetting: Typesetting) -> list[Fragment]:
    upright = [fragment for fragment in fragments if not fragment.is_turned]
    is_mirrored = 2 * sum(unicodedata.bidirectional(each.text[0]) in ("R", "AL") for each in upright) > len(upright)
    originals = {replace(each, left=-each.right, right=-each.left) if is_mirrored else each: each for each in upright}
    flows = _flows(list(originals), typesetting)
    if len(flows) <= _MAX_FLOWS:
        drawn, flows = flows, []
        for flow in drawn:
            flows.insert(next((at for at, other in enumerate(flows) if flow.precedes(other)), len(flows)), flow)
    ordered = [originals[fragment] for flow in flows for fragment in _by_columns(flow.fragments)]
    return ordered + [fragment for fragment in fragments if fragment.is_turned]


def _flows(fragments: list[Fragment], typesetting: Typesetting) -> list[_Flow]:
    runs = [fragments[:1]] if fragments else []
    for last, fragment in pairwise(fragments):
        if fragment.is_level_with(last) or 0 < fragment.y - last.y < _BLANK_LINES * typesetting.pitch:
            runs[-1].append(fragment)
        else:
            runs.append([fragment])
    return [
        _Flow(
            run,
            min(fragment.left for fragment in run),
            max(fragment.right for fragment in run),
            min(fragment.y - fragment.size / 2 for fragment in run),
            max(fragment.y for fragment in run),
        )
        for run in runs
    ]


def _by_columns(fragments: list[Fragment]) -> list[Fragment]:
    """Sort out columns of prose that were drawn straight across, line by line. A table's rows stay whole."""
    bands: list[tuple[list[Fragment], list[Interval]]] = []
    for row in group_rows(fragments):
        if bands and len(columns := _cover(bands[-1][1], row)) >= max(2, len(bands[-1][1])):
            bands[-1][0].extend(row)
            bands[-1] = (bands[-1][0], columns)
        else:
            bands.append((row, _cover([], row)))
    ordered = []
    for band, intervals in bands:
        parts = [[fragment for fragment in band if left <= fragment.left <= right] for left, right in intervals]
        ordered += [fragment for part in parts for fragment in part] if sum(map(_is_wrapped, parts)) > 1 else band
    return ordered


def _cover(intervals: list[Interval], row: list[Fragment]) -> list[Interval]:
    """The stretches between gutters, once `row` is added."""
    covered: list[Interval] = []
    for left, right in sorted([*intervals, *((fragment.left, fragment.right) for fragment in row)]):
        if covered and left - covered[-1][1] < GUTTER * row[0].size / 2:
            covered[-1] = (covered[-1][0], max(right, covered[-1][1]))
        else:
            covered.append((left, right))
    return covered


def _is_wrapped(column: list[Fragment]) -> bool:
    """Whether sentences run on from line to line, as they don't from cell to cell."""
    run_on = sum(below.text[0].isalpha() and not below.text[0].isupper() for below in column[1:])
    return 3 * run_on >= len(column) and sum(len(fragment.text) for fragment in column) >= 14 * len(column)
