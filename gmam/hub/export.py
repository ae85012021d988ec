"""`gmam.export`: any model as a standalone folder, which torch and transformers alone can open."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from datasets_scripts.files import atomic_path
from gmam.hub.cards import write_card
from gmam.hub.folders import open_model
from gmam.hub.loading import RUN_FILE
from gmam.hub.publishing import upload
from gmam.hub.starters import find_model
from processing.documents import InputError


def export(
    model: str | os.PathLike[str] | None = None,
    output_dir: str | os.PathLike[str] | None = None,
    *,
    push_to_hub: str | None = None,
    private: bool | None = None,
    token: str | None = None,
) -> str:
    """Write `model` to `output_dir`, with its code, processor and card. Returns the folder, or the Hub address.

    Args:
        model: A starter, a folder or a Hub repository. An adapter is merged into its base.
        push_to_hub: A repository to upload it to, as `owner/name`. `output_dir` is then optional.
        private: Whether a new repository is private. By default the owner's setting decides.
    """
    if output_dir is None and push_to_hub is None:
        raise InputError("Say where the model goes: -o DIR, --push-to-hub REPO, or both.")
    source = find_model(model)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(output_dir or Path(scratch) / "model")
        with atomic_path(folder) as draft:
            draft.mkdir()
            if (source / RUN_FILE).is_file():
                shutil.copyfile(source / RUN_FILE, draft / RUN_FILE)
            save_standalone(*open_model(source), draft, push_to_hub or str(folder))
        return str(folder) if push_to_hub is None else upload(folder, push_to_hub, private=private, token=token)


def save_standalone(model: Any, processor: Any, folder: Path, location: str) -> None:
    """Weights, code, processor and card. A base model's local path is nobody else's business."""
    if model.config.base_model and Path(model.config.base_model).is_absolute():
        model.config.base_model = Path(model.config.base_model).name
    model.config.text_config.name_or_path = ""
    model.save_pretrained(folder)
    processor.save_pretrained(str(folder))
    write_card(folder, model.config, processor.max_length, location)
