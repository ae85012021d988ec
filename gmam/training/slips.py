"""Retype an annotated text as a hurried writer would. None of these edits changes its graph."""

import random
import re
from collections.abc import Callable
from itertools import accumulate

from processing.documents import Document

GREETING, THANKS, LAST_STOP, EVERY_STOP, CAPITALS, LOWER_CASE = 0.45, 0.2, 0.45, 0.1, 0.15, 0.2

_GREETINGS = ("Hi, ", "Hi, ", "Hello, ", "Hi ", "Hello. ", "Hey, ", "Hi there, ", "Good morning, ", "Dear all, ")
_THANKS = (" Thanks.", " Thanks", " Thank you.", " Thank you!", " Many thanks.", " Cheers", "\nRegards", "\n\nThanks,")
_STOP = re.compile(r"(?<=\w\w)\.$")


def retype(document: Document, rng: random.Random) -> Document:
    """A copy of `document` with some of: a greeting, thanks, missing stops, and one case throughout."""
    text, components = document["text"], document["components"]
    cuts = sorted({0, len(text), *(component[edge] for component in components for edge in ("start", "end"))})
    pieces = [text[start:end] for start, end in zip(cuts, cuts[1:], strict=False)]
    if not text.strip():
        return document

    last = max(index for index, piece in enumerate(pieces) if piece.strip())
    if rng.random() < EVERY_STOP:
        pieces = [_STOP.sub("", piece) for piece in pieces]
    elif rng.random() < LAST_STOP:
        pieces[last] = _STOP.sub("", pieces[last])
    greeting = rng.choice(_GREETINGS) if rng.random() < GREETING else ""
    thanks = rng.choice(_THANKS) if rng.random() < THANKS else ""
    cases: list[Callable[[str], str]] = [str.upper, str.lower, str]
    [recase] = rng.choices(cases, [CAPITALS, LOWER_CASE, 1 - CAPITALS - LOWER_CASE])
    pieces = [recase(piece) for piece in (greeting, *pieces, thanks)]  # each alone, since ß becomes SS

    text, moved = "".join(pieces), dict(zip(cuts, accumulate(map(len, pieces)), strict=False))
    spans = [(moved[component["start"]], moved[component["end"]]) for component in components]
    components = [
        {**component, "start": start, "end": end, "text": text[start:end]}
        for component, (start, end) in zip(components, spans, strict=True)
    ]
    return {**document, "text": text, "components": components}
