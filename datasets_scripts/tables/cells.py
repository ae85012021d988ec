"""What a cell looks like."""

import re

_JUDGED_LENGTH = 300
_BLANK = re.compile(
    r"\W*(?:#?n/?a|null|none|nan|nil|no (?:comments?|answer|response)|not (?:answered|provided|applicable))?\W*",
    re.IGNORECASE,
)
_RATING = re.compile(
    r"yes|no|(?:not sure|(?:i )?do ?n.t know|no opinion|prefer not to say)"
    r"|(?:(?:strongly|somewhat|mostly|partly|tend to|very|fairly|neither \w+ nor) )?"
    r"(?:(?:dis)?agree|support|oppose|(?:dis)?satisfied|(?:un)?(?:likely|important)|good|poor)",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<!\S)[^\s@]+@[^\s@]+\.\w+")
_QUANTITY = re.compile(r"[-+(]?[$€£]?\d[\d\s.,:/%)TZ+-]*(?:[AP]M)?(?: ?[A-Z]{3,4}[-+\d:]*)?")
_CODE = re.compile(r"(?=.*\d)[A-Za-z0-9][\w.-]{0,79}", re.ASCII)
_FILE_NAME = re.compile(r"\.(?:pdf|docx?|rtf|odt|txt|xlsx?|png|jpe?g|tiff?)$", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]{0,200}>")
_WORD = re.compile(r"(?<![^\s\"'“‘«(¿¡])[^\W\d_]\S*")
_PARTICLES = {  # the words in a name that have no capital
    *("of", "the", "and", "for", "on", "upon", "in", "at"),
    *("de", "del", "la", "le", "du", "da", "di", "y", "et", "van", "von", "der", "den", "am", "und", "für"),
}
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]")  # Thai, Lao, Japanese, Chinese
_FULL_STOP = re.compile(r"[.!。！।…][\s\"'”’»)]*$")
_SENTENCE_BREAK = re.compile(r"[^\W\d_]{3}[.!?]\s+\w|[。！？]\w")
_PERSONAL = re.compile(r".*@.*|(?:\+|\(?00?[1-9])[\d ().-]{7,}|\(?\d{3}\)?[ .-]\d{2,3}[ .-]\d{4}|\d+(?:\.\d+){3}")


def is_blank(cell: str) -> bool:
    """Empty, or what a form or a person puts in place of an answer."""
    return len(cell) < 40 and bool(_BLANK.fullmatch(cell))


def is_rating(cell: str) -> bool:
    return bool(_RATING.fullmatch(cell))


def is_quantity(cell: str) -> bool:
    """A number, a date or a time."""
    return bool(_QUANTITY.fullmatch(cell.strip()))


def is_value(cell: str) -> bool:
    """A quantity, a link, an e-mail address, or a code such as `PK-9-01`."""
    cell = cell.strip()
    return len(cell) < _JUDGED_LENGTH and any(form.fullmatch(cell) for form in (_QUANTITY, _ADDRESS, _CODE))


def is_personal(cell: str) -> bool:
    """An e-mail or IP address, a phone or social security number, or several words, as in a name."""
    return bool(_PERSONAL.fullmatch(cell)) or (" " in cell and not re.fullmatch(r"\S+ \d\S*", cell))


def phrase_length(cell: str) -> int:
    """The number of words of running text, in any script. A name or an address, with its capitals, has none."""
    start = _ADDRESS.sub(" ", _TAG.sub(" ", cell[:_JUDGED_LENGTH]))
    if not start.isascii() and sum(c.isalpha() and c.lower() == c.upper() for c in start) >= 6:  # no capitals
        length = max(len(_UNSPACED.findall(start)) // 2, len(start.split()))
        return length if length > 2 else 0
    words = _WORD.findall(start)
    if len(words) < 2 or (len(words) < 8 and _FILE_NAME.search(cell)):
        return 0
    small = [word for word in words if word[0].islower()]
    is_running = words[-1] in small or not _PARTICLES.issuperset(small) or len(words) >= 8
    is_shouted = len(words) >= 4 and (start.isupper() or bool(_FULL_STOP.search(start)))
    return len(words) if is_running or is_shouted else 0


def is_prose(cell: str) -> bool:
    return phrase_length(cell) >= 4


def is_sentence(cell: str) -> bool:
    """Running text with a full stop, which options, titles and headings seldom have."""
    return bool(_FULL_STOP.search(_TAG.sub("", cell[-60:])) or has_sentences(cell)) and phrase_length(cell) > 0


def has_sentences(cell: str) -> bool:
    return bool(_SENTENCE_BREAK.search(cell[:_JUDGED_LENGTH]))
