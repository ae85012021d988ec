"""`gmam.train`: from a recipe or annotated data to a finished model folder."""

import dataclasses
import json
import logging
import os
import shutil
import time
from functools import partial
from pathlib import Path
from typing import Any

from accelerate.utils import broadcast_object_list
from transformers import PrinterCallback, ProgressCallback, TrainingArguments, set_seed

from gmam.hardware import reuse_freed_memory, use_every_core
from gmam.hub.export import export, save_standalone
from gmam.hub.folders import open_model, save_settings, shrink_adapter
from gmam.hub.loading import RUN_FILE
from gmam.prediction.kernels import use_fastest_kernel
from gmam.training.arguments import fit_schedule, make_arguments
from gmam.training.averaging import average_checkpoints
from gmam.training.building import build_model, build_processor, choose_trainable
from gmam.training.data import Data, Splits, load_splits
from gmam.training.ensembles import plan_members
from gmam.training.frozen_layers import cache_frozen_layers
from gmam.training.inspection import describe, inspect_splits
from gmam.training.progress import Progress
from gmam.training.recipe import Recipe, make_recipe
from gmam.training.search import search
from gmam.training.trainer import ArgumentMiningTrainer
from gmam.training.tuning import finish_on_dev
from gmam.training.workspace import Workspace
from processing.documents import InputError
from processing.pipeline import ArgumentMiningPipeline

logger = logging.getLogger(__name__)


