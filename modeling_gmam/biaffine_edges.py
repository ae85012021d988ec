"""What edge logits, (batch, source, target), mean: each pair alone, or also against the source's other targets."""

import torch
from torch import Tensor, nn

from .layers import take

_NEVER = -1e4  # a probability of exactly 0, with a finite loss


def within_paragraphs(logits: Tensor, spans: Tensor, word_places: Tensor) -> Tensor:
    paragraphs = take(word_places[..., 0].cumsum(dim=1), spans[..., 0])
    return logits.masked_fill(paragraphs.unsqueeze(2) != paragraphs.unsqueeze(1), _NEVER)


def edge_probabilities(logits: Tensor, spans: Tensor, *, compete: bool) -> Tensor:
    is_pair = _pairs(spans)
    alone = logits.sigmoid() * is_pair
    return (alone + _choose_target(logits, is_pair)[..., 1:].exp()) / 2 if compete else alone


def edge_loss(logits: Tensor, spans: Tensor, is_link: Tensor, *, compete: bool) -> Tensor:
    """Summed over the batch."""
    is_pair = _pairs(spans)
    alone = nn.functional.binary_cross_entropy_with_logits(logits[is_pair], is_link[is_pair].float(), reduction="sum")
    if not compete:
        return alone
    is_gold = torch.cat([~is_link.any(dim=-1, keepdim=True), is_link], dim=-1)
    return (alone - _choose_target(logits, is_pair)[is_gold].sum()) / 2


def _pairs(spans: Tensor) -> Tensor:
    is_span = spans[..., 0] >= 0
    return is_span.unsqueeze(2) & is_span.unsqueeze(1) & ~torch.eye(spans.shape[1]).to(is_span)


def _choose_target(logits: Tensor, is_pair: Tensor) -> Tensor:
    """Log-probabilities of `none`, whose logit is 0, then of each target. With one target, that is the sigmoid."""
    return nn.functional.pad(logits.masked_fill(~is_pair, -torch.inf), (1, 0)).log_softmax(dim=-1)
