"""A recipe: everything that defines a training run. No torch."""

import dataclasses
import difflib
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_origin, get_type_hints

import yaml

from processing.documents import InputError

PLAIN_BASE = "facebook/bart-base"  # where a run that names no base can't start from the default starter
SECTIONS = ("config", "processor", "generation", "training", "search")
# What leaves a member's data, labels and windows as the others have them.
MEMBER_SETTINGS = (
    "base_model",
    "trimmings",
    "slips",
    "lora_rank",
    "frozen_share",
    "batch_tokens",
    "average_checkpoints",
    "config",
    "training",
)
_LICENSED_CORPUS = "licensed corpus"  # a licence that a file states beside a corpus is for a model of that corpus


@dataclass
class Recipe:
    """docs/training.md describes each setting."""

    model_type: str | None = None
    base_model: str | None = None

    corpus: str | None = None
    train_data: str | None = None
    eval_data: str | None = None
    teacher: str | None = None
    unlabelled_data: str | None = None
    input_format: str | None = None
    encoding: str | None = None
    max_train_documents: int | None = None
    rename_labels: dict[str, str] = field(default_factory=dict)
    drop_labels: list[str] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    request_labels: list[str] | None = None
    objection_labels: list[str] | None = None
    languages: list[str] | None = None
    trimmings: float = 0.0
    slips: float = 0.0

    lora_rank: int = 16
    frozen_share: float = 0.2
    batch_tokens: int | None = 700
    tune: bool = True
    average_checkpoints: int = 3
    ensemble_checkpoints: int = 1
    members: list[dict[str, Any]] = field(default_factory=list)
    keep_adapter: bool = False
    keep_checkpoints: bool = False
    license: str | None = None
    license_name: str | None = None

    config: dict[str, Any] = field(default_factory=dict)
    processor: dict[str, Any] = field(default_factory=dict)
    generation: dict[str, Any] = field(default_factory=dict)
    training: dict[str, Any] = field(default_factory=dict)
    search: dict[str, Any] = field(default_factory=dict)

    @property
    def checkpoints_used(self) -> int:
        """An ensemble keeps its members apart, in place of averaging their weights."""
        return self.ensemble_checkpoints if self.ensemble_checkpoints > 1 else self.average_checkpoints

    def updated(self, changes: Mapping[str, Any]) -> "Recipe":
        return Recipe(**_merge(dataclasses.asdict(self), changes))

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Recipe).items():
            value = getattr(self, name)
            expected = get_origin(kind) if get_origin(kind) in (list, dict) else int | float if kind is float else kind
            if not isinstance(value, list | None if kind == list[str] | None else expected):  # type: ignore[arg-type]
                raise InputError(f"The setting {name} must be {getattr(kind, '__name__', kind)}, not {value!r}.")
        for name in ("trimmings", "slips", "frozen_share"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"The setting {name} must lie between 0 and 1.")
        if min(self.average_checkpoints, self.ensemble_checkpoints) < 1:
            raise InputError("average_checkpoints and ensemble_checkpoints must be 1 or more.")
        if self.keep_adapter and (not self.lora_rank or self.ensemble_checkpoints > 1 or self.members):
            raise InputError("keep_adapter needs a LoRA run with one model: set lora_rank, and no ensemble.")


class _Loader(yaml.SafeLoader):
    """Reads `5e-5` as a number, which YAML 1.1 doesn't."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[\d.]+[eE][-+]?\d+$"), list("-+.0123456789")
)


def parse_yaml(source: str | bytes) -> Any:
    return yaml.load(source, Loader=_Loader)


def make_recipe(
    path: str | os.PathLike[str] | None = None, overrides: Mapping[str, Any] | None = None, *, own_data: bool = False
) -> Recipe:
    """The recipe in a YAML file, if any, under `overrides`. A name that no recipe has is a TrainingArguments one.

    `own_data` says that the caller has training data, in place of the recipe's.
    """
    known = {setting.name for setting in dataclasses.fields(Recipe)}
    settings = {} if path is None else _read(Path(path), known)
    changes: dict[str, Any] = {}
    for name, value in (overrides or {}).items():
        value = os.fspath(value) if isinstance(value, os.PathLike) else value
        changes = _merge(changes, {name: value} if name in known else {"training": {name: value}})
    if "per_device_train_batch_size" in changes.get("training", {}):
        changes.setdefault("batch_tokens", None)
    if own_data or (settings | changes).get("train_data"):
        changes["corpus"] = None
    if settings.pop(_LICENSED_CORPUS, None) not in (None, (settings | changes).get("corpus")):
        settings |= {"license": None, "license_name": None}
    if isinstance(settings.get("members"), list):
        settings["members"] = [_yield_to(member, changes) for member in settings["members"]]
    return Recipe(**_merge(settings, changes))


def refuse_unknown(names: Collection[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(str(name), known, n=1)
            raise InputError(f"Unknown {kind} {name!r}." + (f" Did you mean {close[0]}?" if close else ""))


def _read(path: Path, known: set[str], seen: tuple[Path, ...] = ()) -> dict[str, Any]:
    try:
        settings = parse_yaml(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(settings, dict):
        raise InputError(f"{path} is not a recipe. Training data goes after --train_data.")
    parent = settings.pop("extends", None)
    refuse_unknown(settings, known, f"setting in {path}:")
    if path.resolve() in seen:
        raise InputError(f"{path} extends itself.")
    if "license" in settings:
        settings[_LICENSED_CORPUS] = None if settings.get("train_data") else settings.get("corpus")

    def read_beside(name: Any) -> dict[str, Any]:
        return _read(path.parent / str(name), known, (*seen, path.resolve()))

    def extend_member(member: Any) -> Any:
        if not isinstance(member, dict) or "extends" not in member:
            return member
        whole = read_beside(member.pop("extends"))
        return _merge({name: whole[name] for name in MEMBER_SETTINGS if name in whole}, member)

    if isinstance(settings.get("members"), list):
        settings["members"] = [extend_member(member) for member in settings["members"]]
    return settings if parent is None else _merge(read_beside(parent), settings)


def _yield_to(settings: Any, changes: Mapping[str, Any]) -> Any:
    """`settings` without those that `changes` names."""
    if not isinstance(settings, dict):
        return settings
    return {
        name: _yield_to(value, changes.get(name, {}))
        for name, value in settings.items()
        if isinstance(changes.get(name, {}), dict)
    }


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in changes.items():
        both_nested = isinstance(value, dict) and isinstance(merged.get(name), dict)
        merged[name] = _merge(merged[name], value) if both_nested else value
    return merged
