"""What travels with a model, read without torch: its settings, and the record of its training."""

import json
import os
from pathlib import Path
from typing import Any

from gmam.hub.starters import STARTERS_FOLDER, find_model
from gmam.screening.language import ENGLISH
from processing.documents import MODEL_SCORES, MODEL_SETTINGS, InputError

RUN_FILE = "run.json"


def read_record(folder: Path) -> dict[str, Any]:
    """Empty for a model that has none."""
    path = folder / RUN_FILE
    return _read_json(path) if path.is_file() else {}


def recorded_scores(name_or_dir: str | os.PathLike[str] | None = None) -> dict[str, Any] | None:
    """A model's scores on test data if it has them, else on dev data, with `data` and `split`."""
    run = read_record(find_model(name_or_dir))
    for split in ("test", "dev"):
        if "relation_f1" in run.get("scores", {}).get(split, {}):
            return {"data": run["data"]["name"], "split": split, **run["scores"][split]}
    return None


def read_settings(folder: Path) -> dict[str, Any]:
    return _read_json(folder / "config.json")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}). Copy the model again.") from error


def describe_model(folder: Path) -> dict[str, Any]:
    """A document's `predicted_by`: all that a report needs on any machine, and no path."""
    settings, scores = read_settings(folder), recorded_scores(folder) or {}
    described = {key: settings[key] for key in MODEL_SETTINGS if settings.get(key) is not None}
    described["languages"] = settings.get("languages") or sorted(ENGLISH)
    if scores.keys() >= set(MODEL_SCORES):
        described["scores"] = {key: round(scores[key], 1) for key in MODEL_SCORES}
        described["scores"] |= {"data": without_paths(scores["data"]), "split": scores["split"]}
    return ({"starter": folder.name} if folder.parent == STARTERS_FOLDER else {}) | described


def write_record(folder: Path, record: dict[str, Any]) -> None:
    (folder / RUN_FILE).write_text(json.dumps(without_paths(record), indent=2) + "\n", encoding="utf-8")


def without_paths(value: Any) -> Any:
    """Of an absolute path, at any depth, only the last part is anybody else's business."""
    if isinstance(value, dict):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
