"""Scores spans: a BIO tagger as a CRF, whose moves are scored from the words on both sides of a gap."""

import torch
from torch import Tensor, nn

from .decoding_spans import CONTINUE, MOVES, OUTSIDE, SPLIT, find_spans
from .layers import mlp

_IMPOSSIBLE = -1e9  # not -inf, whose gradient through logsumexp is NaN


class Segmenter(nn.Module):
    def __init__(self, word_size: int, hidden_size: int, dropout: float) -> None:
        super().__init__()
        self.moves = mlp(2 * word_size, hidden_size, len(MOVES), dropout)

    def forward(self, words: Tensor, word_counts: Tensor) -> Tensor:
        """`words` (batch, words, size) give move scores (batch, words + 1, 5)."""
        is_gap = torch.arange(words.shape[1] + 1, device=words.device) <= word_counts.unsqueeze(1)
        rows, gaps = is_gap.nonzero(as_tuple=True)
        after = words[rows, gaps.clamp(max=words.shape[1] - 1)] * (gaps < word_counts[rows]).unsqueeze(1)
        before = words[rows, (gaps - 1).clamp(min=0)] * (gaps > 0).unsqueeze(1)
        scores = self.moves(torch.cat([before, after], dim=-1)).float()
        return scores.new_zeros(*is_gap.shape, len(MOVES)).index_put((rows, gaps), scores)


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
    return steps[:, 0, OUTSIDE, OUTSIDE].sum() - gold


def decode_spans(scores: Tensor, word_counts: Tensor, penalty: float) -> tuple[Tensor, Tensor]:
    """`find_spans` for tensors."""
    spans, chances = find_spans(scores.numpy(force=True), word_counts.numpy(force=True), penalty)
    return word_counts.new_tensor(spans), scores.new_tensor(chances)
