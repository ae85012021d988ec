"""`gmam.load`: the one predictor that the commands and Python both call."""

import copy
import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any

from datasets_scripts.roles import Roles
from gmam.hub.records import describe_model
from gmam.hub.starters import find_model
from gmam.onnx.folder import is_onnx
from gmam.screening.flags import flag
from gmam.screening.language import ENGLISH
from processing.documents import Document, InputError
from processing.miner import Encoded, Miner

PRECISIONS = ("float32", "bfloat16", "int8", "fast")


class Predictor(Miner):
    """Adds the flags that remote code lacks the libraries for. A subclass runs the network, on torch or on ONNX."""

    any_language: bool = False
    description: Mapping[str, Any] = MappingProxyType({})  # until it is loaded: int8 already predicts, to calibrate
    load_again: Callable[[], "Predictor"]

    @property
    def roles(self) -> Roles:
        return Roles.of_model(self.model.config.to_dict())

    @property
    def languages(self) -> Collection[str]:
        return self.model.config.languages or sorted(ENGLISH)

    def postprocess(self, scored: Encoded, threshold: float | None = None) -> Document:
        document = flag(super().postprocess(scored, threshold), None if self.any_language else self.languages)
        model = copy.deepcopy(dict(self.description))
        if scored.given_spans or threshold is not None or self._postprocess_params:  # not what was measured
            model.pop("scores", None)
        return document | {"predicted_by": model}


def load(
    name_or_dir: str | os.PathLike[str] | None = None,
    *,
    device: Any = None,
    precision: str = "float32",
    any_language: bool = False,
    **options: Any,
) -> Predictor:
    """The `argument-mining` pipeline of a starter, a folder or a Hub repository. One in ONNX needs no torch.

    Args:
        name_or_dir: Without one, the default starter.
        device: By default, the GPU if there is one. ONNX runs on the CPU.
        precision: `float32`, `bfloat16`, `int8`, or `fast` for the fastest that the hardware has.
        any_language: Don't flag texts in languages that the model doesn't know.
        options: The pipeline's own, such as `threshold`.
    """
    if precision not in PRECISIONS:
        raise InputError(f"The precision must be one of {', '.join(PRECISIONS)}, not {precision!r}.")
    folder = find_model(name_or_dir)
    options |= {"device": device, "precision": precision}
    predictor = _predictor_class(folder)(folder, **options)
    predictor.any_language = any_language
    predictor.description = describe_model(folder)
    name = folder.resolve() if name_or_dir and Path(name_or_dir).is_dir() else name_or_dir
    predictor.load_again = partial(load, name, any_language=any_language, **options)
    return predictor


def _predictor_class(folder: Path) -> Callable[..., Predictor]:
    if is_onnx(folder):
        from gmam.prediction.on_onnx import OnnxPredictor

        return OnnxPredictor
    from gmam.prediction.on_torch import TorchPredictor

    return TorchPredictor
