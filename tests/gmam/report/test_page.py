"""The report in Chromium, on invented, model-labelled comments."""

import base64
import gzip
import io
import re

import pypdf
import pytest
from playwright.sync_api import expect

from gmam.analysis.meaning import Meaning
from gmam.analysis.summary import Summary
from gmam.report.as_json import summary_json
from gmam.report.page import write_page
from gmam.screening.failures import failed_document
from processing.documents import InputError, make_document

SCRIPT = "Ban </script><!--<script>alert(1)</script><img src=x onerror=alert(2)> from leaflets."
LETTER = "The water is still warm then, and the schools have nowhere else to teach swimming."
SCORES = {
    "data": "CDCP",
    "split": "test",
    "component_precision": 61.6,
    "relation_precision": 40.2,
    "relation_recall": 25,
}


def comment(id, request, reason="", *, before="", after="", score=0.9, label="fact", ward="North", **others):
    text = " ".join(filter(None, [before, request, reason, after]))
    spans = [(request, "policy", score), (reason, label, 0.9)][: 2 if reason else 1]
    components = [
        {"start": text.index(words), "end": text.index(words) + len(words), "label": name, "score": value}
        for words, name, value in spans
    ]
    relations = [{"source": 1, "target": 0, "label": "reason", "score": 0.6}] if reason else []
    record = {"id": id, "text": text, "components": components, "relations": relations}
    return make_document({**record, "Ward": ward, "Name": "kept-private", **others}, id)


@pytest.fixture(scope="module")
def summary():
    documents = [
        *(make_document({"id": f"e{number}", "text": ""}, "") for number in range(210)),
        comment("b1", "Keep the night bus.", "Nurses ride it home.", before="🚌 I live by the quarry."),
        comment("b2", "Please save the night bus.", "I have no car.", label="testimony", ward="South"),
        comment("b3", "Keep the night bus.", score=0.3),
        comment("p1", "Keep the pool open in September.", LETTER, Copies=9),
        comment("p2", "Keep the pool open in September.", LETTER, after="I swim there every morning."),
        comment(SCRIPT, SCRIPT, f"See {SCRIPT[4:]}", ward=SCRIPT, score=0.95),
        make_document({"id": "f1", "text": "See attached.", "flags": ["attachment-only"]}, ""),
        *(comment(f"v{number}", "This should stop.", before=f"Nuisance{number}.", score=0.4) for number in range(60)),
    ]
    documents += [failed_document(InputError(f"a.csv, line {line}: a quote is left open.")) for line in (7, 8)]
    return Summary(documents, Meaning(), copies_columns=["Copies"])


@pytest.fixture(scope="module")
def page_path(summary, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    with path.open("w", encoding="utf-8") as stream:
        write_page(summary, stream, scores=SCORES, group_by="Ward")
    return path


@pytest.fixture
def page(open_page, page_path):
    return open_page(page_path)


def request_about(page, words):
    return page.locator("#requests .entry", has=page.locator("h3", has_text=words))


def test_coverage_adds_up_and_accuracy_is_stated(page):
    received, *parts = map(int, page.locator("#coverage b").all_inner_texts())
    assert parts == [65, 9, 0, 1, 0, 210, 2] and received == sum(parts)
    expect(page.locator("#accuracy")).to_contain_text(re.compile(r"CDCP.*62%.*40%.*25%", re.DOTALL))


def test_the_page_lists_what_the_json_lists(page, summary):
    expect(page.locator("#requests .entry")).to_have_count(50)
    page.get_by_role("button", name="and 13 more").click()
    requests = summary_json(summary)["requests"]
    assert page.locator("#requests h3").all_text_contents() == [request["text"] for request in requests]
    assert page.locator("#requests .count b").all_inner_texts() == [str(request["count"]) for request in requests]


def test_a_campaign_is_counted_both_ways_and_keeps_what_senders_added(page):
    expect(request_about(page, "pool").locator(".count")).to_have_text("10 people1 distinct text")
    page.select_option("[name=rank]", "distinct")
    expect(page.locator("#requests h3").first).to_have_text("Keep the night bus.")
    page.get_by_role("button", name="Form letters").click()
    expect(page.locator("#campaigns .added")).to_have_text("I swim there every morning.")


def test_a_request_opens_to_its_surroundings_and_an_id_to_its_source(page):
    request = request_about(page, "night bus")
    request.locator("summary").click()
    expect(request.locator(".passage", has_text="b1")).to_have_text(
        "b1🚌 I live by the quarry. Keep the night bus. Nurses ride it home."
    )
    request.locator(".reason").get_by_role("button", name="b2").click()
    expect(page.locator("dialog mark")).to_have_text(["Please save the night bus.", "I have no car."])
    expect(page.locator("dialog .link")).to_have_text("reason → 1 · 0.60")


def test_search_finds_requests_by_their_reasons_and_comments_by_any_word(page):
    page.fill("[name=search]", "NURSES home")
    expect(page.locator("#requests h3")).to_have_text(["Keep the night bus."])
    page.fill("[name=search]", "quarry")
    expect(page.locator("#requests h3")).to_have_count(0)
    page.get_by_role("button", name="Comments").click()
    expect(page.locator("#comments .id")).to_have_text(["b1"])


def test_filters_recount(page):
    request = request_about(page, "night bus")
    expect(request.locator(".breakdown span")).to_have_text(["North 2", "South 1"])
    page.fill("[name=score]", "0.5")
    expect(request.locator(".count b")).to_have_text("2")
    page.select_option("[name=label]", "testimony")
    expect(page.locator("#requests .reason")).to_have_text(["becauseI have no car. b2"])
    page.select_option("[name=label]", "")
    page.select_option("[name=value]", "South")
    expect(page.locator("#requests h3")).to_have_text(["Please save the night bus."])


def test_a_coverage_figure_leads_to_its_rows(page):
    page.locator("#coverage .attachment_only").click()
    expect(page.locator("#comments .id")).to_have_text(["f1"])
    page.locator("#coverage .failed").click()
    expect(page.locator("#comments .entry")).to_contain_text(["line 7: a quote is left open", "line 8"])


def test_users_text_stays_text(page):
    request = request_about(page, "leaflets")
    request.locator("summary").click()
    expect(request.locator("h3")).to_have_text(SCRIPT)
    request.locator(".id").first.click()
    expect(page.locator("dialog mark").first).to_have_text(SCRIPT)
    assert page.locator("img").count() == 0


def test_print_has_requests_reasons_and_form_letters_and_says_what_it_leaves_out(page):
    printed = " ".join(
        " ".join(sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(page.pdf())).pages).split()
    )
    for words in ["received", "Keep the night bus.", "Nurses ride it home.", "and 13 more", "every morning"]:
        assert words in printed
    assert "Rank by" not in printed


def test_no_column_is_in_the_file_unless_asked_for(summary, page_path):
    def contents(html):
        chunks = re.findall(r'application/gzip">([^<]*)', html)
        return html + "".join(gzip.decompress(base64.b64decode(chunk)).decode() for chunk in chunks)

    plain = io.StringIO()
    write_page(summary, plain)
    assert "quarry" in contents(plain.getvalue()) and "South" not in contents(plain.getvalue())
    assert "kept-private" not in contents(page_path.read_text(encoding="utf-8"))
