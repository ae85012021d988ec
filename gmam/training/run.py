"""`gmam.train`: from a recipe or annotated data to a finished model folder."""

import logging
import os
import random
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import PrinterCallback, ProgressCallback, TrainingArguments, set_seed

from gmam.hub.contents import delete_model
from gmam.hub.credits import corpora_behind
from gmam.hub.disk import writing_to
from gmam.hub.folders import base_of, open_config
from gmam.hub.records import read_record
from gmam.hub.starters import find_base, is_pinned
from gmam.prediction.stream import is_main_process, process_count
from gmam.processes import leave_group_at_exit, on_writer
from gmam.training.arguments import fit_schedule, make_arguments
from gmam.training.building import base_model_name, build_model, build_processor, choose_trainable, design_of
from gmam.training.data import Data, Splits, load_splits
from gmam.training.distilling import add_taught_texts
from gmam.training.ensembles import plan_members
from gmam.training.finishing import check_publishing, describe_recipe, publish, save_final_model
from gmam.training.frozen_layers import cache_frozen_layers
from gmam.training.inspection import describe, inspect_splits
from gmam.training.progress import Progress
from gmam.training.recipe import Recipe, make_recipe
from gmam.training.search import search
from gmam.training.trainer import ArgumentMiningTrainer
from gmam.training.workspace import Workspace, lock_folder
from processing.documents import InputError

logger = logging.getLogger(__name__)


