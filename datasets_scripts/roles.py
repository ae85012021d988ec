"""What labels mean: which components are requests, and which links object."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from processing.documents import Document, InputError

# The names that corpora and annotation tools are known to use.
_REQUEST = re.compile("policy|request|proposal|recommendation|demand", re.IGNORECASE)
_AGAINST = re.compile(
    "against|attack|conflict|contra|counter|disagree|objection|oppos|rebut|refut|undercut|undermin|^(con|reb|und)$",
    re.IGNORECASE,
)
_BESIDE_POLICY = {"value", "fact", "testimony", "reference"}  # CDCP's other types, none of which ever asks


@dataclass(frozen=True)
class Roles:
    """Whatever is left unsaid is told from the label's name.

    Args:
        requests: The labels of components that are requests. If empty, a request is whatever is argued for.
        objections, supports: The labels of links that object, and of those that don't.
    """

    requests: Collection[str] | None = None
    objections: Collection[str] = ()
    supports: Collection[str] = ()

    @classmethod
    def of_model(cls, config: Mapping[str, Any]) -> Self:
        objections = config.get("objection_labels")
        if objections is None:
            return cls(config.get("request_labels"))
        supports = [label for label in config.get("relation_labels") or () if label not in objections]
        return cls(config.get("request_labels"), objections, supports)

    def updated(self, requests: Collection[str] = (), objections: Collection[str] = ()) -> Self:
        """With what a user names: `requests` in place of these, and `objections` beside these."""
        return replace(self, requests=requests or self.requests, objections=[*self.objections, *objections])

    def for_document(self, document: Mapping[str, Any]) -> Self:
        """With what these leave unsaid of links told by the model that predicted `document`."""
        theirs = self.of_model(document.get("predicted_by") or {})
        objections = [*self.objections, *(label for label in theirs.objections if label not in self.supports)]
        return replace(self, objections=objections, supports=[*self.supports, *theirs.supports])

    def is_objection(self, label: str) -> bool:
        return label in self.objections or (label not in self.supports and bool(_AGAINST.search(label)))

    def request_labels(self, present: Collection[str]) -> frozenset[str]:
        """The labels that mark a request, where components have the labels `present`."""
        if self.requests is not None:
            return frozenset(self.requests)
        return frozenset(["policy"] if set(present) <= _BESIDE_POLICY else filter(_REQUEST.fullmatch, present))


BY_NAME = Roles()


def check_labels(documents: Iterable[Document], kind: str, named: Collection[str], flag: str) -> None:
    """`kind` is `component` or `relation`."""
    present = {item["label"] for document in documents for item in document[f"{kind}s"]}
    if unknown := set(named) - present:
        raise InputError(f"no {kind} is labelled {min(unknown)!r}. Give {flag} one of {sorted(present)}.")
