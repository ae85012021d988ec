"""LoRA and dropout that make fewer passes over memory. On a CPU, the stock ones take a fifth of a training step."""

from typing import Any

import torch
from peft.tuners import lora
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode
from transformers.modeling_layers import GradientCheckpointingLayer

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


def sixteen_bit_dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """A CPU draws random numbers one at a time, so each 64-bit draw decides four units."""
    if not (training and input.is_cpu and 0 < p < 1):
        return nn.functional.dropout(input, p, training, inplace)
    draws = torch.empty(-(-input.numel() // 4), dtype=torch.int64).random_(-(1 << 63), None)
    is_kept = draws.view(torch.int16)[: input.numel()] >= int((p - 0.5) * _INT16_VALUES)
    return input * is_kept.view(torch.uint8).view(input.shape).to(input.dtype).div_(1 - p)


class _LeanDropout(TorchFunctionMode):
    """BART calls dropout as a function, so it has no module to replace."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        # A checkpointed layer runs again without its hooks, and must draw the same masks then.
        if func is nn.functional.dropout and not getattr(self.layer, "gradient_checkpointing", False):
            func = sixteen_bit_dropout
        return func(*args, **kwargs or {})

    def start(self, *_: Any) -> None:
        self.__enter__()

    def stop(self, *_: Any) -> None:
        self.__exit__(None, None, None)


def use_lean_dropout(model: nn.Module) -> None:
    for module in model.modules():
        if isinstance(module, nn.Dropout | GradientCheckpointingLayer):
            mode = _LeanDropout(module)
            module.register_forward_pre_hook(mode.start)
            module.register_forward_hook(mode.stop, always_call=True)
