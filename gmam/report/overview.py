"""Chooses and counts what the page opens on, which is also the printed brief."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from gmam.analysis.requests import Quotation
from gmam.analysis.summary import Campaign, Summary
from gmam.analysis.themes import Theme
from gmam.report.shown_text import ShownText
from gmam.screening.text import one_line

_MIN_SHARE_OF_CAMPS = 0.1  # of the people who ask for anything
_PAIRS = 3
_OTHER_REQUESTS = 5
_CHART_COLUMNS = 4
_LETTER_WORDS = 60


@dataclass(frozen=True)
class Column:
    """The comments with one value of `--group-by`, or with any of the rarer values."""

    name: str
    documents: set[int]
    people: int


@dataclass(frozen=True)
class ThemeRow:
    """`theme` is None for the comments in no theme. `counts` are people, one for each column of the chart."""

    index: int | None
    theme: Theme | None
    counts: list[int]
    requests: list[int]


class Overview:
    """Requests are named by their place in `Summary.requests`. `values` has each document's cell, or is empty."""

    def __init__(self, summary: Summary, values: Sequence[str]) -> None:
        self._summary, self._values = summary, values
        self.people = [summary.count_people(request.documents) for request in summary.requests]
        self._ranked = sorted(range(len(self.people)), key=lambda index: -self.people[index])
        self.people_asking = self._people_of(self._ranked)

        pairs = self._pair_requests()
        self.opposite_of = dict(pairs) | {second: first for first, second in pairs}
        # A product is large only where both sides are.
        disputes = sorted(
            (pair for pair in pairs if self.people[pair[1]] > 1),
            key=lambda pair: -self.people[pair[0]] * self.people[pair[1]],
        )
        has_camps = disputes and self._people_of(disputes[0]) >= _MIN_SHARE_OF_CAMPS * self.people_asking
        self.camps = disputes.pop(0) if has_camps else ()
        self.disputes, self.disputes_left = disputes[:_PAIRS], len(disputes[_PAIRS:])
        shown = set(self.camps).union(*self.disputes)
        self.others = [index for index in self._ranked if index not in shown][:_OTHER_REQUESTS]
        self.requests_shown = len(shown) + len(self.others)

        members = [set(theme.documents) for theme in summary.themes]
        self.columns = self._chart_columns(set(summary.unthemed).union(*members))
        self.themes = [self._theme_row(*each) for each in enumerate(members)]
        if members and summary.unthemed:
            self.themes.append(self._theme_row(None, set(summary.unthemed)))
        cells = (cell for row in self.themes for cell in zip(row.counts, self.columns, strict=True))
        self.largest_share = max((count / column.people for count, column in cells if count), default=1)

    def breakdown(self, documents: Iterable[int]) -> list[Column]:
        """Most people first."""
        by_value = defaultdict(set)
        for index in documents if self._values else ():
            by_value[self._values[index]].add(index)
        columns = (self._column(*each) for each in by_value.items())
        return sorted(columns, key=lambda column: (-column.people, column.name))

    def people_against(self, request: int) -> int:
        return self._people_of(self._summary.requests[request].opposes)

    def source_link(self, quotation: Quotation) -> str:
        start, end = ShownText(self._summary.documents[quotation.document]["text"]).span(quotation.start, quotation.end)
        return "#" + urlencode({"comment": quotation.document, "at": f"{start}-{end}"})

    def opening(self, campaign: Campaign) -> tuple[str, int]:
        """A form letter's first words, and how many follow."""
        words = one_line(self._summary.documents[campaign.documents[0]]["text"]).split()
        return " ".join(words[:_LETTER_WORDS]), len(words[_LETTER_WORDS:])

    def _people_of(self, requests: Iterable[int]) -> int:
        groups = (self._summary.requests[index] for index in requests)
        return self._summary.count_people(each.document for group in groups for each in group.quotations)

    def _pair_requests(self) -> list[tuple[int, int]]:
        """From the largest down, each request is set beside its largest opponent that is still free."""
        pairs: list[tuple[int, int]] = []
        taken: set[int] = set()
        for index in self._ranked:
            free = sorted(set(self._summary.requests[index].opposes) - taken)
            if free and index not in taken:
                pairs.append((index, max(free, key=self.people.__getitem__)))
                taken.update(pairs[-1])
        return pairs

    def _column(self, name: str, documents: set[int]) -> Column:
        return Column(name, documents, self._summary.count_people(documents))

    def _chart_columns(self, read: set[int]) -> list[Column]:
        groups = self.breakdown(read)
        if len(groups) > _CHART_COLUMNS + 1:
            rest = [column.documents for column in groups[_CHART_COLUMNS:]]
            groups[_CHART_COLUMNS:] = [self._column(f"{len(rest):,} others", set().union(*rest))]
        return [self._column("Everyone", read), *groups]

    def _theme_row(self, index: int | None, documents: set[int]) -> ThemeRow:
        return ThemeRow(
            index,
            None if index is None else self._summary.themes[index],
            [self._summary.count_people(documents & column.documents) for column in self.columns],
            [each for each in self._ranked if self._summary.requests[each].theme == index],
        )