def train(
    recipe: str | os.PathLike[str] | None = None,
    *,
    train_data: Data | None = None,
    eval_data: Data | None = None,
    overwrite: bool = False,
    commit_message: str | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """Train a model into `output_dir`, or resume the same run there. Returns the run's record, with dev scores.

    Args:
        recipe: A YAML file. Without one, the defaults suit the data.
        train_data, eval_data: A path, documents or a `datasets.Dataset`. Dev is by default 15% of train.
        overwrite: Replace a finished model, or another run, in `output_dir`. Only what gmam wrote is replaced.
        commit_message: That of the upload, with `push_to_hub`.
        settings: Any setting of a recipe, or of `TrainingArguments`. `output_dir` is required.
    """
    plan = make_recipe(recipe, settings, own_data=train_data is not None)
    if not plan.training.get("output_dir"):
        raise InputError("Say where the model goes: --output_dir DIR.")
    check_publishing(plan)
    if process_count() > 1:
        leave_group_at_exit()
    folder = Path(plan.training["output_dir"])
    with _own_random_state(), lock_folder(folder) if is_main_process() else nullcontext():
        splits = add_taught_texts(load_splits(plan, train_data, eval_data), plan)
        run = partial(_run, splits=splits, overwrite=overwrite)
        folder, record = search(plan, partial(run, reuse=True)) if plan.search else (folder, run(plan))
        if record and plan.training.get("push_to_hub"):  # only the process that writes has a record
            publish(folder, plan, commit_message)
    return record


@contextmanager
def _own_random_state() -> Iterator[None]:
    """A run seeds the global generators, which are the caller's."""
    of_python, of_numpy = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(range(torch.cuda.device_count()), device_type="cuda"):
            yield
    finally:
        random.setstate(of_python)
        np.random.set_state(of_numpy)


def _run(plan: Recipe, splits: Splits, overwrite: bool, reuse: bool = False) -> dict[str, Any]:
    arguments = make_arguments(plan, has_dev=bool(splits.dev))
    workspace = Workspace(Path(str(arguments.output_dir)), plan, splits, arguments.world_size)
    writer = partial(on_writer, arguments.should_save)
    if reuse and (finished := writer(workspace.finished_record)):
        return finished
    resume = writer(lambda: workspace.checkpoint_to_resume(arguments.resume_from_checkpoint))
    writer(lambda: workspace.check(overwrite=overwrite))
    if plan.members:
        return _run_members(plan, splits, workspace, arguments, overwrite)

    set_seed(arguments.seed)
    design = _as_begun(plan, Path(resume)) if resume else plan
    processor = build_processor(plan, [*splits.train, *splits.dev], base_model_name(design))
    if arguments.should_log:
        logger.info(describe(inspect_splits(splits, processor)))
    parser = build_model(design, processor, splits.train)
    if plan.ensemble_checkpoints > 1 and not hasattr(parser, "average_with"):
        raise InputError("This model has no scores for an ensemble to average: remove ensemble_checkpoints.")
    model, frozen = choose_trainable(parser, plan, bfloat16=arguments.bf16)
    progress = Progress()
    trainer = ArgumentMiningTrainer(
        model,
        arguments,
        train_dataset=splits.train,
        eval_dataset=splits.dev or None,
        processing_class=processor,
        batch_tokens=plan.batch_tokens,
        trimmings=plan.trimmings,
        slips=plan.slips,
        keep_best=plan.checkpoints_used,
        tune_threshold=plan.tune,
        callbacks=[progress],
    )
    for stock in (PrinterCallback, ProgressCallback):
        trainer.remove_callback(stock)
    fit_schedule(arguments, plan, len(trainer.train_dataset))

    writer(workspace.begin)
    if resume:
        logger.info("Resuming from %s", resume)
    started = time.monotonic()
    caching = cache_frozen_layers(parser.text_encoder, frozen, every_layer=parser.reads_every_layer)
    with writing_to(workspace.folder), closing(progress), caching:
        trainer.train(resume_from_checkpoint=resume)
    trainer.accelerator.wait_for_everyone()  # each process writes to the last checkpoint
    if not arguments.should_save:
        return {}

    record = trainer.describe_run(splits.name) | {"recipe": describe_recipe(plan)}
    record["data"] |= {"taught_documents": splits.taught} if splits.taught else {}
    record["data"]["earlier_corpora"] = corpora_behind(find_base(base_of(parser.config)))
    record["seconds"] = None if resume else round(time.monotonic() - started)
    checkpoints = trainer.best_checkpoints()[: plan.checkpoints_used] or [Path(resume)]  # which had no steps left
    record |= {"checkpoints": [path.name for path in checkpoints], "fingerprint": workspace.identity.fingerprint}
    del trainer, model, parser, frozen, caching
    with workspace.finishing() as staging:
        save_final_model(checkpoints, staging, plan, splits, record, arguments.device)
    return record


def _run_members(
    plan: Recipe, splits: Splits, workspace: Workspace, arguments: TrainingArguments, overwrite: bool
) -> dict[str, Any]:
    """Each member is a run of its own, so one that has finished is kept for as long as its own settings stand."""
    members = plan_members(plan, splits)
    on_writer(arguments.should_save, workspace.begin)
    for number, member in enumerate(members.values(), start=1):
        logger.info("Member %d of %d", number, len(members))
        _run(member, splits, overwrite, reuse=True)
    if not arguments.should_save:
        return {}

    records = [read_record(folder) for folder in members]
    corpora = sorted({name for own in records for name in own["data"].get("earlier_corpora", [])})
    record = {key: records[0][key] for key in ("gmam_version", "epochs")} | {
        "data": records[0]["data"] | {"earlier_corpora": corpora},
        "scores": {},
        "members": [{key: own[key] for key in ("epochs", "steps", "seconds", "scores")} for own in records],
        "recipe": describe_recipe(plan),
        "fingerprint": workspace.identity.fingerprint,
    }
    with workspace.finishing() as staging:
        save_final_model(list(members), staging, plan, splits, record, arguments.device)
    if not plan.keep_checkpoints:
        for folder in members:
            delete_model(folder)
            with suppress(OSError):  # somebody's own files stay
                folder.rmdir()
    return record


def _as_begun(plan: Recipe, checkpoint: Path) -> Recipe:
    """A run keeps the base weights that it began on, and what the release that began it made of its settings."""
    config = open_config(checkpoint)
    is_exact = config.base_revision or is_pinned(config.base_model or "")
    base = base_of(config) if is_exact else plan.base_model or config.base_model
    design = design_of(config) | plan.config | {"format_version": config.format_version}
    return plan.updated({"base_model": base, "config": design})
