"""A summary as `gmam report --json` prints it."""

from typing import Any

from gmam.analysis.submissions import PARTLY_READ
from gmam.analysis.summary import Campaign, Group, Summary
from gmam.analysis.themes import Theme
from gmam.screening.failures import failure_of
from gmam.screening.rows import row_id
from gmam.screening.text import one_line

_TYPICAL_QUOTATIONS = 3


def summary_json(summary: Summary) -> dict[str, Any]:
    return {
        "coverage": summary.coverage,
        "people": summary.count_people(range(len(summary.documents))),
        "themes": [_theme(summary, theme) for theme in summary.themes],
        "unthemed": _counted(summary, summary.unthemed),
        "requests": [_request(summary, request) for request in summary.requests],
        "campaigns": [_campaign(summary, campaign) for campaign in summary.campaigns],
        "unchecked_requests": 0,
        "failures": [
            {"document": each["id"], "error": failure_of(each)} for each in summary.documents if failure_of(each)
        ],
        "partly_read": [
            row_id(summary.documents[row.documents[0]]) for row in summary.submissions if row.status == PARTLY_READ
        ],
    }


def _counted(summary: Summary, documents: list[int]) -> dict[str, Any]:
    return {
        "count": summary.count_people(documents),
        "documents": [summary.documents[index]["id"] for index in documents],
    }


def _theme(summary: Summary, theme: Theme) -> dict[str, Any]:
    typical: dict[str, dict[str, Any]] = {}
    for passage in theme.passages:
        if len(typical) == _TYPICAL_QUOTATIONS:
            break
        text, id = one_line(passage.text), summary.documents[passage.document]["id"]
        typical.setdefault(text, {"text": text, "document": id, "start": passage.start, "end": passage.end})
    return {
        "name": theme.name,
        "description": theme.description,
        **_counted(summary, theme.documents),
        "quotations": list(typical.values()),
    }


def _request(summary: Summary, request: Group) -> dict[str, Any]:
    reasons = [{**_group(summary, reason), "against": reason.quotations[0].is_objection} for reason in request.reasons]
    return {**_group(summary, request), "theme": request.theme, "opposes": request.opposes, "reasons": reasons}


def _group(summary: Summary, group: Group) -> dict[str, Any]:
    head, documents = group.quotations[0], group.documents
    return {
        "text": group.name or head.text,
        **({"lead_in": head.lead_in} if head.lead_in and not group.name else {}),
        **_counted(summary, documents),
        "distinct": summary.count_distinct(documents),
    }


def _campaign(summary: Summary, campaign: Campaign) -> dict[str, Any]:
    return {
        "text": one_line(summary.documents[campaign.documents[0]]["text"]),
        **_counted(summary, campaign.documents),
        "additions": [
            {"document": summary.documents[index]["id"], "sentences": sentences}
            for index, sentences in campaign.additions.items()
        ],
    }
