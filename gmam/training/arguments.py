"""The TrainingArguments of a run: defaults that suit the hardware and the data's size, under the recipe's."""

import dataclasses
from typing import Any

import torch
from transformers import TrainingArguments

from gmam.hardware import has_accelerator, is_bfloat16_fast
from gmam.training.recipe import Recipe, refuse_unknown
from processing.documents import InputError

# Small data needs many passes to make enough steps, and large data few: steps grow as its square root.
_EPOCHS_FOR_ONE_BATCH = 60
_EPOCH_RANGE = (3, 40)
_EVALUATIONS = 10


def make_arguments(recipe: Recipe) -> TrainingArguments:
    refuse_unknown(recipe.training, [field.name for field in dataclasses.fields(TrainingArguments)], "setting")
    use_cpu = recipe.training.get("use_cpu", not has_accelerator())
    device_type = "cpu" if use_cpu else torch.accelerator.current_accelerator().type  # type: ignore[union-attr]
    defaults: dict[str, Any] = {
        "use_cpu": use_cpu,
        "bf16": is_bfloat16_fast(device_type) and not recipe.training.get("fp16"),
        "optim": "adamw_torch_fused",
        "learning_rate": 6e-4 if recipe.lora_rank else 5e-5,
        "adam_beta2": 0.98,
        "weight_decay": 0.01,
        "warmup_steps": 0.06,
        "logging_strategy": "epoch",
        "report_to": "none",
        "ddp_find_unused_parameters": False,
    }
    try:
        # The finished model is published, not the Trainer's checkpoints.
        return TrainingArguments(**{**defaults, **recipe.training, "push_to_hub": False})
    except (TypeError, ValueError) as error:
        raise InputError(f"The training settings don't work: {error}") from error


def fit_schedule(arguments: TrainingArguments, recipe: Recipe, batches: int, *, has_dev: bool) -> None:
    """Fill in the length of the run and how often to evaluate and save, where the recipe leaves them open."""
    steps_per_epoch = -(-batches // (arguments.world_size * arguments.gradient_accumulation_steps))
    if "num_train_epochs" not in recipe.training:
        fewest, most = _EPOCH_RANGE
        arguments.num_train_epochs = min(max(round(_EPOCHS_FOR_ONE_BATCH / steps_per_epoch**0.5), fewest), most)
    epochs = arguments.max_steps / steps_per_epoch if arguments.max_steps > 0 else arguments.num_train_epochs
    interval = steps_per_epoch * max(1, int(epochs // _EVALUATIONS))
    if "eval_strategy" not in recipe.training and has_dev:
        arguments.eval_strategy = type(arguments.eval_strategy)("steps")
        arguments.eval_steps = recipe.training.get("eval_steps", interval)
        arguments.do_eval = True
    if "save_strategy" not in recipe.training and "save_steps" not in recipe.training:
        arguments.save_strategy = type(arguments.save_strategy)(
            "epoch" if arguments.eval_strategy == "epoch" else "steps"
        )
        arguments.save_steps = arguments.eval_steps or interval
