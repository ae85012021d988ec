"""`gmam.load`: the one predictor that the commands and Python both call."""

import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any

from datasets_scripts.roles import Roles
from gmam.hardware import check_device
from gmam.hub.folders import open_model
from gmam.hub.registry import TASK
from gmam.hub.starters import find_model
from gmam.prediction.kernels import use_fastest_kernel
from gmam.prediction.precision import Int8Linear, set_precision
from gmam.screening.flags import flag
from gmam.screening.language import ENGLISH
from processing.documents import Document
from processing.pipeline import ArgumentMiningPipeline


class Predictor(ArgumentMiningPipeline):
    """The pipeline, with the flags that remote code lacks the libraries for."""

    load_again: Callable[[], "Predictor"]

    def __init__(self, *args: Any, any_language: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.any_language = any_language

    @property
    def roles(self) -> Roles:
        return Roles.of_model(self.model.config.to_dict())

    @property
    def languages(self) -> Collection[str]:
        return self.model.config.languages or sorted(ENGLISH)

    def postprocess(self, *args: Any, **kwargs: Any) -> Document:  # type: ignore[override]
        return flag(super().postprocess(*args, **kwargs), None if self.any_language else self.languages)

    def __reduce_ex__(self, protocol: Any) -> Any:
        """Weights in int8 are packed for this processor, and can't have been trained since they were loaded."""
        if any(isinstance(module, Int8Linear) for module in self.model.modules()):
            return self.load_again, ()
        return super().__reduce_ex__(protocol)


def load(
    name_or_dir: str | os.PathLike[str] | None = None,
    *,
    device: Any = None,
    precision: str = "float32",
    any_language: bool = False,
    **options: Any,
) -> Predictor:
    """The `argument-mining` pipeline of a starter, a folder or a Hub repository.

    Args:
        name_or_dir: Without one, the default starter.
        device: By default, the GPU if there is one.
        precision: `float32`, `bfloat16`, `int8`, or `fast` for the fastest that the hardware has.
        any_language: Don't flag texts in languages that the model doesn't know.
        options: The pipeline's own, such as `threshold`.
    """
    folder = find_model(name_or_dir)
    check_device(device)
    model, processor = open_model(folder)
    use_fastest_kernel(model)
    if device not in (None, -1):  # among several processes, a pipeline leaves its model where it is
        model.to(device)
    options |= {"device": device, "any_language": any_language}
    predictor = Predictor(model=model, processor=processor, task=TASK, **options)
    name = folder.resolve() if name_or_dir and Path(name_or_dir).is_dir() else name_or_dir
    predictor.load_again = partial(load, name, precision=precision, **options)
    set_precision(predictor, precision)
    return predictor
