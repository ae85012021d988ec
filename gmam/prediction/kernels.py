"""Float32 linear layers on oneDNN. torch's default, Intel's MKL, is much slower on AMD."""

import torch
from torch import Tensor, nn


class OneDnnLinear(nn.Linear):
    """The same weights, so the model still trains, moves and saves. Only prediction takes the other kernel."""

    def forward(self, input: Tensor) -> Tensor:
        is_plain = input.is_cpu and input.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        if is_plain and torch.is_inference_mode_enabled():
            return torch.ops.mkldnn._linear_pointwise(input, self.weight, self.bias, "none", [], "")
        return super().forward(input)


def use_fastest_kernel(model: nn.Module) -> None:
    if torch.backends.mkldnn.is_available() and "AMD" in torch.cpu.get_capabilities().get("cpu_name", ""):
        for layer in model.modules():
            if type(layer) is nn.Linear:
                layer.__class__ = OneDnnLinear
