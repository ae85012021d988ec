"""An ensemble of whole runs, which may differ in seed, base model or any other setting."""

import dataclasses
from pathlib import Path
from typing import Any

from transformers import TrainingArguments

from gmam.training.building import DEFAULT_MODEL_TYPE, base_model_name, build_processor
from gmam.training.data import Splits
from gmam.training.recipe import Recipe, refuse_unknown
from processing.documents import InputError

# What leaves a member's data, labels and windows as the others have them.
_OWN_SETTINGS = (
    "base_model",
    "trimmings",
    "lora_rank",
    "frozen_share",
    "batch_tokens",
    "average_checkpoints",
    "config",
    "training",
)


def plan_members(recipe: Recipe, splits: Splits) -> dict[Path, Recipe]:
    """Each member's recipe, by its folder. Members that are alike take successive seeds.

    What could not be joined is refused now, before any training.
    """
    if len(recipe.members) < 2 or not all(isinstance(changes, dict) for changes in recipe.members):
        raise InputError("`members` must list two or more sets of settings, such as [{}, {lora_rank: 32}].")
    if (recipe.model_type or DEFAULT_MODEL_TYPE) != "biaffine" or recipe.ensemble_checkpoints > 1:
        raise InputError("The members of an ensemble must be single biaffine parsers.")
    members = {}
    for number, changes in enumerate(recipe.members):
        refuse_unknown(changes, _OWN_SETTINGS, "setting for a member:")
        folder = Path(recipe.training["output_dir"]) / f"member-{number}"
        member = dataclasses.replace(recipe, members=[], model_type="biaffine").updated(changes)
        training = {key: value for key, value in member.training.items() if key != "push_to_hub"}
        if repeats := recipe.members[:number].count(changes):
            training["seed"] = training.get("seed", TrainingArguments.seed) + repeats
        members[folder] = dataclasses.replace(member, training=training | {"output_dir": str(folder)})

    first, *others = members.values()
    if any(other.config.get("segmenter") != first.config.get("segmenter") for other in others):
        raise InputError("The members of an ensemble must all find spans, or all be given them.")
    inputs = _inputs_of(first, splits)
    for other in others:
        if _inputs_of(other, splits) != inputs:
            names = " and ".join(map(base_model_name, (first, other)))
            raise InputError(f"The members of an ensemble must read the same subwords, and {names} don't.")
    return members


def _inputs_of(recipe: Recipe, splits: Splits) -> Any:
    processor = build_processor(recipe, [*splits.train, *splits.dev])
    settings = processor.component_types, processor.relation_labels, processor.unit, processor.max_length
    return settings, processor.tokenizer.get_vocab(), processor.encode(splits.train[0])
