"""Tells a heading by its form: a short line of its own, set off by a mark or by capitals."""

import re

from gmam.screening.text import strip_markup

_MAX_LENGTH = 250
_SUBJECT_LINE = re.compile(r"\W*(?:re|subject|docket(?: no\.?| id)?|rin|title)\s*:", re.IGNORECASE)
_SECTION_MARK = re.compile(r"#+ |\*\*|[IVX]+\. |\d+(?:\.\d+)+\.? ")
_NUMBER = re.compile(r"\(?(?:\d{1,2}|[A-Za-z])[.)] ")
_SENTENCE_OR_ITEM = re.compile(r"^(?:(?i:i|we|please)\b(?!\.)|[-•·–▪◦]|\* )|[.!?,;][\"”’)]?$")
_LONG_WORD = re.compile(r"\b[^\W\d]{5,}")
_PROSE = re.compile(r"[a-z] [a-z].*[.!?:]|[a-z] [a-z].{50}")


def is_heading(text: str, start: int, end: int) -> bool:
    """Whether the span lies in a subject line, or in a title with prose below it."""
    before, line, after = _lines_around(text, start, end)
    if len(line) > _MAX_LENGTH or not after:
        return False
    if _SUBJECT_LINE.match(line):
        return True
    if _SENTENCE_OR_ITEM.search(line):
        return False
    if _SECTION_MARK.match(line):
        return not before.endswith(":") or not line[0].isalnum()
    words = _LONG_WORD.findall(line)
    is_title = bool(words) and all(word[0].isupper() for word in words) and not re.search("[a-z]{2}[.!?] ", line)
    # "Ban cars" has no long word in lower case either, and numbered lines in a row are a list.
    has_capitals = len(re.findall(r"\b[A-Z]", line)) >= len(line.split()) / 2 + 0.5
    is_item = _NUMBER.match(line) and (_NUMBER.match(before) or _NUMBER.match(after) or before.endswith(":"))
    return is_title and has_capitals and not is_item and not after[0].islower() and bool(_PROSE.search(after))


def is_title(text: str, start: int, end: int) -> bool:
    """Whether a heading opens the text in the writer's own words, as a petition's demand does."""
    before, line, _ = _lines_around(text, start, end)
    return not before and not _SUBJECT_LINE.match(line)


def _lines_around(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The span's own line, between the nearest that aren't empty."""
    reach = 2 * _MAX_LENGTH
    earlier, _, opening = strip_markup(text[max(start - reach, 0) : start]).rpartition("\n")
    closing, _, later = strip_markup(text[end : end + reach]).partition("\n")
    line = " ".join(f"{opening}{strip_markup(text[start:end])}{closing}".split())
    return earlier.strip().rpartition("\n")[2].strip(), line, later.strip().partition("\n")[0].strip()
