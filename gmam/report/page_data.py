"""What the page's script reads, packed so that it unpacks only what is asked for.

Rows are lists, to keep the page small; data.js names their fields. A quotation is only its offsets.
"""

import base64
import gzip
import json
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from gmam.analysis.requests import Quotation
from gmam.analysis.summary import Group, Summary
from gmam.analysis.theme_passages import Passage
from gmam.report.shown_text import ShownText
from gmam.report.view import caption, label_hue, lay_out_graph, notes
from gmam.screening.failures import failure_of
from processing.documents import Document

DOCUMENTS_PER_CHUNK = 100
# The filter moves in hundredths, so a score passes it exactly when its whole hundredths do.
_HUNDREDTHS = [step / 100 for step in range(1, 101)]


def packed_index(summary: Summary, values: Sequence[str], opposite_of: Mapping[int, int]) -> str:
    """Everything that is counted, without the texts."""
    shown = [ShownText(document["text"]) for document in summary.documents]
    strings: dict[str, int] = {}

    def store(text: str) -> int:
        return strings.setdefault(text, len(strings))

    def place(quotation: Quotation | Passage) -> list[int]:
        return [quotation.document, *shown[quotation.document].span(quotation.start, quotation.end)]

    def quotations(group: Group) -> list[list[int]]:
        return [
            [*place(each), store(each.label), _hundredths(each.score), store(each.lead_in)] for each in group.quotations
        ]

    def comment(index: int, document: Document) -> list[Any]:
        row = summary.submissions[summary.submission_of[index]]
        person, letter = summary.person_of[index], summary.person_of[summary.original_of.get(index, index)]
        names = [row.status, summary.status_of[index], values[index] if values else ""]
        return [document["id"], summary.submission_of[index], person, row.people, letter, *map(store, names)]

    def most_typical(passages: Sequence[Passage]) -> list[list[int]]:
        first_of: dict[int, Passage] = {}
        for passage in passages:
            first_of.setdefault(passage.document, passage)
        return [place(passage) for passage in first_of.values()]

    def request(index: int, group: Group) -> list[Any]:
        reasons = [[quotations(each), each.quotations[0].is_objection] for each in group.reasons]
        return [quotations(group), reasons, group.theme, group.opposes, opposite_of.get(index), group.name]

    index = {
        "comments": [comment(*each) for each in enumerate(summary.documents)],
        "themes": [[each.name, each.description, most_typical(each.passages)] for each in summary.themes],
        "unthemed": list(summary.unthemed),
        "requests": [request(*each) for each in enumerate(summary.requests)],
        "letters": [[each.documents, list(each.additions.items())] for each in summary.campaigns],
    }
    return _pack({**index, "strings": list(strings)})


def packed_texts(summary: Summary) -> Iterator[str]:
    """A row that failed has its error for a text."""
    return _chunks(summary, lambda document: failure_of(document) or ShownText(document["text"]).text)


def packed_graphs(summary: Summary) -> Iterator[str]:
    def graph(document: Document) -> list[Any]:
        shown = ShownText(document["text"])
        components = [
            [*shown.span(each["start"], each["end"]), label_hue(each["label"]), caption(index, each)]
            for index, each in enumerate(document["components"])
        ]
        return [notes(document), components, lay_out_graph(document, summary.roles)]

    return _chunks(summary, graph)


def _hundredths(score: float | None) -> int:
    return bisect_right(_HUNDREDTHS, 1 if score is None else score)


def _chunks(summary: Summary, describe: Callable[[Document], Any]) -> Iterator[str]:
    for start in range(0, len(summary.documents), DOCUMENTS_PER_CHUNK):
        yield _pack([describe(each) for each in summary.documents[start : start + DOCUMENTS_PER_CHUNK]])


def _pack(value: Any) -> str:
    text = json.dumps(value, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
