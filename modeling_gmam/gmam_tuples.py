"""The pointer vocabulary, and graphs to target sequences and back (Bao et al., section 3).

A tuple is (target start, target end, target type, source start, source end, source type, relation).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .graphs import Graph, Link, Scores, Span

BOS, PAD, EOS, NONE = range(4)  # the first three keep BART's ids, which `generate` expects
TUPLE_LENGTH = 7
TARGET_START, TARGET_END, TARGET_TYPE, SOURCE_START, SOURCE_END, SOURCE_TYPE, RELATION = range(TUPLE_LENGTH)


@dataclass(frozen=True)
class PointerLayout:
    """Special ids, then component types, relation labels and words. Words go last, as their number varies."""

    type_count: int
    relation_count: int

    first_type = NONE + 1

    @property
    def first_relation(self) -> int:
        return self.first_type + self.type_count

    @property
    def first_word(self) -> int:
        return self.first_relation + self.relation_count

    def is_type(self, pointer: Tensor) -> Tensor:
        return (pointer >= self.first_type) & (pointer < self.first_relation)

    def is_relation(self, pointer: Tensor) -> Tensor:
        return (pointer >= self.first_relation) & (pointer < self.first_word)


class Hypothesis(NamedTuple):
    pointers: list[int]
    log_probs: list[float]  # under the mask and its bias


def make_targets(layout: PointerLayout, spans: Tensor, span_labels: Tensor, links: Tensor, order: str) -> Tensor:
    """The processor's gold tensors as target sequences, (batch, steps), each ended by EOS and padded."""
    rows = []
    for edges, labels, matrix in zip(spans.tolist(), span_labels.tolist(), links.tolist(), strict=True):
        parts = [
            [layout.first_word + first, layout.first_word + last, layout.first_type + label]
            for (first, last), label in zip(edges, labels, strict=True)
            if label >= 0
        ]
        pairs = [
            (source, target) for source, row in enumerate(matrix) for target, label in enumerate(row) if label >= 0
        ]
        heads = {target for _, target in pairs} if order == "text" else {end for pair in pairs for end in pair}
        pairs += [(index, index) for index in range(len(parts)) if index not in heads]
        row = []
        for source, target in sorted(pairs, key=lambda pair: pair[::-1] if order == "text" else pair):
            rest = [NONE] * 4 if source == target else [*parts[source], layout.first_relation + matrix[source][target]]
            row += parts[target] + rest
        rows.append(torch.tensor([*row, EOS]))
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PAD).to(spans.device)


def split_tuples(layout: PointerLayout, sequence: Sequence[int]) -> Iterator[tuple[int, list[int], str | None]]:
    """Each tuple's place, its pointers, and its flaw if any: `length`, `order` or `overlap`, as in Table 4.

    Without the mask a tuple may have any length, so one ends at a relation label or a fourth `none`. A pointer of
    the wrong kind counts under `length`.
    """
    end = next((step for step, pointer in enumerate(sequence) if pointer in (EOS, PAD)), len(sequence))
    start = 0
    for step in range(end):
        pointers = list(sequence[start : step + 1])
        if layout.first_relation <= pointers[-1] < layout.first_word or pointers[-4:] == [NONE] * 4 or step == end - 1:
            yield start, pointers, _flaw(layout, pointers)
            start = step + 1


def _flaw(layout: PointerLayout, pointers: list[int]) -> str | None:
    bounds = (
        (layout.first_word, "w"),
        (layout.first_relation, "r"),
        (layout.first_type, "t"),
        (NONE, "n"),
        (0, "?"),
    )
    kinds = "".join(next(kind for low, kind in bounds if pointer >= low) for pointer in pointers)
    if kinds not in ("wwtwwtr", "wwtnnnn"):
        return "length"
    if pointers[TARGET_START] > pointers[TARGET_END] or pointers[SOURCE_START] > pointers[SOURCE_END]:
        return "order"
    apart = pointers[SOURCE_END] < pointers[TARGET_START] or pointers[SOURCE_START] > pointers[TARGET_END]
    return None if apart else "overlap"


def read_graph(
    layout: PointerLayout,
    sequence: Sequence[int],
    log_probs: Sequence[float],
    spans: list[Span] | None = None,
    *,
    retype: bool = False,
) -> Graph:
    """A generated sequence as a graph. With a guide's `spans`, it supplies the links, and with `retype` the types.

    Flawed and repeated tuples are dropped. Where tuples disagree on a span, the better score wins, and takes over
    the other's links.
    """
    mentions: list[Span] = []
    pairs: list[tuple[Span, Span, int, float]] = []
    previous_target = None
    for start, pointers, flaw in split_tuples(layout, sequence):
        if flaw:
            continue
        chances = [math.exp(value) for value in log_probs[start : start + TUPLE_LENGTH]]
        mentions.append(target := _read_span(layout, pointers, chances, TARGET_START))
        if pointers[SOURCE_START] != NONE:
            mentions.append(source := _read_span(layout, pointers, chances, SOURCE_START))
            # Returning to a target is a choice for a further link; a new target is only the next in order.
            chance = chances[TARGET_START] if target.first == previous_target else 1.0
            chance *= chances[SOURCE_START] * chances[RELATION]
            pairs.append((source, target, pointers[RELATION] - layout.first_relation, chance))
        previous_target = target.first

    if spans is None:
        spans = []
        for mention in sorted(mentions, key=lambda span: -span.score):
            if all(_shared_words(mention, kept) <= 0 for kept in spans):
                spans.append(mention)
        spans.sort()
    elif retype:
        surest = {mention.first: mention for mention in sorted(mentions, key=lambda span: span.label_score)}
        spans = [surest.get(span.first, span)._replace(boundary_score=span.boundary_score) for span in spans]
    links: dict[tuple[int, int], Link] = {}
    for source, target, label, chance in sorted(pairs, key=lambda pair: -pair[-1]):
        ends = _survivor(source, spans), _survivor(target, spans)
        if ends[0] != ends[1]:
            links.setdefault(ends, Link(*ends, label, chance))
    return Graph(spans, sorted(links.values()))


def as_scores(layout: PointerLayout, graphs: Sequence[Graph]) -> Scores:
    """A padded batch of what `read_graph` gave. The search knows only the chances of the labels that it wrote."""
    shape = len(graphs), max(1, *(len(graph.spans) for graph in graphs))
    tails = (), (layout.type_count,), (shape[1], layout.relation_count)
    scores = Scores(np.full((*shape, 2), -1), *(np.zeros(shape + tail, dtype=np.float32) for tail in tails))
    for row, graph in enumerate(graphs):
        for index, span in enumerate(graph.spans):
            scores.spans[row, index], scores.boundary_scores[row, index] = span[:2], span.boundary_score
            scores.type_scores[row, index, span.label] = span.label_score
        for link in graph.links:
            scores.link_scores[row, link.source, link.target, link.label] = link.pair_score
    return scores


def _read_span(layout: PointerLayout, pointers: list[int], chances: list[float], slot: int) -> Span:
    first, last, label = pointers[slot : slot + 3]
    words = first - layout.first_word, last - layout.first_word
    return Span(*words, label - layout.first_type, chances[slot] * chances[slot + 1], chances[slot + 2])


def _shared_words(one: Span, other: Span) -> int:
    return min(one.last, other.last) - max(one.first, other.first) + 1


def _survivor(mention: Span, spans: list[Span]) -> int:
    return max(range(len(spans)), key=lambda index: _shared_words(mention, spans[index]))
