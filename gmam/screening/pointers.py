"""Recognises a row that says nothing itself, and only points to attached files."""

import re
from collections.abc import Mapping

from gmam.screening.text import is_blank, split_sentences, split_words, strip_markup
from processing.documents import Document

_ATTACHED = "(?:attached|enclosed|uploaded)"
_PAPER = (
    "(?:files?|letters?|comments?|documents?|pdfs?|responses?|submissions?|statements?|testimony|views|feedback"
    "|reports?|materials?)"
)
_POINTER = re.compile(
    rf"\b(?:see|find|refer to)(?: \w+){{0,3}} (?:{_ATTACHED}|attachments?|enclosures?)\b"
    rf"|\b{_ATTACHED}(?: \w+){{0,2}} {_PAPER}\b|\b(?:is|are|{_PAPER} (?:from|of) .{{1,80}}) {_ATTACHED}\b(?! to)"
    r"|\bthe attached\b|\bin the attachment|\battached (?:please|is|are)\b|\b(?:i|we) (?:attach|enclose)\b",
    re.IGNORECASE,
)
_NAMES_FILE = re.compile(r"\b(?:attach|enclos|upload)|\bsee (?:\w+ )?(?:files?|letter|pdf)\b|\.(?:pdf|docx?)\b", re.I)

# A cover note is made of these words, once its names and its subject line are taken out.
_VERB = "(?:see|find|read|review|refer|consider|accept|place|submits?|is|are|attach|enclose|thanks?|contact|appreciate)"
_COVER_WORD = re.compile(
    rf"{_VERB}|{_PAPER}|(?:attach|enclos|upload|submit|includ)\w*|i|i've|we|we've|my|our|us|me|you|your|it|the|a|an"
    "|this|s|and|in|to|as|per|for|with|have|has|am|please|kindly|respectfully|here(?:with|by)?|below|full|formal"
    "|additional|further|details?|information|docket|hello|hi|good|morning|afternoon|many|very|much|opportunity"
    r"|consideration|time|if|any|questions|let|know|feel|free|hesitate|\d+"
)
_NAMES = re.compile(
    r"^(?i:dear(?: [\w.]+){1,4}[,:]|to whom it may concern|on behalf of [^,]{1,100},)"
    r"|^(?i:(?:(?:kind|best) regards|regards|sincerely|yours \w+)\b.{0,80}$)|^.{1,150}?(?= submits )"
    r"|(?i:do not(?= hesitate))|\b(?:of|from|by)(?: the)?(?: [A-Z]\w*[a-z]\b\.?)+|^[\w ()-]{1,80}\.(?i:pdf|docx?)$"
)
_SUBJECT = re.compile(rf"(\b{_VERB}\b.*?) (?:on|regarding|concerning|about|re|of|from|to docket)\b(.*)", re.IGNORECASE)
_SAYS_MORE = re.compile(
    r"\b(?:should|must|ought|need|because|since|but|not(?! hesitate)|never|\w+n't|oppos\w+|support\w*|object|urge"
    r"|reject|withdraw|ban|stop|keep|(?:enclosure|upload)s? (?:of|on|from))\b",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"\b(?:is|are|was|were|that|which|why|how|and (?!the)[a-z]+ed|i|we|it|they)\b", re.IGNORECASE)
_SIGNATURE = re.compile(r"^((?:kind |best )?regards|sincerely|yours \w+|respectfully),?\s+(?=\S)", re.I | re.M)
_MAX_COVER_LENGTH = 800

_FILES_COLUMN = re.compile("attach|file|upload|enclos", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(?:pdf|docx?|rtf|odt|txt|png|jpe?g|tiff?)\b", re.IGNORECASE)
# Beside a text, a column such as "File name" more often says where that text came from.
_ATTACHMENTS_COLUMN = re.compile("attach|upload|enclos|(?<!pro)files", re.IGNORECASE)
_TALLY_COLUMN = re.compile(r"(?:.*\.)?(?:(?:has|number|num|no|of)[\W_]*)*attachments?[\W_]*(?:count)?", re.IGNORECASE)


def only_points_to_files(document: Document) -> bool:
    """The graph decides: a text that points to a file has nothing else to say if it has no components.

    A model trained on CDCP marks every sentence, so components in a bare cover note don't count.
    """
    if is_blank(document["text"]):
        return _lists_files(document.get("meta") or {})
    text = document["text"]
    return is_cover_note(text) or (not document["components"] and points_to_files(text))


def points_to_files(text: str) -> bool:
    return bool(_NAMES_FILE.search(text) and _POINTER.search(strip_markup(text)))


def count_listed_files(cells: Mapping[str, str]) -> int:
    """The files that a row's columns name or count. One file in two formats is one."""
    counts = [0]
    for column, value in cells.items():
        if _TALLY_COLUMN.fullmatch(column) and re.fullmatch(r"\d{1,3}|yes|true", value, re.IGNORECASE):
            counts.append(int(value) if value.isdigit() else 1)
        elif _ATTACHMENTS_COLUMN.search(column):
            stems = {re.split(r"[/\\,;|\n]", path)[-1].strip() for path in _FILE_NAME.split(value)[:-1]}
            counts.append(len(stems) or "://" in value)
    return max(counts)


def is_cover_note(text: str) -> bool:
    """True for "See attached", with any courtesies. One word that a cover note has no use for makes it false."""
    if len(text) > _MAX_COVER_LENGTH or not _NAMES_FILE.search(text) or _SAYS_MORE.search(text.replace("’", "'")):
        return False
    text = _SIGNATURE.sub(r"\1 ", strip_markup(text))
    return all(_COVER_WORD.fullmatch(word) for sentence in split_sentences(text) for word in _own_words(sentence))


def _own_words(sentence: str) -> list[str]:
    sentence = _NAMES.sub("", sentence)
    return split_words(_SUBJECT.sub(lambda found: found[0 if _CLAUSE.search(found[2]) else 1], sentence))


def _lists_files(meta: dict[str, object]) -> bool:
    return any(_FILES_COLUMN.search(column) and _FILE_NAME.search(str(value)) for column, value in meta.items())
