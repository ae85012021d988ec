"""Count matching items, and turn counts into precision, recall and F1."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Item(NamedTuple):
    """Something that is right when gold has its equal."""

    label: str
    place: Hashable


@dataclass(frozen=True)
class Counts:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def f1(self) -> float:
        return percent(2 * self.correct, self.predicted + self.gold)

    def rates(self, prefix: str = "") -> dict[str, float]:
        return {
            f"{prefix}precision": percent(self.correct, self.predicted),
            f"{prefix}recall": percent(self.correct, self.gold),
            f"{prefix}f1": self.f1,
        }

    def row(self) -> dict[str, float]:
        return {**self.rates(), **vars(self)}


CountsByLabel = dict[str, Counts]
Tally = dict[str, CountsByLabel]  # for each kind of item, such as "component"


def percent(part: float, whole: float) -> float:
    return 100 * part / whole if whole else 0.0


def count_matches(gold: Iterable[Item], predicted: Iterable[Item]) -> CountsByLabel:
    """A gold item matches once, so a repeated prediction is a false one."""
    expected, found = Counter(gold), Counter(predicted)
    return merge(
        {item.label: Counts(min(expected[item], found[item]), found[item], expected[item])} for item in expected | found
    )


def merge(tables: Iterable[CountsByLabel]) -> CountsByLabel:
    merged: CountsByLabel = defaultdict(Counts)
    for table in tables:
        for label, counts in table.items():
            merged[label] += counts
    return dict(sorted(merged.items()))


def add_up(tallies: Sequence[Tally]) -> Tally:
    return {kind: merge(tally[kind] for tally in tallies) for kind in tallies[0]}


def total(table: CountsByLabel) -> Counts:
    return sum(table.values(), Counts())


def rows(table: CountsByLabel) -> dict[str, dict[str, float]]:
    return {label: counts.row() for label, counts in table.items()}
