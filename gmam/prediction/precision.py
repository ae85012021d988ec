"""Faster, less exact arithmetic for the backbone's linear layers. Everything else stays in float32."""

from typing import Any

import torch
from torch import Tensor, nn

from gmam.hardware import is_bfloat16_fast
from gmam.probe import probe_document
from processing.documents import InputError

_SMOOTHING = 0.6  # the share of a channel's range that moves from the activations into the weights


def set_precision(pipeline: Any, precision: str) -> None:
    """`fast` is int8 on an x86 processor, and elsewhere bfloat16 if the hardware is faster with it."""
    device = pipeline.model.device.type
    has_int8 = device == "cpu" and torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx2")
    if precision == "fast":
        precision = "int8" if has_int8 else "bfloat16" if is_bfloat16_fast(device) else "float32"
    if precision == "int8" and not has_int8:
        raise InputError("int8 runs only on x86 processors. --fast picks the best that this machine has.")
    if precision == "float32":
        return

    model = pipeline.model
    layers = {
        name: module
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and "backbone" in name.split(".")
    }
    ranges = _input_ranges(pipeline, layers) if precision == "int8" else {}
    while layers:  # one at a time, so that each float32 weight is freed as its copy is made
        name, layer = layers.popitem()
        if precision == "bfloat16":
            model.set_submodule(name, Bfloat16Linear(layer))
        elif name in ranges:
            model.set_submodule(name, Int8Linear(layer, ranges[name]))


def _input_ranges(pipeline: Any, layers: dict[str, nn.Linear]) -> dict[str, Tensor]:
    ranges: dict[str, Tensor] = {}

    def watch(name: str) -> Any:
        def record(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            largest = inputs[0].flatten(0, -2).abs().amax(dim=0)
            ranges[name] = largest.maximum(ranges.get(name, largest))

        return layers[name].register_forward_pre_hook(record)

    hooks = [watch(name) for name in layers]
    pipeline(probe_document(), given_spans=True)
    for hook in hooks:
        hook.remove()
    return ranges


class _InferenceOnly(nn.Module):
    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        raise InputError("A model in a lower precision can't be saved. Load it in float32 first.")


class Bfloat16Linear(_InferenceOnly):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.layer = layer.to(torch.bfloat16)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.layer(inputs.bfloat16()).float()


class Int8Linear(_InferenceOnly):
    """A linear layer on torch's oneDNN int8 kernel.

    A few channels of a transformer run far larger than the rest, and under one scale for the batch they round
    the others away, which ruins the links. So part of each channel's range moves into the weights (Xiao et al.
    2023, SmoothQuant), and each token has its own scale, which also keeps it independent of its batch.
    """

    def __init__(self, layer: nn.Linear, input_range: Tensor) -> None:
        super().__init__()
        weight = layer.weight.detach()
        input_range = input_range.clamp(min=input_range.median()).clamp(min=1e-5)
        smoothing = input_range**_SMOOTHING / weight.abs().amax(dim=0).clamp(min=1e-5) ** (1 - _SMOOTHING)
        weight = weight * smoothing
        # Without VNNI the kernel adds pairs of products in 16 bits, which full-range weights overflow.
        capabilities = torch.cpu.get_capabilities()
        top = 127 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 63
        self.input_scale = 1 / smoothing
        self.weight_scale = weight.abs().amax(dim=1).clamp(min=1e-8) / top
        self.weight_zero = torch.zeros(len(weight), dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(
            (weight / self.weight_scale[:, None]).round().to(torch.int8), None
        )
        self.bias = torch.zeros(len(weight)) if layer.bias is None else layer.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1]) * self.input_scale
        scale = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True)).clamp_(min=1e-8) / 127
        # The kernel wants 128 added. torch converts to int8 several times faster than to uint8.
        quantized = rows.mul_(1 / scale).round_().to(torch.int8).view(torch.uint8).bitwise_xor_(128)
        product = torch.ops.onednn.qlinear_pointwise(
            quantized,
            1.0,
            128,
            self.packed,
            self.weight_scale,
            self.weight_zero,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
        return product.mul_(scale).add_(self.bias).view(*inputs.shape[:-1], -1)