def train(
    recipe: str | os.PathLike[str] | None = None,
    *,
    train_data: Data | None = None,
    eval_data: Data | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> dict[str, Any]:
    """Train a model into `output_dir`, or resume the same run there. Returns the run's record, with dev scores.

    Args:
        recipe: A YAML file. Without one, the defaults suit the data.
        train_data, eval_data: A path, documents or a `datasets.Dataset`. Dev is by default 15% of train.
        overwrite: Replace a finished model, or another run, in `output_dir`.
        settings: Any setting of a recipe, or of `TrainingArguments`. `output_dir` is required.
    """
    plan = make_recipe(recipe, settings)
    if not plan.training.get("output_dir"):
        raise InputError("Say where the model goes: --output_dir DIR.")
    use_every_core()
    reuse_freed_memory()
    run = partial(_run, splits=load_splits(plan, train_data, eval_data), overwrite=overwrite)
    return search(plan, partial(run, reuse=True)) if plan.search else run(plan)


def _run(plan: Recipe, splits: Splits, overwrite: bool, reuse: bool = False) -> dict[str, Any]:
    arguments = make_arguments(plan, has_dev=bool(splits.dev))
    workspace = Workspace(Path(str(arguments.output_dir)), plan, splits, arguments.world_size)
    if reuse and (finished := workspace.finished_record()):
        return finished
    [resume] = broadcast_object_list([workspace.checkpoint_to_resume(arguments.resume_from_checkpoint)])
    workspace.check(overwrite=overwrite)
    if plan.members:
        return _run_members(plan, splits, workspace, arguments, overwrite)

    set_seed(arguments.seed)
    processor = build_processor(plan, [*splits.train, *splits.dev])
    if arguments.should_log:
        logger.info(describe(inspect_splits(splits, processor)))
    parser = build_model(plan, processor)
    if plan.ensemble_checkpoints > 1 and not hasattr(parser, "average_with"):
        raise InputError("This model has no scores for an ensemble to average: remove ensemble_checkpoints.")
    model, frozen = choose_trainable(parser, plan, bfloat16=arguments.bf16)
    trainer = ArgumentMiningTrainer(
        model,
        arguments,
        train_dataset=splits.train,
        eval_dataset=splits.dev or None,
        processing_class=processor,
        batch_tokens=plan.batch_tokens,
        trimmings=plan.trimmings,
        keep_best=plan.checkpoints_used,
        tune_threshold=plan.tune,
        callbacks=[Progress()],
    )
    for stock in (PrinterCallback, ProgressCallback):
        trainer.remove_callback(stock)
    fit_schedule(arguments, plan, len(trainer.train_dataset))  # type: ignore[arg-type]

    _begin(workspace, arguments)
    if resume:
        logger.info("Resuming from %s", resume)
    started = time.monotonic()
    with cache_frozen_layers(parser.text_encoder, frozen, every_layer=parser.reads_every_layer):
        trainer.train(resume_from_checkpoint=resume)
    if not broadcast_object_list([trainer.best_checkpoints()])[0]:  # every process takes part in a save
        trainer._save_checkpoint(model, None)
    if not arguments.should_save:
        return {}

    record = trainer.describe_run(splits.name) | {"recipe": _describe(plan)}
    record["seconds"] = None if resume else round(time.monotonic() - started)
    checkpoints = trainer.best_checkpoints()[: plan.checkpoints_used]
    record |= {"checkpoints": [path.name for path in checkpoints], "fingerprint": workspace.fingerprint}
    del trainer, model, parser, frozen
    _save_final_model(checkpoints, workspace.new_staging_folder(), plan, splits, record, arguments.device)
    workspace.finish(keep_checkpoints=plan.keep_checkpoints)
    _publish_if_asked(plan, arguments)
    return record


def _run_members(
    plan: Recipe, splits: Splits, workspace: Workspace, arguments: TrainingArguments, overwrite: bool
) -> dict[str, Any]:
    """Each member is a run of its own, so one that has finished is kept for as long as its own settings stand."""
    members = plan_members(plan, splits)
    _begin(workspace, arguments)
    for number, member in enumerate(members.values(), start=1):
        logger.info("Member %d of %d", number, len(members))
        _run(member, splits, overwrite, reuse=True)
    if not arguments.should_save:
        return {}

    records = [json.loads((folder / RUN_FILE).read_text(encoding="utf-8")) for folder in members]
    record = {key: records[0][key] for key in ("gmam_version", "data", "epochs")} | {
        "scores": {},
        "members": [{key: own[key] for key in ("epochs", "steps", "seconds", "scores")} for own in records],
        "recipe": _describe(plan),
        "fingerprint": workspace.fingerprint,
    }
    _save_final_model(list(members), workspace.new_staging_folder(), plan, splits, record, arguments.device)
    workspace.finish(keep_checkpoints=plan.keep_checkpoints)
    if not plan.keep_checkpoints:
        for folder in members:
            shutil.rmtree(folder)
    _publish_if_asked(plan, arguments)
    return record


def _begin(workspace: Workspace, arguments: TrainingArguments) -> None:
    arguments.distributed_state.wait_for_everyone()
    if arguments.should_save:
        workspace.begin()
    arguments.distributed_state.wait_for_everyone()


def _publish_if_asked(plan: Recipe, arguments: TrainingArguments) -> None:
    if plan.training.get("push_to_hub"):
        folder = Path(str(arguments.output_dir))
        repository = arguments.hub_model_id or folder.resolve().name
        address = export(folder, push_to_hub=repository, private=arguments.hub_private_repo, token=arguments.hub_token)
        logger.info("Published at %s", address)


def _describe(recipe: Recipe) -> dict[str, Any]:
    """The recipe, without paths and secrets."""
    settings = _without_private(dataclasses.asdict(recipe))
    return settings | {"members": [_without_private(changes) for changes in recipe.members]}


def _without_private(settings: dict[str, Any]) -> dict[str, Any]:
    training = settings.get("training", {})
    return {key: value for key, value in settings.items() if not key.endswith(("_data", "base_model"))} | {
        "training": {
            key: value for key, value in training.items() if not key.endswith(("_dir", "_token", "_checkpoint"))
        }
    }


def _save_final_model(
    checkpoints: list[Path], folder: Path, recipe: Recipe, splits: Splits, record: dict[str, Any], device: Any
) -> None:
    """The model is read back from disk before tuning, so that its dev scores are those of the saved weights."""
    adapter, mean = folder / "adapter", folder / "mean"
    if recipe.ensemble_checkpoints == 1 and not recipe.members and len(checkpoints) > 1:
        checkpoints = [average_checkpoints(checkpoints, mean)]
    if recipe.keep_adapter:
        shrink_adapter(checkpoints[0], adapter)
        checkpoints = [adapter]
    model, processor = open_model(checkpoints[0])
    if len(checkpoints) > 1:
        model = model.average_with([open_model(path)[0] for path in checkpoints[1:]])

    if splits.dev:
        logger.info("Tuning and scoring on %d dev documents", len(splits.dev))
        use_fastest_kernel(model)
        pipeline = ArgumentMiningPipeline(model=model.to(device), processor=processor, device=device)
        record["scores"] = finish_on_dev(pipeline, splits.dev, tuning=recipe.tune)

    if recipe.keep_adapter:
        save_settings(model, adapter)
    for place in (folder, adapter) if recipe.keep_adapter else (folder,):
        (place / RUN_FILE).write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    save_standalone(model, processor, folder, Path(recipe.training["output_dir"]).resolve().name)
    del model
    shutil.rmtree(mean, ignore_errors=True)
