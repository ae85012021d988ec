"""Takes the requests, each with its reasons, out of a document's graph."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from datasets_scripts.roles import BY_NAME, Roles
from gmam.analysis.lead_ins import find_lead_ins
from gmam.analysis.wording import core_wording
from gmam.screening.text import one_line, split_words
from processing.documents import Document


@dataclass(slots=True)
class Quotation:
    """A request or a reason, where one document states it."""

    document: int
    start: int
    end: int
    text: str
    label: str
    score: float | None  # of the component for a request, and of the link for a reason
    lead_in: str = ""
    is_objection: bool = False
    reasons: list["Quotation"] = field(default_factory=list)

    @property
    def wording(self) -> str:
        """What is compared. It includes the lead-in, as "The council must not:" reverses its items."""
        return core_wording(f"{self.lead_in.rstrip(': ')} {self.text}" if self.lead_in else self.text)

    @property
    def is_tidy(self) -> bool:
        """Whether it reads well as a heading: no lead-in, no "Also,", no shouting, no cut-off sentence."""
        return self.text[:10] == self.wording[:10] and not self.text.endswith((",", ";"))


def find_requests(document: Document, number: int, labels: Collection[str], roles: Roles = BY_NAME) -> list[Quotation]:
    """The components with one of `labels` or, if there are no labels, those that another argues for."""
    text, components = document["text"], document["components"]

    def quote(start: int, end: int, label: str, score: float | None) -> Quotation:
        return Quotation(number, start, end, one_line(text[start:end]), label, score)

    reasons = defaultdict(list)
    for relation in document["relations"]:
        source = components[relation["source"]]
        reason = quote(source["start"], source["end"], source["label"], relation.get("score"))
        reason.is_objection = roles.is_objection(relation["label"])
        reasons[relation["target"]].append(reason)

    requests = {}
    for index, component in enumerate(components):
        is_argued_for = any(not reason.is_objection for reason in reasons[index])
        if component["label"] in labels if labels else is_argued_for:
            requests[index] = quote(component["start"], component["end"], component["label"], component.get("score"))
            requests[index].reasons = reasons[index]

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
                    reason
                    for reason in shared
                    if not any(a < reason.end and reason.start < b for a, b in lead_in.items)
                ]
    found = [request for request in [*requests.values(), *unlabelled_items] if split_words(request.text)]
    return sorted(found, key=lambda request: request.start)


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
