"""The models that ship in the package, and how a model's name becomes its files. No torch."""

import hashlib
import os
import re
from pathlib import Path

from processing.documents import InputError

DEFAULT_STARTER = "general"
STARTERS_FOLDER = Path(__file__).parent / "starters"


def starter_names() -> list[str]:
    names = (path.parent.name for path in STARTERS_FOLDER.glob("*/config.json"))
    return sorted(name for name in names if not is_pinned(name))


def pin(starter: str) -> str:
    """A name for the starter's present weights, which goes on meaning them when a later release retrains it."""
    weights = (STARTERS_FOLDER / starter / "adapter_model.safetensors").read_bytes()
    return f"{starter}@{hashlib.sha256(weights).hexdigest()[:8]}"


def is_pinned(name: str) -> bool:
    return re.fullmatch(r"[\w-]+@[0-9a-f]{8}", name) is not None


def find_model(name_or_dir: str | os.PathLike[str] | None) -> Path:
    """The folder of a starter, a local model, or a Hub repository, which is downloaded."""
    name = os.fspath(name_or_dir or STARTERS_FOLDER / DEFAULT_STARTER)
    if (Path(name) / "config.json").is_file():
        return Path(name)
    if name in starter_names():
        return STARTERS_FOLDER / name
    if is_pinned(name):
        return _find_pinned(name)
    if Path(name).exists():
        raise InputError(f"{name} holds no finished model: it has no config.json.")
    if name.partition("@")[0].count("/") != 1 or name.startswith((".", "/")):
        raise InputError(
            f"Unknown model {name!r}. Name a starter ({', '.join(starter_names())}), a folder, or a Hub "
            "repository as owner/name or owner/name@REVISION."
        )

    from gmam.hub.downloads import download

    return download(name)


def find_base(name: str, *, weights: bool = True) -> Path:
    """The folder of a model to build on. A cached copy is used unasked, so that a starter loads offline at once."""
    if _is_local(name):
        return find_model(name)

    from gmam.hub.downloads import cached, download

    return cached(name) or download(name, weights=weights)


def pin_base(name: str) -> tuple[str, str | None]:
    """A config's `base_model` and `base_revision`, which find these same weights from anywhere and at any time."""
    if Path(name).is_dir():
        return str(Path(name).resolve()), None
    if _is_local(name):
        return pin(name) if name in starter_names() else name, None
    return name.partition("@")[0], find_base(name, weights=False).name


def at_revision(name: str, revision: str | None) -> str:
    return f"{name}@{revision}" if revision else name


def _is_local(name: str) -> bool:
    return name in starter_names() or is_pinned(name) or Path(name).exists() or name.startswith((".", "/"))


def _find_pinned(name: str) -> Path:
    """A starter's earlier weights stay in the package, in a folder of their pinned name."""
    if (STARTERS_FOLDER / name).is_dir():
        return STARTERS_FOLDER / name
    starter = name.partition("@")[0]
    if starter in starter_names() and pin(starter) == name:
        return STARTERS_FOLDER / starter
    raise InputError(f"This release of gmam doesn't have the starter's weights {name}. Upgrade gmam.")
