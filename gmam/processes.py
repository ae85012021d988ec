"""The end of a run that a launcher spread over several processes."""

import atexit

from torch import distributed


def leave_group_at_exit() -> None:
    """A group's thread that outlives the interpreter aborts its process, and the launcher then kills the others."""
    atexit.unregister(_leave_group)
    atexit.register(_leave_group)


def _leave_group() -> None:
    if distributed.is_available() and distributed.is_initialized():
        distributed.destroy_process_group()
