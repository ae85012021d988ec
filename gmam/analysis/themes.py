"""Sorts what people say into themes: found in the texts, or taken from a codebook."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gmam.analysis.codebook import CodebookEntry
from gmam.analysis.meaning import Meaning
from gmam.analysis.theme_clusters import find_centres
from gmam.analysis.theme_courtesies import score_courtesy
from gmam.analysis.theme_matching import score_entries
from gmam.analysis.theme_names import name_themes
from gmam.analysis.theme_passages import Passage, find_sentences
from gmam.analysis.theme_space import SentenceSpace
from processing.documents import Document

__all__ = ["CodebookEntry", "Passage", "Theme", "find_themes"]

_MAX_THEMES = 25
_MIN_FIT = 0.25  # the score below which a sentence is about something else
_SHARE_OF_BEST = 0.75  # A sentence also joins the themes that it fits nearly as well as its best.
_FIT_PER_LOG_LENGTH = 0.04  # Each sentence of a long comment is another chance to join a theme by accident.
_SURE_COURTESY, _MOSTLY_COURTESY = 2, 0.5  # log-odds: of one sentence, and the mean of a cluster
_LARGE_CAMPAIGN = 0.05  # of all documents
_SAME_NAME = 0.69  # the cosine of two names

_Named = tuple[tuple[str, str], np.ndarray]  # a name and a description, and the theme's rows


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
    wordings, passages, lengths = _read_sentences(documents_by_index)
    no_themes = [Theme(entry.name, entry.description, []) for entry in codebook or ()]
    if not wordings:
        return no_themes
    vectors = meaning.embed(wordings)
    courtesy = score_courtesy(wordings, vectors, meaning)
    says_something = courtesy < _SURE_COURTESY
    if not says_something.any():
        return no_themes
    space = SentenceSpace(wordings, vectors, np.flatnonzero(says_something), are_long=np.median(lengths) > 3)
    # A courtesy joins only a theme that is plainly about it, as a codebook's "Thanks" would be.
    min_fits = np.where(says_something, _MIN_FIT, 2 * _MIN_FIT) + _FIT_PER_LOG_LENGTH * np.log(lengths)

    def gather(rows: np.ndarray) -> list[Passage]:
        return [passage for row in rows for passage in passages[row]]

    def count_documents(rows: np.ndarray) -> int:
        return len({passage.document for passage in gather(rows)})

    if codebook:
        coded = zip(codebook, _assign(score_entries(space, codebook, meaning), min_fits), strict=True)
        return [Theme(entry.name, entry.description, gather(rows)) for entry, rows in coded]

    def is_theme(rows: np.ndarray) -> bool:
        return count_documents(rows) > 1 and courtesy[rows].mean() < _MOSTLY_COURTESY

    members = list(filter(is_theme, _assign(space.compare(find_centres(space.points(space.sample))), min_fits)))
    themed = {passage.document for rows in members for passage in gather(rows)}
    letters = _letters_left_out(passages, themed, max(2, _LARGE_CAMPAIGN * len(documents_by_index)))
    members += filter(is_theme, (rows[says_something[rows]] for rows in letters))
    members.sort(key=count_documents, reverse=True)
    named = [(name, rows) for name, rows in zip(name_themes(space, members, meaning), members, strict=True) if name]
    themes = [Theme(*name, gather(rows)) for name, rows in _merge_namesakes(named, meaning)]
    return sorted(themes, key=lambda theme: -len(theme.documents))[:_MAX_THEMES]


def _merge_namesakes(named: list[_Named], meaning: Meaning) -> list[_Named]:
    """A reader can't tell "Tech companies" from "Technology companies", so the later one joins the earlier."""
    if len(named) < 2:
        return named
    vectors = meaning.embed([name for (name, _), _ in named])
    kept: dict[int, np.ndarray] = {}
    for place, (_, rows) in enumerate(named):
        first = next((other for other in kept if vectors[other] @ vectors[place] >= _SAME_NAME), place)
        kept[first] = np.concatenate([kept[first], rows[~np.isin(rows, kept[first])]]) if first in kept else rows
    return [(named[place][0], rows) for place, rows in kept.items()]


def _read_sentences(documents: Mapping[int, Document]) -> tuple[list[str], list[list[Passage]], np.ndarray]:
    """Each distinct wording, where it stands, and the sentences in the shortest text that has it.

    They come shuffled by their hash, so a sample is the first few, whatever the order of the documents.
    """
    indices_by_text = defaultdict(list)
    for index, document in documents.items():
        indices_by_text[document["text"]].append(index)
    passages: dict[str, list[Passage]] = defaultdict(list)
    lengths: dict[str, int] = {}
    for text, indices in indices_by_text.items():
        sentences = list(find_sentences(text))
        for start, end, wording in sentences:
            quoted = text[start:end]
            passages[wording] += (Passage(index, start, end, quoted) for index in indices)
            lengths[wording] = min(len(sentences), lengths.get(wording, len(sentences)))
    wordings = sorted(passages, key=lambda wording: (zlib.crc32(wording.encode()), wording))
    return wordings, [passages[each] for each in wordings], np.array([lengths[each] for each in wordings])


def _assign(scores: np.ndarray, min_fits: np.ndarray) -> list[np.ndarray]:
    """Each theme's rows, the best first."""
    needed = np.maximum(min_fits, _SHARE_OF_BEST * scores.max(1))
    members = [np.flatnonzero(column >= needed) for column in scores.T]
    return [rows[np.argsort(-column[rows], kind="stable")] for rows, column in zip(members, scores.T, strict=True)]


def _letters_left_out(passages: list[list[Passage]], themed: set[int], min_senders: float) -> list[np.ndarray]:
    """The rows of each large form letter that has no theme. It counted once in the clusters, and yet many sent it."""
    rows_by_sender = defaultdict(list)
    for row, own in enumerate(passages):
        if len(own) >= min_senders and len(senders := {each.document for each in own} - themed) >= min_senders:
            rows_by_sender[min(senders)].append(row)
    return [np.array(rows) for rows in rows_by_sender.values()]
