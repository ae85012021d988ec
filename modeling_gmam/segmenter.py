"""Finds spans: a BIO tagger as a CRF, whose transitions are scored from the words on both sides of a gap.

A text of n words has n + 1 gaps, and each takes one of five moves. No move goes from O to I, so every path is a
well-formed tagging.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import mlp

SKIP, BEGIN, END, CONTINUE, SPLIT = range(5)  # O-O, O-B, I-O, I-I, I-B
_OUTSIDE, _INSIDE = 0, 1
_STATES = {
    SKIP: (_OUTSIDE, _OUTSIDE),
    BEGIN: (_OUTSIDE, _INSIDE),
    END: (_INSIDE, _OUTSIDE),
    CONTINUE: (_INSIDE, _INSIDE),
    SPLIT: (_INSIDE, _INSIDE),
}
_IMPOSSIBLE = -1e9  # not -inf, whose gradient through logsumexp is NaN


class Segmenter(nn.Module):
    def __init__(self, word_size: int, hidden_size: int, dropout: float) -> None:
        super().__init__()
        self.moves = mlp(2 * word_size, hidden_size, len(_STATES), dropout)

    def forward(self, words: Tensor, word_counts: Tensor) -> Tensor:
        """`words` (batch, words, size) give move scores (batch, words + 1, 5)."""
        is_gap = torch.arange(words.shape[1] + 1, device=words.device) <= word_counts.unsqueeze(1)
        rows, gaps = is_gap.nonzero(as_tuple=True)
        after = words[rows, gaps.clamp(max=words.shape[1] - 1)] * (gaps < word_counts[rows]).unsqueeze(1)
        scores = self.moves(torch.cat([after.roll(1, dims=0), after], dim=-1)).float()  # zeros end each text
        return scores.new_zeros(*is_gap.shape, len(_STATES)).index_put((rows, gaps), scores)


def segmentation_loss(scores: Tensor, word_counts: Tensor, spans: Tensor) -> Tensor:
    """The negative log-likelihood of the gold `spans` (batch, spans, 2), summed over the batch."""
    gaps = torch.arange(scores.shape[1], device=scores.device)
    first, last = spans.split(1, dim=-1)
    inside_after = ((first <= gaps) & (gaps <= last)).any(dim=1)
    inside_before = nn.functional.pad(inside_after[:, :-1], (1, 0))
    moves = 2 * inside_before + inside_after + (inside_before & (first == gaps).any(dim=1))
    is_gap = gaps <= word_counts.unsqueeze(1)
    gold = scores.gather(2, moves.unsqueeze(2)).squeeze(2)[is_gap].sum()

    stay_inside = torch.logaddexp(scores[..., CONTINUE], scores[..., SPLIT])
    steps = torch.cat([scores[..., :CONTINUE], stay_inside.unsqueeze(2)], dim=2).unflatten(2, (2, 2))
    identity = scores.new_tensor([[0, _IMPOSSIBLE], [_IMPOSSIBLE, 0]])
    steps = torch.where(is_gap[..., None, None], steps, identity)
    while steps.shape[1] > 1:  # the forward algorithm, as a matrix product in halves
        if steps.shape[1] % 2:
            steps = torch.cat([steps, identity.expand(len(steps), 1, 2, 2)], dim=1)
        steps = (steps[:, 0::2].unsqueeze(-1) + steps[:, 1::2].unsqueeze(-3)).logsumexp(dim=-2)
    return steps[:, 0, _OUTSIDE, _OUTSIDE].sum() - gold


def decode_spans(scores: Tensor, word_counts: Tensor, penalty: float) -> tuple[Tensor, list[list[float]]]:
    """The spans of each best path, (batch, spans, 2) padded with -1, and each span's marginal probability.

    Each span costs its path `penalty`.
    """
    scores = scores - scores.new_tensor([penalty * (move in (BEGIN, SPLIT)) for move in range(len(_STATES))])
    rows = [row[: count + 1] for row, count in zip(scores.tolist(), word_counts.tolist(), strict=True)]
    found = [_viterbi(row) for row in rows]
    width = max(1, *map(len, found))
    padded = torch.tensor([spans + [(-1, -1)] * (width - len(spans)) for spans in found], device=scores.device)
    return padded, [_marginals(row, spans) for row, spans in zip(rows, found, strict=True)]


def _viterbi(scores: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    best, choices = [0.0, -math.inf], []
    for gap in scores:
        arrivals = [
            max((best[_STATES[move][0]] + gap[move], move) for move in moves)
            for moves in ((SKIP, END), (BEGIN, CONTINUE, SPLIT))
        ]
        best = [total for total, _ in arrivals]
        choices.append([move for _, move in arrivals])
    spans, state, last = [], _OUTSIDE, -1
    for position in reversed(range(len(scores))):
        move = choices[position][state]
        if move in (BEGIN, SPLIT):
            spans.append((position, last))
        if move in (END, SPLIT):
            last = position - 1
        state = _STATES[move][0]
    return spans[::-1]


def _marginals(scores: Sequence[Sequence[float]], spans: list[tuple[int, int]]) -> list[float]:
    forward, backward = [(0.0, -math.inf)], [(0.0, -math.inf)]
    for gap, mirror in zip(scores, reversed(scores), strict=True):
        outside, inside = forward[-1]
        forward.append(
            (
                _log_sum(outside + gap[SKIP], inside + gap[END]),
                _log_sum(outside + gap[BEGIN], inside + gap[CONTINUE], inside + gap[SPLIT]),
            )
        )
        outside, inside = backward[-1]
        backward.append(
            (
                _log_sum(outside + mirror[SKIP], inside + mirror[BEGIN]),
                _log_sum(outside + mirror[END], inside + mirror[CONTINUE], inside + mirror[SPLIT]),
            )
        )
    backward.reverse()
    probabilities = []
    for first, last in spans:
        before, opening, closing, after = forward[first], scores[first], scores[last + 1], backward[last + 2]
        total = _log_sum(before[_OUTSIDE] + opening[BEGIN], before[_INSIDE] + opening[SPLIT])
        total += sum(gap[CONTINUE] for gap in scores[first + 1 : last + 1])
        total += _log_sum(closing[END] + after[_OUTSIDE], closing[SPLIT] + after[_INSIDE])
        probabilities.append(min(1.0, math.exp(total - forward[-1][_OUTSIDE])))
    return probabilities


def _log_sum(*values: float) -> float:
    top = max(values)
    return top + math.log(sum(math.exp(value - top) for value in values))
