"""A text as a reader sees it: without the markup that web forms add, in words and in sentences."""

import html
import re

_LINE_BREAK = re.compile(r"<br\s*/?>|</(?:p|div|li)>", re.IGNORECASE)
_LAYOUT_TAG = re.compile(r"</?(?:p|div|span|ul|ol|li)(?:\s+[\w-]+\s*=[^<>]{0,2000})?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,30};")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"\w+(?:'\w+)?")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:No|Mr|Ms|Dr|St)\.)\s+|\n[ \t\r]*\n")
# What a form, or a person who must type something, puts for no answer. "No" and "Nothing" are answers.
_PLACEHOLDER = re.compile(
    r"(?:not? (?:answer(?:ed)?|comments?|response|provided|given|stated|specified|applicable|supplied)"
    r"(?: (?:given|provided))?|n ?a|none|nil|null|nan|blank|empty|unanswered|skipped)?"
)
_PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~\u2010-\u2027]+")


def is_blank(text: str) -> bool:
    """True for no text, for punctuation alone, and for a placeholder such as "Not Answered" or "N/A"."""
    words = _PUNCTUATION.sub(" ", strip_markup(text)).strip()
    return bool(_PLACEHOLDER.fullmatch(words.casefold()))


def strip_markup(text: str) -> str:
    """Resolve layout tags and entities. Any other tag is taken for the writer's own text."""
    text = _LAYOUT_TAG.sub("", _LINE_BREAK.sub("\n", text))
    return _SURROGATE.sub("\ufffd", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def one_line(text: str) -> str:
    return " ".join(strip_markup(text).split())


def split_words(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("’", "'"))


def split_sentences(text: str) -> list[str]:
    return [" ".join(sentence.split()) for sentence in _SENTENCE_BREAK.split(text) if sentence.strip()]
