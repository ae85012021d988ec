"""Small layers and tensor helpers that both models use."""

import torch
from torch import Tensor, nn

_DISTANCE_BUCKETS = (-11, -7, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 8, 12)


def mlp(input_size: int, hidden_size: int, output_size: int, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(input_size, hidden_size),
        nn.ReLU(),
        nn.Dropout(dropout),
        nn.Linear(hidden_size, output_size),
    )


def take(states: Tensor, positions: Tensor) -> Tensor:
    """`states` (batch, length, ...) at `positions` (batch, ...). Padding, -1, reads position 0."""
    rows = torch.arange(states.shape[0], device=states.device).view(-1, *[1] * (positions.dim() - 1))
    return states[rows, positions.clamp(min=0)]


def take_before(words: Tensor, positions: Tensor) -> Tensor:
    """The word before each of `positions`, where a connective would stand; zeros at the text's start."""
    return take(words, positions - 1) * (positions > 0).unsqueeze(-1)


def pool_words(states: Tensor, word_starts: Tensor, word_ends: Tensor) -> Tensor:
    """The mean of each word's first and last subword; zeros for padding."""
    rows, words = (word_starts >= 0).nonzero(as_tuple=True)
    means = states[rows, word_starts[rows, words]].add_(states[rows, word_ends[rows, words]]).div_(2)
    return states.new_zeros(*word_starts.shape, states.shape[2]).index_put_((rows, words), means)


class SpanAttention(nn.Module):
    """Pools each span's words under learned attention (Morio et al., section 4.1)."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(input_size, hidden_size), nn.Linear(hidden_size, 1, bias=False))

    def weights(self, words: Tensor, spans: Tensor) -> Tensor:
        """`words` (batch, words, size) and `spans` (batch, spans, 2) give (batch, spans, words)."""
        positions = torch.arange(words.shape[1], device=words.device)
        first, last = spans.clamp(min=0).split(1, dim=-1)
        outside = (positions < first) | (positions > last)
        inner, outer = self.score  # both linear, so they are multiplied once, and not for every word
        scores = words @ outer(inner.weight.T) + outer(inner.bias)
        return scores.transpose(1, 2).masked_fill(outside, -torch.inf).softmax(dim=-1)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        return self.weights(words, spans) @ words


class DistanceScorer(nn.Module):
    """Scores a pair knowing how far apart it stands, and in which order, which a biaffine product can't see.

    With `product`, it also sees what the two spans have in common, and can weigh that against their distance.
    """

    def __init__(self, span_size: int, hidden_size: int, *, product: bool = False) -> None:
        super().__init__()
        self.source = nn.Linear(span_size, hidden_size)
        self.target = nn.Linear(span_size, hidden_size)
        self.factors = nn.Linear(span_size, 2 * hidden_size) if product else None
        self.distance = nn.Embedding(len(_DISTANCE_BUCKETS) + 1, hidden_size)
        self.score = nn.Sequential(nn.GELU(), nn.Linear(hidden_size, 1))

    def forward(self, spans: Tensor) -> Tensor:
        positions = torch.arange(spans.shape[1], device=spans.device)
        buckets = torch.bucketize(positions - positions[:, None], positions.new_tensor(_DISTANCE_BUCKETS), right=True)
        pairs = self.source(spans).unsqueeze(2) + self.target(spans).unsqueeze(1) + self.distance(buckets)
        if self.factors is not None:
            sources, targets = self.factors(spans).chunk(2, dim=-1)
            pairs = pairs + sources.unsqueeze(2) * targets.unsqueeze(1)
        return self.score(pairs)
