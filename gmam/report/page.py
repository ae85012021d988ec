"""A summary as one self-contained page.

The overview is plain HTML, so it shows at once and prints whole. A script draws the other views from packed data.
"""

from collections.abc import Mapping
from typing import Any, TextIO

from gmam.analysis.columns import cells
from gmam.analysis.summary import Summary
from gmam.report.overview import Overview
from gmam.report.page_data import DOCUMENTS_PER_CHUNK, packed_graphs, packed_index, packed_texts
from gmam.report.templating import TEMPLATES
from gmam.screening.text import one_line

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
    values = _values_of(summary, group_by) if group_by else []
    overview = Overview(summary, values)
    groups = (group for request in summary.requests for group in (request, *request.reasons))
    page = TEMPLATES.get_template("page/report.html").generate(
        title=title,
        summary=summary,
        overview=overview,
        status_names=_STATUS_NAMES,
        scores=scores,
        group_by=group_by,
        values=sorted(set(values)),
        labels=sorted({each.label for group in groups for each in group.quotations}),
        documents_per_chunk=DOCUMENTS_PER_CHUNK,
        index=packed_index(summary, values, overview.opposite_of),
        texts=packed_texts(summary),
        graphs=packed_graphs(summary),
    )
    stream.writelines(page)


def _values_of(summary: Summary, column: str) -> list[str]:
    """Each document's cell. A wide table's columns are on a row's first answer."""
    own = [one_line(cells(document).get(column, "")) for document in summary.documents]
    return [own[index] or own[row.documents[0]] or "(blank)" for row in summary.submissions for index in row.documents]
