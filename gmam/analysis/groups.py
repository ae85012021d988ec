"""Gathers quotations into groups: requests as the matcher and the analyst say, and the reasons under each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from sklearn.metrics import pairwise_distances_argmin

from gmam.analysis.corrections import Corrections, fingerprint
from gmam.analysis.grouping import find_opposed, group_statements
from gmam.analysis.meaning import Meaning
from gmam.analysis.requests import Quotation
from gmam.screening.text import split_words

_ABSENT = -1  # the document of a quotation that only the analyst's workbook has


@dataclass(slots=True)
class Group:
    """Quotations that say one thing. The first is the heading, unless an analyst gave the group a `name`."""

    quotations: list[Quotation]
    reasons: list["Group"] = field(default_factory=list)
    theme: int | None = None  # of a request, in `Summary.themes`
    opposes: list[int] = field(default_factory=list)  # in `Summary.requests`
    name: str = ""
    is_settled: bool = False  # by an analyst, and so is its theme

    @property
    def documents(self) -> list[int]:
        return sorted({quotation.document for quotation in self.quotations})


@dataclass(frozen=True)
class Grouper:
    """`weigh` counts the writers of documents. One that isn't `comparable` is matched only word for word."""

    meaning: Meaning
    weigh: Callable[[Iterable[int]], int]
    comparable: set[int]

    def group_requests(self, requests: list[Quotation], corrections: Corrections | None) -> list[Group]:
        if corrections is None:
            return list(map(Group, self._match(requests)))
        present = {fingerprint(each.full_text) for each in requests}
        absent = [each.text for key, each in corrections.quotations.items() if each and key not in present]
        matched = self._match(requests + [Quotation(_ABSENT, 0, 0, text, "", None) for text in absent])
        return self._correct(matched, corrections)

    def find_opposed(self, requests: Sequence[Group]) -> list[tuple[int, int]]:
        """Pairs of places in `requests`."""
        wordings = {
            place: [same[0].full_text for same in alike]
            for place, request in enumerate(requests)
            if (alike := self._wordings(request.quotations)[0])
        }
        places = list(wordings)
        return [(places[a], places[b]) for a, b in find_opposed(list(wordings.values()), self.meaning)]

    def group_reasons(self, requests: Sequence[Group]) -> list[list[Group]]:
        """For each request. All are matched at once, and then parted by request and by side."""
        sides: list[tuple[int, list[Quotation]]] = []
        for place, request in enumerate(requests):
            own = {words for each in request.quotations for words in (_words(each), tuple(split_words(each.text)))}
            reasons = [reason for each in request.quotations for reason in each.reasons if _words(reason) not in own]
            sides += [(place, [each for each in reasons if each.is_objection == side]) for side in (False, True)]
        # One writer's reasons have nobody else's to be counted with.
        shared = [side for _, side in sides if self.weigh(each.document for each in side) > 1]
        # Their request already names what they are about, so a reason may leave it out or say "it".
        matched = self._match([reason for side in shared for reason in side], heed_gaps=False)
        standing = {id(each): (key, rank) for key, group in enumerate(matched) for rank, each in enumerate(group)}
        groups: list[list[Group]] = [[] for _ in requests]
        for place, side in sides:
            if not side or id(side[0]) not in standing:
                groups[place] += map(Group, _by_words(side))
                continue
            parts = defaultdict(list)
            for reason in sorted(side, key=lambda each: standing[id(each)]):
                parts[standing[id(reason)][0]].append(reason)
            groups[place] += map(Group, parts.values())
        return groups

    def _wordings(self, quotations: list[Quotation]) -> tuple[list[list[Quotation]], list[list[Quotation]]]:
        """Quotations by their words: those that can be compared, and the others."""
        alike: list[list[Quotation]] = []
        apart: list[list[Quotation]] = []
        # In the texts' order, so that an analyst's corrections don't change how the rest is matched.
        for same in _by_words(sorted(quotations, key=lambda each: (each.document, each.start))):
            can_compare = any(each.document in self.comparable or each.document == _ABSENT for each in same)
            (alike if can_compare else apart).append(same)
        return alike, apart

    def _match(self, quotations: list[Quotation], *, heed_gaps: bool = True) -> list[list[Quotation]]:
        """In each group, one quotation of every wording comes before any repeat, so a reader sees its range."""
        alike, apart = self._wordings(quotations)
        weights = [max(self.weigh(each.document for each in same if each.document != _ABSENT), 1) for same in alike]
        wordings = [same[0].full_text for same in alike]
        return [
            [alike[index][0] for index in group] + [each for index in group for each in alike[index][1:]]
            for group in group_statements(wordings, weights, self.meaning, heed_gaps=heed_gaps)
        ] + apart

    def _correct(self, matched: list[list[Quotation]], corrections: Corrections) -> list[Group]:
        """A quotation that the analyst has seen stays where they left it. A new one follows those it matches."""
        groups = [Group([], theme=each.theme, name=each.name, is_settled=True) for each in corrections.requests]
        ranked: list[list[tuple[float, Quotation]]] = [[] for _ in groups]
        for quotations in matched:
            settled, new = [], []
            for quotation in quotations:
                key = fingerprint(quotation.full_text)
                if key not in corrections.quotations:
                    new.append(quotation)
                elif decision := corrections.quotations[key]:
                    settled.append((quotation, decision.request))
                    ranked[decision.request].append((decision.rank, quotation))
            if settled:
                for quotation, request in zip(new, self._follow(new, settled), strict=True):
                    ranked[request].append((float("inf"), quotation))
            elif len(new) == len(quotations):  # or else it matches only what the analyst removed
                groups.append(Group(new))
        for group, members in zip(groups, ranked, strict=False):
            group.quotations = [each for _, each in sorted(members, key=lambda x: x[0]) if each.document != _ABSENT]
        return [group for group in groups if group.quotations]

    def _follow(self, new: list[Quotation], settled: list[tuple[Quotation, int]]) -> list[int]:
        """Where the analyst split what the matcher joins, the nearest subject decides."""
        request_of = {quotation.full_text: request for quotation, request in settled}
        requests = list(request_of.values())
        if not new or len(set(requests)) == 1:
            return requests[:1] * len(new)
        vectors = self.meaning.embed([*request_of, *(each.full_text for each in new)])
        return [requests[row] for row in pairwise_distances_argmin(vectors[len(requests) :], vectors[: len(requests)])]


def _words(quotation: Quotation) -> tuple[str, ...]:
    return tuple(split_words(quotation.full_text))


def _by_words(quotations: Iterable[Quotation]) -> list[list[Quotation]]:
    """Quotations with the same words, the plainest first."""
    by_words = defaultdict(list)
    for quotation in quotations:
        by_words[_words(quotation)].append(quotation)
    for same in by_words.values():
        same.sort(key=lambda each: (bool(each.lead_in), not each.is_tidy, len(each.text)))
    return list(by_words.values())
