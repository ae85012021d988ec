"""Adversarial training (Miyato et al. 2017): each batch is learned again with its states pushed the worst way."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.hooks import RemovableHandle

from processing.documents import InputError


class Adversary:
    """Acts on what enters the lowest tuned layer, so that frozen layers need no backward pass.

    `strength` is the push's length, as a share of how far a text's states lie from their mean.
    """

    def __init__(self, model: Any, strength: float) -> None:
        tuned = [layer for layer in model.encoder_layers() if any(w.requires_grad for w in layer.parameters())]
        if not tuned:
            raise InputError("Adversarial training needs an encoder with tuned layers: set adversarial to 0.")
        self.layer, self.strength = tuned[0], strength
        self.seen: list[Tensor] = []  # one for each call, as a batch may pass in groups

    def watching(self) -> RemovableHandle:
        """A context for the clean forward and backward pass."""
        return self.layer.register_forward_pre_hook(self._watch)

    def pushing(self) -> RemovableHandle:
        """A context for the second pass over the same batch."""
        return self.layer.register_forward_pre_hook(self._push)

    def _watch(self, layer: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        states = inputs[0].clone().requires_grad_()
        states.retain_grad()
        self.seen.append(states)
        return states, *inputs[1:]

    def _push(self, layer: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        clean: Any = self.seen.pop(0)
        push = self.strength * _worst_direction(clean.detach().float(), clean.grad.float())
        return inputs[0] + push.to(inputs[0].dtype), *inputs[1:]


def _worst_direction(states: Tensor, gradient: Tensor) -> Tensor:
    """Each text's gradient, made as long as its states' spread. Padding is what has no gradient."""
    is_text = gradient.any(dim=2, keepdim=True)
    mean = (states * is_text).sum(dim=1, keepdim=True) / is_text.sum(dim=1, keepdim=True).clamp(min=1)
    spread = torch.linalg.matrix_norm((states - mean) * is_text, keepdim=True)
    return spread * nn.functional.normalize(gradient.flatten(1)).view_as(gradient)
