"""Scores a trained model on dev with some of its settings changed, to see what a choice in decoding is worth.

    python benchmarks/decoding_choices.py cdcp-biaffine span_penalty=0 span_penalty=1,component_threshold=0.3

Each argument after the model is one variant. Its calibration and link threshold are fitted again, as a run's are.
"""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unittest.mock import patch

import yaml

sys.path.insert(0, str(Path(__file__).parents[1]))

import gmam
from datasets_scripts.corpora import CORPORA, read_corpus
from gmam.training.recipe import refuse_unknown
from gmam.training.tuning import tune
from processing.documents import Document


def scores_with(pipeline: Any, dev: list[Document], changes: Mapping[str, Any]) -> dict[str, float]:
    """A setting that is given is not tuned. The model is left as it was."""
    config = pipeline.model.config
    refuse_unknown(changes, config.setting_names(), "setting")
    grid = {name: values for name, values in config.decoding_grid.items() if name not in changes}
    with patch.dict(vars(config), changes), patch.object(type(config), "decoding_grid", grid):
        return tune(pipeline, dev)["dev"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("variants", nargs="+", metavar="NAME=VALUE,...")
    parser.add_argument("--corpus", default="cdcp", choices=CORPORA)
    arguments = parser.parse_args()
    pipeline, dev = gmam.load(arguments.model), read_corpus(arguments.corpus)["dev"]
    for variant in arguments.variants:
        changes = {name: yaml.safe_load(value) for name, value in (part.split("=") for part in variant.split(","))}
        scores = scores_with(pipeline, dev, changes)
        print(f"| {variant} | {scores['component_f1']:.1f} / {scores['relation_f1']:.1f} |", flush=True)


if __name__ == "__main__":
    main()
