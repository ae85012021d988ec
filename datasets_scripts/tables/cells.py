"""What a column's name, or one of its cells, looks like."""

import re

_TEXT_WORDS = {
    *("text", "body", "comment", "response", "answer", "feedback", "message", "content", "review", "essay"),
    *("submission", "remark", "opinion", "argument", "statement", "kommentar", "commentaire", "comentario"),
}
_TEXT_QUALIFIERS = {"full", "free", "public", "your", "user", "general", "raw", "additional"}
_ID_WORDS = {"id", "ids", "uuid", "guid", "identifier", "ref", "reference", "key", "no", "nr", "number", "#"}
_CAPTION_WORDS = {
    "title",
    "name",
    "subject",
    "address",
    "organization",
    "organisation",
    "url",
    "link",
    "file",
}
_BLANKS = {"", "n/a", "na", "#n/a", "null", "none", "nan", "-"}
_URL = re.compile(r"(?:https?://|www\.)\S+")
_QUANTITY = re.compile(r"[-+(]?[$€£]?\d[\d\s.,:/%)TZ+-]*(?:[AP]M)?")
_DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:T.*)?|\d\d?[-/.]\w{1,3}[-/.]\d{2,4}")


def name_words(name: str) -> list[str]:
    """The lower-case words of a name. `attributes.commentText` gives comment and text."""
    if " " not in name:
        name = name.rstrip(".").rpartition(".")[2]
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def names_text(name: str) -> bool:
    words = {word.removesuffix("s") for word in name_words(name)} - _TEXT_QUALIFIERS
    return bool(words) and words <= _TEXT_WORDS


def names_id(name: str) -> bool:
    words = name_words(name)
    return 0 < len(words) <= 4 and (words[-1] in _ID_WORDS or words[0] == "id") and "phone" not in words


def names_caption(name: str) -> bool:
    """Whether a column's cells label a response, however much like prose they read."""
    words = name_words(name)
    return 0 < len(words) <= 3 and not _CAPTION_WORDS.isdisjoint((words[-1], words[-1].removesuffix("s")))


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANKS


def is_prose(cell: str) -> bool:
    """True of a sentence in any script; false of names and addresses, whose few words are capitalised."""
    start = _URL.sub("", cell[:300])
    words = [word for word in start.split() if word[0].isalpha()]
    if len(words) >= 8 or sum(word[0].islower() for word in words) >= 3:
        return True
    return not start.isascii() and sum(c.isalpha() and c.lower() == c.upper() for c in start) >= 12


def is_quantity(cell: str) -> bool:
    """A number, a date or a time."""
    return bool(_QUANTITY.fullmatch(cell.strip()))


def is_url(cell: str) -> bool:
    return bool(_URL.match(cell.strip()))


def is_code(cell: str) -> bool:
    """Such as `PK-9-01` or `17`, but no date, decimal, link or email address."""
    return bool(re.fullmatch(r"(?=.*\d)(?!\d+\.\d+$)\w[\w.-]{0,79}", cell)) and not _DATE.fullmatch(cell)
