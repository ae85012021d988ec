"""Cuts documents into the sentences that themes are made of."""

from collections.abc import Iterator
from dataclasses import dataclass

from processing.normalization import Gap, split_atoms


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence. `text` is what stands from `start` to `end` in the document's untouched text."""

    document: int
    start: int
    end: int
    text: str


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = end = 0
    for atom in split_atoms(text):
        if not end or atom.gap == Gap.BREAK or (atom.follows_sentence_end and atom.gap != Gap.NONE):
            if end:
                yield start, end
            start = atom.start
        end = atom.end
    if end:
        yield start, end
