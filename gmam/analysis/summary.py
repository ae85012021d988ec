"""Predictions in; coverage, form letters, themes and ranked groups of requests out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from datasets_scripts.roles import BY_NAME, Roles
from gmam.analysis.codebook import CodebookEntry
from gmam.analysis.copies import added_sentences, find_originals
from gmam.analysis.corrections import Corrections
from gmam.analysis.dissent import Dissent
from gmam.analysis.groups import Group, Grouper
from gmam.analysis.meaning import Meaning
from gmam.analysis.placement import Placement
from gmam.analysis.requests import Quotation, find_requests, inherit_requests
from gmam.analysis.submissions import count_coverage, gather_submissions, special_status
from gmam.screening.language import is_foreign
from gmam.screening.pointers import is_cover_note
from gmam.screening.text import strip_markup
from processing.documents import Document

__all__ = ["Campaign", "Group", "Summary"]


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
        themes: Sequence[CodebookEntry] | Corrections | None = None,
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

        comparable = {
            index
            for index in readable
            if not self._special[index] and not (compares_only_english and is_foreign(texts[index]))
        }
        grouper = Grouper(meaning, self.count_distinct, comparable)
        quotations = self._collect_requests()
        self.requests = self._group_requests(quotations, grouper, themes if isinstance(themes, Corrections) else None)
        kept = {id(each) for request in self.requests for each in request.quotations}
        self.dismissed = [each for each in quotations if id(each) not in kept]  # no requests, says the analyst

        placement = Placement({index: documents[index] for index in readable}, comparable, meaning, themes)
        placement.place_requests(self.requests)
        unranked, self.loose_sentences = placement.themes()
        shown = (number for number, theme in enumerate(unranked) if theme.passages or themes is not None)
        order = sorted(shown, key=lambda number: -self.count_people(unranked[number].documents))
        self.themes = [unranked[number] for number in order]
        for request in self.requests:
            request.theme = order.index(request.theme) if request.theme in order else None
        self.unthemed = sorted(set(readable).difference(*(theme.documents for theme in self.themes)))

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

    def _group_requests(
        self, quotations: list[Quotation], grouper: Grouper, corrections: Corrections | None
    ) -> list[Group]:
        groups = grouper.group_requests(quotations, corrections)
        for group, reasons in zip(groups, grouper.group_reasons(groups), strict=True):
            group.reasons = sorted(reasons, key=lambda each: (each.quotations[0].is_objection, self._standing(each)))
        groups.sort(key=self._standing)
        for first, second in grouper.find_opposed(groups):  # in order, so the largest opponent comes first
            groups[first].opposes.append(second)
            groups[second].opposes.append(first)
        return groups

    def _standing(self, group: Group) -> tuple[float, ...]:
        """Lowest for the group that goes first."""
        documents = group.documents
        score = max(quotation.score or 0 for quotation in group.quotations)
        return -self.count_people(documents), -self.count_distinct(documents), not group.reasons, -score, documents[0]
