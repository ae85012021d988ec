"""Joins a Ray cluster, or starts one that talks only to this machine."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from datasets_scripts.extras import require
from processing.documents import InputError

_OBJECT_STORE_BYTES = 256 << 20  # Ray would take a third of the memory, and read that far ahead
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
_LOCAL_ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@contextmanager
def connect(address: str | None, cpus: int) -> Iterator[None]:
    """Without an address, a Ray of `cpus` for the length of the block. One joined already is used as it is."""
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # or Ray warns the user about its own arguments
    ray = require("ray", "ray")
    if ray.is_initialized():
        yield
        return
    try:
        if address:
            _join(address)
        else:
            _start(cpus)
        yield
    finally:
        ray.shutdown()


def _join(address: str) -> None:
    import ray

    try:
        ray.init(address, **_QUIET)
    except (ConnectionError, ValueError) as error:
        raise InputError(
            f"No Ray answers at {address}. Run this on one of its machines, with --address auto."
        ) from error


def _start(cpus: int) -> None:
    """Ray has no public way to keep to loopback on Linux, and whoever reaches its ports can run code.

    Nor does `include_dashboard=False` stop the dashboard's process, which asks the clouds' metadata addresses
    where it is. If Ray renames either part, this fails before anything starts.
    """
    import ray

    with (
        patch.dict(os.environ, _LOCAL_ENVIRONMENT),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.node.Node.start_api_server"),
    ):
        try:
            ray.init("local", num_cpus=cpus, object_store_memory=_OBJECT_STORE_BYTES, include_dashboard=False, **_QUIET)
        except Exception as error:  # it raises no narrower type
            raise InputError(f"Ray didn't start ({error}). Try again when the machine is less busy.") from error
