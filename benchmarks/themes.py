"""Scores themes against the model-labelled sets in theme_labels/, beside stock methods on the same vectors.

GMAM_CORPORA=corpora python benchmarks/themes.py

A score is F1 over documents, averaged over the labelled themes. A found theme is scored where it matches best.
"""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from sklearn.cluster import AgglomerativeClustering

from gmam.analysis.codebook import CodebookEntry
from gmam.analysis.meaning import Meaning
from gmam.analysis.theme_passages import find_sentences
from gmam.analysis.themes import find_themes
from processing.documents import Document

LABELS = Path(__file__).with_name("theme_labels")
Members = Sequence[set[int]]


def read_set(path: Path, corpora: Path) -> tuple[dict[int, Document], list[CodebookEntry], Members]:
    """The labels give, for each id in a file of the pool, its places in the list of themes."""
    labels = json.loads(path.read_bytes())
    lines = (corpora / "pool" / f"{labels['file']}.jsonl").read_bytes().splitlines()
    pool = {record["id"]: record for record in map(json.loads, lines)}
    codebook = [CodebookEntry(**theme) for theme in labels["themes"]]
    gold = [
        {index for index, themes in enumerate(labels["documents"].values()) if theme in themes}
        for theme in range(len(codebook))
    ]
    return dict(enumerate(pool[id] for id in labels["documents"])), codebook, gold


def f1_table(gold: Members, found: Members) -> np.ndarray:
    return np.array([[200 * len(ours & theirs) / (len(ours) + len(theirs)) for theirs in found] for ours in gold])


def stock_themes(
    documents: dict[int, Document], codebook: list[CodebookEntry], meaning: Meaning
) -> tuple[Members, Members]:
    """Ward's method with 24 clusters, and the nearest entry above a cosine of 0.2."""
    sentences = [(index, words) for index, each in documents.items() for *_, words in find_sentences(each["text"])]
    owners = np.array([index for index, _ in sentences])
    vectors = meaning.embed([words for _, words in sentences])
    clusters = AgglomerativeClustering(24).fit_predict(vectors)
    cosines = vectors @ meaning.embed([f"{entry.name}: {entry.description}" for entry in codebook]).T
    nearest = np.where(cosines.max(1) > 0.2, cosines.argmax(1), -1)
    return (
        [set(owners[clusters == cluster]) for cluster in range(24)],
        [set(owners[nearest == entry]) for entry in range(len(codebook))],
    )


def main(meaning: Meaning) -> None:
    argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter).parse_args()
    print("| set | comments | found | Ward's method | from a codebook | nearest entry |")
    print("| --- " * 6 + "|")
    for path in sorted(LABELS.glob("*.json")):
        documents, codebook, gold = read_set(path, Path(os.environ["GMAM_CORPORA"]))
        found, coded = (
            [set(theme.documents) for theme in find_themes(documents, meaning, given)] for given in (None, codebook)
        )
        clustered, nearest = stock_themes(documents, codebook, meaning)
        scores = [f1_table(gold, each).max(1).mean() for each in (found, clustered)]
        scores += [f1_table(gold, each).diagonal().mean() for each in (coded, nearest)]
        print(f"| {path.stem} | {len(documents)} |", " | ".join(f"{score:.0f}" for score in scores), "|")


if __name__ == "__main__":
    main(Meaning())
