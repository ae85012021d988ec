"""Figure 5 of Morio et al. (2020): how much attention chosen words get from the type task and the edge task.

python benchmarks/attention_plot.py --model runs/cdcp-biaffine-paper -o attention.png
"""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import gmam
from datasets_scripts.corpora import read_corpus
from datasets_scripts.extras import require
from processing.documents import Document

WORDS = ["because", "but", "so", "why", "disagree", "i", "my", "should"]
COLOURS = {"type": "#d95f02", "edge": "#1b9e77"}


def collect_weights(
    pipeline: Any, documents: Iterable[Document], words: Sequence[str]
) -> dict[str, dict[str, list[float]]]:
    """By task and word, the weight that each occurrence has within its span."""
    found: dict[str, dict[str, list[float]]] = {task: {word: [] for word in words} for task in COLOURS}
    for document in documents:
        for window in pipeline.processor.encode(document, given_spans=True):
            batch = pipeline.processor.collate([window], spans=True)
            attention = pipeline.model.span_attention(
                **{name: value.to(pipeline.device) for name, value in batch.items()}
            )
            for span, (first, last) in enumerate(window.spans):
                for position in range(first, last + 1):
                    word = document["text"][window.words[position].start : window.words[position].end].lower()
                    for task in COLOURS if word in words else ():
                        found[task][word].append(attention[task][0, span, position].item())
    return found


def plot(weights: dict[str, dict[str, list[float]]], path: Path) -> None:
    figure = require("matplotlib.figure", "research").Figure(figsize=(8, 3), layout="constrained")
    axes = figure.subplots()
    words = [word for word, values in weights["type"].items() if len(set(values)) > 1]
    for (task, colour), side in zip(COLOURS.items(), ("low", "high"), strict=True):
        violins = axes.violinplot([weights[task][word] for word in words], side=side, showextrema=False, widths=0.9)
        for body in violins["bodies"]:
            body.set(color=colour, alpha=0.7)
        violins["bodies"][0].set_label(task)
    axes.set_xticks(range(1, len(words) + 1), [f"{word}\n({len(weights['type'][word])})" for word in words])
    axes.set_ylabel("attention within the span")
    axes.legend()
    figure.savefig(path, dpi=110)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a biaffine model (default: the default starter)")
    parser.add_argument("--data", help="annotated documents (default: CDCP's dev set)")
    parser.add_argument("--words", nargs="+", type=str.lower, default=WORDS)
    parser.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args(argv)
    documents = gmam.read_documents(arguments.data) if arguments.data else read_corpus("cdcp")["dev"]
    plot(collect_weights(gmam.load(arguments.model), documents, arguments.words), arguments.output)


if __name__ == "__main__":
    main()
