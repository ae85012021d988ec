"""The models that ship in the package, and how a model's name becomes its files. No torch."""

import os
from pathlib import Path

from processing.documents import InputError

DEFAULT_STARTER = "cdcp-biaffine"
STARTERS_FOLDER = Path(__file__).parent / "starters"


def starter_names() -> list[str]:
    return sorted(path.parent.name for path in STARTERS_FOLDER.glob("*/config.json"))


def find_model(name_or_dir: str | os.PathLike[str] | None) -> Path:
    """The folder of a starter, a local model, or a Hub repository, which is downloaded."""
    name = os.fspath(name_or_dir or STARTERS_FOLDER / DEFAULT_STARTER)
    if (Path(name) / "config.json").is_file():
        return Path(name)
    if name in starter_names():
        return STARTERS_FOLDER / name
    if Path(name).exists():
        raise InputError(f"{name} holds no finished model: it has no config.json.")
    if name.count("/") != 1 or name.startswith((".", "/")):
        raise InputError(
            f"Unknown model {name!r}. Name a starter ({', '.join(starter_names())}), a folder, or a Hub "
            "repository as owner/name."
        )

    from gmam.hub.downloads import download

    return download(name)


def find_base(name: str, *, weights: bool = True) -> Path:
    """The folder of a model to build on. A cached copy is used unasked, so that a starter loads offline at once."""
    if name in starter_names() or Path(name).exists() or name.startswith((".", "/")):
        return find_model(name)

    from gmam.hub.downloads import cached, download

    return cached(name) or download(name, weights=weights)
