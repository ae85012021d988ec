"""`gmam.export`: any model as a standalone folder, which torch and transformers alone can open, or ONNX Runtime."""

import os
import tempfile
from pathlib import Path
from typing import Any

from datasets_scripts.files import atomic_path
from datasets_scripts.hub import open_repository
from gmam.hub.cards import write_card
from gmam.hub.contents import LIST_FILE, write_list
from gmam.hub.disk import writing_to
from gmam.hub.endpoints import write_handler
from gmam.hub.folders import open_config, open_model
from gmam.hub.records import read_record, read_settings, write_record
from gmam.hub.starters import find_model
from gmam.onnx.writing import check_exportable, save_onnx
from processing.documents import InputError


def export(
    model: str | os.PathLike[str] | None = None,
    output_dir: str | os.PathLike[str] | None = None,
    *,
    onnx: bool = False,
    push_to_hub: str | None = None,
    private: bool | None = None,
    token: str | None = None,
    revision: str | None = None,
    commit_message: str | None = None,
) -> str:
    """Write `model` to `output_dir`, with its code, processor and card. Returns the folder, or the Hub address.

    Args:
        model: A starter, a folder or a Hub repository. An adapter is merged into its base.
        onnx: Write a biaffine parser for ONNX Runtime, in float32 and in int8.
        push_to_hub: A repository to upload it to, as `owner/name`. `output_dir` is then optional.
        private: A new repository is private unless this is False. True also refuses one that exists and is public.
        revision: The branch to upload to, which is made if need be. By default, `main`.
    """
    if output_dir is None and push_to_hub is None:
        raise InputError("Say where the model goes: -o DIR, --push-to-hub REPO, or both.")
    if push_to_hub is None and (revision or commit_message):
        raise InputError("--revision and --commit-message go with --push-to-hub.")
    source = find_model(model)
    if onnx:
        check_exportable(read_settings(source))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(output_dir or Path(scratch) / "model")
        with atomic_path(folder) as draft:
            opened = open_model(source)
            with writing_to(draft):
                draft.mkdir()
                if record := read_record(source):
                    write_record(draft, record)
                save = _save_for_onnx if onnx else save_standalone
                save(*opened, draft, push_to_hub or draft.name, revision)
                if not onnx:  # which has no code for a handler to run
                    write_handler(draft)
                write_list(draft)
        if push_to_hub is None:
            return str(folder)
        with open_repository(push_to_hub, "model", private=private, token=token) as (api, address):
            if revision and not revision.startswith("refs/"):  # a pull request is there already
                api.create_branch(address.repo_id, branch=revision, exist_ok=True)
            api.upload_folder(
                repo_id=address.repo_id,
                folder_path=folder,
                ignore_patterns=LIST_FILE,
                revision=revision,
                commit_message=commit_message or "Upload the model",
            )
        return str(address)


def save_standalone(model: Any, processor: Any, folder: Path, location: str, revision: str | None = None) -> None:
    """Weights, code, processor and card. The card's example loads `location`: a repository, or the folder's name."""
    model.save_pretrained(folder)
    processor.save_pretrained(str(folder))
    write_card(folder, open_config(folder), processor.max_length, location, revision)


def _save_for_onnx(model: Any, processor: Any, folder: Path, location: str, revision: str | None) -> None:
    save_onnx(model, processor, folder)
    write_card(folder, model.config, processor.max_length, location, revision, onnx=True)
