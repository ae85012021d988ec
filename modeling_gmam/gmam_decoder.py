"""BART's decoder for inference, without the waste of `generate`.

A text's beams share its cross-attention keys, and also one self-attention cache. Each beam has a mask of the
entries that are its own history, so following a parent, or taking back a step, changes a mask and no keys.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .gmam_heads import PointerEncoding
from .gmam_sources import PaddedSources, SeparateSources
from .layers import take


class LeanDecoder:
    """Runs the model's own layers, and holds the caches for (texts, beams) hypotheses."""

    def __init__(self, decoder: Any, encoding: PointerEncoding, attention_mask: Tensor) -> None:
        self.decoder = decoder
        self.heads = decoder.layers[0].self_attn.num_heads
        mask = attention_mask.bool()
        self.history = mask.new_zeros(len(mask), 1, 0)  # (texts, beams, cache entries)
        self.encoding = encoding
        self.rows = torch.arange(len(mask), device=mask.device)  # each unfinished text's, in `encoding`
        subwords = encoding.last_hidden_state[mask]
        attentions = [layer.encoder_attn for layer in decoder.layers]
        projections = [one for attention in attentions for one in (attention.k_proj, attention.v_proj)]
        projected = (projection(subwords).unflatten(1, (self.heads, -1)) for projection in projections)
        kind = SeparateSources if mask.device.type == "cpu" else PaddedSources
        self.sources = kind(projected, mask.sum(dim=1).tolist())
        # Self-attention keys, then values, for each layer. They seldom outgrow the length of the text.
        shape = len(mask), self.heads, mask.shape[1], subwords.shape[1] // self.heads
        self.past = [subwords.new_empty(shape) for _ in projections]

    def advance(self, pointers: Tensor, wanted: Tensor | None = None) -> Tensor:
        """Feed `pointers` (texts, beams, steps), where -1 is padding. Returns the logits, (count, width), after
        those that the mask `wanted` picks: by default each beam's last."""
        texts, beams, count = pointers.shape
        is_fed = pointers >= 0
        if wanted is None:
            wanted = (torch.arange(count, device=pointers.device) == count - 1).expand_as(is_fed)
        steps = self.history.sum(dim=2, keepdim=True) + torch.arange(count, device=pointers.device)
        positions = self.decoder.embed_positions(None, 0, steps.expand_as(is_fed)[is_fed]).flatten(0, -2)
        inputs = self.encoding.input_vectors[self.rows.view(-1, 1, 1).expand_as(is_fed)[is_fed], pointers[is_fed]]
        # Only attention sees the padding. Everywhere else, states are (steps fed, size).
        states = self.decoder.layernorm_embedding(inputs + positions)

        start = self.history.shape[2]
        own = torch.block_diag(*[self.history.new_ones(count, count).tril()] * beams).view(beams, count, -1)
        earlier = self.history.unsqueeze(2).expand(-1, beams, count, -1)
        visible = torch.cat([earlier, own.expand(texts, -1, -1, -1)], dim=-1)
        self.history = visible[:, :, -1] & nn.functional.pad(is_fed.flatten(1), (start, 0), value=True).unsqueeze(1)

        grid = _Grid(is_fed, self.heads)
        for index, layer in enumerate(self.decoder.layers):
            keys = self._store(2 * index, start, grid.spread(layer.self_attn.k_proj(states)))
            values = self._store(2 * index + 1, start, grid.spread(layer.self_attn.v_proj(states)))
            if index == len(self.decoder.layers) - 1:  # other steps are needed only as keys and values
                columns = wanted.flatten(0, 1).any(dim=0)
                if not columns.any():
                    return torch.zeros(0, self.encoding.pointer_vectors.shape[1], device=pointers.device)
                states, visible = states[wanted[is_fed]], visible[:, :, columns]
                grid = _Grid(wanted[:, :, columns], self.heads)
            queries = grid.spread(layer.self_attn.q_proj(states))
            read = nn.functional.scaled_dot_product_attention(queries, keys, values, visible.flatten(1, 2).unsqueeze(1))
            states = layer.self_attn_layer_norm(states + layer.self_attn.out_proj(grid.gather(read)))
            read = self.sources.attend(index, grid.spread(layer.encoder_attn.q_proj(states)))
            states = layer.encoder_attn_layer_norm(states + layer.encoder_attn.out_proj(grid.gather(read)))
            states = layer.final_layer_norm(states + layer.fc2(layer.activation_fn(layer.fc1(states))))
        vectors = self.encoding.pointer_vectors
        by_text = zip(states.split(wanted.sum(dim=(1, 2)).tolist()), self.rows.tolist(), strict=True)
        return torch.cat([own @ vectors[row].T for own, row in by_text]).float()

    def rewind(self, steps: Tensor) -> None:
        """With one beam, forget all but the first `steps` of each text."""
        self.history &= self.history.cumsum(dim=2) <= steps.view(-1, 1, 1)

    def follow(self, parents: Tensor) -> None:
        """Give each beam the history of its parent, `parents` (texts, beams)."""
        self.history = take(self.history, parents)

    def keep(self, is_open: Tensor) -> Tensor:
        """Drop finished texts. Returns each remaining text's old row: the last ones move up, to copy little."""
        count = int(is_open.sum())
        holes, movers = (~is_open[:count]).nonzero()[:, 0], count + is_open[count:].nonzero()[:, 0]
        order = torch.arange(count, device=is_open.device).index_put((holes,), movers)
        self.history = self.history[order]
        self.sources.keep(order)
        for cache in self.past:
            cache[holes, :, : self.history.shape[2]] = cache[movers, :, : self.history.shape[2]]
        self.past = [cache[:count] for cache in self.past]
        self.rows = self.rows[order]
        return order

    def _store(self, index: int, start: int, new: Tensor) -> Tensor:
        """Write `new` into a self-attention cache from `start`, and return all that it then holds."""
        cache, end = self.past[index], start + new.shape[2]
        if end > cache.shape[2]:
            self.past[index] = new.new_empty(*cache.shape[:2], 2 * end, cache.shape[3])
            self.past[index][:, :, :start] = cache[:, :, :start]
        self.past[index][:, :, start:end] = new
        return self.past[index][:, :, :end]


class _Grid:
    """Moves states between a flat list and their places in a mask, (texts, beams, steps)."""

    def __init__(self, mask: Tensor, heads: int) -> None:
        self.shape, self.heads = mask.flatten(1).shape, heads
        self.places = mask.flatten(1).nonzero(as_tuple=True)

    def spread(self, states: Tensor) -> Tensor:
        """To (texts, heads, beams * steps, size), as attention takes them."""
        padded = states.new_zeros(*self.shape, states.shape[1]).index_put_(self.places, states)
        return padded.unflatten(2, (self.heads, -1)).transpose(1, 2)

    def gather(self, read: Tensor) -> Tensor:
        return read.transpose(1, 2)[self.places].flatten(1)
