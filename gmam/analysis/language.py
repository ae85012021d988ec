"""Tells whether a text is in another language than English, by the text alone."""

import functools
import re

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from gmam.analysis.text import strip_markup

_SAMPLE_LENGTH = 400
_MIN_PROBABILITY = 0.3
_MIN_ODDS_AGAINST_ENGLISH = 100
# Terse English passes for Nigerian Pidgin, legal English for Latin, and reference numbers for no language.
_NOT_EVIDENCE = {"en", "pcm", "la", "zxx"}
_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")


def is_not_english(text: str) -> bool:
    """True only on clear evidence at the start, the middle and the end, so a bilingual letter passes."""
    text = _ADDRESS.sub(" ", strip_markup(text)).strip()
    last = max(len(text) - _SAMPLE_LENGTH, 0)
    return all(_is_foreign(text[start : start + _SAMPLE_LENGTH]) for start in {0, last // 2, last})


def _is_foreign(sample: str) -> bool:
    ranking = _identifier().rank(sample)
    language, probability = ranking[0]
    needed = max(_MIN_PROBABILITY, _MIN_ODDS_AGAINST_ENGLISH * dict(ranking)["en"])
    return language not in _NOT_EVIDENCE and probability >= needed


@functools.cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
