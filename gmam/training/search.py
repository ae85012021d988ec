"""A hyperparameter search with Optuna, over the choices in a recipe's `search` section."""

import dataclasses
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from datasets_scripts.extras import require
from gmam.hub.records import RUN_FILE
from gmam.prediction.stream import process_count
from gmam.training.recipe import Recipe, refuse_unknown
from gmam.training.workspace import is_unseen
from processing.documents import InputError

logger = logging.getLogger(__name__)


def search(recipe: Recipe, run: Callable[[Recipe], dict[str, Any]]) -> tuple[Path, dict[str, Any]]:
    """Train each trial into `trial-N` of the output folder, and return the folder and record of the best on dev.

    `search.space` maps a dotted setting to its choices. Settings that move together are joined by commas, and
    each of their choices is a list. The sampler is seeded, so a repeated command goes on where it stopped.
    """
    refuse_unknown(recipe.search, ("trials", "space"), "search setting")
    if process_count() > 1 or not recipe.search.get("space"):
        raise InputError("A search needs a `space`, and runs in one process.")
    optuna = require("optuna", "research")
    folder, plain = Path(recipe.training["output_dir"]), dataclasses.replace(recipe, search={})
    if not all(is_unseen(path) or path.match("trial-[0-9]*") for path in folder.glob("*")):
        raise InputError(f"{folder} holds more than a search's trials. Give --output_dir a new or empty folder.")
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    records = []
    for number in range(recipe.search.get("trials", 20)):
        trial, output = study.ask(), folder / f"trial-{number}"
        plan = plain.updated({"training": {"output_dir": str(output)}})
        for names, choices in recipe.search["space"].items():
            choice = choices[trial.suggest_categorical(names, range(len(choices)))]
            for name, value in zip(names.split(","), choice if "," in names else [choice], strict=True):
                for key in reversed(name.strip().split(".")):
                    value = {key: value}
                plan = plan.updated(value)
        record = run(plan)
        if not (scores := record["scores"].get("dev") or record["scores"].get("dev_given_spans")):
            raise InputError("A search needs dev data: give --eval_data, or more training documents.")
        study.tell(trial, scores["mean_f1"])
        records.append(record)
    best = folder / f"trial-{study.best_trial.number}"
    logger.info(f"The best trial is {best}; its {RUN_FILE} has its settings.")
    return best, records[study.best_trial.number]
