"""Float32 linear layers on oneDNN. torch's default, Intel's MKL, leaves the AVX-512 of an AMD processor unused."""

import torch
from torch import Tensor, nn


class OneDnnLinear(nn.Linear):
    """The same weights, so the model still trains, moves and saves. Only prediction takes the other kernel."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.in_features, layer.out_features, device="meta")
        self.weight, self.bias, self.training = layer.weight, layer.bias, layer.training

    def forward(self, input: Tensor) -> Tensor:
        is_plain = input.is_cpu and input.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        if is_plain and input.numel() and torch.is_inference_mode_enabled():
            return super().forward(input.to_mkldnn()).to_dense()
        return super().forward(input)


def use_fastest_kernel(model: nn.Module) -> None:
    """Without AVX-512, MKL is the faster."""
    processor = torch.cpu.get_capabilities()
    if torch.backends.mkldnn.is_available() and "AMD" in processor.get("cpu_name", "") and processor.get("avx512_f"):
        for name, layer in list(model.named_modules()):
            if type(layer) is nn.Linear:
                model.set_submodule(name, OneDnnLinear(layer))
