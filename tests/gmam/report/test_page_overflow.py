"""What the overview counts when there is more than it shows, in Chromium."""

from gmam.analysis.meaning import Meaning
from gmam.analysis.summary import Summary
from gmam.analysis.theme_passages import Passage
from gmam.analysis.themes import Theme
from processing.documents import make_document
from tests.gmam.report import docket
from tests.gmam.report.test_page_counts import numbers

THINGS = ["night bus", "swimming pool", "public library", "dog park", "fish market", "ice rink"]
WARDS, LETTER_WORDS = 8, 75


def letter(thing, verb):
    """Each side of each thing has a form letter of its own, and earlier things have more senders."""
    request = f"{verb} the {thing}."
    filler = (f"{verb}{thing[:3]}{number}" for number in range(LETTER_WORDS - len(request.split())))
    text = f"{request} {' '.join(filler)}"
    senders = 20 - 2 * THINGS.index(thing) - (verb == "Close")
    row = {"text": text, "components": [{"start": 0, "end": len(request), "label": "policy"}]}
    return [make_document(row | {"id": f"{request}{n}", "Ward": f"W{n % WARDS}"}, "") for n in range(senders)]


def test_the_overview_counts_what_it_has_no_room_for(open_page, tmp_path):
    documents = [each for thing in THINGS for verb in ("Keep", "Close") for each in letter(thing, verb)]
    summary = Summary(documents, Meaning())
    for place, request in enumerate(summary.requests):
        request.opposes, request.theme = [place ^ 1], None
    members = {"All": range(len(documents)), "First": range(20)}  # so that some are in two themes
    summary.themes = [Theme(name, "", [Passage(each, 0, 4, "Keep") for each in own]) for name, own in members.items()]
    summary.unthemed = []
    page = open_page(docket.write(summary, tmp_path, group_by="Ward"))

    def shown(selector):
        return numbers(" ".join(page.locator(selector).all_text_contents()))

    def in_rarer_wards(own):
        return sum(documents[each]["meta"]["Ward"] >= "W4" for each in own)

    assert shown("#camps .count") == [20, 1, 19, 1]
    assert shown("#camps .breakdown a") == [WARDS - 4] * 2
    assert shown(".chart thead th:last-child") == [WARDS - 4, in_rarer_wards(members["All"])]
    assert shown(".chart td:first-of-type") == list(map(len, members.values()))
    assert shown(".chart td:last-child") == list(map(in_rarer_wards, members.values()))
    assert shown("#disputes .heading p") == [3, len(THINGS) - 1]
    assert shown("#letters .heading p") == [3, 2 * len(THINGS)]
    assert shown("#letters .letter small") == [LETTER_WORDS - 60] * 3
