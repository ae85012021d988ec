"""Gets a model's files from the Hugging Face Hub, with one line for any failure."""

from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import HTTPError

from processing.documents import InputError

_SETTINGS = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ["model*.safetensors", "adapter_model.safetensors"]


def download(name: str, *, weights: bool = True) -> Path:
    """The latest version, or the cached one if the Hub can't be reached. Never code or pickles."""
    try:
        patterns = _SETTINGS + _WEIGHTS if weights else _SETTINGS
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns="*/*"))
    except (OSError, HTTPError, ValueError) as error:
        if getattr(error, "errno", None):  # the disk's fault, and already clear
            raise
        raise InputError(
            f"Can't get the model {name!r} from the Hugging Face Hub or its cache. Check the name and your "
            "network connection; a private model needs `hf auth login`."
        ) from error


def cached(name: str) -> Path | None:
    """A whole cached copy, found without the network."""
    try:
        paths = [try_to_load_from_cache(name, file) for file in ("config.json", "tokenizer.json", "model.safetensors")]
    except ValueError:  # not a repository's name, which `download` reports
        return None
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None
