"""A summary as one self-contained page. Its script draws the lists from embedded data, on demand."""

import base64
import gzip
import json
from collections.abc import Iterator, Mapping
from typing import Any, TextIO

from gmam.analysis.columns import cells
from gmam.analysis.summary import Group, Summary
from gmam.report.templating import TEMPLATES
from gmam.report.view import view_html
from gmam.screening.failures import failure_of
from gmam.screening.text import one_line

_DOCUMENTS_PER_CHUNK = 200
_STATUS_NAMES = {
    "analysed": "analysed",
    "copies": "copies",
    "partly_read": "partly read",
    "attachment_only": "attachment only",
    "not_english": "other language",
    "empty": "empty",
    "failed": "failed",
}


def write_page(
    summary: Summary,
    stream: TextIO,
    *,
    title: str = "What people ask for",
    scores: Mapping[str, Any] | None = None,
    group_by: str | None = None,
) -> None:
    """`scores` are the model's recorded ones. No column of the input is written, except `group_by`."""
    page = TEMPLATES.get_template("report.html").generate(
        title=title,
        summary=summary,
        status_names=_STATUS_NAMES,
        scores=scores,
        group_by=group_by,
        data=_page_data(summary, group_by),
        chunks=_document_chunks(summary),
    )
    stream.writelines(page)


def _page_data(summary: Summary, group_by: str | None) -> dict[str, Any]:
    """Rows are lists, to keep the page small; report.js names their fields. Each wording is stored once."""
    strings: dict[str, int] = {}

    def store(text: str) -> int:
        return strings.setdefault(text, len(strings))

    def quotations(group: Group) -> list[list[Any]]:
        return [
            [
                each.document,
                store(each.text),
                store(each.label),
                round(1 if each.score is None else each.score, 2),
                store(each.lead_in),
            ]
            for each in group.quotations
        ]

    def document_row(index: int, document: Mapping[str, Any]) -> list[Any]:
        place = summary.submission_of[index]
        submission = summary.submissions[place]
        letter = summary.submission_of[summary.original_of.get(index, index)]
        row = (document, summary.documents[submission.documents[0]])  # A wide table's columns are on the first answer.
        value = next(filter(None, (cells(each).get(group_by) for each in row)), "(blank)") if group_by else ""
        return [document["id"], place, submission.people, letter, store(submission.status), store(value)]

    return {
        "documents": [document_row(index, document) for index, document in enumerate(summary.documents)],
        "requests": [
            [
                quotations(request),
                [[quotations(each), each.quotations[0].is_objection] for each in request.reasons],
            ]
            for request in summary.requests
        ],
        "campaigns": [
            [
                one_line(summary.documents[campaign.documents[0]]["text"]),
                campaign.documents,
                [[index, " […] ".join(sentences)] for index, sentences in campaign.additions.items()],
            ]
            for campaign in summary.campaigns
        ],
        "strings": list(strings),
        "statusNames": _STATUS_NAMES,
        "documentsPerChunk": _DOCUMENTS_PER_CHUNK,
    }


def _document_chunks(summary: Summary) -> Iterator[str]:
    """Each document's text and view, compressed in chunks that the page unpacks when one is asked for."""
    for start in range(0, len(summary.documents), _DOCUMENTS_PER_CHUNK):
        documents = summary.documents[start : start + _DOCUMENTS_PER_CHUNK]
        chunk = json.dumps(
            [[failure_of(each) or one_line(each["text"]), view_html(each, summary.roles)] for each in documents]
        )
        yield base64.b64encode(gzip.compress(chunk.encode(), compresslevel=6, mtime=0)).decode()
