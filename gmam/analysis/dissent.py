"""Tells a writer who repeats someone's words to agree from one who edits or quotes them to disagree."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from gmam.analysis.requests import Quotation
from gmam.analysis.wording import stance_words, subject_words
from gmam.screening.text import one_line, split_sentences, split_words, strip_markup

if TYPE_CHECKING:
    from gmam.analysis.meaning import Meaning

_SAYS = r"\b(?:says?|said|writes|wrote|argues|claims|states|reads)\b"
_QUOTED = re.compile(
    r'"[^"]*+"|[“„«][^“„«”»]*+[”“»]|&quot;(?:(?!&quot;).){0,5000}+&quot;'
    r"|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))*+['’](?!\w)|(?:^[ \t]*(?:>|&gt;).*\n?)+"
    rf"|(?<!\bI )(?<!\b[Ww]e ){_SAYS}:\s*+\w[^.!?]*+",
    re.MULTILINE,
)
# Without marks or a colon, "says" shows a quotation only where the words are known to be another text's.
_QUOTED_OR_REPORTED = re.compile(rf"{_QUOTED.pattern}|{_SAYS} \w[^.!?\"“:]*+(?![\"“:])", re.MULTILINE)
_INTRODUCTION = re.compile(rf"(?:^|:|{_SAYS}(?: that)?)\W*$")
# What a sender fills in: names, numbers, and who they are.
_PARTICULARS = re.compile(r"(?<=[\w,] )[A-Z][a-z]+\b|\d+|\b(?i:as|am|i['’]m) an?(?: (?!of|in|and|who|I\b)\w+){1,2}")
_THING = re.compile(r"\bthe (\w+)")
_AGREEMENT = "I agree with this."
_SURE = 0.9
_MIN_QUOTED_WORDS = 4
_MAX_SENTENCES = 40
_CONTEXT_WORDS = 15


class Dissent:
    """The form of a text shows which words are borrowed; the entailment model says whether it is against them."""

    def __init__(self, meaning: "Meaning") -> None:
        self._meaning = meaning
        self._verdicts: dict[tuple[str, str], np.ndarray] = {}
        self._rebutted: dict[str, str] = {}

    def opposes(self, text: str, letter: str) -> bool:
        """Whether two texts that share most of their words are on different sides."""
        for quoting, quoted in [(text, letter), (letter, text)]:
            spans = [(a, b) for a, b in _spans(_QUOTED_OR_REPORTED, quoting) if _is_quoted_from(quoting[a:b], quoted)]
            if spans and self._disputes(quoting, spans):
                self._rebutted[quoting] = one_line(quoted)
                return True
        return self._edits_reverse(text, letter)

    def own_requests(self, text: str, requests: list[Quotation]) -> list[Quotation]:
        """Without those that the writer only quotes, and disputes."""
        letter = self._rebutted.get(strip_markup(text), "") if self._rebutted else ""
        requests = [request for request in requests if request.text not in letter]
        spans = [span for span in _spans(_QUOTED, text) if any(_lies_in(text, each, *span) for each in requests)]
        if not spans or not self._disputes(text, spans):
            return requests
        return [request for request in requests if not any(_lies_in(text, request, *span) for span in spans)]

    def _disputes(self, text: str, spans: Sequence[tuple[int, int]]) -> bool:
        """Whether the words around the quotations disagree with them, or say the opposite."""
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        own = _sentences([text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)])
        quoted = _sentences([text[a:b] for a, b in spans])
        # "I am against the cuts" may be about something else than the quotation.
        known = set(split_words(text[: spans[-1][1]]))
        verdicts = self._judge([(each, _AGREEMENT) for each in own if known.issuperset(_THING.findall(each.lower()))])
        if (verdicts[:, 0] >= _SURE).any():
            return False
        alike = [(a, b) for a in own for b in quoted if len(subject_words(a) & subject_words(b)) > 1]
        return bool((verdicts[:, 1] >= _SURE).any()) or self._any_contradict(alike[:_MAX_SENTENCES])

    def _edits_reverse(self, text: str, letter: str) -> bool:
        """Whether one of the letter's sentences was edited to take another side, as from "build" to "cancel"."""
        ours, theirs = ({tuple(split_words(s)): s for s in split_sentences(each)} for each in (text, letter))
        added, removed = (sorted(a.keys() - b.keys())[:_MAX_SENTENCES] for a, b in [(ours, theirs), (theirs, ours)])
        edits: list[tuple[str, str]] = []
        for old in removed if added else ():
            new = min(added, key=lambda new: len(set(new) ^ set(old)))
            is_close = len(set(new) ^ set(old)) <= max(3, len(old) // 4)
            if is_close and stance_words(new) != stance_words(old):
                return True
            if is_close or subject_words(ours[new]) & subject_words(theirs[old]):
                edits += _around_change(ours[new], theirs[old])
        return self._any_contradict(edits)

    def _any_contradict(self, pairs: list[tuple[str, str]]) -> bool:
        """Asked one way only, the model finds contradictions between sentences that are merely unrelated."""
        suspects = [(b, a) for (a, b), verdict in zip(pairs, self._judge(pairs), strict=True) if verdict[1] >= _SURE]
        return bool((self._judge(suspects)[:, 1] >= _SURE).any())

    def _judge(self, pairs: list[tuple[str, str]]) -> np.ndarray:
        if unseen := list(dict.fromkeys(pair for pair in pairs if pair not in self._verdicts)):
            self._verdicts.update(zip(unseen, self._meaning.judge(unseen), strict=True))
        return np.array([self._verdicts[pair] for pair in pairs]).reshape(-1, 2)


def _spans(quotation: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    spans = [found.span() for found in quotation.finditer(text) if len(found[0].split()) >= _MIN_QUOTED_WORDS]
    return spans[:_MAX_SENTENCES]


def _sentences(passages: list[str]) -> list[str]:
    sentences = (each for passage in passages for each in split_sentences(strip_markup(passage)))
    return [each.strip('"“”>,. ') + "." for each in sentences if split_words(each)][:_MAX_SENTENCES]


def _is_quoted_from(passage: str, text: str) -> bool:
    """Whether `text` has most of the passage's words, other than as the same quotation."""
    words = set(split_words(passage))
    return passage not in text and 4 * len(words.intersection(split_words(text))) >= 3 * len(words)


def _lies_in(text: str, request: Quotation, start: int, end: int) -> bool:
    """Whether the request is the quotation. One that only names it, as in `Repeal "the new rule"`, is not."""
    if request.end <= start or end <= request.start:
        return False
    return bool(_INTRODUCTION.search(text[request.start : start]) or re.match(_SAYS, text[start:end]))


def _around_change(new: str, old: str) -> Iterator[tuple[str, str]]:
    """The two sentences from a little before their first difference, unless they differ only in particulars."""
    if split_words(_PARTICULARS.sub("", new)) != split_words(_PARTICULARS.sub("", old)):
        ours, theirs = new.split(), old.split()
        same = next((place for place, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0)
        start = max(same - _CONTEXT_WORDS, 0)
        yield " ".join(ours[start:]), " ".join(theirs[start:])
