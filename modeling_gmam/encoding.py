"""Runs an encoder over a padded batch, with little work on the padding."""

from collections.abc import Callable

import torch
from torch import Tensor

# On a CPU, rows share an encoder call only while they are this close in length and this few in all.
# A call costs more in training, where it also runs backward and through adapters.
_LIKE_LENGTH = 0.92
_LIKE_LENGTH_IN_TRAINING = 0.7
_ENCODER_TOKENS = 1024


def encode_unpadded(encode: Callable[[Tensor, Tensor], Tensor], input_ids: Tensor, attention_mask: Tensor) -> Tensor:
    """`encode(input_ids, attention_mask)`, run on groups of like length. A CPU pays in full for padding."""
    if input_ids.device.type != "cpu" or torch.compiler.is_exporting():
        return encode(input_ids, attention_mask)
    lengths = attention_mask.sum(dim=1).tolist()
    order = sorted(range(len(lengths)), key=lambda row: -lengths[row])
    share = _LIKE_LENGTH_IN_TRAINING if torch.is_grad_enabled() else _LIKE_LENGTH
    groups = [order[:1]]
    for row in order[1:]:
        longest = lengths[groups[-1][0]]
        if lengths[row] < share * longest or (len(groups[-1]) + 1) * longest > _ENCODER_TOKENS:
            groups.append([])
        groups[-1].append(row)
    parts = [encode(input_ids[rows, : lengths[rows[0]]], attention_mask[rows, : lengths[rows[0]]]) for rows in groups]
    states = parts[0].new_zeros(*input_ids.shape, parts[0].shape[2])
    for rows, part in zip(groups, parts, strict=True):
        states[rows, : part.shape[1]] = part
    return states
