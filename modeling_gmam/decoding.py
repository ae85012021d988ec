"""The decoder: from either model's scores for a text's windows to the text's graph. It needs only NumPy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .decoding_forest import best_forest
from .graphs import Graph, Link, Scores, Span

_EPSILON = 1e-6

# A span's first and last position in the whole text, and how much its window sees around it.
Location = tuple[int, int, float]


def decode(
    config: Any,
    windows: Sequence[Scores],
    locations: Sequence[Sequence[Location]] | None = None,
    *,
    given_spans: bool = False,
    threshold: float | None = None,
) -> Graph:
    """The graph under `config`'s calibration, thresholds and shape.

    `locations` places each window's spans in the text. A single window may go without, and keep its word positions.
    """
    if threshold is None:
        threshold = config.given_spans_threshold if given_spans else config.link_threshold
    graphs = [read_scores(scores, config.calibration, threshold, given_spans=given_spans) for scores in windows]
    spans, links = graphs[0] if locations is None else _join(graphs, locations)
    if config.graph_shape == "forest":
        targets = best_forest({(link.source, link.target): link.score - threshold for link in links})
        links = [link for link in links if targets.get(link.source) == link.target]
    # Last, so that a weak component still keeps a worse view of it out, and its links don't pass to another.
    strong = [index for index, span in enumerate(spans) if given_spans or span.score >= config.component_threshold]
    kept = _renumber(links, {index: position for position, index in enumerate(strong)})
    return Graph([spans[index] for index in strong], kept)


def read_scores(
    scores: Scores, calibration: Mapping[str, Sequence[float]], threshold: float, *, given_spans: bool
) -> Graph:
    """A window's spans and links, each under its best label.

    A link's score is the chance that it and both its spans are right. Given spans are taken on trust.
    """
    boundaries = _calibrate(scores.boundary_scores, None if given_spans else calibration.get("boundary"))
    types = _calibrate(scores.type_scores.max(axis=-1), calibration.get("label"))
    pairs = _calibrate(raw := scores.link_scores.max(axis=-1), calibration.get("link"))
    links = pairs if given_spans else pairs * np.outer(boundaries * types, boundaries * types)
    kept = np.nonzero((raw > 0) & (links >= threshold))
    span_columns = *scores.spans.T, scores.type_scores.argmax(axis=-1), boundaries, types
    link_columns = *kept, scores.link_scores[kept].argmax(axis=-1), pairs[kept], links[kept]
    return Graph(
        list(map(Span, *(column.tolist() for column in span_columns))),
        list(map(Link, *(column.tolist() for column in link_columns))),
    )


def logit(probabilities: np.ndarray) -> np.ndarray:
    clipped = probabilities.clip(_EPSILON, 1 - _EPSILON)
    return np.log(clipped / (1 - clipped))


def _calibrate(probabilities: np.ndarray, parameters: Sequence[float] | None) -> np.ndarray:
    """Platt scaling, by a slope and an offset on the logit."""
    probabilities = probabilities.astype(np.float64)
    if parameters is None:
        return probabilities
    slope, offset = parameters
    return (1 + np.tanh((slope * logit(probabilities) + offset) / 2)) / 2


def _join(graphs: Sequence[Graph], locations: Sequence[Sequence[Location]]) -> Graph:
    """Where windows overlap, the one that sees more context around a span decides it, and its links."""
    candidates = [
        (context, window, Span(first, last, *span[2:]))
        for window, (graph, located) in enumerate(zip(graphs, locations, strict=True))
        for span, (first, last, context) in zip(graph.spans, located, strict=True)
    ]
    judges, taken = {}, bytearray(max((span.last + 1 for _, _, span in candidates), default=0))
    for _, window, span in sorted(candidates, key=lambda candidate: -candidate[0]):
        if taken.find(1, span.first, span.last + 1) < 0:
            taken[span.first : span.last + 1] = b"\1" * (span.last + 1 - span.first)
            judges[span] = window
    spans = sorted(judges)

    positions = {span[:2]: position for position, span in enumerate(spans)}
    views = [
        {index: positions[place[:2]] for index, place in enumerate(located) if place[:2] in positions}
        for located in locations
    ]
    links: dict[tuple[int, int], Link] = {}
    for window, graph in enumerate(graphs):
        for link in _renumber(graph.links, views[window]):
            judge = judges[spans[link.source]]
            if judge == window or link.target not in views[judge].values():
                links.setdefault(link[:2], link)
    return Graph(spans, sorted(links.values()))


def _renumber(links: Sequence[Link], positions: Mapping[int, int]) -> list[Link]:
    """The links whose ends both have a new position."""
    return [
        Link(positions[link.source], positions[link.target], *link[2:])
        for link in links
        if link.source in positions and link.target in positions
    ]
