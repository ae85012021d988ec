"""Finds form letters: texts that are the same, or the same with small edits and additions."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from gmam.screening.text import split_sentences, split_words

# Strangers write the same few words by chance, and similar short sentences.
_MIN_EXACT_WORDS = 5
_MIN_LETTER_WORDS = 12
_MIN_SHARE_OF_LETTER = 0.65
_MIN_SHARE_OF_COPY = 0.25
_KEYS_PER_LETTER = 16
_LETTERS_PER_KEY = 16  # A stock phrase identifies no letter, and an open list would make the search quadratic.
_CANDIDATES = 3


def find_originals(texts: Sequence[str], opposes: Callable[[str, str], bool]) -> list[int]:
    """For each text, the index of the letter that it copies, or its own. It is no copy of one that it `opposes`.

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
            if _contains(trigrams, trigrams_of_letter[letter]) and not opposes(texts[index], texts[letter]):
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
