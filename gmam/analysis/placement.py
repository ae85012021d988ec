"""Puts sentences and requests under themes. The same words are in the same themes wherever they stand."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from gmam.analysis.codebook import CodebookEntry
from gmam.analysis.corrections import Corrections, fingerprint
from gmam.analysis.groups import Group
from gmam.analysis.meaning import Meaning
from gmam.analysis.requests import Quotation
from gmam.analysis.theme_passages import Passage, sentence_spans
from gmam.analysis.themes import Theme, find_themes
from gmam.screening.text import one_line
from processing.documents import Document

_MIN_SHARE_IN_THEME = 1 / 3  # of a request's quotations; "I oppose this rule" strays into many, and belongs in none
_LAST = 1 << 30
_WORDLESS = fingerprint("")


class Placement:
    """Themes are numbered as they were found or given. Only `comparable` documents are read for their subjects."""

    def __init__(
        self,
        documents: Mapping[int, Document],
        comparable: set[int],
        meaning: Meaning,
        given: Sequence[CodebookEntry] | Corrections | None,
    ) -> None:
        self._corrections = given if isinstance(given, Corrections) else Corrections(list(given or ()))
        self._sentences: dict[int, list[Passage]] = {}
        self._keys: dict[int, list[str]] = {}
        for index, document in documents.items():
            text = document["text"]
            self._sentences[index] = [Passage(index, a, b, text[a:b]) for a, b in sentence_spans(text)]
            self._keys[index] = [fingerprint(one_line(each.text)) for each in self._sentences[index]]
        self._ranks: dict[str, dict[int, int]] = defaultdict(dict)
        self._ranks.update({key: dict(ranks) for key, ranks in self._corrections.sentences.items()})
        self._entries = self._corrections.themes

        occurrences = Counter(key for index in comparable for key in self._keys[index])
        has_work = self._corrections.unfilled or occurrences.keys() - {_WORDLESS, *self._corrections.sentences}
        if comparable and has_work and (given is None or self._entries):
            found = find_themes(
                {index: documents[index] for index in sorted(comparable)}, meaning, self._entries or None
            )
            self._entries = self._entries or [CodebookEntry(theme.name, theme.description) for theme in found]
            for number, theme in enumerate(found):
                self._fill(number, theme.passages, occurrences)

    def place_requests(self, requests: Sequence[Group]) -> None:
        """Sets each one's theme, which those that oppose each other share. Its sentences then count for that theme."""
        for debate in _debates(requests):
            settled = (request.theme for request in debate if request.is_settled)
            theme = next(settled) if any(each.is_settled for each in debate) else self._vote(debate)
            for request in debate:
                request.theme = request.theme if request.is_settled else theme
        moved_from = self._corrections.moved_from
        stated = [(each, request.theme) for request in requests for each in request.quotations]
        moved = set()
        for quotation, _ in stated if moved_from else ():
            if (words := fingerprint(quotation.full_text)) in moved_from:
                for key in self._keys_at(quotation):
                    moved.add(key)
                    self._ranks[key] = {own: rank for own, rank in self._ranks[key].items() if own != moved_from[words]}
        for quotation, theme in stated:
            for key in self._keys_at(quotation):
                if theme is not None and (key in moved or key not in self._corrections.sentences):
                    self._ranks[key].setdefault(theme, _LAST)

    def themes(self) -> tuple[list[Theme], list[Passage]]:
        """The themes, and the sentences that are in none."""
        members: list[list[tuple[int, Passage]]] = [[] for _ in self._entries]
        loose = []
        for index, sentences in self._sentences.items():
            for sentence, key in zip(sentences, self._keys[index], strict=True):
                if key == _WORDLESS:
                    continue
                for theme, rank in self._ranks[key].items():
                    members[theme].append((rank, sentence))
                if not self._ranks[key]:
                    loose.append(sentence)
        return [
            Theme(entry.name, entry.description, [each for _, each in sorted(own, key=lambda item: item[0])])
            for entry, own in zip(self._entries, members, strict=True)
        ], loose

    def _fill(self, theme: int, passages: Iterable[Passage], occurrences: Counter[str]) -> None:
        seen = self._corrections.sentences
        counts = Counter(key for passage in passages for key in self._keys_at(passage))
        for rank, (key, count) in enumerate(counts.items(), _LAST if seen else 0):
            if 2 * count >= occurrences[key] and (key not in seen or theme in self._corrections.unfilled):
                self._ranks[key][theme] = rank

    def _vote(self, requests: list[Group]) -> int | None:
        """The theme of most of their sentences, and among equals the one that they are more typical of."""
        quotations = [quotation for request in requests for quotation in request.quotations]
        ranks = defaultdict(list)
        for quotation in quotations:
            own = {theme: rank for key in self._keys_at(quotation) for theme, rank in self._ranks[key].items()}
            for theme, rank in own.items():
                ranks[theme].append(rank)
        best = max(ranks, key=lambda theme: (len(ranks[theme]), -sum(ranks[theme])), default=None)
        return best if best is not None and len(ranks[best]) >= _MIN_SHARE_IN_THEME * len(quotations) else None

    def _keys_at(self, span: Passage | Quotation) -> list[str]:
        """Those of the sentences that the span touches."""
        sentences = self._sentences[span.document]
        first = bisect_right(sentences, span.start, key=attrgetter("end"))
        return self._keys[span.document][first : bisect_left(sentences, span.end, key=attrgetter("start"))]


def _debates(requests: Sequence[Group]) -> Iterator[list[Group]]:
    """From the largest down, each request with its opponents. Theirs don't follow: a chain drifts in subject."""
    seen: set[int] = set()
    for first, request in enumerate(requests):
        if first not in seen:
            debate = [first, *(other for other in request.opposes if other not in seen)]
            seen.update(debate)
            yield [requests[member] for member in debate]
