"""A run's checkpoints on disk."""

import re
import shutil
from pathlib import Path

from transformers import TrainerState
from transformers.trainer import TRAINER_STATE_NAME


def numbered_checkpoints(output_dir: Path) -> list[Path]:
    """Those named as the Trainer names them. A `checkpoint-best` is somebody's own."""
    return [path for path in output_dir.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name)]


def finished_checkpoints(output_dir: Path) -> dict[int, Path]:
    """By step. The Trainer writes its state last, so a checkpoint without a whole one was cut short."""
    found = {}
    for path in numbered_checkpoints(output_dir):
        try:
            found[TrainerState.load_from_json(str(path / TRAINER_STATE_NAME)).global_step] = path
        except (FileNotFoundError, NotADirectoryError, ValueError):
            continue
    return found


def delete_checkpoint(path: Path) -> None:
    (path / TRAINER_STATE_NAME).unlink(missing_ok=True)  # first, so that a half-deleted one is never resumed
    shutil.rmtree(path)
