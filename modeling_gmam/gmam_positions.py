"""Reconstructed positional encoding (Bao et al., section 4.3 and Table 5)."""

import torch
from torch import Tensor
from transformers.models.bart.modeling_bart import BartLearnedPositionalEmbedding

from .gmam_tuples import TUPLE_LENGTH

# In the table's order. Digits are the positions of a tuple's seven slots.
RPE_SCHEMES = ("1121122", "1121123", "1234567", "1231233", "1231234", "identical", "per_tuple", "original")


def rpe_position_ids(steps: Tensor, scheme: str) -> Tensor:
    """The position id for each index of the decoder's input. Index 0, the start token, keeps position 0."""
    if scheme == "original":
        return steps
    if scheme == "per_tuple":
        return (steps + TUPLE_LENGTH - 1) // TUPLE_LENGTH
    pattern = [1] * TUPLE_LENGTH if scheme == "identical" else [int(digit) for digit in scheme]
    return steps.new_tensor(pattern)[(steps - 1) % TUPLE_LENGTH] * (steps > 0)


class ReconstructedPositions(BartLearnedPositionalEmbedding):
    """Takes the place of the decoder's position embedding, since BART's decoder accepts no position ids."""

    def __init__(self, original: BartLearnedPositionalEmbedding, scheme: str, shift: int) -> None:
        with torch.device("meta"):
            super().__init__(original.num_embeddings - original.offset, original.embedding_dim)
        self.weight = original.weight
        self.scheme, self.shift = scheme, 0 if scheme == "original" else shift

    def forward(self, input_ids: Tensor | None, cache_length: int = 0, position_ids: Tensor | None = None) -> Tensor:  # type: ignore[override]
        assert position_ids is not None, "BART's decoder always passes its steps"
        last = self.num_embeddings - self.offset - 1  # a target may be longer than BART's table
        ids = rpe_position_ids(position_ids, self.scheme) + self.shift * (position_ids > 0)
        return super().forward(position_ids, cache_length, ids.clamp(max=last))
