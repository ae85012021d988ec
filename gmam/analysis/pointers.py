"""Recognises a row that says nothing itself, and only points to attached files."""

import re

from gmam.analysis.text import split_sentences, strip_markup
from processing.documents import Document

_MAX_LENGTH = 800
_PAPER = r"(?:files?|letters?|comments?|documents?|pdfs?|responses?|submissions?|statements?|testimony)"
_POINTER = re.compile(
    r"(?:^\W*|\b(?:see|find|read|review|refer to|in|as|per|via)(?: [\w']+){0,2} )attachments?\b"
    r"|\bsee (?:the )?enclosures?\b"
    r"|\b(?:see|find|read|review|consider|accept|refer to)(?: [\w']+){0,3} (?:attached|enclosed|uploaded)\b"
    rf"|\b(?:attached|enclosed|uploaded)(?: \w+){{0,2}} {_PAPER}\b"
    rf"|\b{_PAPER}\b.*\b(?:attached|enclosed|uploaded)\b"
    r"|^\W*(?:attached|enclosed|uploaded)\b"
    r"|\b(?:i|we)(?:'ve| have| am| are)? (?:attach|enclos|upload)(?:e|ed|ing)?\b(?! to)"
    rf"|^\W*(?:please )?see (?:the |my |our )?{_PAPER}\W*$"
    r"|^[\w ()-]{1,80}\.(?:pdf|docx?)$",
    re.IGNORECASE,
)
_STANCE = re.compile(
    r"\b(?:should|must|ought|need|because|since|but|not|never|\w+n't|oppose|support|object|urge|reject|withdraw"
    r"|ban|stop|keep|allow|require|drop)\b",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"^\W*(?:dear|hello|hi|good (?:morning|afternoon|evening)|to whom|thanks?|many thanks|on behalf of"
    r"|(?:i|we) (?:thank|appreciate)|(?:kind |best )?regards|sincerely|respectfully|yours|submitted|docket"
    r"|if you have any questions|please (?:contact|let (?:me|us) know|do not hesitate|feel free))\b",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(r"^\W*(?:(?:kind |best )?regards|sincerely|respectfully|yours)\b", re.IGNORECASE)
_FILES_COLUMN = re.compile("attach|file|upload|enclos", re.IGNORECASE)
_FILE_NAME = re.compile(r"\.(?:pdf|docx?|rtf|odt|txt|png|jpe?g|tiff?)\b", re.IGNORECASE)


def only_points_to_files(document: Document) -> bool:
    """True for "See attached" and its cover notes, and for an empty text in a row that lists files."""
    if len(document["text"]) > _MAX_LENGTH:
        return False
    sentences = split_sentences(strip_markup(document["text"]).replace("’", "'"))
    if not sentences:
        return _lists_files(document.get("meta") or {})
    points = False
    for sentence in sentences:
        if _POINTER.search(sentence) and not _STANCE.search(sentence):
            points = True
        elif points and _SIGN_OFF.match(sentence):
            break
        elif not _is_courtesy(sentence):
            return False
    return points


def _is_courtesy(sentence: str) -> bool:
    return bool(_COURTESY.match(sentence)) and not _STANCE.search(sentence.replace("not hesitate", ""))


def _lists_files(meta: dict[str, object]) -> bool:
    return any(_FILES_COLUMN.search(column) and _FILE_NAME.search(str(value)) for column, value in meta.items())
