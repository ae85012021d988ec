"""Keeps the libraries' notices off a command's standard error."""

import os
import warnings
from pathlib import Path

from gmam.onnx.folder import is_onnx


def quiet_libraries(model: Path | None = None) -> None:
    """Call before importing transformers. Download progress stays, and a user's own settings win.

    A command that runs only `model` names its folder, as one in ONNX goes without transformers.
    """
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    warnings.filterwarnings("ignore", module="torch|peft|transformers|accelerate")
    if model and is_onnx(model):
        return

    from transformers.utils.logging import set_tqdm_hook

    set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **{**kwargs, "disable": True}))
