"""Trains recipes over seeds, scores each run on its corpus's test set, and prints means and deviations.

    python benchmarks/reproduce.py recipes/cdcp-gmam-paper.yaml recipes/cdcp-bart-b.yaml --seeds 1 2 3

A finished run is not trained or predicted again, and a stopped one resumes.
"""

import argparse
import statistics
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import gmam
from datasets_scripts.corpora import read_corpus
from datasets_scripts.reading import ReadOptions, read_documents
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


def score_run(recipe: Path, seed: int, folder: Path, gold: list[Document]) -> dict[str, float]:
    if not (folder / "config.json").is_file():
        gmam.train(recipe, output_dir=folder, seed=seed)
    pipeline, record = gmam.load(folder), folder / "test.jsonl"
    given = not pipeline.model.config.finds_spans
    if not record.is_file():
        gmam.write_documents(without_text(pipeline(gold, given_spans=given)), record)
    scores = score_record(gold, record, given_spans=given)
    return {name: scores[name] for name in (("link_f1", "type_f1") if given else ("component_f1", "relation_f1"))}


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipes", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[42])
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="where models and predictions go")
    parser.add_argument("--test-data", help="gold documents (default: the test set of each recipe's corpus)")
    arguments = parser.parse_args(argv)
    for recipe in arguments.recipes:
        corpus = make_recipe(recipe).corpus or "cdcp"
        gold = list(gmam.read_documents(arguments.test_data)) if arguments.test_data else read_corpus(corpus)["test"]
        runs = [score_run(recipe, seed, arguments.runs / f"{recipe.stem}-{seed}", gold) for seed in arguments.seeds]
        cells = []
        for name in runs[0]:
            values = [run[name] for run in runs]
            deviation = f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else ""
            cells.append(f"{name} {statistics.mean(values):.2f}{deviation}")
        print(f"| {recipe.stem} | {len(runs)} seed(s) | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
