"""Finds form letters: texts that are the same, or the same with small edits, cuts and additions."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from gmam.screening.text import split_sentences, split_words

# Strangers write the same few words by chance, and similar short sentences.
_MIN_EXACT_WORDS = 5
_MIN_LETTER_WORDS = 12
_MIN_SHARE_OF_SHORTER = 0.65
_MIN_SHARE_OF_LONGER = 0.25
_MIN_SHARE_OF_VERSION = 0.5
_MAX_SHARE_OF_CUT = 0.9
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

    def first_of(index: int) -> int:
        while originals[index] != index:
            index = originals[index]
        return index

    # The form letter itself is the wording sent most often, or else the one with least added.
    for wording, index in sorted(first_by_words.items(), key=lambda item: (-counts[item[1]], len(item[0]))):
        words = wording.split()
        if len(words) < _MIN_LETTER_WORDS:
            continue
        trigrams = _hash_trigrams(words)
        hits = Counter(letter for key in trigrams.tolist() for letter in letters_by_key.get(key, ()))
        shared = {
            letter: count
            for letter, _ in hits.most_common(_CANDIDATES)
            if (count := _overlap(trigrams, trigrams_of_letter[letter])) and not opposes(texts[index], texts[letter])
        }
        if shared:
            originals[index] = next(iter(shared))
        # A text that is the body of several letters shows them to be versions of one.
        cut_from = [each for each in shared if len(trigrams) < len(trigrams_of_letter[each])]
        versions = {
            first_of(each) for each in cut_from if shared[each] >= _MIN_SHARE_OF_VERSION * len(trigrams_of_letter[each])
        }
        for version in versions:
            main = min(versions, key=lambda each: (-counts[each], each))
            if version != main and not opposes(texts[version], texts[main]):
                originals[version] = main
        # Others add to the shorter version, and may then have too little of the longer.
        if not shared or (versions and len(trigrams) < _MAX_SHARE_OF_CUT * len(trigrams_of_letter[originals[index]])):
            trigrams_of_letter[index] = trigrams
            keys = [key for key in trigrams.tolist() if len(letters_by_key.get(key, ())) < _LETTERS_PER_KEY]
            for key in keys[:_KEYS_PER_LETTER]:
                letters_by_key[key].append(index)
    return [first_of(index) for index in exact]


def added_sentences(text: str, letter: str) -> list[str]:
    """The sentences of `text` that are mostly not in `letter`."""
    words = split_words(letter)
    known, spelled_out = _hash_trigrams(words), f" {' '.join(words)} "
    added = []
    for sentence in split_sentences(text):
        words = split_words(sentence)
        if len(trigrams := _hash_trigrams(words)):
            is_new = 2 * _count_shared(trigrams, known) < len(trigrams)
        else:
            is_new = f" {' '.join(words)} " not in spelled_out if words else sentence not in letter
        if is_new:
            added.append(sentence)
    return added


def _hash_trigrams(words: list[str]) -> np.ndarray:
    trigrams = map(" ".join, zip(words, words[1:], words[2:], strict=False))
    return np.unique(np.array([zlib.crc32(trigram.encode()) for trigram in trigrams], dtype=np.uint32))


def _count_shared(first: np.ndarray, second: np.ndarray) -> int:
    return len(np.intersect1d(first, second, assume_unique=True))


def _overlap(first: np.ndarray, second: np.ndarray) -> int:
    """The trigrams that they share, if those make one a copy of the other, and else 0."""
    shared, (shorter, longer) = _count_shared(first, second), sorted([len(first), len(second)])
    return shared if shared >= _MIN_SHARE_OF_SHORTER * shorter and shared >= _MIN_SHARE_OF_LONGER * longer else 0
