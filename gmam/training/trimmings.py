"""Dress annotated comments in the trimmings and layouts of real letters and web forms.

Nearly every word of CDCP is in some component, so a model trained on it alone takes a letterhead, a
greeting or a bullet for a claim.
"""

import random
import re
from dataclasses import dataclass
from itertools import pairwise

from gmam.training.trimming_phrases import generate
from processing.documents import Document

TRIMMINGS_ALONE = 0.03
LIST = 0.3
PARAGRAPHS = 0.5
MISSING_SPACES = 0.06
CAPITALS = 0.02

Parts = dict[str, float]  # rules of the grammar in their usual order, each with its chance


@dataclass(frozen=True, kw_only=True)
class Style:
    share: float
    head: Parts
    before: Parts
    after: Parts
    signature: Parts
    tail: Parts
    breaks: tuple[str, ...]


LETTER = Style(
    share=0.35,
    head={"letterhead": 0.4, "dateline": 0.6, "delivery": 0.15, "addressee": 0.35, "subject": 0.55},
    before={"greeting": 0.85, "opening": 0.5},
    after={"attached": 0.12, "thanks": 0.55, "offer": 0.2},
    signature={"sign_off": 0.9, "signer": 0.95, "affiliation": 0.55, "address": 0.1, "contact": 0.3},
    tail={"postscript": 0.3, "footer": 0.15},
    breaks=("\n\n", "\n\n", "\n"),
)
EMAIL = Style(
    share=0.3,
    head={"subject": 0.25, "heading": 0.08},
    before={"greeting": 0.65, "opening": 0.3, "attached": 0.08},
    after={"attached": 0.12, "thanks": 0.5, "offer": 0.1},
    signature={"sign_off": 0.6, "signer": 0.8, "affiliation": 0.25, "address": 0.12, "contact": 0.2},
    tail={"postscript": 0.2},
    breaks=("\n\n", "\n"),
)
WEB_FORM = Style(
    share=0.35,
    head={"subject": 0.15},
    before={"greeting": 0.35, "opening": 0.3, "attached": 0.1},
    after={"attached": 0.15, "thanks": 0.5, "offer": 0.06},
    signature={"sign_off": 0.25, "signer": 0.4, "affiliation": 0.12, "contact": 0.08},
    tail={"postscript": 0.04},
    breaks=(" ", " ", "  "),
)
STYLES = (LETTER, EMAIL, WEB_FORM)

BULLETS = ("- ", "- ", "• ", "• ", "* ", "– ", "· ", "o ", "-", "•\t", "▪ ", "-- ", "> ")
COUNTERS = (
    [str(number) for number in range(1, 7)],
    [str(number) for number in range(1, 7)],
    list("abcdef"),
    list("ABCDEF"),
    ["i", "ii", "iii", "iv", "v", "vi"],
)
COUNTER_FORMATS = ("{}. ", "{}. ", "{}) ", "({}) ", "{}.\t", "{}.) ", "{} - ", "{}: ")
MAX_LIST_ITEMS = min(map(len, COUNTERS))

_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*$""")


@dataclass
class _Piece:
    """A component's text, and what lies between it and the one before."""

    gap: str
    text: str


def dress(document: Document, rng: random.Random) -> Document:
    """A copy of `document` with trimmings around it and a new layout, and the same graph.

    Rarely, it is a text of trimmings alone, with no components.
    """
    style = rng.choices(STYLES, [style.share for style in STYLES])[0]
    section_break = rng.choice(style.breaks)
    if rng.random() < TRIMMINGS_ALONE:
        body = generate(rng.choice(("attached", "attached", "thanks", "opening")), rng)
        text = _head(style, section_break, rng) + body + _foot(style, section_break, body, rng)
        return {**document, "text": text, "components": [], "relations": []}

    text, components = document["text"], document["components"]
    order = sorted(range(len(components)), key=lambda index: components[index]["start"])
    spans = [(components[index]["start"], components[index]["end"]) for index in order]
    head = _head(style, section_break, rng)
    if not spans or any(start < end for (_, end), (start, _) in pairwise(spans)):
        # With overlapping components, the text can't be taken apart.
        text = head + text + _foot(style, section_break, text, rng)
        spans = [(start + len(head), end + len(head)) for start, end in spans]
    else:
        pieces = [
            _Piece(text[previous_end:start], text[start:end])
            for (_, previous_end), (start, end) in pairwise([(0, 0), *spans])
        ]
        pieces[0].gap = pieces[0].gap.lstrip()
        rest = text[spans[-1][1] :].rstrip()
        ends_in_list = _vary_layout(pieces, section_break, head, rng)
        rest += _foot(style, "\n\n" if ends_in_list else section_break, pieces[-1].text + rest, rng)
        text, spans = _assemble(pieces, rest, capitals=rng.random() < CAPITALS)

    moved = list(components)
    for index, (start, end) in zip(order, spans, strict=True):
        moved[index] = {**components[index], "start": start, "end": end, "text": text[start:end]}
    relations = [dict(relation) for relation in document["relations"]]
    return {**document, "text": text, "components": moved, "relations": relations}


def _assemble(pieces: list[_Piece], rest: str, *, capitals: bool) -> tuple[str, list[tuple[int, int]]]:
    # Case changes piece by piece, since it can change a length: ß becomes SS.
    recase = str.upper if capitals else str
    text, spans = "", []
    for piece in pieces:
        text += recase(piece.gap)
        start = len(text)
        text += recase(piece.text)
        spans.append((start, len(text)))
    return text + recase(rest), spans


