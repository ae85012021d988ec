"""BART's decoder for inference, without the waste of `generate`.

A text's beams share its cross-attention keys, and also one self-attention cache. Each beam has a mask of the
entries that are its own history, so following a parent copies a mask and no keys.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .gmam_heads import PointerEncoding
from .gmam_sources import PaddedSources, SeparateSources
from .layers import take

_LAST_STEP = slice(-1, None)


class LeanDecoder:
    """Runs the model's own layers, and holds the caches for (texts, beams) hypotheses."""

    def __init__(self, decoder: Any, encoding: PointerEncoding, attention_mask: Tensor) -> None:
        self.decoder = decoder
        self.heads = decoder.layers[0].self_attn.num_heads
        self.steps = 0
        mask = attention_mask.bool()
        self.history = mask.new_zeros(len(mask), 1, 0)  # (texts, beams, cache entries)
        self.pointers = [encoding.pointer_vectors.clone(), encoding.input_vectors.clone()]
        subwords = encoding.last_hidden_state[mask]
        attentions = [layer.encoder_attn for layer in decoder.layers]
        projections = [one for attention in attentions for one in (attention.k_proj, attention.v_proj)]
        projected = (projection(subwords).unflatten(1, (self.heads, -1)) for projection in projections)
        kind = SeparateSources if mask.device.type == "cpu" else PaddedSources
        self.sources = kind(projected, mask.sum(dim=1).tolist())
        # Self-attention keys, then values, for each layer: (texts, heads, entries, size), with room to grow.
        self.past = [subwords.new_empty(len(mask), self.heads, 0, subwords.shape[1] // self.heads) for _ in projections]

    def advance(self, pointers: Tensor, wanted: Tensor | slice = _LAST_STEP) -> Tensor:
        """Feed `pointers` (texts, beams, steps). Returns (texts, beams * wanted, width): the logits after those."""
        texts, beams, count = pointers.shape
        steps = torch.arange(self.steps, self.steps + count, device=pointers.device)
        positions = self.decoder.embed_positions(None, 0, steps)
        states = self.decoder.layernorm_embedding(take(self.pointers[1], pointers) + positions)
        self.steps += count

        start = self.history.shape[2]
        own = torch.block_diag(*[self.history.new_ones(count, count).tril()] * beams).view(beams, count, -1)
        earlier = self.history.unsqueeze(2).expand(-1, beams, count, -1)
        visible = torch.cat([earlier, own.expand(texts, -1, -1, -1)], dim=-1)
        self.history = visible[:, :, -1]

        for index, layer in enumerate(self.decoder.layers):
            keys = self._store(2 * index, start, layer.self_attn.k_proj(states))
            values = self._store(2 * index + 1, start, layer.self_attn.v_proj(states))
            if index == len(self.decoder.layers) - 1:  # other steps are needed only as keys and values
                states, visible = states[:, :, wanted], visible[:, :, wanted]
            queries = self._split_heads(layer.self_attn.q_proj(states))
            read = nn.functional.scaled_dot_product_attention(queries, keys, values, visible.flatten(1, 2).unsqueeze(1))
            states = layer.self_attn_layer_norm(states + layer.self_attn.out_proj(_join_heads(read, states)))
            read = self.sources.attend(index, self._split_heads(layer.encoder_attn.q_proj(states)))
            states = layer.encoder_attn_layer_norm(states + layer.encoder_attn.out_proj(_join_heads(read, states)))
            states = layer.final_layer_norm(states + layer.fc2(layer.activation_fn(layer.fc1(states))))
        return (states.flatten(1, 2) @ self.pointers[0].transpose(1, 2)).float()

    def rewind(self, steps: int) -> None:
        """With one beam, forget all but the first `steps`."""
        self.steps = min(self.steps, steps)
        self.history = self.history[:, :, : self.steps]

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
        for tensors in (self.past, self.pointers):
            for index, tensor in enumerate(tensors):
                tensor[holes] = tensor[movers]
                tensors[index] = tensor[:count]
        return order

    def _store(self, index: int, start: int, states: Tensor) -> Tensor:
        """Write `states` into a self-attention cache from `start`, and return all that it then holds."""
        new, cache = self._split_heads(states), self.past[index]
        end = start + new.shape[2]
        if end > cache.shape[2]:
            self.past[index] = new.new_empty(*cache.shape[:2], 2 * end, cache.shape[3])
            self.past[index][:, :, :start] = cache[:, :, :start]
        self.past[index][:, :, start:end] = new
        return self.past[index][:, :, :end]

    def _split_heads(self, states: Tensor) -> Tensor:
        return states.flatten(1, 2).unflatten(-1, (self.heads, -1)).transpose(1, 2)


def _join_heads(read: Tensor, like: Tensor) -> Tensor:
    return read.transpose(1, 2).reshape(like.shape)
