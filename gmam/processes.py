"""A run that a launcher spread over several processes."""

import atexit
from collections.abc import Callable
from typing import Any

from accelerate.utils import gather_object
from torch import distributed

from processing.documents import InputError


def on_writer(is_writer: bool, action: Callable[[], Any]) -> Any:
    """Only the process that writes runs `action`. The others wait, and share its result or its refusal."""
    outcome = None
    try:
        outcome = action() if is_writer else None
    except (InputError, OSError) as error:
        outcome = error
    outcomes = gather_object([outcome])
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome
    return outcomes[0]


def leave_group_at_exit() -> None:
    """A group's thread that outlives the interpreter aborts its process, and the launcher then kills the others."""
    atexit.unregister(_leave_group)
    atexit.register(_leave_group)


def _leave_group() -> None:
    if distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()
