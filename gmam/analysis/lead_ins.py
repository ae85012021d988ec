"""Finds lists such as "We urge the agency to: (1) …; (2) …", whose items are the requests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gmam.screening.text import one_line

_TAG = r"(?:<br\s*/?>|</?(?:p|ul|ol|li)>)"
_MARKER = r"(?:[-*•·–▪◦]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]\s)"
_ITEM_START = re.compile(rf"(?:\s|{_TAG})*(?:{_MARKER}|<li>)[ \t]*")
# An item ends with its line, unless the line is only wrapped, or where the next marker stands in a sentence.
_ITEM_END = re.compile(
    rf"(?:[;,](?: and| or)?)?[ \t\r]*(?:$|(?!\n[ \t]*(?!{_MARKER})[a-z])(?=\n|{_TAG}))"
    rf"|(?:[;,](?: and| or)?| and| or|(?<=\.))(?= +{_MARKER})"
)
_COLON = re.compile(r"[ \t]*:")
_UNFINISHED = re.compile(
    r"\b(?:(?:urge|ask|encourage|call on)(?: \w+){1,4} to|(?:recommend|request|ask|suggest|propose) that"
    r"|the following(?: \w+){0,2}|as follows)[ :,–—-]*$",
    re.IGNORECASE,
)
_DANGLING = re.compile(
    r"\b(?:to|that|should|must|not|please|include|be|(?:recommend|suggest|propos|request|chang)\w*)\W*$",
    re.IGNORECASE,
)
_ANNOUNCES_REASONS = re.compile(r"\b(?:reasons?|because|why|grounds)\b", re.IGNORECASE)
_MAX_ITEM_LENGTH = 1000


@dataclass(frozen=True)
class LeadIn:
    component: int
    text: str
    items: list[tuple[int, int]]  # offsets in the document's text


def find_lead_ins(text: str, components: list[dict[str, Any]], requests: set[int]) -> Iterator[LeadIn]:
    """Components that introduce a list. "Keep the bus: we need it" and "…for these reasons:" don't."""
    order = sorted(range(len(components)), key=lambda index: components[index]["start"])
    for place, index in enumerate(order):
        end = components[index]["end"]
        words = one_line(text[components[index]["start"] : end])
        if colon := _COLON.match(text, end):
            words, end = f"{words}:", colon.end()
        is_unfinished = bool(_UNFINISHED.search(words))
        if not (words.endswith(":") or is_unfinished) or _ANNOUNCES_REASONS.search(words):
            continue
        items = list(_marked_items(text, end))
        if items or is_unfinished or _DANGLING.search(words):
            following = ((other, components[other]) for other in order[place + 1 :])
            yield LeadIn(index, words, items or list(_unmarked_items(text, end, following, requests)))


def _marked_items(text: str, position: int) -> Iterator[tuple[int, int]]:
    while marker := _ITEM_START.match(text, position):
        end = _ITEM_END.search(text, marker.end(), marker.end() + _MAX_ITEM_LENGTH)
        if not end or end.start() == marker.end():
            return
        yield marker.end(), end.start()
        position = end.end()


def _unmarked_items(
    text: str, position: int, following: Iterator[tuple[int, dict[str, Any]]], requests: set[int]
) -> Iterator[tuple[int, int]]:
    """The next component, and further requests up to the end of its sentence."""
    for place, (index, component) in enumerate(following):
        if place and (index not in requests or "." in text[position - 1 : component["start"]]):
            return
        yield component["start"], component["end"]
        position = component["end"]
