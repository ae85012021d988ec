"""Keeps the libraries' notices off a command's standard error."""

import os
import warnings


def quiet_libraries() -> None:
    """Call before importing transformers. Download progress stays, and a user's own settings win."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    warnings.filterwarnings("ignore", module="torch|peft|transformers|accelerate")

    from transformers.utils.logging import set_tqdm_hook

    set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **{**kwargs, "disable": True}))
