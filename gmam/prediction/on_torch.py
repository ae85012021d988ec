"""The predictor on torch, which is also a pipeline of transformers."""

from pathlib import Path
from typing import Any

from gmam.hardware import check_device
from gmam.hub.folders import open_model
from gmam.hub.registry import TASK
from gmam.prediction.kernels import use_fastest_kernel
from gmam.prediction.precision import Int8Linear, set_precision
from gmam.prediction.predictor import Predictor
from processing.pipeline import ArgumentMiningPipeline


class TorchPredictor(Predictor, ArgumentMiningPipeline):  # type: ignore[misc]
    def __init__(self, folder: Path, *, device: Any, precision: str, **options: Any) -> None:
        check_device(device)
        model, processor = open_model(folder)
        use_fastest_kernel(model)
        if device not in (None, -1):  # among several processes, a pipeline leaves its model where it is
            model.to(device)
        super().__init__(model=model, processor=processor, task=TASK, device=device, **options)
        set_precision(self, precision)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Weights in int8 are packed for this processor, and can't have been trained since they were loaded."""
        if any(isinstance(module, Int8Linear) for module in self.model.modules()):
            return self.load_again, ()
        return super().__reduce_ex__(protocol)
