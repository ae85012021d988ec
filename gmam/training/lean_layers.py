"""LoRA and dropout that make fewer passes over memory. On a CPU, the stock ones take a fifth of a training step."""

from typing import Any

import torch
from peft.tuners import lora
from torch import Tensor, nn

_INT16_VALUES = 1 << 16


class InPlaceLora(lora.Linear):
    """Adds the adapter's product straight into the base layer's output."""

    def forward(self, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        if self.disable_adapters or self.merged:
            return super().forward(x, *args, **kwargs)
        rows = x.flatten(0, -2)
        output = self.base_layer(rows)
        for name in self.active_adapters:
            up: Any = self.lora_B[name].weight
            output.addmm_(self.lora_A[name](rows), up.T.to(output.dtype), alpha=self.scaling[name])
        return output.unflatten(0, x.shape[:-1])


class SixteenBitDropout(nn.Dropout):
    """A CPU draws random numbers one at a time, so each 64-bit draw decides four units."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and input.is_cpu and 0 < self.p < 1):
            return super().forward(input)
        draws = torch.empty(-(-input.numel() // 4), dtype=torch.int64).random_(-(1 << 63), None)
        is_kept = draws.view(torch.int16)[: input.numel()] >= int((self.p - 0.5) * _INT16_VALUES)
        return input * is_kept.view(torch.uint8).view(input.shape).to(input.dtype).div_(1 - self.p)


def use_lean_dropout(model: nn.Module) -> None:
    for name, module in list(model.named_modules()):
        if type(module) is nn.Dropout:
            model.set_submodule(name, SixteenBitDropout(module.p).train(module.training))
