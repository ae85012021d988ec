"""Decodes a test set with and without CPM, for Table 3's row and Table 4 of Bao et al. from one trained model.

    python benchmarks/invalid_tuples.py runs/cdcp-gmam-paper-42 --corpus cdcp

Each flaw is given as the percentage of written sequences that have it.
"""

import argparse
import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

import gmam
from benchmarks.measuring import written_pointers
from datasets_scripts.corpora import read_corpus
from modeling_gmam.gmam_tuples import split_tuples
from processing.documents import Document

FLAWS = ("length", "order", "overlap")


def measure(pipeline: Any, gold: list[Document], *, cpm_decoding: bool) -> dict[str, float]:
    model = pipeline.model
    with written_pointers(model) as sequences, patch.object(model.config, "cpm_decoding", cpm_decoding):
        scores = gmam.score(gold, pipeline(gold))
    flaws = [{flaw for _, _, flaw in split_tuples(model.layout, pointers)} for pointers in sequences.values()]
    shares = {name: 100 * sum(name in found for found in flaws) / len(flaws) for name in FLAWS}
    return {name: scores[name] for name in ("component_f1", "relation_f1")} | shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="a GMAM without a tagger, whose guidance would rule every flaw out")
    parser.add_argument("--corpus", required=True, choices=["cdcp", "aae"])
    arguments = parser.parse_args()
    pipeline, gold = gmam.load(arguments.model), read_corpus(arguments.corpus)["test"]
    for name, cpm_decoding in (("with CPM", True), ("without CPM", False)):
        cells = (f"{key} {value:.1f}" for key, value in measure(pipeline, gold, cpm_decoding=cpm_decoding).items())
        print(f"| decoded {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
