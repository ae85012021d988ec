"""`gmam.load`, and the scores that a model's folder records."""

import os
from typing import TYPE_CHECKING, Any

from gmam.hub.records import read_record
from gmam.hub.starters import find_model

if TYPE_CHECKING:
    from processing.pipeline import ArgumentMiningPipeline


def load(
    name_or_dir: str | os.PathLike[str] | None = None,
    *,
    device: Any = None,
    precision: str = "float32",
    **options: Any,
) -> "ArgumentMiningPipeline":
    """The `argument-mining` pipeline of a starter, a folder or a Hub repository.

    Args:
        name_or_dir: By default, the starter `cdcp-biaffine`.
        device: By default, the GPU if there is one.
        precision: `float32`, `bfloat16`, `int8`, or `fast` for the fastest that the hardware has.
        options: The pipeline's own, such as `threshold`.
    """
    folder = find_model(name_or_dir)

    from gmam.hardware import check_device
    from gmam.hub.folders import open_model
    from gmam.hub.registry import TASK
    from gmam.prediction.kernels import use_fastest_kernel
    from gmam.prediction.precision import set_precision
    from processing.pipeline import ArgumentMiningPipeline

    check_device(device)
    model, processor = open_model(folder)
    use_fastest_kernel(model)
    if device not in (None, -1):  # among several processes, a pipeline leaves its model where it is
        model.to(device)
    pipeline = ArgumentMiningPipeline(model=model, processor=processor, task=TASK, device=device, **options)
    set_precision(pipeline, precision)
    return pipeline


def recorded_scores(name_or_dir: str | os.PathLike[str] | None = None) -> dict[str, Any] | None:
    """A model's scores on test data if it has them, else on dev data, with `data` and `split`."""
    run = read_record(find_model(name_or_dir))
    for split in ("test", "dev"):
        if "relation_f1" in run.get("scores", {}).get(split, {}):
            return {"data": run["data"]["name"], "split": split, **run["scores"][split]}
    return None
