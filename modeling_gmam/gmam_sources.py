"""The cross-attention keys and values of a batch of texts, computed once and shared by every beam and step."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention


class PaddedSources:
    """One attention call for the whole batch, which suits a GPU."""

    def __init__(self, projected: Iterable[Tensor], lengths: list[int]) -> None:
        """`projected` has each layer's keys, then values, for all subwords in a row: (subwords, heads, size)."""
        width = max(lengths)
        self.caches = [
            torch.stack([pad(text.transpose(0, 1), (0, 0, 0, width - len(text))) for text in states.split(lengths)])
            for states in projected
        ]
        self.mask = (torch.arange(width) < torch.tensor(lengths).unsqueeze(1)).to(self.caches[0].device)

    def attend(self, layer: int, queries: Tensor) -> Tensor:
        """`queries` is (texts, heads, queries, size)."""
        keys, values = self.caches[2 * layer : 2 * layer + 2]
        return scaled_dot_product_attention(queries, keys, values, self.mask[:, None, None])

    def keep(self, rows: Tensor) -> None:
        self.mask, self.caches = self.mask[rows], [cache[rows] for cache in self.caches]


class SeparateSources:
    """The same with one call for each text, since a CPU pays in full for padding, and for copies."""

    def __init__(self, projected: Iterable[Tensor], lengths: list[int]) -> None:
        by_cache = [states.transpose(0, 1).unsqueeze(0).split(lengths, dim=2) for states in projected]
        self.texts = list(zip(*by_cache, strict=True))

    def attend(self, layer: int, queries: Tensor) -> Tensor:
        pairs = zip(queries.split(1), self.texts, strict=True)
        return torch.cat(
            [scaled_dot_product_attention(own, text[2 * layer], text[2 * layer + 1]) for own, text in pairs]
        )

    def keep(self, rows: Tensor) -> None:
        self.texts = [self.texts[row] for row in rows.tolist()]
