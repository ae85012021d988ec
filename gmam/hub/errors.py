"""Turns the Hub client's long errors into one line each."""

from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub.errors import HTTPError

from processing.documents import InputError


@contextmanager
def explain_download_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPError) as error:
        if getattr(error, "errno", None):  # the disk's fault, and already clear
            raise
        raise InputError(
            f"Can't get the model {name!r} from the Hugging Face Hub or its cache. Check the name and your "
            "network connection; a private model needs `hf auth login`."
        ) from error
