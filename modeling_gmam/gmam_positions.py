"""Reconstructed positional encoding (Bao et al., section 4.3 and Table 5)."""

from typing import Any

from torch import Tensor, nn

from .gmam_tuples import TUPLE_LENGTH

# In the table's order. Digits are the positions of a tuple's seven slots.
RPE_SCHEMES = ("1121122", "1121123", "1234567", "1231233", "1231234", "identical", "per_tuple", "original")
_FIRST_ROW = 2  # of position 0, in BART's pretrained table


def rpe_position_ids(steps: Tensor, scheme: str) -> Tensor:
    """The position id for each index of the decoder's input. Index 0, the start token, keeps position 0."""
    if scheme == "original":
        return steps
    if scheme == "per_tuple":
        return (steps + TUPLE_LENGTH - 1) // TUPLE_LENGTH
    pattern = [1] * TUPLE_LENGTH if scheme == "identical" else [int(digit) for digit in scheme]
    return steps.new_tensor(pattern)[(steps - 1) % TUPLE_LENGTH] * (steps > 0)


class ReconstructedPositions(nn.Embedding):
    """Takes the place of the decoder's position table. BART's decoder accepts no position ids, so the table gives it
    nothing, and the model adds `at` to the decoder's inputs."""

    def __init__(self, weight: nn.Parameter, scheme: str, shift: int) -> None:
        super().__init__(weight.shape[0], weight.shape[1], device="meta")
        self.weight, self.scheme, self.shift = weight, scheme, 0 if scheme == "original" else shift

    def forward(self, *args: Any, **kwargs: Any) -> Tensor:
        return self.weight.new_zeros(())

    def at(self, steps: Tensor) -> Tensor:
        rows = _FIRST_ROW + rpe_position_ids(steps, self.scheme) + self.shift * (steps > 0)
        return super().forward(rows.clamp(max=self.num_embeddings - 1))  # a target may be longer than the table
