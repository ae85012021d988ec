"""The TrainingArguments of a run: defaults that suit the hardware and the data's size, under the recipe's."""

import dataclasses
from typing import Any

import torch
from transformers import TrainingArguments
from transformers.trainer_utils import SaveStrategy

from gmam.hardware import has_accelerator, is_bfloat16_fast
from gmam.training.recipe import Recipe, refuse_unknown
from processing.documents import InputError

# Small data needs many passes to make enough steps, and large data few: steps grow as its square root.
_EPOCHS_FOR_ONE_BATCH = 60
_EPOCH_RANGE = (3, 40)
_EVALUATIONS = 10


def make_arguments(recipe: Recipe, *, has_dev: bool) -> TrainingArguments:
    _check(recipe.training)
    by_epoch = "epoch" in (recipe.training.get("eval_strategy"), recipe.training.get("save_strategy"))
    use_cpu = recipe.training.get("use_cpu", not has_accelerator())
    device_type = "cpu" if use_cpu else torch.accelerator.current_accelerator().type  # type: ignore[union-attr]
    defaults: dict[str, Any] = {
        "use_cpu": use_cpu,
        "bf16": is_bfloat16_fast(device_type) and not recipe.training.get("fp16"),
        "optim": "adamw_torch_fused",
        "learning_rate": 8e-4 if recipe.lora_rank else 5e-5,
        "adam_beta2": 0.98,
        "weight_decay": 0.01,
        "warmup_steps": 0.06,
        "logging_strategy": "epoch",
        "eval_strategy": "epoch" if by_epoch else "steps",
        "save_strategy": "epoch" if by_epoch else "steps",
        "report_to": "none",
        "ddp_find_unused_parameters": False,
    }
    # The run itself chooses the best checkpoints, and publishes the finished model. The Trainer would pickle a token.
    fixed: dict[str, Any] = {"push_to_hub": False, "hub_token": None, "load_best_model_at_end": False}
    fixed |= {} if has_dev else {"eval_strategy": "no"}
    try:
        return TrainingArguments(**{**defaults, **recipe.training, **fixed})
    except (TypeError, ValueError) as error:
        raise InputError(f"The training settings don't work: {error}") from error


def fit_schedule(arguments: TrainingArguments, recipe: Recipe, batches: int) -> None:
    """Fill in the length of the run and how often to evaluate and save, where the recipe leaves them open."""
    steps_per_epoch = -(-batches // (arguments.world_size * arguments.gradient_accumulation_steps))
    if "num_train_epochs" not in recipe.training:
        fewest, most = _EPOCH_RANGE
        arguments.num_train_epochs = min(max(round(_EPOCHS_FOR_ONE_BATCH / steps_per_epoch**0.5), fewest), most)
    epochs = arguments.max_steps / steps_per_epoch if arguments.max_steps > 0 else arguments.num_train_epochs
    interval = steps_per_epoch * max(1, int(epochs // _EVALUATIONS))
    # A checkpoint can be chosen only if it was scored, so the two intervals follow each other.
    arguments.eval_steps = recipe.training.get("eval_steps", recipe.training.get("save_steps", interval))
    arguments.save_steps = recipe.training.get("save_steps", arguments.eval_steps)
    if arguments.save_strategy == "no" or (arguments.save_strategy == "best" and arguments.eval_strategy == "no"):
        arguments.save_strategy, arguments.save_steps = SaveStrategy.STEPS, 0  # only the last, to make the model from


def _check(settings: dict[str, Any]) -> None:
    """TrainingArguments takes any value, and fails only when it comes to use it."""
    kinds = {field.name: field.type for field in dataclasses.fields(TrainingArguments)}
    refuse_unknown(settings, kinds, "setting")
    for name, value in settings.items():
        if kinds[name] in (int, float, bool) and not isinstance(value, bool if kinds[name] is bool else int | float):
            raise InputError(
                f"The setting {name} must be {'true or false' if kinds[name] is bool else 'a number'}, not {value!r}."
            )
