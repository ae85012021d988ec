"""BART's decoder for inference, without the waste of `generate`.

A text's beams share its cross-attention keys, and also one self-attention cache. Each beam has a mask of the
entries that are its own history, so following a parent, or taking back a step, changes a mask and no keys.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .gmam_heads import PointerEncoding
from .gmam_memory import PaddedMemory, SeparateMemory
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
        projected = (self._project(one, subwords) for each in attentions for one in (each.k_proj, each.v_proj))
        self.memory = (SeparateMemory if mask.device.type == "cpu" else PaddedMemory)(projected, mask)

    @property
    def steps(self) -> Tensor:
        """How many pointers each beam has been fed, (texts, beams)."""
        return self.history.sum(dim=2)

    def advance(self, pointers: Tensor, wanted: Tensor | None = None) -> Tensor:
        """Feed `pointers` (texts, beams, steps), where -1 is padding. Returns the logits, (count, width), after
        those that the mask `wanted` picks: by default each beam's last."""
        texts, beams, count = pointers.shape
        is_fed = pointers >= 0
        if wanted is None:
            wanted = (torch.arange(count, device=pointers.device) == count - 1).expand_as(is_fed)
        steps = self.steps.unsqueeze(2) + torch.arange(count, device=pointers.device)
        positions = self.decoder.embed_positions(None, 0, steps.expand_as(is_fed)[is_fed]).flatten(0, -2)
        inputs = self.encoding.input_vectors[self.rows.view(-1, 1, 1).expand_as(is_fed)[is_fed], pointers[is_fed]]
        states = self.decoder.layernorm_embedding(inputs + positions)  # (steps fed, size), with no padding

        start = self.history.shape[2]
        own = torch.block_diag(*[self.history.new_ones(count, count).tril()] * beams).view(beams, count, -1)
        earlier = self.history.unsqueeze(2).expand(-1, beams, count, -1)
        visible = torch.cat([earlier, own.expand(texts, -1, -1, -1)], dim=-1)
        self.history = visible[:, :, -1] & nn.functional.pad(is_fed.flatten(1), (start, 0), value=True).unsqueeze(1)

        memory, project = self.memory, self._project
        memory.begin(is_fed.flatten(1))
        memory.aim(is_fed.flatten(1), visible.flatten(1, 2))
        for index, layer in enumerate(self.decoder.layers):
            memory.store(index, project(layer.self_attn.k_proj, states), project(layer.self_attn.v_proj, states))
            if index == len(self.decoder.layers) - 1:  # other steps are needed only as keys and values
                states = states[wanted[is_fed]]
                memory.aim(wanted.flatten(1), visible.flatten(1, 2))
            read = memory.read_past(index, project(layer.self_attn.q_proj, states))
            states = layer.self_attn_layer_norm(states + layer.self_attn.out_proj(read.flatten(1)))
            read = memory.read_source(index, project(layer.encoder_attn.q_proj, states))
            states = layer.encoder_attn_layer_norm(states + layer.encoder_attn.out_proj(read.flatten(1)))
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

    def keep(self, rows: Tensor) -> None:
        """Drop every text but those in `rows`."""
        self.history, self.rows = self.history[rows], self.rows[rows]
        self.memory.keep(rows)

    def _project(self, projection: nn.Module, states: Tensor) -> Tensor:
        return projection(states).unflatten(1, (self.heads, -1))
