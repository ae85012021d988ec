"""From the scores of one biaffine parser, or the mean of several, to spans and candidate links."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .biaffine_edges import edge_probabilities
from .graphs import Graph, Link, Span
from .segmenter import decode_spans


def propose_graphs(
    parsers: Sequence[Any],
    input_ids: Tensor,
    attention_mask: Tensor,
    word_starts: Tensor,
    word_ends: Tensor,
    spans: Tensor | None,
    word_places: Tensor | None,
    span_penalty: float,
) -> list[Graph]:
    if spans is None and not parsers[0].config.finds_spans:
        raise ValueError("This model has no segmenter, so it needs given spans.")
    words = [
        parser.encode_words(input_ids, attention_mask, word_starts, word_ends, spans, word_places) for parser in parsers
    ]
    if spans is None:
        counts = (word_starts >= 0).sum(dim=1)
        moves = _mean([parser.segmenter(states, counts) for parser, states in zip(parsers, words, strict=True)])
        spans, boundary_scores = decode_spans(moves, counts, span_penalty)
    else:
        boundary_scores = [[1.0] * count for count in (spans[..., 0] >= 0).sum(dim=1).tolist()]

    scores = [parser.score_spans(states, spans, word_places) for parser, states in zip(parsers, words, strict=True)]
    type_scores, types = _mean([score.type_logits.softmax(dim=-1) for score in scores]).max(dim=-1)
    label_scores, labels = _mean([score.label_logits.softmax(dim=-1) for score in scores]).max(dim=-1)
    edges = [
        edge_probabilities(score.edge_logits, spans, compete=parser.config.target_competition)
        for parser, score in zip(parsers, scores, strict=True)
    ]
    pair_scores = _mean(edges) * label_scores

    graphs = []
    for row, boundaries in enumerate(boundary_scores):
        count = len(boundaries)
        columns = (*spans[row].T.tolist(), types[row].tolist(), boundaries, type_scores[row].tolist())
        pair_labels, pairs = labels[row, :count, :count].tolist(), pair_scores[row, :count, :count].tolist()
        links = [
            Link(source, target, pair_labels[source][target], pairs[source][target])
            for source in range(count)
            for target in range(count)
            if source != target and pairs[source][target] > 0
        ]
        graphs.append(Graph([Span(*values) for values in zip(*columns, strict=False)], links))
    return graphs


def _mean(tensors: list[Tensor]) -> Tensor:
    return torch.stack(tensors).mean(dim=0)
