"""Tells a text's language by the text alone. Languages go by their ISO 639 codes."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from gmam.screening.text import strip_markup

ENGLISH = frozenset({"en"})  # what a model that records no languages knows

_SAMPLE_LENGTH = 400
_MIN_PROBABILITY = 0.3
_MIN_ODDS_AGAINST_KNOWN = 100
_SURE = 0.9
# With less than this of a corpus, a language is a stray text or a wrong guess.
_MIN_SHARE, _MIN_TEXTS = 0.02, 3
# Terse English passes for Nigerian Pidgin, legal English for Latin, and reference numbers for no language.
_NOT_EVIDENCE = {"pcm", "la", "zxx"}
_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")


def is_foreign(text: str, known: Collection[str] = ENGLISH) -> bool:
    """True only on clear evidence at the start, the middle and the end, so a bilingual letter passes."""
    text = _prose(text)
    last = max(len(text) - _SAMPLE_LENGTH, 0)
    return all(_is_foreign(text[start : start + _SAMPLE_LENGTH], known) for start in {0, last // 2, last})


def find_languages(texts: Iterable[str]) -> list[str]:
    """Those that a corpus has enough of to teach."""
    guesses = (_identifier().classify(_prose(text)[:_SAMPLE_LENGTH]) for text in texts)
    counts = Counter(language for language, chance in guesses if chance >= _SURE and language not in _NOT_EVIDENCE)
    needed = min(max(_MIN_SHARE * counts.total(), _MIN_TEXTS), max(counts.values(), default=0))
    return sorted(language for language, count in counts.items() if count >= needed)


def language_codes() -> list[str]:
    return list(_identifier().nb_classes)


def _prose(text: str) -> str:
    return _ADDRESS.sub(" ", strip_markup(text)).strip()


def _is_foreign(sample: str, known: Collection[str]) -> bool:
    ranking = _identifier().rank(sample)
    language, probability = ranking[0]
    best_known = next((chance for code, chance in ranking if code in known), 0)
    return language not in _NOT_EVIDENCE and probability >= max(_MIN_PROBABILITY, _MIN_ODDS_AGAINST_KNOWN * best_known)


@functools.cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
