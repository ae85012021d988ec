"""Cuts a text into atoms as the model should read them, each with its offsets in the untouched text."""

import html
import html.entities
import unicodedata
from dataclasses import dataclass
from enum import IntEnum

import regex

URL_TOKEN = "__URL__"  # CDCP's spelling

_BLOCK_TAGS = "blockquote|body|br|div|h[1-6]|hr|html|li|ol|p|pre|table|tbody|td|th|thead|tr|ul"
_INLINE_TAGS = "a|b|code|em|font|i|img|small|span|strong|sub|sup|u"
_TAG_END = r"(?:\s+[\w:-]+\s*=[^<>]{0,2000}|\s*/?)>"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Every repeat in a word is bounded, so that any atom fits a window.
_PIECE = regex.compile(
    rf"(?P<space>\s+)"
    rf"|(?P<block>(?i:</?(?:{_BLOCK_TAGS}){_TAG_END}))"
    rf"|(?P<hidden>(?i:</?(?:{_INLINE_TAGS}){_TAG_END})|[\p{{Cf}}\p{{Cc}}--\s]+)"
    r"|(?P<entity>&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});)"
    rf"""|(?P<url>(?i:https?://|www\.)[^\s<>"\u3000-\u303f\uff00-\uffef{_UNSPACED}]*[[\w/]--[{_UNSPACED}]])"""
    rf"|(?:[\w--\p{{M}}--[{_UNSPACED}]]\p{{M}}{{0,4}}){{1,32}}"
    r"|\p{Regional_Indicator}{2}"
    r"|.(?:\p{M}|\p{Emoji_Modifier}|\u200d\p{Extended_Pictographic}){0,8}",
    regex.V1 | regex.DOTALL,
)
_NEWLINE = regex.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_SURROGATE = regex.compile(r"\p{Cs}")
_PLAIN_PUNCTUATION = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "..."})
_SENTENCE_ENDS = frozenset([".", "!", "?", "...", "。", "！", "？", "؟", "।"])
_CLOSERS = frozenset("\"')]»」")
_LIST_MARKER = regex.compile(r"(?:[-*•·–—▪◦o]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])[ \t]")
_NEVER_LAST = frozenset(["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "or", "the", "to"])
_FULL_LINE_SHARE = 0.9
_WRAP_WIDTHS = range(20, 133)


class Gap(IntEnum):
    """What stands before an atom."""

    NONE = 0
    SPACE = 1
    NEWLINE = 2  # one newline, not yet judged to be a wrap or a break
    BREAK = 3


@dataclass(slots=True)
class Atom:
    start: int
    end: int
    text: str
    gap: Gap
    follows_sentence_end: bool


def split_atoms(text: str) -> list[Atom]:
    """Words and punctuation marks, with markup, URLs, Unicode form and line wraps normalised away."""
    atoms: list[Atom] = []
    gap, sentence_ended = Gap.NONE, False
    for match in _PIECE.finditer(text):
        kind = match.lastgroup
        piece = URL_TOKEN if kind == "url" else _decode_entity(match[0]) if kind == "entity" else match[0]
        if kind == "block":
            gap = Gap.BREAK
        elif piece.isspace():
            newlines = len(_NEWLINE.findall(piece))
            gap = max(
                gap,
                Gap(min(Gap.SPACE + newlines + (gap == Gap.NEWLINE), Gap.BREAK)) if newlines else Gap.SPACE,
            )
        elif kind != "hidden" and piece:
            if not piece.isascii():
                piece = unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", piece))
                piece = piece.translate(_PLAIN_PUNCTUATION)
            atoms.append(Atom(match.start(), match.end(), piece, gap, sentence_ended))
            sentence_ended = piece in _SENTENCE_ENDS or (sentence_ended and piece in _CLOSERS)
            gap = Gap.NONE
    _judge_newlines(text, atoms)
    return atoms


def _decode_entity(entity: str) -> str:
    # html.unescape alone would read "&notable;" as "¬able;".
    return html.unescape(entity) if entity[1] == "#" else html.entities.html5.get(entity[1:], entity)


def _judge_newlines(text: str, atoms: list[Atom]) -> None:
    lines: list[list[Atom]] = []
    for atom in atoms:
        if atom.gap == Gap.BREAK:
            _unwrap_block(text, lines)
            lines = []
        if not lines or atom.gap == Gap.NEWLINE:
            lines.append([])
        lines[-1].append(atom)
    _unwrap_block(text, lines)


def _unwrap_block(text: str, lines: list[list[Atom]]) -> None:
    """Turn each newline inside a sentence into a space, and the others into breaks.

    A lower-case continuation proves a wrap. In a block with such a wrap, or one that ends as prose does and is as
    wide as wrapped text is, each full line is wrapped too.
    """
    undecided = []
    is_wrapped = False
    for line, (first, *_) in zip(lines, lines[1:], strict=False):
        first.gap = Gap.BREAK
        if first.follows_sentence_end or _LIST_MARKER.match(text, first.start):
            continue
        if first.text[0].islower() or line[-1].text in _NEVER_LAST:
            first.gap, is_wrapped = Gap.SPACE, True
        else:
            undecided.append((line, first))
    if not undecided:
        return
    width = max(line[-1].end - line[0].start for line in lines)
    is_prose = width in _WRAP_WIDTHS and any(atom.text in _SENTENCE_ENDS for atom in lines[-1][-2:])
    for line, first in undecided:
        is_greeting = line is lines[0] and line[-1].text in ",:"
        next_word = text[first.start : first.start + 40].split()[0]
        is_full = line[-1].end - line[0].start + 1 + len(next_word) > _FULL_LINE_SHARE * width
        if is_full and (is_wrapped or (is_prose and not is_greeting)):
            first.gap = Gap.SPACE
