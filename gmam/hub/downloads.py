"""Gets a model's files from the Hugging Face Hub, with one line for any failure.

A name is `owner/name`, or `owner/name@REVISION` for a branch, a tag or a commit.
"""

import re
from pathlib import Path

from huggingface_hub import snapshot_download, try_to_load_from_cache
from huggingface_hub.errors import HTTPError

from gmam.onnx.folder import NETWORK_FILES
from processing.documents import InputError

_SETTINGS = ["*.json", "*.txt", "*.model"]
_WEIGHTS = ["model*.safetensors", "adapter_model.safetensors", *NETWORK_FILES]
# What these names mean without a revision: the starters' bases, so that one download serves training too.
# Never change one, since an adapter that records no revision was trained on it.
_DEFAULT_REVISIONS = {
    "facebook/bart-base": "aadd2ab0ae0c8268c7c9693540e9904811f36177",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}


def download(name: str, *, weights: bool = True) -> Path:
    """The Hub's copy, or the cached one if it can't be reached, in a folder named by its commit. No code or pickles."""
    repository, revision = _split(name)
    try:
        patterns = _SETTINGS + _WEIGHTS if weights else _SETTINGS
        return Path(snapshot_download(repository, revision=revision, allow_patterns=patterns, ignore_patterns="*/*"))
    except (OSError, HTTPError, ValueError) as error:
        if getattr(error, "errno", None):  # the disk's fault, and already clear
            raise
        at = f" at revision {revision}" if revision else ""
        raise InputError(
            f"Can't get the model {repository!r}{at} from the Hugging Face Hub or its cache. Check the name and your "
            "network connection; a private model needs `hf auth login`."
        ) from error


def cached(name: str) -> Path | None:
    """A whole cached copy, found without the network. A branch that is asked for by name may have moved on."""
    repository, revision = _split(name)
    if revision and not re.fullmatch(r"[0-9a-f]{40}", revision):
        return None
    try:
        paths = [
            try_to_load_from_cache(repository, file, revision=revision)
            for file in ("config.json", "tokenizer.json", "model.safetensors")
        ]
    except ValueError:  # not a repository's name, which `download` reports
        return None
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def _split(name: str) -> tuple[str, str | None]:
    repository, _, revision = name.partition("@")
    return repository, revision or _DEFAULT_REVISIONS.get(repository)
