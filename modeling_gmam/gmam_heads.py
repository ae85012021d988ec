"""GMAM's heads over BART, and what its encoder hands to its decoder."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutput

from .gmam_config import GMAMConfig
from .layers import DistanceScorer, SpanAttention, mlp, take, take_before
from .segmenter import Segmenter

_LINK_BIAS = -2.0  # most pairs are unlinked


@dataclass
class PointerEncoding(BaseModelOutput):
    """A batch of encoded texts. The last three are (batch, pointers, ...), in the order of `PointerLayout`."""

    last_hidden_state: Any = None  # H^e
    pointer_vectors: Any = None  # H^p of equation 4
    input_vectors: Any = None  # what the decoder reads when a pointer is fed back
    pointer_mask: Any = None  # False for BOS, PAD and the padding after a text's words


class PointerHead(nn.Module):
    """Equations 3 and 4."""

    def __init__(self, config: GMAMConfig, symbol_count: int) -> None:
        super().__init__()
        size = config.text_config.d_model
        self.alpha = config.alpha
        self.symbols = nn.Embedding(symbol_count, size)  # the special ids, L^c and L^r
        self.mlp = mlp(size, config.mlp_size, size, config.mlp_dropout)
        self.feedback = nn.Linear(size, size, bias=False) if config.pointer_feedback else None

    def forward(self, states: Tensor, embeddings: Tensor, is_word: Tensor) -> tuple[Tensor, Tensor]:
        """Pointer vectors and input vectors, from the encoder states and embeddings of the words in `is_word`."""
        words = self.alpha * self.mlp(states) + (1 - self.alpha) * embeddings
        inputs = embeddings if self.feedback is None else embeddings + self.feedback(states)
        return self._after_symbols(words, is_word), self._after_symbols(inputs, is_word)

    def _after_symbols(self, words: Tensor, is_word: Tensor) -> Tensor:
        symbols = self.symbols.weight
        vectors = words.new_zeros(len(is_word), len(symbols) + is_word.shape[1], words.shape[1])
        vectors[:, : len(symbols)] = symbols
        vectors[:, len(symbols) :][is_word] = words
        return vectors


class Tagger(nn.Module):
    """Finds and types the spans that guide decoding."""

    def __init__(self, config: GMAMConfig) -> None:
        super().__init__()
        size, dropout = config.text_config.d_model, config.text_config.dropout
        self.segmenter = Segmenter(size, config.tagger_size, dropout)
        self.attention = SpanAttention(size, config.tagger_size // 2)
        self.classifier = mlp(3 * size, config.tagger_size, len(config.component_labels), dropout)

    def classify(self, words: Tensor, spans: Tensor) -> Tensor:
        """Type logits, (batch, spans, types)."""
        parts = [self.attention(words, spans), take(words, spans[..., 0]), take(words, spans[..., 1])]
        return self.classifier(torch.cat(parts, dim=-1)).float()


class LinkPrior(nn.Module):
    """Scores pairs of spans from the encoder alone. It sees how far apart they stand, which a pointer can't."""

    def __init__(self, config: GMAMConfig) -> None:
        super().__init__()
        size, width, dropout = config.text_config.d_model, config.tagger_size, config.text_config.dropout
        self.attention = SpanAttention(size, width // 2)
        self.projection = nn.Sequential(nn.Linear(4 * size, width), nn.GELU(), nn.Dropout(dropout))
        self.neighbours = nn.Conv1d(width, width, kernel_size=3, padding=1)
        self.scorer = DistanceScorer(width, width)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        """Logits, (batch, source, target)."""
        first, last = spans.unbind(dim=-1)
        parts = [self.attention(words, spans), take_before(words, first), take(words, first), take(words, last)]
        states = self.projection(torch.cat(parts, dim=-1)) * (first >= 0).unsqueeze(-1)
        states = states + self.neighbours(states.transpose(1, 2)).transpose(1, 2)
        return self.scorer(states).squeeze(-1).float() + _LINK_BIAS
