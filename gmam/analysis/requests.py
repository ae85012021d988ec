"""Takes the requests, each with its reasons, out of a document's graph."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from datasets_scripts.roles import BY_NAME, Roles
from gmam.analysis.headings import is_heading, is_title
from gmam.analysis.lead_ins import find_lead_ins
from gmam.screening.text import one_line, split_words
from processing.documents import Document

_MAX_CHAIN = 100  # reasons for one request, past which no more links are followed; a long chain would be quadratic


@dataclass(slots=True)
class Quotation:
    """A request or a reason, where one document states it."""

    document: int
    start: int
    end: int
    text: str
    label: str
    score: float | None  # of the component for a request, and of its weakest link for a reason
    lead_in: str = ""
    is_objection: bool = False
    reasons: list["Quotation"] = field(default_factory=list)

    @property
    def full_text(self) -> str:
        """With the lead-in, as "The council must not:" reverses its items."""
        return f"{self.lead_in} {self.text}" if self.lead_in else self.text

    @property
    def is_tidy(self) -> bool:
        """Whether it reads well as a heading: a whole sentence, and no shouting."""
        return self.text[:1].isupper() and not self.text.isupper() and not self.text.endswith((",", ";", ":"))


def find_requests(document: Document, number: int, labels: Collection[str], roles: Roles = BY_NAME) -> list[Quotation]:
    """The components with one of `labels` or, if there are no labels, those that another argues for."""
    text, components = document["text"], document["components"]

    def quote(start: int, end: int, label: str, score: float | None) -> Quotation:
        return Quotation(number, start, end, one_line(text[start:end]), label, score)

    incoming = defaultdict(list)
    for relation in document["relations"]:
        incoming[relation["target"]].append(relation)
    headings = {index for index, each in enumerate(components) if is_heading(text, each["start"], each["end"])}

    requests = {}
    for index, component in enumerate(components):
        is_argued_for = any(not roles.is_objection(link["label"]) for link in incoming[index])
        if component["label"] in labels if labels else is_argued_for:
            requests[index] = quote(component["start"], component["end"], component["label"], component.get("score"))
            for source, is_objection, score in _follow_links(index, incoming, roles):
                if source not in headings:
                    cited = components[source]
                    reason = quote(cited["start"], cited["end"], cited["label"], score)
                    reason.is_objection = is_objection
                    requests[index].reasons.append(reason)
    # A petition's title may be the only place where it says what it argues for.
    says_more = bool(requests.keys() - headings)
    for index in headings & requests.keys():
        if says_more or not requests[index].reasons or not is_title(text, requests[index].start, requests[index].end):
            del requests[index]

    unlabelled_items = []
    for lead_in in list(find_lead_ins(text, components, set(requests))):
        opening = requests.pop(lead_in.component, None)
        for start, end in lead_in.items:
            items = [request for request in requests.values() if request.start < end and start < request.end]
            if opening and not items:
                items = [quote(start, end, opening.label, opening.score)]
                unlabelled_items += items
            if items:
                items[0].lead_in = lead_in.text
                shared = opening.reasons if opening else []
                items[0].reasons += [
                    replace(reason)
                    for reason in shared
                    if not any(a < reason.end and reason.start < b for a, b in lead_in.items)
                ]
    found = [request for request in [*requests.values(), *unlabelled_items] if split_words(request.text)]
    return sorted(found, key=lambda request: request.start)


def _follow_links(
    request: int, incoming: Mapping[int, list[dict[str, Any]]], roles: Roles
) -> Iterator[tuple[int, bool, float | None]]:
    """Each component that leads to `request`, whether it is against it, and the score of its weakest link.

    What backs an objection is against, and what rebuts one is for. Of several chains, the shortest counts.
    """
    seen = {request}
    reached: list[tuple[int, bool, float | None]] = [(request, False, None)]
    for target, is_against, score in reached:
        if len(reached) > _MAX_CHAIN:
            break
        for link in incoming.get(target, ()):
            if link["source"] not in seen:
                seen.add(link["source"])
                weakest = min((each for each in (score, link.get("score")) if each is not None), default=None)
                reached.append((link["source"], is_against != roles.is_objection(link["label"]), weakest))
                yield reached[-1]


def inherit_requests(
    copy: Document, number: int, own: list[Quotation], letter: Document, letters: list[Quotation]
) -> list[Quotation]:
    """The letter's requests that stand word for word in a copy, where the model passed over them."""
    inherited = []
    for request in letters:
        start = copy["text"].find(letter["text"][request.start : request.end])
        end = start + request.end - request.start
        if start >= 0 and not any(other.start < end and start < other.end for other in own):
            inherited.append(replace(request, document=number, start=start, end=end, reasons=[]))
    return inherited
