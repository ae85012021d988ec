"""The record of a model's training, which travels with it."""

import json
from pathlib import Path
from typing import Any

RUN_FILE = "run.json"


def read_record(folder: Path) -> dict[str, Any]:
    """Empty for a model that has none."""
    path = folder / RUN_FILE
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def write_record(folder: Path, record: dict[str, Any]) -> None:
    (folder / RUN_FILE).write_text(json.dumps(without_paths(record), indent=2) + "\n", encoding="utf-8")


def without_paths(value: Any) -> Any:
    """Of an absolute path, at any depth, only the last part is anybody else's business."""
    if isinstance(value, dict):
        return {key: without_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_paths(item) for item in value]
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
