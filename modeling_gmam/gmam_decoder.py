"""BART's decoder for a search, through its public `forward`.

A text's beams lie side by side in one sequence, so they share its cross-attention keys and one self-attention cache.
Each beam has a mask of the entries that are its own history, so following a parent, or taking back a step, changes a
mask and no keys.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import DynamicCache, EncoderDecoderCache

from .gmam_heads import PointerEncoding
from .layers import take


class StepDecoder:
    """Holds the caches for (texts, beams) hypotheses."""

    def __init__(self, decoder: Any, encoding: PointerEncoding, attention_mask: Tensor) -> None:
        self.decoder, self.encoding, self.is_subword = decoder, encoding, attention_mask.bool()
        self.history = self.is_subword.new_zeros(len(attention_mask), 1, 0)  # (texts, beams, cache entries)
        self.rows = torch.arange(len(attention_mask), device=attention_mask.device)  # of the unfinished texts
        self.cache = EncoderDecoderCache(DynamicCache(), DynamicCache())

    @property
    def steps(self) -> Tensor:
        """How many pointers each beam has been fed, (texts, beams)."""
        return self.history.sum(dim=2)

    def advance(self, pointers: Tensor, wanted: Tensor | None = None) -> Tensor:
        """Feed `pointers` (texts, beams, steps), where -1 is padding. Returns the logits, (count, width), after
        those that the mask `wanted` picks: by default each beam's last."""
        texts, beams, count = pointers.shape
        is_fed, offsets = (pointers >= 0).flatten(1), torch.arange(count, device=pointers.device)
        wanted = ((offsets == count - 1).expand_as(pointers) if wanted is None else wanted).flatten(1)
        steps = (self.steps.unsqueeze(2) + offsets).expand_as(pointers).flatten(1)
        inputs = self.encoding.input_vectors[self.rows.unsqueeze(1), pointers.flatten(1)]

        start = self.history.shape[2]
        own = torch.block_diag(*[self.history.new_ones(count, count).tril()] * beams).view(beams, count, -1)
        earlier = self.history.unsqueeze(2).expand(-1, beams, count, -1)
        visible = torch.cat([earlier, own.expand(texts, -1, -1, -1)], dim=-1)
        self.history = visible[:, :, -1] & nn.functional.pad(is_fed, (start, 0), value=True).unsqueeze(1)

        states = self.run(inputs + self.decoder.embed_positions.at(steps), is_fed, wanted, visible.flatten(1, 2))
        by_text = zip(states.split(wanted.sum(dim=1).tolist()), self.rows.tolist(), strict=True)
        return torch.cat([own @ self.encoding.pointer_vectors[row].T for own, row in by_text]).float()

    def run(self, inputs: Tensor, is_fed: Tensor, wanted: Tensor, visible: Tensor) -> Tensor:
        """The states of the `wanted` among `inputs` (texts, places, size). `visible` is (texts, places, entries)."""
        return self.decoder(
            inputs_embeds=inputs,
            attention_mask=torch.where(visible, 0.0, -torch.inf).to(inputs).unsqueeze(1),
            encoder_hidden_states=self.encoding.last_hidden_state[self.rows],
            encoder_attention_mask=self.is_subword[self.rows],
            cache=self.cache,
            use_cache=True,
        ).last_hidden_state[wanted]

    def rewind(self, steps: Tensor) -> None:
        """With one beam, forget all but the first `steps` of each text."""
        self.history &= self.history.cumsum(dim=2) <= steps.view(-1, 1, 1)

    def follow(self, parents: Tensor) -> None:
        """Give each beam the history of its parent, `parents` (texts, beams)."""
        self.history = take(self.history, parents)

    def keep(self, rows: Tensor) -> None:
        """Drop every text but those in `rows`."""
        self.history, self.rows = self.history[rows], self.rows[rows]
        self.cache.batch_select_indices(rows)
