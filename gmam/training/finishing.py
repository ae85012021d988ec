"""The end of a run: its checkpoints become one tuned model, with a record, and go to the Hub if asked."""

import dataclasses
import logging
import shutil
from pathlib import Path
from typing import Any

from datasets_scripts.hub import check_destination
from gmam.hub.contents import ADAPTER_FOLDER
from gmam.hub.export import export, save_standalone
from gmam.hub.folders import open_model, save_settings, shrink_adapter
from gmam.hub.licenses import check_license
from gmam.hub.records import without_paths, write_record
from gmam.prediction.kernels import use_fastest_kernel
from gmam.training.averaging import average_checkpoints
from gmam.training.data import Splits
from gmam.training.recipe import Recipe
from gmam.training.tuning import finish_on_dev
from processing.documents import InputError
from processing.pipeline import ArgumentMiningPipeline

logger = logging.getLogger(__name__)


def check_publishing(plan: Recipe) -> None:
    """Refuse now what the Hub would refuse after hours of training."""
    check_license(plan.license, plan.license_name)
    if plan.training.get("push_to_hub"):
        check_destination(_repository(plan), plan.training.get("hub_token"))


def publish(folder: Path, plan: Recipe, commit_message: str | None) -> None:
    try:
        address = export(
            folder,
            push_to_hub=_repository(plan),
            private=plan.training.get("hub_private_repo"),
            token=plan.training.get("hub_token"),
            revision=plan.training.get("hub_revision"),
            commit_message=commit_message,
        )
    except InputError as error:
        raise InputError(f"{error} The model is safe in {folder}, and `gmam export` can publish it.") from error
    logger.info("Published at %s", address)


def _repository(plan: Recipe) -> str:
    return plan.training.get("hub_model_id") or Path(plan.training["output_dir"]).resolve().name


def describe_recipe(recipe: Recipe) -> dict[str, Any]:
    """The recipe, without paths and secrets."""
    settings = _without_private(dataclasses.asdict(recipe))
    return without_paths(settings | {"members": [_without_private(changes) for changes in recipe.members]})


def _without_private(settings: dict[str, Any]) -> dict[str, Any]:
    training = settings.get("training", {})
    return {key: value for key, value in settings.items() if not key.endswith(("_data", "base_model"))} | {
        "training": {
            key: value for key, value in training.items() if not key.endswith(("_dir", "_token", "_checkpoint"))
        }
    }


def save_final_model(
    checkpoints: list[Path], folder: Path, recipe: Recipe, splits: Splits, record: dict[str, Any], device: Any
) -> None:
    """The model is read back from disk before tuning, so that its dev scores are those of the saved weights."""
    adapter, mean = folder / ADAPTER_FOLDER, folder / "mean"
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
        write_record(place, record)
    save_standalone(model, processor, folder, Path(recipe.training["output_dir"]).resolve().name)
    del model
    shutil.rmtree(mean, ignore_errors=True)
