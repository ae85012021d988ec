"""A run's output folder: guards what is there, finds where to resume, and takes the model in whole."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from transformers.trainer import TRAINER_STATE_NAME

from datasets_scripts.files import open_output
from gmam.hub.contents import ADAPTER_FOLDER, LIST_FILE, MODEL_NAMES, delete_model, holds_model, own_files, write_list
from gmam.hub.disk import writing_to
from gmam.hub.records import read_record
from gmam.locks import hold_lock
from gmam.training.checkpoints import delete_checkpoint, finished_checkpoints, numbered_checkpoints
from gmam.training.data import Splits
from gmam.training.identity import Identity
from gmam.training.recipe import Recipe
from processing.documents import InputError

_UNFINISHED = "unfinished.json"
_STAGING = ".staging"
_LOCK = ".gmam-lock"


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Keep other runs out. The lock is inside the folder, whose parent may be read-only."""
    is_new = not folder.exists()
    refusal = f"Another run is training into {folder}. Wait for it, or choose another --output_dir."
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with hold_lock(folder / _LOCK, folder, refusal):
            yield
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if the run wrote nothing


class Workspace:
    """For the process that writes."""

    def __init__(self, folder: Path, recipe: Recipe, splits: Splits, processes: int) -> None:
        self.folder, self.recipe = folder, recipe
        self.identity = Identity(recipe, splits, processes)

    def finished_record(self) -> dict[str, Any] | None:
        """The record of this very run, if it has finished here."""
        record = read_record(self.folder) if holds_model(self.folder) else {}
        return record if self.identity.made(record) else None

    def check(self, *, overwrite: bool) -> None:
        """Refuse, before any training, a run that would cost anything but what gmam wrote and may replace."""
        self._check_base()
        own = [*own_files(self.folder), *self._checkpoints()]
        if not (own or self._unfinished_run()) and not all(map(is_unseen, self.folder.glob("*"))):
            raise InputError(
                f"{self.folder} holds files, but no model or run of gmam's to replace. Give --output_dir a new or "
                "empty folder."
            )
        if not overwrite and not self._holds_this_run():
            if holds_model(self.folder):
                raise InputError(
                    f"{self.folder} holds a finished model. Choose another --output_dir, or add --overwrite."
                )
            if finished_checkpoints(self.folder):
                raise InputError(
                    f"{self.folder} holds an unfinished run with other data, settings or processes. Repeat its "
                    "command to resume it, choose another --output_dir, or add --overwrite."
                )
        # Under a limit, the Trainer deletes any folder that begins like a checkpoint.
        is_limited = self.recipe.training.get("save_total_limit")
        checkpoints = self.folder.glob("checkpoint-*") if is_limited else numbered_checkpoints(self.folder)
        self._refuse_others(
            [
                *MODEL_NAMES,
                *(path.name for path in checkpoints if path not in own),
                *([ADAPTER_FOLDER] if self.recipe.keep_adapter else []),
                *([] if self._unfinished_run() else [_UNFINISHED]),
            ]
        )

    def begin(self) -> None:
        """An earlier model stays until the new one is whole; another run's checkpoints go now."""
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            if holds_model(self.folder):
                write_list(self.folder, own_files(self.folder))
            if not self._holds_this_run():
                for path in self._checkpoints():
                    delete_checkpoint(path)
            with open_output(self.folder / _UNFINISHED) as stream:
                stream.write(self.identity.text)

    def checkpoint_to_resume(self, named: str | bool | None) -> str | None:
        """The latest one of this run, unless the user names another."""
        if isinstance(named, str) and named.lower() not in ("true", "false"):
            if not (Path(named) / TRAINER_STATE_NAME).is_file():
                raise InputError(f"{named} is not a whole checkpoint.")
            if not self._holds_this_run() and self.folder.resolve() in Path(named).resolve().parents:
                raise InputError(f"{named} belongs to another run in this folder. Choose another --output_dir.")
            return named
        saved = finished_checkpoints(self.folder) if self._holds_this_run() else {}
        return str(saved[max(saved)]) if saved else None

    @contextmanager
    def finishing(self) -> Iterator[Path]:
        """Yield a folder for the model, and move that in if the block succeeds."""
        staging = self.folder / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        try:
            with writing_to(self.folder):
                staging.mkdir()
                yield staging
                self._refuse_others(path.name for path in staging.iterdir())
                write_list(staging)
                delete_model(self.folder)
                # The list comes first, to claim what a stop leaves, and the config last, to make the folder a model.
                for path in sorted(staging.iterdir(), key=lambda p: (p.name != LIST_FILE, p.name == "config.json")):
                    path.replace(self.folder / path.name)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        kept = finished_checkpoints(self.folder).values() if self.recipe.keep_checkpoints else []
        spent = [path for path in self._checkpoints() if path not in kept]
        (self.folder / _UNFINISHED).unlink()
        for path in spent:
            delete_checkpoint(path)

    def _check_base(self) -> None:
        if not self.recipe.base_model:
            return
        base, folder = Path(self.recipe.base_model).resolve(), self.folder.resolve()
        needed_later = self.recipe.keep_adapter and base in (folder, folder / ADAPTER_FOLDER)
        if needed_later or base in numbered_checkpoints(folder):
            raise InputError(f"A run in {self.folder} would delete its own base model. Choose another --output_dir.")

    def _refuse_others(self, names: Iterable[str]) -> None:
        """The run is going to write or delete these."""
        own = own_files(self.folder)
        for path in (self.folder / name for name in sorted(names)):
            parts = list(path.iterdir()) if path.name == ADAPTER_FOLDER and path.is_dir() else [path]
            if other := next((part for part in parts if os.path.lexists(part) and part not in own), None):
                raise InputError(
                    f"{other} is not as gmam wrote it, and the run would replace it. Move it away, or choose another "
                    "--output_dir."
                )

    def _unfinished_run(self) -> dict[str, Any] | None:
        try:
            stored = json.loads((self.folder / _UNFINISHED).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return stored if isinstance(stored, dict) and stored.keys() == {"recipe", "data", "processes"} else None

    def _holds_this_run(self) -> bool:
        stored = self._unfinished_run()
        return stored is not None and self.identity.matches(stored)

    def _checkpoints(self) -> list[Path]:
        """Those that gmam wrote. One of an unfinished run may have been cut short before its config."""
        is_unfinished = self._unfinished_run() is not None
        return [path for path in numbered_checkpoints(self.folder) if is_unfinished or holds_model(path)]


def is_unseen(path: Path) -> bool:
    """What a system or a tool leaves in a folder that its owner calls empty."""
    return path.name == "lost+found" or (path.name.startswith(".") and path.name != _STAGING)
