"""Predictions in; coverage, form letters and ranked groups of requests out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from datasets_scripts.roles import BY_NAME, Roles
from gmam.analysis.copies import added_sentences, find_originals
from gmam.analysis.dissent import Dissent
from gmam.analysis.grouping import group_reasons, group_statements
from gmam.analysis.meaning import Meaning
from gmam.analysis.requests import Quotation, find_requests, inherit_requests
from gmam.analysis.submissions import count_coverage, gather_submissions, special_status
from gmam.analysis.themes import Theme
from gmam.analysis.wording import subject_words
from gmam.screening.language import is_foreign
from gmam.screening.pointers import is_cover_note
from gmam.screening.text import split_words, strip_markup
from processing.documents import Document


@dataclass(slots=True)
class Group:
    """Quotations that say one thing. The first is the heading."""

    quotations: list[Quotation]
    reasons: list["Group"] = field(default_factory=list)
    theme: int | None = None  # of a request, in `Summary.themes`
    opposes: list[int] = field(default_factory=list)  # in `Summary.requests`

    @property
    def documents(self) -> list[int]:
        return sorted({quotation.document for quotation in self.quotations})


@dataclass(slots=True)
class Campaign:
    """A form letter, first in `documents`, and the sentences that senders added, by document."""

    documents: list[int]
    additions: dict[int, list[str]]


class Summary:
    """Documents are named by their place in `documents`, since ids may repeat across files.

    `person_of` names a person by their first submission, whose `people` they count for. `status_of` is a document's
    own status, and `Submission.status` its row's, which may also be `partly_read`.

    `compares_only_english` is for a model that knows more languages than the grouping models do.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        meaning: Meaning,
        *,
        copies_columns: Sequence[str] = (),
        submitter_column: str | None = None,
        roles: Roles = BY_NAME,
        compares_only_english: bool = False,
    ) -> None:
        self.documents = documents
        self.copies_columns, self.submitter_column = copies_columns, submitter_column
        self.roles, self.compares_only_english = roles, compares_only_english
        self.request_labels = roles.request_labels({each["label"] for one in documents for each in one["components"]})

        self._special = [special_status(document) for document in documents]
        readable = [index for index, status in enumerate(self._special) if status in (None, "not_english")]
        texts = {index: strip_markup(documents[index]["text"]) for index in readable}
        self._dissent = Dissent(meaning)
        originals = find_originals(list(texts.values()), self._dissent.opposes)
        self.original_of = {index: readable[original] for index, original in zip(readable, originals, strict=True)}
        self.status_of = [status or self._analysed_or_copy(index) for index, status in enumerate(self._special)]
        self.submissions = gather_submissions(documents, self.status_of, copies_columns, submitter_column)
        self.submission_of = [place for place, each in enumerate(self.submissions) for _ in each.documents]
        self.person_of = [self.submissions[place].person for place in self.submission_of]
        self.coverage = count_coverage(self.submissions)
        self.campaigns = self._find_campaigns(texts)

        self.requests = self._rank(self._group_requests(self._collect_requests(), meaning))
        self._group_reasons(meaning)
        self.themes: list[Theme] = []  # most people first
        self.unthemed = readable

    def count_people(self, documents: Iterable[int]) -> int:
        """Everyone counts once, however often they repeat themselves."""
        return sum(self.submissions[place].people for place in {self.person_of[index] for index in documents})

    def count_distinct(self, documents: Iterable[int]) -> int:
        """Like `count_people`, but all senders of one form letter count as one."""
        return len({self.person_of[self.original_of[index]] for index in documents})

    def _analysed_or_copy(self, index: int) -> str:
        return "analysed" if self.original_of[index] == index else "copies"

    def _find_campaigns(self, texts: dict[int, str]) -> list[Campaign]:
        senders: dict[int, list[int]] = {index: [index] for index in self.original_of.values()}
        for index, original in self.original_of.items():
            if index != original:
                senders[original].append(index)
        campaigns = []
        for letter, documents in senders.items():
            if self.count_people(documents) > 1:
                edited = (index for index in documents if texts[index] != texts[letter])
                additions = {index: added_sentences(texts[index], texts[letter]) for index in edited}
                campaigns.append(Campaign(documents, {index: added for index, added in additions.items() if added}))
        return sorted(campaigns, key=lambda campaign: -self.count_people(campaign.documents))

    def _collect_requests(self) -> list[Quotation]:
        own = {index: self._own_requests(index) for index in self.original_of}
        requests = []
        for index, letter in self.original_of.items():
            requests += own[index]
            if index != letter:
                requests += inherit_requests(
                    self.documents[index], index, own[index], self.documents[letter], own[letter]
                )
        return requests

    def _own_requests(self, index: int) -> list[Quotation]:
        document = self.documents[index]
        found = find_requests(document, index, self.request_labels, self.roles)
        requests = [each for each in found if not is_cover_note(each.text)]
        return self._dissent.own_requests(document["text"], requests)

    def _group_requests(self, requests: list[Quotation], meaning: Meaning) -> list[Group]:
        apart: list[list[Quotation]] = []
        comparable = {}
        for wording, quotations in _by_wording(requests).items():
            # The grouping models know only English, and would miss a foreign "not".
            if subject_words(wording) and not all(self._special[each.document] for each in quotations):
                if self.compares_only_english and is_foreign(self.documents[quotations[0].document]["text"]):
                    apart.append(quotations)
                else:
                    comparable[wording] = quotations
                continue
            by_letter = defaultdict(list)
            for quotation in quotations:
                by_letter[self.original_of[quotation.document]].append(quotation)
            apart += by_letter.values()
        alike = list(comparable.values())
        if len(alike) > 1:
            alike = _merge(alike, group_statements(list(comparable), self._weights(alike), meaning).groups)
        return [Group(quotations) for quotations in alike + apart]

    def _group_reasons(self, meaning: Meaning) -> None:
        sides = []
        for request in self.requests:
            reasons = [reason for quotation in request.quotations for reason in quotation.reasons]
            for is_objection in (False, True):
                sides.append((request, _by_wording(each for each in reasons if each.is_objection == is_objection)))
        # One call for all the groups fills the batches.
        wordings = list({wording: None for _, side in sides if self._worth_comparing(side) for wording in side})
        row_of = {wording: row for row, wording in enumerate(wordings)}
        vectors = meaning.embed(wordings) if wordings else None
        for request, side in sides:
            alike = list(side.values())
            if vectors is not None and self._worth_comparing(side):
                rows = [row_of[wording] for wording in side]
                alike = _merge(alike, group_reasons(list(side), vectors[rows], self._weights(alike)))
            request.reasons += self._rank([Group(quotations) for quotations in alike])

    def _worth_comparing(self, side: dict[str, list[Quotation]]) -> bool:
        return len(side) > 1 and len({each.document for alike in side.values() for each in alike}) > 1

    def _weights(self, alike: list[list[Quotation]]) -> list[int]:
        return [self.count_distinct(each.document for each in quotations) for quotations in alike]

    def _rank(self, groups: list[Group]) -> list[Group]:
        def standing(group: Group) -> tuple[float, ...]:
            documents = group.documents
            has_reasons = any(quotation.reasons for quotation in group.quotations)
            score = group.quotations[0].score or 0
            return (
                self.count_people(documents),
                self.count_distinct(documents),
                has_reasons,
                score,
                -documents[0],
            )

        return sorted(groups, key=standing, reverse=True)


def _by_wording(quotations: Iterable[Quotation]) -> dict[str, list[Quotation]]:
    """Quotations with the same words, under the plainest of them, which comes first."""
    by_words = defaultdict(list)
    for quotation in quotations:
        by_words[tuple(split_words(quotation.wording))].append(quotation)
    for alike in by_words.values():
        alike.sort(key=lambda each: (not each.is_tidy, bool(each.lead_in), len(each.text)))
    return {alike[0].wording: alike for alike in by_words.values()}


def _merge(alike: list[list[Quotation]], groups: list[list[int]]) -> list[list[Quotation]]:
    """In each group, one quotation of every wording comes before any repeat, so a reader sees its range."""
    return [
        [alike[index][0] for index in group] + [each for index in group for each in alike[index][1:]]
        for group in groups
    ]
