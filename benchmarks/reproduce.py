"""Trains recipes over seeds, scores each run, and prints means and deviations.

    python benchmarks/reproduce.py recipes/cdcp-gmam-paper.yaml recipes/cdcp-bart-b.yaml --seeds 1 2 3

Scores are on the corpus's test set, or with --dev on dev, where variants are compared. A finished run is not trained
or predicted again, and a stopped one resumes. One whose recipe has since changed is refused.
"""

import argparse
import dataclasses
import json
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gmam
from datasets_scripts.corpora import read_corpus
from datasets_scripts.reading import ReadOptions, read_documents
from gmam.hub.records import RUN_FILE
from gmam.scoring.given_spans import score_given_spans
from gmam.training.recipe import make_recipe
from processing.documents import Document


def without_text(documents: Iterable[Document]) -> Iterator[Document]:
    """The form of a recorded result: a corpus's text may not be ours to pass on."""
    for document in documents:
        components = [{key: value for key, value in part.items() if key != "text"} for part in document["components"]]
        yield {"id": document["id"], "components": components, "relations": document["relations"]}


def score_record(gold: list[Document], record: Path, *, given_spans: bool) -> dict[str, Any]:
    predicted = read_documents(record, ReadOptions(require_text=False))
    return score_given_spans(gold, predicted) if given_spans else gmam.score(gold, predicted)


def train_once(recipe: Path, folder: Path, seed: int) -> None:
    settings, stamp = dataclasses.asdict(make_recipe(recipe)), folder.with_name(f"{folder.name}.json")
    if not (folder / "config.json").is_file():
        folder.parent.mkdir(parents=True, exist_ok=True)
        stamp.write_text(json.dumps(settings), encoding="utf-8")
        gmam.train(recipe, output_dir=folder, seed=seed)
    elif stamp.is_file() and json.loads(stamp.read_text(encoding="utf-8")) != settings:
        raise SystemExit(f"{folder} was trained with other settings than {recipe} has. Delete it, or change --runs.")


def scores_on_test(folder: Path, gold: list[Document]) -> dict[str, float]:
    pipeline, record = gmam.load(folder), folder / "test.jsonl"
    given = not pipeline.model.config.finds_spans
    if not record.is_file():
        gmam.write_documents(without_text(pipeline(gold, given_spans=given)), record)
    return score_record(gold, record, given_spans=given)


def scores_on_dev(folder: Path) -> dict[str, float]:
    scores = json.loads((folder / RUN_FILE).read_text(encoding="utf-8"))["scores"]
    return scores.get("dev") or scores["dev_given_spans"]


def table_row(recipe: Path, runs: Sequence[dict[str, float]]) -> str:
    cells = [recipe.stem, f"{len(runs)} seed(s)"]
    for name in ("component_f1", "relation_f1") if "relation_f1" in runs[0] else ("link_f1", "type_f1"):
        values = [run[name] for run in runs]
        deviation = f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else ""
        cells.append(f"{name} {statistics.mean(values):.2f}{deviation}")
    return f"| {' | '.join(cells)} |"


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipes", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[42])
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where models and predictions go")
    split = parser.add_mutually_exclusive_group()
    split.add_argument("--dev", action="store_true", help="print each run's dev scores, and leave the test set unread")
    split.add_argument("--test-data", help="gold documents (default: the test set of each recipe's corpus)")
    arguments = parser.parse_args(argv)
    for recipe in arguments.recipes:
        score: Callable[[Path], dict[str, float]] = scores_on_dev
        if arguments.test_data:
            score = partial(scores_on_test, gold=list(gmam.read_documents(arguments.test_data)))
        elif not arguments.dev:
            score = partial(scores_on_test, gold=read_corpus(make_recipe(recipe).corpus or "cdcp")["test"])
        runs = []
        for seed in arguments.seeds:
            folder = arguments.runs / f"{recipe.stem}-{seed}"
            train_once(recipe, folder, seed)
            runs.append(score(folder))
        print(table_row(recipe, runs), flush=True)


if __name__ == "__main__":
    main()
