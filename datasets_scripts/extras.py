"""Optional libraries."""

import importlib
from types import ModuleType

from processing.documents import InputError


def require(module_name: str, extra: str) -> ModuleType:
    """Import an optional library, or say which extra installs it."""
    try:
        return importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise InputError(
            f'this needs {error.name or module_name}. In your clone of gmam, run: pip install ".[{extra}]"'
        ) from None
