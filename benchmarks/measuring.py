"""Time, peak memory, arithmetic done and pointers written, for one stretch of code. Peak memory needs Linux."""

import gc
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor, nn

from gmam.prediction.kernels import use_fastest_kernel
from gmam.prediction.precision import Int8Linear

_PROCESS = Path("/proc/self")


@dataclass
class Measurement:
    seconds: float = 0.0
    peak_megabytes: int | None = None
    operations: int = 0  # in linear layers, padding included


@contextmanager
def measure(model: nn.Module) -> Iterator[Measurement]:
    result = Measurement()

    def count(layer: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
        passes = 1 + (inputs[0].requires_grad + layer.weight.requires_grad if output.requires_grad else 0)
        result.operations += 2 * inputs[0].numel() * output.shape[-1] * passes

    layers = (layer for layer in model.modules() if isinstance(layer, nn.Linear | Int8Linear))
    hooks = [layer.register_forward_hook(count) for layer in layers]
    gc.collect()
    if _PROCESS.exists():
        (_PROCESS / "clear_refs").write_text("5")  # resets this process's high-water mark
    started = time.perf_counter()
    yield result
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    result.seconds = time.perf_counter() - started
    if _PROCESS.exists():
        result.peak_megabytes = int(re.findall(r"VmHWM:\s*(\d+)", (_PROCESS / "status").read_text())[0]) // 1024
    for hook in hooks:
        hook.remove()


@contextmanager
def written_pointers(model: Any) -> Iterator[list[list[int]]]:
    """Collects the sequence that a GMAM writes for each window."""
    search = model.search
    sequences: list[list[int]] = []

    def watched(*batch: Any, **inputs: Any) -> Any:
        found = search(*batch, **inputs)
        sequences.extend(best.pointers for best, _ in found)
        return found

    with patch.object(model, "search", watched):
        yield sequences


def matmul_rate(device: str) -> float:
    """Float32 operations a second, on the largest layer of a base-size model."""
    layer, inputs = nn.Sequential(nn.Linear(768, 3072, device=device)), torch.randn(1024, 768, device=device)
    use_fastest_kernel(layer)
    rates = []
    for _ in range(3):
        with torch.inference_mode(), measure(layer) as result:
            for _ in range(20):
                layer(inputs)
        rates.append(result.operations / result.seconds)
    return max(rates)
