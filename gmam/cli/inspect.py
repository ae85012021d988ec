"""`gmam inspect`: what annotated data holds, and what training would drop."""

import argparse
import json

from datasets_scripts.reading import read_documents
from gmam.cli.inputs import add_input_arguments, read_options
from gmam.cli.quiet import quiet_libraries
from gmam.cli.train import add_label_arguments
from gmam.training.data import load_splits
from gmam.training.inspection import describe, inspect_splits
from gmam.training.recipe import make_recipe
from processing.places import UNITS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="annotated texts: a file, a folder or a zip")
    parser.add_argument("--eval_data", metavar="PATH", help="dev texts (default: 15%% of INPUT, as in training)")
    parser.add_argument("--base_model", metavar="NAME", help="the encoder whose subwords and reach to count by")
    parser.add_argument("--unit", choices=UNITS, help="what the model would read at once")
    parser.add_argument("--json", action="store_true", help="print JSON, with the id of every affected document")
    add_label_arguments(parser)
    add_input_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = {
        "base_model": arguments.base_model,
        "processor": {"unit": arguments.unit} if arguments.unit else {},
    }
    settings |= {"encoding": arguments.encoding, "input_format": arguments.input_format}
    recipe = make_recipe(
        None, settings | {"rename_labels": dict(arguments.rename_label), "drop_labels": arguments.drop_label}
    )
    splits = load_splits(recipe, read_documents(arguments.inputs, read_options(arguments)), arguments.eval_data)

    quiet_libraries()
    from gmam.training.building import build_processor

    report = inspect_splits(splits, build_processor(recipe, [*splits.train, *splits.dev]))
    print(json.dumps(report) if arguments.json else describe(report))
