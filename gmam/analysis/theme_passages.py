"""Cuts documents into the sentences that themes are made of."""

from collections.abc import Iterator
from dataclasses import dataclass

from processing.normalization import URL_TOKEN, Atom, Gap, split_atoms

# A run-on sentence is cut after a comma past the first length, and anywhere past the second, which the encoder reads.
_LONG, _LONGEST = 60, 100
_ABBREVIATIONS = frozenset(["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "vs", "Dept", "Gov", "Ph", "Sec"])


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence. `text` is what stands from `start` to `end` in the document's untouched text."""

    document: int
    start: int
    end: int
    text: str


def sentence_spans(text: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end, _ in find_sentences(text)]


def find_sentences(text: str) -> Iterator[tuple[int, int, str]]:
    """Each sentence that has a word: its start, its end, and its wording without markup, links or line breaks."""
    for atoms in _split(split_atoms(text)):
        words = [atom for atom in atoms if atom.text != URL_TOKEN]
        wording = "".join(atom.text if atom.gap == Gap.NONE else " " + atom.text for atom in words).strip()
        if sum(map(str.isalpha, wording)) > 1:
            yield atoms[0].start, atoms[-1].end, wording


def _split(atoms: list[Atom]) -> Iterator[list[Atom]]:
    sentence: list[Atom] = []
    for atom in atoms:
        if sentence and _opens_sentence(atom, sentence):
            yield sentence
            sentence = []
        sentence.append(atom)
    yield sentence


def _opens_sentence(atom: Atom, before: list[Atom]) -> bool:
    if atom.gap == Gap.BREAK or len(before) >= _LONGEST:
        return True
    if not atom.follows_sentence_end:
        return len(before) >= _LONG and before[-1].text in ",;" and atom.gap != Gap.NONE
    if before[-1].text == "." and len(before) > 1:
        word = before[-2].text
        if word in _ABBREVIATIONS or (len(word) == 1 and word.isalpha()):
            return False
    # "2.5" and "example.org" go on, but "too late.The bus" doesn't, nor a script without spaces.
    return atom.gap != Gap.NONE or (atom.text[0].isalpha() and not atom.text[0].islower())
