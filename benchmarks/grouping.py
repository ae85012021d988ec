"""How well requests are grouped, on ArgKP's dev set, real requests from the pool, and invented ones in like frames.

python benchmarks/grouping.py
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from datasets_scripts.corpora.statements import Debate, Statement, read_argkp, read_pool_requests, read_written
from gmam.analysis.defaults import MATCHER
from gmam.analysis.grouping import group_statements
from gmam.analysis.meaning import Meaning

Grouper = Callable[[list[str]], list[list[int]]]


def score(statements: Sequence[Statement], groups: list[list[int]]) -> tuple[float, float, int, int]:
    """B-cubed precision and recall, then the grouped pairs on opposite sides, and all grouped pairs."""
    found = np.empty(len(statements))
    for number, members in enumerate(groups):
        found[members] = number
    sides = np.array([each.side for each in statements])
    grouped, same_side = found[:, None] == found, sides[:, None] == sides
    alike = same_side & np.array([[a.points == b.points for b in statements] for a in statements])
    right = (grouped & alike).sum(axis=1)
    pairs = grouped.sum() - len(statements)
    return (right / grouped.sum(1)).mean(), (right / alike.sum(1)).mean(), (grouped & ~same_side).sum(), pairs


def row(debates: Sequence[Debate], group: Grouper) -> str:
    """Each debate is grouped alone, on the statements that make exactly one listed point."""
    chosen = [[each for each in debate.statements if len(each.points) == 1] for debate in debates]
    scores = [score(statements, group([each.text for each in statements])) for statements in chosen]
    precision, recall, opposed, pairs = np.mean(scores, axis=0)
    figures = [2 * precision * recall / (precision + recall), precision, recall, opposed / max(pairs, 1)]
    return " | ".join(f"{100 * figure:.1f}" for figure in figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--matcher", type=Path, default=MATCHER, help="another matcher's folder")
    meaning = Meaning(matcher=parser.parse_args().matcher)

    def stock(texts: list[str]) -> list[list[int]]:
        vectors = meaning.embed(texts)
        clustering = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=0.8)
        labels = clustering.fit_predict(vectors - vectors.mean(axis=0))
        return [np.flatnonzero(labels == label).tolist() for label in set(labels)]

    def matched(texts: list[str]) -> list[list[int]]:
        return group_statements(texts, [1] * len(texts), meaning)

    print("| set | method | F1 | precision | recall | opposed pairs, % |\n" + "| --- " * 6 + "|")
    sets = {"ArgKP dev": read_argkp("dev"), "pool requests": read_pool_requests(), "frames": read_written("held-out")}
    for name, debates in sets.items():
        for method, group in [("stock embeddings", stock), ("the matcher", matched)]:
            print(f"| {name} | {method} | {row(debates, group)} |")


if __name__ == "__main__":
    main()
