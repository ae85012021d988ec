"""A run's output folder: guards a finished model, finds where to resume, and takes the model in whole."""

import dataclasses
import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from transformers import TrainerState
from transformers.trainer import TRAINER_STATE_NAME

from gmam.hub.loading import RUN_FILE
from gmam.training.data import Splits
from gmam.training.recipe import Recipe
from processing.documents import InputError

_UNFINISHED = "unfinished.json"
_STAGING = ".staging"
_MODEL_FILES = ("config.json", "generation_config.json", "model*.safetensors*", "adapter", "README.md")
# Left out of a run's identity when unset, so that one begun before they existed still resumes.
_LATER_SETTINGS = ("members", "slips")
# These may change between a run and its resume, as on another machine.
_INCIDENTAL = ("output_dir", "bf16", "fp16", "use_cpu", "disable_tqdm", "resume_from_checkpoint")


def finished_checkpoints(output_dir: Path) -> dict[int, Path]:
    """By step. The Trainer writes its state last, so a checkpoint without a whole one was cut short."""
    found = {}
    for path in output_dir.glob(f"checkpoint-*/{TRAINER_STATE_NAME}"):
        try:
            found[TrainerState.load_from_json(str(path)).global_step] = path.parent
        except ValueError:
            continue
    return found


def delete_checkpoint(path: Path) -> None:
    (path / TRAINER_STATE_NAME).unlink(missing_ok=True)  # first, so that a half-deleted one is never resumed
    shutil.rmtree(path)


class Workspace:
    def __init__(self, folder: Path, recipe: Recipe, splits: Splits, processes: int) -> None:
        self.folder, self.base = folder, Path(recipe.base_model or "").resolve()
        settings = dataclasses.asdict(recipe) | {"train_data": None, "eval_data": None}
        for name in _LATER_SETTINGS:
            if not settings[name]:
                del settings[name]
        settings["training"] = {key: value for key, value in recipe.training.items() if key not in _INCIDENTAL}
        data = json.dumps([splits.train, splits.dev], sort_keys=True, default=str).encode()
        self.identity = json.dumps(
            {"recipe": settings, "data": hashlib.sha256(data).hexdigest(), "processes": processes}, sort_keys=True
        )

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.identity.encode()).hexdigest()

    def finished_record(self) -> dict[str, Any] | None:
        """The record of this very run, if it has finished here."""
        path = self.folder / RUN_FILE
        record = json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}
        return record if record.get("fingerprint") == self.fingerprint else None

    def check(self, *, overwrite: bool) -> None:
        if self.base in self.folder.resolve().glob("checkpoint-*"):
            raise InputError(f"A run in {self.folder} would delete its own base model. Choose another --output_dir.")
        if overwrite or self._holds_this_run():
            return
        if (self.folder / "config.json").exists():
            raise InputError(f"{self.folder} holds a finished model. Choose another --output_dir, or add --overwrite.")
        if finished_checkpoints(self.folder):
            raise InputError(
                f"{self.folder} holds an unfinished run with other data, settings or processes. Repeat its "
                "command to resume it, choose another --output_dir, or add --overwrite."
            )
        if self.folder.exists() and not (self.folder / _UNFINISHED).exists() and any(self.folder.iterdir()):
            raise InputError(f"{self.folder} already holds files. Choose another --output_dir, or add --overwrite.")

    def begin(self) -> None:
        """An earlier model stays until the new one is whole; another run's checkpoints go now."""
        if not self._holds_this_run():
            self._delete_checkpoints()
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / _UNFINISHED).write_text(self.identity, encoding="utf-8")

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

    def new_staging_folder(self) -> Path:
        staging = self.folder / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        return staging

    def finish(self, *, keep_checkpoints: bool) -> None:
        """Move the staged model in. Its config, which makes a folder a model, goes out first and in last."""
        for path in (path for pattern in _MODEL_FILES for path in self.folder.glob(pattern)):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        staging = self.folder / _STAGING
        for path in sorted(staging.iterdir(), key=lambda path: path.name == "config.json"):
            path.replace(self.folder / path.name)
        staging.rmdir()
        (self.folder / _UNFINISHED).unlink()
        if not keep_checkpoints:
            self._delete_checkpoints()

    def _holds_this_run(self) -> bool:
        path = self.folder / _UNFINISHED
        return path.is_file() and path.read_text(encoding="utf-8") == self.identity

    def _delete_checkpoints(self) -> None:
        for path in self.folder.glob("checkpoint-*"):
            delete_checkpoint(path)
