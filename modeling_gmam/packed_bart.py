"""BART's encoder for prediction on a CPU, with a batch's texts laid end to end.

Matrix products run twice as fast on a thousand rows as on fifty, and padding would cost as much as text. So only
attention takes the texts one by one.
"""

from typing import Any

import torch
from torch import Tensor, nn

_PACKED_TOKENS = 1024  # enough rows for fast products, with small activations


def can_pack(encoder: Any, input_ids: Tensor) -> bool:
    is_predicting = not (encoder.training or torch.is_grad_enabled())
    return is_predicting and input_ids.is_cpu and encoder.config.model_type == "bart"


def encode_packed(encoder: Any, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
    """The encoder's last hidden state, with zeros for padding."""
    lengths = attention_mask.sum(dim=1).tolist()
    packs: list[list[int]] = [[]]
    for row, length in enumerate(lengths):
        if packs[-1] and sum(lengths[other] for other in packs[-1]) + length > _PACKED_TOKENS:
            packs.append([])
        packs[-1].append(row)
    states = encoder.embed_positions.weight.new_zeros(*input_ids.shape, encoder.config.d_model)
    for rows in packs:
        texts = _encode_pack(encoder, [input_ids[row, : lengths[row]] for row in rows])
        for row, text in zip(rows, texts, strict=True):
            states[row, : len(text)] = text
    return states


def _encode_pack(encoder: Any, texts: list[Tensor]) -> tuple[Tensor, ...]:
    lengths = [len(text) for text in texts]
    positions = encoder.embed_positions(None, 0, torch.cat([torch.arange(length) for length in lengths]))[0]
    states = encoder.layernorm_embedding(encoder.embed_tokens(torch.cat(texts)) + positions)
    for layer in encoder.layers:
        attention = layer.self_attn
        parts = (
            projection(states).view(1, len(states), attention.num_heads, -1).transpose(1, 2).split(lengths, dim=2)
            for projection in (attention.q_proj, attention.k_proj, attention.v_proj)
        )
        read = [
            nn.functional.scaled_dot_product_attention(*text)[0].transpose(0, 1) for text in zip(*parts, strict=True)
        ]
        states = layer.self_attn_layer_norm(states + attention.out_proj(torch.cat(read).flatten(1)))
        states = layer.final_layer_norm(states + layer.fc2(layer.activation_fn(layer.fc1(states))))
    return states.split(lengths)
