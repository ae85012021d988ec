"""What makes two runs the same run, so that one may resume the other or stand in for it, also across releases."""

import dataclasses
import hashlib
import json
from typing import Any

from gmam.training.data import Splits
from gmam.training.recipe import PLAIN_BASE, Recipe

# Left out when unset, so that a run begun before they existed still resumes.
_LATER_SETTINGS = ("members", "slips", "license_name", "request_labels", "objection_labels", "languages", "teacher")
# What a recipe must now state, and once could leave out.
_DEFAULTS_VERSION, _EARLIER_DEFAULTS = 2, [("target_competition", True)]
# These may change between a run and its resume, as on another machine.
_INCIDENTAL = ("output_dir", "bf16", "fp16", "use_cpu", "disable_tqdm", "resume_from_checkpoint")
# These, and each `hub_*` setting, say how a model is published and not what it learns.
_PUBLISHING = ("corpus", "license", "license_name", "push_to_hub")


class Identity:
    def __init__(self, recipe: Recipe, splits: Splits, processes: int) -> None:
        settings = dataclasses.asdict(recipe) | {"train_data": None, "eval_data": None}
        del settings["unlabelled_data"]  # its texts are in the digest
        for name in _LATER_SETTINGS:
            if not settings[name]:
                del settings[name]
        settings["training"] = {key: value for key, value in recipe.training.items() if key not in _INCIDENTAL}
        data = _digest(json.dumps([splits.train, splits.dev], sort_keys=True, default=str))
        whole: dict[str, Any] = {"recipe": settings, "data": data, "processes": processes}
        # It holds no token, and so may be stored.
        self.text = _essentials(whole | {"recipe": settings | {"defaults": _DEFAULTS_VERSION}})
        self.fingerprint = _digest(self.text)
        self._earlier = [whole, _without_earlier_defaults(whole)]  # as a run under the first defaults stored it
        if recipe.base_model == PLAIN_BASE:  # which was one of them
            self._earlier += [each | {"recipe": each["recipe"] | {"base_model": None}} for each in self._earlier]

    def matches(self, stored: dict[str, Any]) -> bool:
        return _essentials(stored) in (self.text, *map(_essentials, self._earlier))

    def made(self, record: dict[str, Any]) -> bool:
        """Whether a finished run was this one. In 0.1.0, its fingerprint covered the settings for publishing too."""
        stated = {name: record.get("recipe", {}).get(name) for name in ("corpus", "license")}
        wholes = (json.dumps(whole | {"recipe": whole["recipe"] | stated}, sort_keys=True) for whole in self._earlier)
        return record.get("fingerprint", "") in map(_digest, (self.text, *map(_essentials, self._earlier), *wholes))


def _without_earlier_defaults(settings: Any) -> Any:
    if isinstance(settings, dict):
        kept = (item for item in settings.items() if item not in _EARLIER_DEFAULTS)
        return {name: _without_earlier_defaults(value) for name, value in kept}
    return list(map(_without_earlier_defaults, settings)) if isinstance(settings, list) else settings


def _essentials(identity: dict[str, Any]) -> str:
    return json.dumps(identity | {"recipe": _without_publishing(identity["recipe"])}, sort_keys=True)


def _without_publishing(settings: Any) -> Any:
    if not isinstance(settings, dict):
        return settings
    kept = {name: value for name, value in settings.items() if name not in _PUBLISHING and not name.startswith("hub_")}
    if "training" in kept:
        kept["training"] = _without_publishing(kept["training"])
    if "members" in kept:
        kept["members"] = [_without_publishing(member) for member in kept["members"]]
    return kept


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
