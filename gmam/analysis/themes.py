"""Sorts what people say into themes: found in the texts, or taken from a codebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans

from gmam.analysis.codebook import CodebookEntry
from gmam.analysis.meaning import Meaning
from gmam.analysis.theme_passages import Passage, sentence_spans
from gmam.screening.text import one_line
from processing.documents import Document

__all__ = ["CodebookEntry", "Passage", "Theme", "find_themes"]


@dataclass(slots=True)
class Theme:
    """`passages` are all its sentences, the most typical first. A sentence may stand in several themes."""

    name: str
    description: str
    passages: list[Passage]

    @property
    def documents(self) -> list[int]:
        return sorted({passage.document for passage in self.passages})


def find_themes(
    documents_by_index: Mapping[int, Document], meaning: Meaning, codebook: Sequence[CodebookEntry] | None = None
) -> list[Theme]:
    """One theme for each entry of `codebook`, in its order, even if empty. Without one, the largest comes first."""
    passages = [
        Passage(index, start, end, document["text"][start:end])
        for index, document in documents_by_index.items()
        for start, end in sentence_spans(document["text"])
    ]
    if not passages:
        return [Theme(entry.name, entry.description, []) for entry in codebook or ()]
    rows: dict[str, int] = {}
    row_of = np.array([rows.setdefault(one_line(passage.text), len(rows)) for passage in passages])
    vectors = meaning.embed(list(rows))
    if codebook:
        centres = meaning.embed([f"{entry.name}. {entry.description}" for entry in codebook])
    else:
        centres = KMeans(min(20, round(len(rows) ** 0.5)), random_state=0).fit(vectors).cluster_centers_
    scores = (vectors @ centres.T)[row_of]
    themes = []
    for column in range(len(centres)):
        members = np.flatnonzero((scores.argmax(1) == column) & (scores[:, column] > 0.2))
        own = [passages[each] for each in members[np.argsort(-scores[members, column], kind="stable")]]
        if codebook:
            themes.append(Theme(codebook[column].name, codebook[column].description, own))
        elif own:
            themes.append(Theme(" ".join(one_line(own[0].text).split()[:6]), "", own))
    return themes if codebook else sorted(themes, key=lambda theme: -len(theme.documents))
