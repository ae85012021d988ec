"""A graph on ONNX Runtime, as a function of named arrays."""

import os
from pathlib import Path

import numpy as np

from datasets_scripts.extras import require
from processing.documents import InputError

_FATAL = 4  # the log's level: any other error is raised too
_SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # its kernel takes several times as long as the two that it replaces


class Session:
    def __init__(self, path: Path) -> None:
        runtime = require("onnxruntime", "onnx")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = _thread_count()
        options.log_severity_level = _FATAL
        options.enable_mem_pattern = False  # a plan for each shape, and hardly two batches have the same
        options.add_session_config_entry("session.force_spinning_stop", "1")  # the other graph needs the cores next
        try:
            self._session = runtime.InferenceSession(
                path, options, providers=["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSIONS
            )
        except Exception as error:  # its errors share no other base
            raise InputError(f"{path} is damaged or incomplete ({error}). Copy the model again.") from error
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Takes from `arrays` those that the graph reads."""
        found = self._session.run(None, {name: arrays[name] for name in self._inputs})
        return dict(zip(self._outputs, found, strict=True))


def _thread_count() -> int:
    """By itself ONNX Runtime heeds neither `OMP_NUM_THREADS` nor the cores that this process is held to."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(asked)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    return 0 if allowed == os.cpu_count() else allowed  # 0 is one for each physical core
