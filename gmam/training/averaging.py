"""Averages the weights of a run's best checkpoints. On a small dev set, the single best is mostly luck."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file, save_file


def average_checkpoints(checkpoints: Sequence[Path], folder: Path) -> Path:
    """Write the mean as a model in `folder`. An adapter's two factors are each averaged, which keeps its rank."""
    shutil.copytree(checkpoints[0], folder, ignore=shutil.ignore_patterns("*.safetensors", "*.pt", "*.pth"))
    for path in checkpoints[0].glob("*.safetensors"):
        mean = load_file(path)
        for count, other in enumerate(checkpoints[1:], start=2):
            for name, weight in load_file(other / path.name).items():
                if weight.is_floating_point():
                    mean[name] = mean[name].lerp(weight, 1 / count)
        save_file(mean, folder / path.name, metadata={"format": "pt"})
    return folder
