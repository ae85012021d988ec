"""The predictor on ONNX Runtime."""

from pathlib import Path
from typing import Any

from gmam.onnx.model import OnnxModel, open_processor
from gmam.prediction.predictor import Predictor
from processing.documents import InputError
from processing.windows import Window

_BATCH_TOKENS = 512  # enough rows for fast products, and so few that they are of nearly one length


class OnnxPredictor(Predictor):
    def __init__(
        self, folder: Path, *, device: Any, precision: str, batch_size: int | None = None, **options: Any
    ) -> None:
        if device not in (None, -1) and str(device).partition(":")[0] != "cpu":
            raise InputError(f"An ONNX model runs on the CPU. For {device}, use the model that it was exported from.")
        if precision == "bfloat16":
            raise InputError("An ONNX model runs in float32 or int8, not bfloat16. --fast picks int8.")
        self._batch_size = batch_size
        self._preprocess_params, self._forward_params, self._postprocess_params = self._sanitize_parameters(**options)
        self.model = OnnxModel(folder, int8=precision != "float32")
        self.processor = open_processor(folder)

    def _score(self, windows: list[Window], given_spans: bool, num_beams: int | None) -> list[Any]:
        return self.model.score_windows(**self.processor.pad(windows, spans=given_spans))

    def _batch_tokens(self) -> tuple[int, int]:
        return _BATCH_TOKENS, _BATCH_TOKENS

    def __reduce__(self) -> Any:
        """A session can't be pickled."""
        return self.load_again, ()