def _draw(parts: Parts, rng: random.Random) -> dict[str, str]:
    return {rule: generate(rule, rng) for rule, chance in parts.items() if rng.random() < chance}


def _head(style: Style, section_break: str, rng: random.Random) -> str:
    """What comes before the comment, with the space that follows it."""
    lines = [line.upper() if rng.random() < 0.08 else line for line in _draw(style.head, rng).values()]
    if rng.random() < 0.2:
        rng.shuffle(lines)
    head = "".join(line + section_break for line in lines)
    for rule, phrase in _draw(style.before, rng).items():
        runs_on = rule != "greeting" and _SENTENCE_END.search(phrase) and rng.random() < 0.5
        head += phrase + (" " if runs_on else section_break)
    return _as_typed(head, section_break, rng)


def _foot(style: Style, section_break: str, body: str, rng: random.Random) -> str:
    """What comes after `body`, with the space that precedes it."""
    foot = ""
    for phrase in _draw(style.after, rng).values():
        runs_on = _SENTENCE_END.search(body + foot) and rng.random() < 0.35
        foot += (" " if runs_on else section_break) + phrase
    if signature := _draw(style.signature, rng):
        line_break = "\n" if "\n" in section_break else rng.choice((" ", ", "))
        foot += section_break + line_break.join(signature.values()).replace(",,", ",")
    foot += "".join(section_break + phrase for phrase in _draw(style.tail, rng).values())
    return _as_typed(foot, section_break, rng)


def _as_typed(trimming: str, section_break: str, rng: random.Random) -> str:
    """In a web form there are no line breaks, and sometimes no capitals."""
    if "\n" in section_break:
        return trimming
    trimming = trimming.replace("\n", " ")
    return trimming.lower() if rng.random() < 0.12 else trimming


def _vary_layout(pieces: list[_Piece], section_break: str, head: str, rng: random.Random) -> bool:
    """Rewrite the gaps between sentences and put `head` first. Returns whether a list ends the text."""
    starts = [index for index in range(len(pieces)) if _starts_sentence(pieces, index)]
    inner_starts = [index for index in starts if index]
    if "\n" in section_break and rng.random() < PARAGRAPHS:
        _make_paragraphs(pieces, inner_starts, section_break, rng)
    elif rng.random() < MISSING_SPACES:
        for index in inner_starts:
            if rng.random() < 0.5:
                pieces[index].gap = ""
    elif inner_starts and rng.random() < 0.04:
        pieces[rng.choice(inner_starts)].gap = f" {generate('attached', rng).rstrip('.')}. "

    ends_in_list = False
    if len(starts) >= 2 and rng.random() < LIST:
        count = rng.randint(2, min(len(starts), MAX_LIST_ITEMS))
        first = rng.randint(0, len(starts) - count)
        bounds = [*starts, len(pieces)][first : first + count + 1]
        on_lines = _make_list(pieces, bounds, section_break, rng)
        ends_in_list = on_lines and bounds[-1] == len(pieces)
        if on_lines and bounds[0] == 0 and head.endswith(" "):
            head = head.rstrip() + "\n"
    pieces[0].gap = head + pieces[0].gap.lstrip()
    return ends_in_list


def _starts_sentence(pieces: list[_Piece], index: int) -> bool:
    piece = pieces[index]
    if piece.gap.strip():
        return False
    return index == 0 or bool(_SENTENCE_END.search(pieces[index - 1].text)) and not piece.text[0].islower()


def _make_paragraphs(pieces: list[_Piece], starts: list[int], section_break: str, rng: random.Random) -> None:
    has_headings = rng.random() < 0.25
    indent = rng.choice(("", "", "", "", "\t", "    "))
    if has_headings and rng.random() < 0.6:
        pieces[0].gap = generate("heading", rng) + section_break + pieces[0].gap
    for index in starts:
        if rng.random() < 0.35:
            lines = _draw({"footer": 0.04, "heading": 0.5 * has_headings}, rng).values()
            pieces[index].gap = section_break + "".join(line + section_break for line in lines) + indent


def _make_list(pieces: list[_Piece], bounds: list[int], section_break: str, rng: random.Random) -> bool:
    """Make an item of the pieces between each two `bounds`. Returns whether items have their own lines."""
    on_lines = "\n" in section_break or rng.random() < 0.5
    if on_lines and rng.random() < 0.5:
        markers = [rng.choice(BULLETS)] * MAX_LIST_ITEMS
    else:
        markers = list(map(rng.choice(COUNTER_FORMATS).format, rng.choice(COUNTERS)))
    item_break = rng.choice(("\n", "\n", "\n", "\n\n", "\n  ")) if on_lines else " "
    list_break = rng.choice(("\n", "\n\n")) if on_lines else " "
    drops_full_stops = rng.random() < (0.4 if on_lines else 0.15)

    for marker, (start, end) in zip(markers, pairwise(bounds), strict=False):
        pieces[start].gap = item_break + marker
        last = pieces[end - 1]
        if drops_full_stops and re.search(r"\w\.$", last.text):
            last.text = last.text[:-1]
    if rng.random() < 0.45:
        pieces[bounds[0]].gap = list_break + generate("lead_in", rng) + pieces[bounds[0]].gap
    if bounds[-1] < len(pieces):
        pieces[bounds[-1]].gap = list_break
    return on_lines
