"""Joins the graphs predicted for a text's windows into one graph over character offsets."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from .documents import Document
from .windows import Window


class JoinedSpan(NamedTuple):
    start: int
    end: int
    label: int
    score: float
    window: int  # the window that had the best view of it
    given_index: int | None


class JoinedLink(NamedTuple):
    source: int
    target: int
    label: int
    score: float


def join_graphs(
    document: Document,
    windows: Sequence[Window],
    graphs: Sequence[Any],
    *,
    given_spans: bool,
    forest: bool,
    component_threshold: float,
) -> tuple[list[JoinedSpan], list[JoinedLink]]:
    """`graphs` holds a model's prediction for each window: `spans` and `links` over its word positions.

    Where windows overlap, the one that sees more context around a component decides it, and its links.
    """
    candidates: list[list[JoinedSpan]] = []
    ranked = []
    for number, (window, graph) in enumerate(zip(windows, graphs, strict=True)):
        candidates.append([])
        for position, span in enumerate(graph.spans):
            start, end, index = window.words[span.first].start, window.words[span.last].end, None
            if given_spans:
                index = window.span_components[position]
                start, end = document["components"][index]["start"], document["components"][index]["end"]
            candidates[-1].append(JoinedSpan(start, end, span.label, span.score, number, index))
            ranked.append((_context(window, span.first, span.last), candidates[-1][-1]))

    spans, taken = [], bytearray(len(document["text"]))
    for _, span in sorted(ranked, key=lambda pair: -pair[0]):
        if taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            spans.append(span)
    # Only now, so that a weak component still keeps a worse view of it out.
    spans = sorted(span for span in spans if given_spans or span.score >= component_threshold)

    positions = {(span.start, span.end): position for position, span in enumerate(spans)}
    views = [[positions.get((span.start, span.end)) for span in found] for found in candidates]
    links: dict[tuple[int, int], JoinedLink] = {}
    for number, graph in enumerate(graphs):
        for link in graph.links:
            source, target = views[number][link.source], views[number][link.target]
            if source is None or target is None:
                continue
            judge = spans[source].window
            if judge == number or target not in views[judge]:
                links.setdefault((source, target), JoinedLink(source, target, link.label, link.score))
    kept = _prune_to_forest(list(links.values())) if forest else links.values()
    return spans, sorted(kept)


def _context(window: Window, first: int, last: int) -> float:
    """Words between a span and the nearer cut edge of its window."""
    before = first if window.cut_before else math.inf
    after = len(window.words) - 1 - last if window.cut_after else math.inf
    return min(before, after)


def _prune_to_forest(links: list[JoinedLink]) -> list[JoinedLink]:
    """Each window's graph is a forest, but their union need not be."""
    kept: dict[int, JoinedLink] = {}
    for link in sorted(links, key=lambda link: -link.score):
        root = link.target
        while root in kept:
            root = kept[root].target
        if link.source not in kept and root != link.source:
            kept[link.source] = link
    return list(kept.values())
