"""Finds form letters: texts that are the same, or the same with small edits and additions."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from gmam.analysis.text import split_sentences, split_words
from gmam.analysis.wording import stance_words

# Strangers write the same few words by chance, and similar short sentences.
_MIN_EXACT_WORDS = 5
_MIN_LETTER_WORDS = 12
_MIN_SHARE_OF_LETTER = 0.65
_MIN_SHARE_OF_COPY = 0.25
_KEYS_PER_LETTER = 16
_LETTERS_PER_KEY = 16  # A stock phrase identifies no letter, and an open list would make the search quadratic.
_CANDIDATES = 3
_MAX_COMPARED_SENTENCES = 40


def find_originals(texts: Sequence[str]) -> list[int]:
    """For each text, the index of the letter that it copies, or its own.

    A letter is indexed by a few of its word trigrams, and looked up by all of a text's. Unlike MinHash bands,
    which estimate symmetric overlap, this finds a letter inside a text with a long personal addition.
    """
    first_by_words: dict[str, int] = {}
    exact = [
        first_by_words.setdefault(" ".join(words), index) if len(words) >= _MIN_EXACT_WORDS else index
        for index, words in enumerate(map(split_words, texts))
    ]
    counts = Counter(exact)
    letters_by_key: dict[int, list[int]] = defaultdict(list)
    trigrams_of_letter: dict[int, np.ndarray] = {}
    originals = {index: index for index in counts}
    # The form letter itself is the wording sent most often, or else the one with least added.
    for wording, index in sorted(first_by_words.items(), key=lambda item: (-counts[item[1]], len(item[0]))):
        words = wording.split()
        if len(words) < _MIN_LETTER_WORDS:
            continue
        trigrams = _hash_trigrams(words)
        hits = Counter(letter for key in trigrams.tolist() for letter in letters_by_key.get(key, ()))
        for letter, _ in hits.most_common(_CANDIDATES):
            if _contains(trigrams, trigrams_of_letter[letter]) and not _reverses(texts[index], texts[letter]):
                originals[index] = letter
                break
        else:
            trigrams_of_letter[index] = trigrams
            keys = [key for key in trigrams.tolist() if len(letters_by_key.get(key, ())) < _LETTERS_PER_KEY]
            for key in keys[:_KEYS_PER_LETTER]:
                letters_by_key[key].append(index)
    return [originals[index] for index in exact]


def added_sentences(text: str, letter: str) -> list[str]:
    """The sentences of `text` that are mostly not in `letter`."""
    known = _hash_trigrams(split_words(letter))
    added = []
    for sentence in split_sentences(text):
        trigrams = _hash_trigrams(split_words(sentence))
        if 2 * _count_shared(trigrams, known) < len(trigrams):
            added.append(sentence)
    return added


def _hash_trigrams(words: list[str]) -> np.ndarray:
    trigrams = map(" ".join, zip(words, words[1:], words[2:], strict=False))
    return np.unique(np.array([zlib.crc32(trigram.encode()) for trigram in trigrams], dtype=np.uint32))


def _count_shared(first: np.ndarray, second: np.ndarray) -> int:
    return len(np.intersect1d(first, second, assume_unique=True))


def _contains(copy: np.ndarray, letter: np.ndarray) -> bool:
    shared = _count_shared(copy, letter)
    return shared >= _MIN_SHARE_OF_LETTER * len(letter) and shared >= _MIN_SHARE_OF_COPY * len(copy)


def _reverses(text: str, letter: str) -> bool:
    """Whether one of the letter's sentences was edited to take another side, as by adding "not"."""
    ours, theirs = ([tuple(split_words(s)) for s in split_sentences(each)] for each in (text, letter))
    added, removed = (sorted(set(a) - set(b))[:_MAX_COMPARED_SENTENCES] for a, b in [(ours, theirs), (theirs, ours)])
    return any(
        len(set(new) ^ set(old)) <= max(3, len(old) // 4) and stance_words(new) != stance_words(old)
        for new in added
        for old in removed
    )
