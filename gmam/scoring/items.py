"""The items of a document that each scorer compares."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from datasets_scripts.roles import BY_NAME, Roles
from gmam.scoring.counts import Item
from processing.documents import Document, InputError

SCORERS = ("gmam", "morio", "eger", "sides")

Span = tuple[int, int]
Component = dict[str, Any]
Relation = dict[str, Any]


class Scorer(NamedTuple):
    components: Callable[[Document], list[Item]]
    relations: Callable[[Document], list[Item]]


def default_overlap(scorer: str) -> float:
    """Corpora with other labels also cut their spans otherwise, so `sides` asks only for half."""
    return 0.5 if scorer == "sides" else 1.0


def choose_scorer(name: str, gold: Sequence[Document], roles: Roles = BY_NAME) -> Scorer:
    """Two scorers have rules of their own for AAE, which is recognised by the stance of its claims."""
    if name not in SCORERS:
        raise InputError(f"there is no scorer {name!r}. Choose from {', '.join(SCORERS)}.")
    if name == "gmam":
        return Scorer(typed_spans, typed_links)
    if name == "sides":
        return Scorer(_untyped_spans, partial(_links_by_side, roles=roles))
    has_stances = any(
        component["label"] == "Claim" and _stated_stance(component)
        for document in gold
        for component in document["components"]
    )
    if name == "morio":
        return (
            Scorer(partial(_spans_with_stance, roles=roles), _premise_links)
            if has_stances
            else Scorer(typed_spans, links)
        )
    if not has_stances:
        raise InputError("the eger scorer is for AAE, whose gold Claims have a Stance attribute. Use gmam or morio.")
    return Scorer(typed_spans, partial(_one_link_per_component, roles=roles))


def span(component: Component) -> Span:
    return component["start"], component["end"]


def relations_with_ends(document: Document) -> Iterator[tuple[Relation, Component, Component]]:
    components = document["components"]
    for relation in document["relations"]:
        yield relation, components[relation["source"]], components[relation["target"]]


def typed_spans(document: Document) -> list[Item]:
    return [_typed_span(component) for component in document["components"]]


def links(document: Document) -> list[Item]:
    return [
        Item(relation["label"], (span(source), span(target)))
        for relation, source, target in relations_with_ends(document)
    ]


def typed_links(document: Document) -> list[Item]:
    return [_typed_link(*ends) for ends in relations_with_ends(document)]


def _typed_span(component: Component) -> Item:
    return Item(component["label"], span(component))


def _typed_link(relation: Relation, source: Component, target: Component) -> Item:
    return Item(relation["label"], (_typed_span(source), _typed_span(target)))


def _untyped_spans(document: Document) -> list[Item]:
    return [Item("any", span(component)) for component in document["components"]]


def _links_by_side(document: Document, roles: Roles) -> list[Item]:
    return [Item("against" if roles.is_objection(link.label) else "for", link.place) for link in links(document)]


def _spans_with_stance(document: Document, roles: Roles) -> list[Item]:
    return [
        Item(f"Claim:{_stance(component, document, roles)}", span(component))
        if component["label"] == "Claim"
        else _typed_span(component)
        for component in document["components"]
    ]


def _premise_links(document: Document) -> list[Item]:
    """A link from a claim to a major claim only restates a stance, which the component score covers."""
    return [
        Item(relation["label"], (span(source), span(target)))
        for relation, source, target in relations_with_ends(document)
        if (source["label"], target["label"]) != ("Claim", "MajorClaim")
    ]


def _one_link_per_component(document: Document, roles: Roles) -> list[Item]:
    """A claim has its stance, a premise its best link, and anything else is a root."""
    items = []
    for component in document["components"]:
        if component["label"] == "Claim":
            items.append(Item(_stance(component, document, roles), _typed_span(component)))
        elif component["label"] != "MajorClaim" and (outgoing := _links_from(component, document)):
            relation, target = outgoing[0]
            items.append(_typed_link(relation, component, target))
        else:
            items.append(Item("root", _typed_span(component)))
    return items


def _stance(claim: Component, document: Document, roles: Roles) -> str:
    """The attribute, or else what the link to a major claim implies (Bao et al. 2022, footnote 3).

    A claim with neither is For, as most are.
    """
    if stated := _stated_stance(claim):
        return stated
    for relation, target in _links_from(claim, document):
        if target["label"] == "MajorClaim":
            return "Against" if roles.is_objection(relation["label"]) else "For"
    return "For"


def _stated_stance(component: Component) -> str | None:
    return (component.get("attributes") or {}).get("Stance")


def _links_from(component: Component, document: Document) -> list[tuple[Relation, Component]]:
    """Each link with its target, best score first."""
    outgoing = [(relation, target) for relation, source, target in relations_with_ends(document) if source is component]
    return sorted(outgoing, key=lambda link: -(link[0].get("score") or 0))
