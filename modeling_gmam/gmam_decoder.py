"""BART's decoder for inference, without the waste of `generate`: beams share their text's keys and values."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from .gmam_heads import PointerEncoding
from .layers import take


class LeanDecoder:
    """Runs the model's own layers, and holds the caches for (texts, beams) hypotheses."""

    def __init__(self, decoder: Any, encoding: PointerEncoding, attention_mask: Tensor) -> None:
        self.decoder = decoder
        self.heads = decoder.layers[0].self_attn.num_heads
        self.steps = 0
        self.mask = attention_mask.bool()
        self.pointers = [encoding.pointer_vectors.clone(), encoding.input_vectors.clone()]
        states: Any = encoding.last_hidden_state
        real = states[self.mask]
        self.cross = []  # keys, then values, for each layer
        for layer in decoder.layers:
            for projection in (layer.encoder_attn.k_proj, layer.encoder_attn.v_proj):
                projected = projection(real)
                padded = projected.new_zeros(len(states), self.heads, states.shape[1], projected.shape[1] // self.heads)
                padded.transpose(1, 2)[self.mask] = projected.unflatten(1, (self.heads, -1))
                self.cross.append(padded)
        self.past: list[Tensor] = []  # the same for self-attention, (texts * beams, heads, steps, size)

    def advance(self, pointers: Tensor, wanted: Tensor | slice = slice(-1, None)) -> Tensor:
        """Feed `pointers` (texts, beams, steps). Returns (texts, beams * wanted, width): the logits after those."""
        texts, _, count = pointers.shape
        steps = torch.arange(self.steps, self.steps + count, device=pointers.device)
        states = take(self.pointers[1], pointers).flatten(0, 1) + self.decoder.embed_positions(None, 0, steps)
        states = self.decoder.layernorm_embedding(states)
        self.steps += count
        causal = torch.arange(self.steps, device=pointers.device) <= steps.unsqueeze(1)

        past, self.past = self.past, []
        for index, layer in enumerate(self.decoder.layers):
            attention = layer.self_attn
            for offset, projection in enumerate((attention.k_proj, attention.v_proj)):
                new = self._split_heads(projection(states))
                self.past.append(torch.cat([past[2 * index + offset], new], dim=2) if past else new)
            if index == len(self.decoder.layers) - 1:  # other steps are needed only as keys and values
                states, causal = states[:, wanted], causal[wanted]
            read = self._attend(attention, states, self.past[-2], self.past[-1], causal)
            states = layer.self_attn_layer_norm(states + read)

            by_text = states.reshape(texts, -1, states.shape[-1])
            keys, values = self.cross[2 * index : 2 * index + 2]
            read = self._attend(layer.encoder_attn, by_text, keys, values, self.mask[:, None, None])
            states = layer.encoder_attn_layer_norm(states + read.view_as(states))
            states = layer.final_layer_norm(states + layer.fc2(layer.activation_fn(layer.fc1(states))))
        return (states.view(texts, -1, states.shape[-1]) @ self.pointers[0].transpose(1, 2)).float()

    def rewind(self, steps: int) -> None:
        """Forget all but the first `steps`."""
        self.steps = min(self.steps, steps)
        self.past = [cache[:, :, : self.steps] for cache in self.past]

    def follow(self, parents: Tensor) -> None:
        """Give each beam the history of its parent, `parents` (texts, beams)."""
        if self.past:
            width = len(self.past[0]) // len(parents)
            rows = parents + width * torch.arange(len(parents), device=parents.device).unsqueeze(1)
            self.past = [cache[rows.flatten()] for cache in self.past]

    def keep(self, is_open: Tensor) -> Tensor:
        """Drop finished texts. Returns each remaining text's old row: the last ones move up, to copy little."""
        count = int(is_open.sum())
        holes, movers = (~is_open[:count]).nonzero()[:, 0], count + is_open[count:].nonzero()[:, 0]
        order = torch.arange(count, device=is_open.device).index_put((holes,), movers)
        self.mask = self.mask[order]
        self.past = [cache.unflatten(0, (len(is_open), -1))[order].flatten(0, 1) for cache in self.past]
        for tensors in (self.cross, self.pointers):
            for index, tensor in enumerate(tensors):
                tensor[holes] = tensor[movers]
                tensors[index] = tensor[:count]
        return order

    def _split_heads(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def _attend(self, attention: Any, states: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
        read = scaled_dot_product_attention(self._split_heads(attention.q_proj(states)), keys, values, mask)
        return attention.out_proj(read.transpose(1, 2).flatten(2))
