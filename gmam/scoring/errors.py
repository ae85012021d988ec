"""Say what became of each gold component and link, under the `gmam` scorer."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from gmam.scoring.counts import percent
from gmam.scoring.items import Component, Relation, span
from gmam.scoring.overlap import align_components
from gmam.scoring.pairing import pair_documents
from processing.documents import Document

# The last outcome counts predictions that answer to nothing in gold. The others add up to gold's count.
COMPONENT_OUTCOMES = ("correct", "wrong_type", "wrong_boundary", "missed", "spurious")
RELATION_OUTCOMES = (
    "correct",
    "wrong_label",
    "wrong_type",
    "wrong_boundary",
    "reversed",
    "missed_link",
    "missed_component",
    "false_link",
)
DISTANCES = ("1", "2", "3", "4", "5+")


def break_down_errors(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, Any]:
    """Count outcomes, and give the recall of links by how many components apart their ends are."""
    components: Counter[str] = Counter()
    relations: Counter[str] = Counter()
    outcomes_at: dict[str, list[str]] = {distance: [] for distance in DISTANCES}
    for expected, found in pair_documents(gold, predicted):
        counterpart = {
            gold_index: predicted_index
            for predicted_index, gold_index in align_components(expected, found, overlap=0).items()
        }
        fates = [
            _component_outcome(component, found["components"][counterpart[index]]) if index in counterpart else "missed"
            for index, component in enumerate(expected["components"])
        ]
        components.update(fates)
        components["spurious"] += len(found["components"]) - len(counterpart)

        outcomes, false_links = _relation_outcomes(expected, found, counterpart, fates)
        relations.update(outcomes)
        relations["false_link"] += false_links
        for distance, outcome in zip(_distances(expected), outcomes, strict=True):
            outcomes_at[distance].append(outcome)
    return {
        "components": {outcome: components[outcome] for outcome in COMPONENT_OUTCOMES},
        "relations": {outcome: relations[outcome] for outcome in RELATION_OUTCOMES},
        "recall_by_distance": {
            distance: {
                "recall": percent(outcomes.count("correct"), len(outcomes)),
                "correct": outcomes.count("correct"),
                "gold": len(outcomes),
            }
            for distance, outcomes in outcomes_at.items()
            if outcomes
        },
    }


def _component_outcome(expected: Component, found: Component) -> str:
    if span(expected) != span(found):
        return "wrong_boundary"
    return "correct" if expected["label"] == found["label"] else "wrong_type"


def _relation_outcomes(
    expected: Document, found: Document, counterpart: dict[int, int], fates: list[str]
) -> tuple[list[str], int]:
    """The outcome of each gold link, and the number of predicted links left over."""
    unclaimed: dict[tuple[int | None, int | None], list[Relation]] = defaultdict(list)
    for link in found["relations"]:
        unclaimed[link["source"], link["target"]].append(link)

    def claim(relation: Relation, source: str, target: str) -> Relation | None:
        candidates = unclaimed[counterpart.get(relation[source]), counterpart.get(relation[target])]
        if not candidates:
            return None
        link = max(candidates, key=lambda link: link["label"] == relation["label"])
        candidates.remove(link)
        return link

    # Links in the right direction are claimed first, since gold may link two components both ways.
    matches = [claim(relation, "source", "target") for relation in expected["relations"]]
    outcomes = []
    for relation, match in zip(expected["relations"], matches, strict=True):
        ends = fates[relation["source"]], fates[relation["target"]]
        if "missed" in ends:
            outcomes.append("missed_component")
        elif match is None:
            outcomes.append("reversed" if claim(relation, "target", "source") else "missed_link")
        elif "wrong_boundary" in ends:
            outcomes.append("wrong_boundary")
        elif "wrong_type" in ends:
            outcomes.append("wrong_type")
        else:
            outcomes.append("correct" if match["label"] == relation["label"] else "wrong_label")
    return outcomes, sum(map(len, unclaimed.values()))


def _distances(document: Document) -> list[str]:
    spans = [span(component) for component in document["components"]]
    rank = {place: index for index, place in enumerate(sorted(spans))}
    steps = (
        abs(rank[spans[relation["source"]]] - rank[spans[relation["target"]]]) for relation in document["relations"]
    )
    return [DISTANCES[min(max(step, 1), len(DISTANCES)) - 1] for step in steps]
