"""An ensemble of whole runs, which may differ in seed, base model, design or training."""

import dataclasses
from pathlib import Path
from typing import Any

from transformers import TrainingArguments

from gmam.training.arguments import make_arguments
from gmam.training.building import DEFAULT_MODEL_TYPE, build_model, build_processor
from gmam.training.data import Splits
from gmam.training.recipe import MEMBER_SETTINGS, PLAIN_BASE, Recipe, refuse_unknown
from processing.documents import InputError

_SHARED_CONFIG = (
    "component_labels",
    "relation_labels",
    "segmenter",
    "graph_shape",
    "component_threshold",
    "span_penalty",
)


def plan_members(recipe: Recipe, splits: Splits) -> dict[Path, Recipe]:
    """Each member's recipe, by its folder. Members that are alike take successive seeds.

    What could not be joined is refused now, before any training.
    """
    if len(recipe.members) < 2 or not all(isinstance(changes, dict) for changes in recipe.members):
        raise InputError("`members` must list two or more sets of settings, such as [{}, {lora_rank: 32}].")
    if (recipe.model_type or DEFAULT_MODEL_TYPE) != "biaffine" or recipe.ensemble_checkpoints > 1:
        raise InputError("The members of an ensemble must be single biaffine parsers.")
    if "resume_from_checkpoint" in recipe.training:
        raise InputError("An ensemble resumes when its command is repeated: remove resume_from_checkpoint.")
    shared = dataclasses.replace(recipe, members=[], model_type="biaffine").updated(
        # A starter reads text in its own way, which a member on another base would not share.
        {"base_model": recipe.base_model or PLAIN_BASE, "training": {"push_to_hub": False}}
    )
    for changes in recipe.members:
        refuse_unknown(changes, MEMBER_SETTINGS, "setting for a member:")
    plans, members = [shared.updated(changes) for changes in recipe.members], {}
    for number, plan in enumerate(plans):
        folder = Path(recipe.training["output_dir"]) / f"member-{number}"
        seed = plan.training.get("seed", TrainingArguments.seed) + plans[:number].count(plan)
        members[folder] = plan.updated({"training": {"output_dir": str(folder), "seed": seed}})

    first, *others = (_what_must_agree(plan, splits) for plan in plans)
    for number, other in enumerate(others, start=2):
        if differences := [name for name in first if other[name] != first[name]]:
            raise InputError(f"Members 1 and {number} can't be joined: they differ in {', '.join(differences)}.")
    return members


def _what_must_agree(recipe: Recipe, splits: Splits) -> dict[str, Any]:
    """The model is built, so that a bad setting is named now and not after hours of training the others."""
    make_arguments(recipe, has_dev=bool(splits.dev))
    processor = build_processor(recipe, [*splits.train, *splits.dev])
    config = build_model(recipe, processor).config
    return {
        "subwords": (processor.tokenizer.get_vocab(), processor.encode(splits.train[0])),
        "unit": processor.unit,
        "max_length": processor.max_length,
        **{name: getattr(config, name) for name in _SHARED_CONFIG},
    }
