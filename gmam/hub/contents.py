"""Which files of a model's folder gmam wrote, and so may replace."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import modeling_gmam
import processing
from datasets_scripts.files import open_output

LIST_FILE = ".gmam-files.json"
ADAPTER_FOLDER = "adapter"
_DATA_NAMES = {
    "config.json",
    "generation_config.json",
    "processor_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
    "adapter_config.json",
    "adapter_model.safetensors",
    "run.json",
}
_CODE_NAMES = {
    path.name for package in (modeling_gmam, processing) for path in Path(package.__path__[0]).glob("[!_]*.py")
}
MODEL_NAMES = {"README.md", *_DATA_NAMES, *_CODE_NAMES}


def holds_model(folder: Path) -> bool:
    """One of ours, whole or as an adapter."""
    try:
        return json.loads((folder / "config.json").read_bytes())["model_type"].startswith("gmam")
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def write_list(folder: Path, files: Iterable[Path] | None = None) -> None:
    """Note `files`, or else all that the folder holds, as gmam's own."""
    marks = {_name(path, folder): _mark(path) for path in (_files(folder) if files is None else files)}
    with open_output(folder / LIST_FILE) as stream:
        json.dump(marks, stream, indent=2, sort_keys=True)


def own_files(folder: Path) -> list[Path]:
    """Not those that somebody added, nor a card or code that somebody edited."""
    if not (folder / LIST_FILE).is_file():
        return _recognise(folder) + _recognise(folder / ADAPTER_FOLDER) if holds_model(folder) else []
    marks = json.loads((folder / LIST_FILE).read_bytes())
    return [path for path in _files(folder) if (name := _name(path, folder)) in marks and marks[name] == _mark(path)]


def delete_model(folder: Path) -> None:
    """The config, which makes a folder a model, goes first. The list, which finds the rest after a stop, goes last."""
    for path in sorted(own_files(folder), key=lambda path: path != folder / "config.json"):
        path.unlink()
    with suppress(OSError):
        (folder / ADAPTER_FOLDER).rmdir()
    (folder / LIST_FILE).unlink(missing_ok=True)


def _recognise(folder: Path) -> list[Path]:
    """The files of a model that has no list, such as one from `save_pretrained`."""
    if not holds_model(folder):
        return []
    files = [path for path in folder.iterdir() if path.name in MODEL_NAMES and path.is_file()]
    users = "".join(_text(path) for path in files if path.name.endswith((".py", "config.json")))

    def is_own(path: Path) -> bool:
        if path.suffix == ".py":
            return f"from .{path.stem} import" in users or f'"{path.stem}.' in users
        return path.suffix != ".md" or "made with the gmam package" in _text(path)

    return list(filter(is_own, files))


def _mark(path: Path) -> str | bool:
    """What stays the same while a file is ours. Weights and settings may be tuned, and are still the model."""
    if path.suffix in (".md", ".py") or path.name == "requirements.txt":
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return path.name != "config.json" or holds_model(path.parent)


def _files(folder: Path) -> list[Path]:
    return [path for pattern in ("*", f"{ADAPTER_FOLDER}/*") for path in folder.glob(pattern) if path.is_file()]


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
