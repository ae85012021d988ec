"""A summary as `gmam report --json` prints it."""

from typing import Any

from gmam.analysis.summary import Campaign, Group, Summary
from gmam.screening.failures import failure_of
from gmam.screening.text import one_line


def summary_json(summary: Summary) -> dict[str, Any]:
    return {
        "coverage": summary.coverage,
        "requests": [_request(summary, request) for request in summary.requests],
        "campaigns": [_campaign(summary, campaign) for campaign in summary.campaigns],
        "unchecked_requests": 0,
        "failures": [
            {"document": each["id"], "error": failure_of(each)} for each in summary.documents if failure_of(each)
        ],
    }


def _request(summary: Summary, request: Group) -> dict[str, Any]:
    reasons = [{**_group(summary, reason), "against": reason.quotations[0].is_objection} for reason in request.reasons]
    return {**_group(summary, request), "reasons": reasons}


def _group(summary: Summary, group: Group) -> dict[str, Any]:
    head, documents = group.quotations[0], group.documents
    return {
        "text": head.text,
        **({"lead_in": head.lead_in} if head.lead_in else {}),
        "count": summary.count_people(documents),
        "distinct": summary.count_distinct(documents),
        "documents": [summary.documents[index]["id"] for index in documents],
    }


def _campaign(summary: Summary, campaign: Campaign) -> dict[str, Any]:
    return {
        "text": one_line(summary.documents[campaign.documents[0]]["text"]),
        "count": summary.count_people(campaign.documents),
        "documents": [summary.documents[index]["id"] for index in campaign.documents],
        "additions": [
            {"document": summary.documents[index]["id"], "sentences": sentences}
            for index, sentences in campaign.additions.items()
        ],
    }
