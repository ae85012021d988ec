"""What both models predict: scored spans and links over word positions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_EPSILON = 1e-6


class Span(NamedTuple):
    first: int  # word positions, both included
    last: int
    label: int
    boundary_score: float
    label_score: float  # given that the boundaries are right

    @property
    def score(self) -> float:
        return self.boundary_score * self.label_score


class Link(NamedTuple):
    source: int  # indices into the graph's spans
    target: int
    label: int
    pair_score: float  # given that both spans are right
    score: float = 0.0


class Graph(NamedTuple):
    spans: list[Span]
    links: list[Link]


def logit(probability: float) -> float:
    clipped = min(max(probability, _EPSILON), 1 - _EPSILON)
    return math.log(clipped / (1 - clipped))


def calibrate(probability: float, parameters: Sequence[float] | None) -> float:
    """Platt scaling, by a slope and an offset on the logit."""
    if parameters is None:
        return probability
    slope, offset = parameters
    return (1 + math.tanh((slope * logit(probability) + offset) / 2)) / 2
