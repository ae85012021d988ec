"""What either model scores, and the graph that is decoded from that."""

from typing import NamedTuple

import numpy as np


class Scores(NamedTuple):
    """A window's uncalibrated probabilities, or with a further axis a padded batch's. What can't be is 0."""

    spans: np.ndarray  # (spans, 2): the first and last word
    boundary_scores: np.ndarray  # (spans,)
    type_scores: np.ndarray  # (spans, types), given the boundaries
    link_scores: np.ndarray  # (source, target, labels), given both spans

    def rows(self) -> list["Scores"]:
        """A batch's windows without their padding. They are copies, so that keeping one doesn't keep the batch."""
        return [
            Scores(spans[real], boundaries[real], types[real], links[real][:, real])
            for spans, boundaries, types, links, real in zip(*self, self.spans[..., 0] >= 0, strict=True)
        ]


class Span(NamedTuple):
    first: int  # positions, both included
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
