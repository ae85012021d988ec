"""Reading the report in Chromium: finding one's way, sources, paper, phones and notebooks."""

import base64
import copy
import gzip
import html
import io
import re
from dataclasses import replace

import pypdf
from playwright.sync_api import expect

from gmam.analysis.meaning import Meaning
from gmam.analysis.summary import Summary
from gmam.analysis.themes import Theme
from gmam.report.view import view_html
from processing.documents import make_document
from tests.gmam.report import docket
from tests.gmam.report.docket import EMPTY, KEEP, NURSES, POOL, SCRAP, SCRIPT, TREES


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.locator("#view h2").first).to_have_text(name)


def test_two_camps_come_first_side_by_side_with_their_reasons(open_page, summary, tmp_path):
    without_petition = copy.deepcopy(summary.submissions)
    for row in without_petition:
        row.people = 1
    summary = copy.copy(summary)
    summary.submissions = without_petition
    page = open_page(docket.write(summary, tmp_path))
    sides = page.locator("#overview > :first-child article")
    expect(sides).to_contain_text([re.compile(f"{KEEP}.*{NURSES}", re.S), re.compile(f"{SCRAP}.*{EMPTY}", re.S)])
    left, right = (each.bounding_box() for each in sides.all())
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    expect(page.locator(".chart tbody tr").first).to_be_in_viewport()
    expect(page.locator(".chart td.asked", has_text=KEEP)).to_have_text(f"{docket.people(docket.asking(KEEP))} {KEEP}")
    assert page.locator("#overview").inner_text().count("because") == 1


def test_back_and_reload_keep_the_view_its_filters_and_the_open_comment(page):
    open_tab(page, "Requests")
    page.select_option("[name=group]", "South")
    page.locator("[name=search]").press_sequentially("nurses", delay=10)
    expect(page.locator("#view .tally")).to_contain_text("matching “nurses”, in “South”")
    page.locator("#view .reason a").first.click()
    page.reload()
    expect(page.locator("dialog .quoted")).to_have_text(NURSES)
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("[name=search]")).to_have_value("nurses")
    page.go_back()
    expect(page.locator("#view .tally")).to_have_text(re.compile(r"people, in “South”"))
    expect(page.locator("[name=search]")).to_have_value("")
    page.go_back()
    page.go_back()
    expect(page.locator(".chart")).to_be_visible()


def test_each_tab_keeps_its_scroll_position_and_more_passes_the_focus_on(page):
    open_tab(page, "Comments")
    page.get_by_role("button", name=f"and {len(docket.FILINGS) - 50} more").press("Enter")
    expect(page.locator("#view .entry").nth(50)).to_be_focused()
    expect(page.locator("#view .entry").last).to_contain_text(re.compile(r"\w\."))
    position = page.evaluate("scrollY")
    page.locator("nav [data-view=requests]").dispatch_event("click")
    expect(page.locator("#view h2")).to_have_text("Requests")
    assert page.evaluate("scrollY") == 0 < position
    open_tab(page, "Comments")
    assert page.evaluate("scrollY") == position


def test_a_quotation_is_found_by_its_offsets_and_its_source_opens_at_it(page):
    page.locator("#asked h3 a", has_text=TREES).click()
    expect(page.locator("#view .passage")).to_have_text(re.compile(f"^….* 🌳 Here is mine. {TREES} Thanks.$"))
    expect(page.locator("#view mark")).to_have_text(TREES)
    page.locator("#view .id").click()
    expect(page.locator("dialog .quoted")).to_have_text(TREES)
    expect(page.locator("dialog .quoted")).to_be_in_viewport(ratio=1)
    expect(page.locator("dialog .text")).to_contain_text("🌳 It's said")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#view .id")).to_be_focused()


def test_a_source_reads_as_the_view_of_that_document(page, summary):
    index, document = max(enumerate(summary.documents), key=lambda each: len(each[1]["relations"]))
    page.goto(f"{page.url}#comment={index}")
    parts = ".text, mark, .node, .attack > .link, .support > .link"
    expect(page.locator("dialog .attack")).to_be_visible()
    drawn = page.locator("dialog").locator(parts).all_text_contents()
    page.set_content(view_html(document))
    assert page.locator(parts).all_text_contents() == drawn


def test_users_text_stays_text(page):
    page.locator(".chart a", has_text="Streets").click()
    expect(page.locator("#view h2")).to_have_text(f"Streets {SCRIPT}")
    page.select_option("[name=group]", SCRIPT)
    page.fill("[name=search]", "<img")
    expect(page.locator("#view .tally").first).to_contain_text("<img")
    expect(page.locator("#view .request h3")).to_have_text(SCRIPT)
    page.locator("#view .id").first.click()
    expect(page.locator("dialog .quoted")).to_have_text(SCRIPT)
    assert page.locator("img").count() == 0


