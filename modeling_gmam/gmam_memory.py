"""What the lean decoder attends to: each text's keys and values, and those of the steps that its beams have taken.

States come and go as a flat list, (steps, heads, size), in the order of a mask (texts, places) that says where each
stands. Every cache list has each layer's keys, then its values.
"""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention


class PaddedMemory:
    """One attention call for the whole batch, which suits a GPU."""

    def __init__(self, projected: Iterable[Tensor], is_subword: Tensor) -> None:
        self.is_subword = is_subword
        self.sources = [_spread(states, is_subword) for states in projected]
        self.past = [source[:, :, :0] for source in self.sources]

    def begin(self, is_fed: Tensor) -> None:
        self.is_fed = is_fed

    def store(self, layer: int, keys: Tensor, values: Tensor) -> None:
        for index, states in enumerate((keys, values), start=2 * layer):
            self.past[index] = torch.cat([self.past[index], _spread(states, self.is_fed)], dim=2)

    def aim(self, is_query: Tensor, visible: Tensor) -> None:
        """Say which places ask, and what each may see of all places so far: (texts, places, places so far)."""
        self.is_query, self.visible = is_query, visible

    def read_past(self, layer: int, queries: Tensor) -> Tensor:
        return self._read(queries, self.past[2 * layer : 2 * layer + 2], self.visible[:, None])

    def read_source(self, layer: int, queries: Tensor) -> Tensor:
        return self._read(queries, self.sources[2 * layer : 2 * layer + 2], self.is_subword[:, None, None])

    def keep(self, rows: Tensor) -> None:
        self.is_subword = self.is_subword[rows]
        self.sources, self.past = ([cache[rows] for cache in caches] for caches in (self.sources, self.past))

    def _read(self, queries: Tensor, caches: list[Tensor], mask: Tensor) -> Tensor:
        read = scaled_dot_product_attention(_spread(queries, self.is_query), caches[0], caches[1], mask)
        return read.transpose(1, 2)[self.is_query]


class SeparateMemory:
    """The same with one call for each text, since a CPU pays in full for padding, and for copies."""

    def __init__(self, projected: Iterable[Tensor], is_subword: Tensor) -> None:
        lengths = is_subword.sum(dim=1).tolist()
        by_cache = [_by_head(states).split(lengths, dim=2) for states in projected]
        self.texts = [_Text(sources) for sources in zip(*by_cache, strict=True)]
        self.is_stored = is_subword[:, :0]
        self.asking: list[tuple[_Text, Tensor]] = []

    def begin(self, is_fed: Tensor) -> None:
        self.is_stored = torch.cat([self.is_stored, is_fed], dim=1)
        self.fed = is_fed.sum(dim=1).tolist()
        for text, count in zip(self.texts, self.fed, strict=True):
            text.make_room(count)

    def store(self, layer: int, keys: Tensor, values: Tensor) -> None:
        for index, states in enumerate((keys, values), start=2 * layer):
            for text, own in zip(self.texts, _by_head(states).split(self.fed, dim=2), strict=True):
                text.past[index][:, :, text.stored - own.shape[2] : text.stored] = own

    def aim(self, is_query: Tensor, visible: Tensor) -> None:
        rows = is_query.any(dim=1).nonzero()[:, 0].tolist()
        self.asking = [(self.texts[row], visible[row, is_query[row]][:, self.is_stored[row]]) for row in rows]

    def read_past(self, layer: int, queries: Tensor) -> Tensor:
        return self._read(queries, [(*text.read_past(layer), mask) for text, mask in self.asking])

    def read_source(self, layer: int, queries: Tensor) -> Tensor:
        return self._read(queries, [(*text.read_source(layer), None) for text, _ in self.asking])

    def keep(self, rows: Tensor) -> None:
        self.texts, self.is_stored = [self.texts[row] for row in rows.tolist()], self.is_stored[rows]

    def _read(self, queries: Tensor, caches: list[tuple[Tensor, Tensor, Tensor | None]]) -> Tensor:
        by_text = _by_head(queries).split([len(mask) for _, mask in self.asking], dim=2)
        read = (scaled_dot_product_attention(own, *cache) for own, cache in zip(by_text, caches, strict=True))
        return torch.cat([own[0].transpose(0, 1) for own in read])


class _Text:
    def __init__(self, sources: tuple[Tensor, ...]) -> None:
        self.sources, self.stored = sources, 0
        self.past = [source[:, :, :0] for source in sources]

    def make_room(self, count: int) -> None:
        self.stored += count
        if (lack := self.stored - self.past[0].shape[2]) > 0:  # twice the need, so that copies are few
            self.past = [nn.functional.pad(cache, (0, 0, 0, lack + self.stored)) for cache in self.past]

    def read_past(self, layer: int) -> tuple[Tensor, Tensor]:
        return self.past[2 * layer][:, :, : self.stored], self.past[2 * layer + 1][:, :, : self.stored]

    def read_source(self, layer: int) -> tuple[Tensor, Tensor]:
        return self.sources[2 * layer], self.sources[2 * layer + 1]


def _by_head(states: Tensor) -> Tensor:
    return states.transpose(0, 1).unsqueeze(0)


def _spread(states: Tensor, mask: Tensor) -> Tensor:
    """To (texts, heads, places, size), as attention takes them."""
    return states.new_zeros(*mask.shape, *states.shape[1:]).index_put_((mask,), states).transpose(1, 2)
