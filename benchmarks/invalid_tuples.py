"""Decodes a test set with and without CPM, for Table 3's row and Table 4 of Bao et al. from one trained model.

    python benchmarks/invalid_tuples.py runs/cdcp-gmam-paper-42 --corpus cdcp

Each flaw is given as the percentage of written sequences that have it.
"""

import argparse
from typing import Any
from unittest.mock import patch

import gmam
from datasets_scripts.corpora import read_corpus
from modeling_gmam.gmam_tuples import split_tuples
from processing.documents import Document

FLAWS = ("length", "order", "overlap")


def measure(pipeline: Any, gold: list[Document], *, cpm_decoding: bool) -> dict[str, float]:
    model, search = pipeline.model, pipeline.model.search
    flaws: list[set[str | None]] = []

    def watched(*batch: Any) -> Any:
        found = search(*batch)
        flaws.extend({flaw for _, _, flaw in split_tuples(model.layout, best.pointers)} for best, _ in found)
        return found

    with patch.object(model, "search", watched), patch.object(model.config, "cpm_decoding", cpm_decoding):
        scores = gmam.score(gold, pipeline(gold))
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