def test_print_is_the_whole_brief_whatever_the_screen_shows(page):
    open_tab(page, "Comments")
    page.locator("#view .id").first.click()
    sheets = [sheet.extract_text() for sheet in pypdf.PdfReader(io.BytesIO(page.pdf())).pages]
    printed = "".join("".join(sheets).split())
    wanted = [*docket.THEMES, "In no theme", KEEP, NURSES, SCRAP, EMPTY, f"{POOL} {docket.WARM}", "1 more request"]
    for words in [*wanted, "Partly read:", "CDCP (test set), 62% of the passages", "found 25% of the true links"]:
        assert "".join(words.split()) in printed.replace("ﬁ", "fi").replace("ﬂ", "fl")
    assert len(sheets) <= 4 and "Rankby" not in printed and "e59" not in printed and "Close" not in printed


def test_a_dark_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    spills = "nodes => nodes.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"
    for address in ["", "view=theme&number=1", "view=requests", "view=request&number=1", "view=letters", "comment=61"]:
        page.goto(f"{page.url.split('#')[0]}#{address}")
        page.wait_for_selector("body[aria-busy=false]")
        assert page.locator("html, nav, .chart td, .chart th, .count, dialog").evaluate_all(spills) == []
    for each in ["body", "dialog .gmam-view"]:
        colour = page.locator(each).evaluate("node => getComputedStyle(node).backgroundColor")
        assert max(map(int, re.findall(r"\d+", colour))) < 60


def test_the_page_works_in_a_notebooks_frame(open_page, page_path, tmp_path):
    source = html.escape(page_path.read_text(encoding="utf-8"))
    notebook = tmp_path / "notebook.html"
    notebook.write_text(
        f'<meta charset="utf-8"><iframe sandbox="allow-scripts" width="900" height="600" srcdoc="{source}"></iframe>',
        encoding="utf-8",
    )
    page = open_page(notebook)
    frame = page.frame_locator("iframe")
    frame.locator(".chart a", has_text="Buses").click()
    frame.locator("#view .reason a").first.click()
    expect(frame.locator("dialog .quoted")).to_have_text(NURSES)
    frame.get_by_role("button", name="Close").click()
    frame.get_by_role("link", name="All themes").click()
    expect(frame.locator(".chart")).to_be_visible()
    assert page.url == notebook.as_uri()


def test_a_renamed_request_is_headed_by_its_name(open_page, summary, tmp_path):
    summary = copy.copy(summary)
    summary.requests = [replace(summary.requests[0], name="A longer <b>season"), *summary.requests[1:]]
    page = open_page(docket.write(summary, tmp_path))
    expect(page.locator("#accuracy")).to_contain_text("an analyst renamed")
    page.locator("#asked h3 a", has_text="A longer <b>season").click()
    expect(page.locator("#view h2")).to_have_text("A longer <b>season")
    expect(page.locator("#view .quotations mark").first).to_have_text(POOL)


def test_each_answer_of_a_survey_has_its_own_status(open_page, tmp_path):
    answers = {"Why": "Our fares are too high.", "How": "N/A", "When": "See attached."}
    records = [{"id": f"r1/{name}", "text": text, "respondent": "r1", "column": name} for name, text in answers.items()]
    records[2]["flags"] = ["attachment-only"]
    summary = Summary([make_document(each, "") for each in records], Meaning())
    page = open_page(docket.write(summary, tmp_path, group_by="column"))
    page.click("#coverage .partly_read")
    expect(page.locator("#view .tally")).to_have_text("1 counted as “partly read”, in 3 comments.")
    page.select_option("[name=answer]", "empty")
    expect(page.locator("#view .about > *")).to_have_text(["r1/How", "How", "empty", "row partly read"])


def test_a_codebook_with_nothing_to_read_still_has_its_chart(open_page, tmp_path):
    summary = Summary([make_document({"id": "a", "text": ""}, "")], Meaning())
    summary.themes = [Theme("Fares", "", [])]
    page = open_page(docket.write(summary, tmp_path))
    page.get_by_role("link", name="Fares").click()
    expect(page.locator("#view .tally").first).to_have_text("0 people, in 0 comments.")


def test_no_column_is_in_the_file_unless_asked_for(summary, page_path, tmp_path):
    def contents(path):
        page = path.read_text(encoding="utf-8")
        chunks = re.findall(r'application/gzip">([^<]*)', page)
        return page + "".join(gzip.decompress(base64.b64decode(chunk)).decode() for chunk in chunks)

    plain = contents(docket.write(summary, tmp_path))
    assert "telephone" in plain and "South" not in plain
    assert "kept-private" not in contents(page_path)
