"""The decoder with no work on padding, which a CPU pays for in full.

Only this file names what is inside BART's layers. A model uses it once it has been seen to agree with the library.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from .gmam_decoder import StepDecoder
from .gmam_heads import PointerEncoding
from .gmam_tuples import EOS, NONE

_PROBE_LENGTH = 8
_TOLERANCE = 0.02  # bfloat16 and int8 round the two ways differently


class LeanDecoder(StepDecoder):
    """Linear layers take the steps of all texts end to end, and attention takes the texts one by one."""

    def __init__(self, decoder: Any, encoding: PointerEncoding, attention_mask: Tensor) -> None:
        super().__init__(decoder, encoding, attention_mask)
        subwords, lengths = encoding.last_hidden_state[self.is_subword], self.is_subword.sum(dim=1).tolist()
        # By layer, then by text, its keys and values.
        self.sources = [self._remember(layer.encoder_attn, subwords, lengths) for layer in decoder.layers]
        self.past = [[[part[:, :, :0] for part in text] for text in layer] for layer in self.sources]
        self.is_stored = self.is_subword[:, :0]

    def run(self, inputs: Tensor, is_fed: Tensor, wanted: Tensor, visible: Tensor) -> Tensor:
        self.is_stored = torch.cat([self.is_stored, is_fed], dim=1)
        masks = [seen[fed][:, stored] for seen, fed, stored in zip(visible, is_fed, self.is_stored, strict=True)]
        states, counts = self.decoder.layernorm_embedding(inputs[is_fed]), is_fed.sum(dim=1).tolist()
        for layer, past, sources in zip(self.decoder.layers, self.past, self.sources, strict=True):
            for text, added in enumerate(self._remember(layer.self_attn, states, counts)):
                past[text] = [torch.cat(parts, dim=2) for parts in zip(past[text], added, strict=True)]
            if past is self.past[-1]:  # other steps are needed only as keys and values
                states, counts = states[wanted[is_fed]], wanted.sum(dim=1).tolist()
                masks = [mask[own[fed]] for mask, own, fed in zip(masks, wanted, is_fed, strict=True)]
            masked = [[*text, mask] for text, mask in zip(past, masks, strict=True)]
            states = layer.self_attn_layer_norm(states + self._attend(layer.self_attn, states, counts, masked))
            states = layer.encoder_attn_layer_norm(states + self._attend(layer.encoder_attn, states, counts, sources))
            states = layer.final_layer_norm(states + layer.fc2(layer.activation_fn(layer.fc1(states))))
        return states

    def keep(self, rows: Tensor) -> None:
        super().keep(rows)
        self.is_stored = self.is_stored[rows]
        for layer in (*self.sources, *self.past):
            layer[:] = [layer[row] for row in rows.tolist()]

    def _remember(self, attention: Any, states: Tensor, counts: list[int]) -> list[Any]:
        keys, values = (self._by_text(project(states), counts) for project in (attention.k_proj, attention.v_proj))
        return list(zip(keys, values, strict=True))

    def _attend(self, attention: Any, states: Tensor, counts: list[int], memories: Sequence[Any]) -> Tensor:
        texts = zip(self._by_text(attention.q_proj(states), counts), memories, strict=True)
        read = (scaled_dot_product_attention(queries, *memory) for queries, memory in texts if queries.numel())
        return attention.out_proj(torch.cat([own[0].transpose(0, 1) for own in read]).flatten(1))

    def _by_text(self, states: Tensor, counts: list[int]) -> Sequence[Tensor]:
        """From (steps, size) to each text's (1, heads, steps, head size)."""
        heads = self.decoder.config.decoder_attention_heads
        return states.view(1, len(states), heads, -1).transpose(1, 2).split(counts, dim=2)


def lean_decoder_agrees(decoder: Any, encoding: PointerEncoding, attention_mask: Tensor) -> bool:
    """Whether a few steps on the start of the first text give the logits of the library's own `forward`."""
    start = PointerEncoding(**{name: value[:1, :_PROBE_LENGTH] for name, value in encoding.items()})

    def logits(kind: type[StepDecoder]) -> Tensor:
        steps = kind(decoder, start, attention_mask[:1, :_PROBE_LENGTH])
        return torch.cat([steps.advance(steps.rows.new_tensor([[fed]])) for fed in ([EOS], [NONE, NONE])])

    expected = logits(StepDecoder)
    try:
        return bool((logits(LeanDecoder) - expected).norm() <= _TOLERANCE * expected.norm())
    except (AttributeError, TypeError, ValueError, IndexError, RuntimeError):  # BART's layers have changed
        return False
