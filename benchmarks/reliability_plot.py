"""Plots how often the items of recorded runs are right, against their scores.

python benchmarks/reliability_plot.py general cdcp-biaffine cdcp-gmam -o docs/reliability.png
"""

import argparse
from pathlib import Path

from datasets_scripts.corpora import read_corpus
from datasets_scripts.extras import require
from datasets_scripts.reading import ReadOptions, read_documents
from gmam.scoring.reliability import reliability

_FEWEST_IN_A_BIN = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+", help="each begins with its corpus")
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    figure = require("matplotlib.figure", "research").Figure(figsize=(7, 3.4), layout="constrained")
    panels = dict(zip(("components", "relations"), figure.subplots(1, 2), strict=True))
    for run in arguments.runs:
        gold = read_corpus(run.split("-")[0])["test"]
        path = Path(__file__).with_name("results") / f"{run}.jsonl"
        report = reliability(gold, list(read_documents(path, ReadOptions(require_text=False))))
        for kind, axes in panels.items():
            bins = [row for row in report[kind]["bins"] if row["count"] >= _FEWEST_IN_A_BIN]
            axes.plot([row["mean_score"] for row in bins], [row["accuracy"] for row in bins], "o-", label=run)
    for kind, axes in panels.items():
        axes.plot([0, 1], [0, 1], ":", color="grey")
        axes.set(title=kind, xlabel="score", ylabel="share that is right")
    panels["components"].legend()
    figure.savefig(arguments.output, dpi=100)


if __name__ == "__main__":
    main()
