"""The layers of Morio et al. (2020): task-specific span encoders (TSP) and biaffine pair scorers (PLBA)."""

import torch
from torch import Tensor, nn

from .biaffine_config import BiaffineConfig
from .biaffine_lstm import BiLSTM
from .layers import SpanAttention, take, take_before

_LENGTH_BUCKETS = (2, 3, 5, 8, 12, 16, 24, 32, 48, 64)
_LENGTH_SIZE = 32
_ATTENTION_HEADS = 4


class LayerMix(nn.Module):
    """A softmax-weighted sum of an encoder's layers (appendix A.1)."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(layers))

    def forward(self, layers: tuple[Tensor, ...]) -> Tensor:
        return torch.tensordot(self.weight.float().softmax(dim=0), torch.stack(layers).float(), dims=1)


class SpanEncoder(nn.Module):
    """One task's view of a text's spans (section 4.1): last word, attention and length, then a BiLSTM."""

    def __init__(self, word_size: int, extra_size: int, config: BiaffineConfig) -> None:
        super().__init__()
        self.span_context = config.span_context
        self.attention = SpanAttention(word_size, config.task_lstm_size)
        self.length = nn.Embedding(len(_LENGTH_BUCKETS) + 1, _LENGTH_SIZE)
        size = (4 if config.span_context else 2) * word_size + _LENGTH_SIZE + extra_size
        self.projection = None
        if config.residual_task_lstm:
            width = 2 * config.task_lstm_size
            self.projection = nn.Sequential(nn.Linear(size, width), nn.GELU(), nn.Dropout(config.mlp_dropout))
            size = width
        self.lstm = BiLSTM(size, config.task_lstm_size, config.task_lstm_layers, config)

    def forward(self, words: Tensor, spans: Tensor, extra: Tensor | None = None) -> Tensor:
        """`words` (batch, words, size) and `spans` (batch, spans, 2) give (batch, spans, 2 * LSTM size)."""
        first, last = spans.unbind(dim=-1)
        length = torch.bucketize(last - first + 1, first.new_tensor(_LENGTH_BUCKETS), right=True)
        parts = [take(words, last), self.attention(words, spans), self.length(length)]
        if self.span_context:
            parts += [take(words, first), take_before(words, first)]
        states = torch.cat(parts if extra is None else [*parts, extra], dim=-1)
        counts = (first >= 0).sum(dim=1)
        if self.projection is None:
            return self.lstm(states, counts)
        states = self.projection(states)
        return states + self.lstm(states, counts)


class SpanTransformer(nn.Module):
    """Lets each span attend to every other, so that it can find a main claim that is far away."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.layer = nn.TransformerEncoderLayer(size, _ATTENTION_HEADS, 2 * size, batch_first=True, norm_first=True)

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        """`states` (batch, spans, size) keep their shape."""
        is_padding = spans[..., 0] < 0
        is_padding[:, 0] = False  # a text without spans must still attend to something
        return self.layer(states, src_key_padding_mask=is_padding)


class Biaffine(nn.Module):
    """Section 4.2: `[x; 1] U_k y` for every source x, target y and output k."""

    def __init__(self, size: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(outputs, size + 1, size))

    def forward(self, sources: Tensor, targets: Tensor) -> Tensor:
        """Two tensors of (batch, spans, size) give (batch, source, target, outputs)."""
        sources = nn.functional.pad(sources, (0, 1), value=1.0)
        return torch.einsum("bskj,btj->bstk", torch.einsum("bsi,kij->bskj", sources, self.weight), targets)


class PairScorer(nn.Module):
    """An MLP for each end of a pair, then the biaffine product."""

    def __init__(self, span_size: int, outputs: int, config: BiaffineConfig) -> None:
        super().__init__()
        self.source, self.target = (
            nn.Sequential(nn.Linear(span_size, config.mlp_size), nn.ReLU(), nn.Dropout(config.mlp_dropout))
            for _ in range(2)
        )
        self.biaffine = Biaffine(config.mlp_size, outputs)

    def forward(self, spans: Tensor) -> Tensor:
        return self.biaffine(self.source(spans), self.target(spans))
