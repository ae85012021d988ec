"""Every count on the page, in Chromium, against one worked out from the docket's table."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.gmam.report import docket
from tests.gmam.report.docket import COSTLY, FILINGS, KEEP, OPPOSED, POOL, READ, SCRAP, SELL, THEMES, asking, people

CARDS = """cards => cards.map((card) => {
  const texts = (selector) => [...card.querySelectorAll(selector)].map((each) => each.textContent);
  const lines = ["h3", ".count", ".opposed"].map((each) => texts(each).join());
  return [...lines, texts(".breakdown > span"), texts(".reason")];
})"""


def numbers(text):
    return [int(each.replace(",", "")) for each in re.findall(r"\b\d[\d,]*", text)]


def visit(page, **state):
    page.goto(f"{page.url.split('#')[0]}#{urlencode(state)}")
    page.reload()
    page.wait_for_selector("body[aria-busy=false] #view .tally")


def tallies(page):
    return [numbers(re.sub(r", (scoring|in “).*", "", each)) for each in page.locator("#view .tally").all_inner_texts()]


def by_ward(filings):
    wards = {each.ward for each in filings}
    return {f"{ward} {people(each for each in filings if each.ward == ward):,}" for ward in wards}


def check_cards(page, selector, among=READ):
    """Returns the headings."""
    cards = page.locator(f"{selector} article.request").evaluate_all(CARDS)
    for heading, count, opposed, wards, reasons in cards:
        senders = asking(heading, among=among)
        assert numbers(count) == (
            [people(senders), 1] if heading == POOL and people(senders) > 1 else [people(senders)]
        )
        assert set(wards) == by_ward(senders)
        for reason in reasons:
            figure, words = reason.replace("Objection: ", "").split(" ", 1)
            assert numbers(figure) == [people(each for each in senders if words in each.reasons)]
            assert ("Objection" in reason) == (words == COSTLY)
        if opposed:
            opponents = asking(*OPPOSED[heading], among=among)
            assert numbers(opposed) == [people(opponents), len({each.request for each in opponents})]
    return [card[0] for card in cards]


def test_each_coverage_figure_leads_to_its_rows_whatever_the_filters(page):
    counted = {}
    for each in FILINGS:
        counted.setdefault(each.status, {})[each.id] = 1 if each.status == "analysed" else each.copies
    counted["copies"] = {"p1": 1199} | counted["copies"]
    counted["received"] = {each.id: each.copies for each in FILINGS}
    assert page.locator("#coverage a").count() == len(counted)
    totals = page.locator("#coverage b").all_inner_texts()
    assert page.locator("footer dt").all_inner_texts() == totals[1:]
    received = sum(counted["received"].values())
    assert numbers(" ".join(page.locator("#accounting p").all_inner_texts())) == [
        *(len(FILINGS), received - len(FILINGS), received, people(FILINGS))
    ]
    visit(page, view="comments", search="nurses", group="South")
    for status, rows in counted.items():
        figure = page.locator(f"#coverage .{status}")
        assert numbers(figure.inner_text()) == [sum(rows.values())]
        figure.click()
        expect(page.locator("#view .id")).to_have_text(list(rows)[:50])
        assert tallies(page)[0][:2] == [sum(rows.values()), len(rows)]
    page.click("#coverage .failed")
    expect(page.locator("#view .passage")).to_have_text("a.csv, line 7: a quote is left open.")


def test_the_chart_counts_each_theme_in_each_group(page):
    wards = sorted({each.ward for each in READ}, key=lambda ward: -people(each for each in READ if each.ward == ward))
    columns = {"Everyone": READ} | {ward: [each for each in READ if each.ward == ward] for ward in wards}
    assert page.locator(".chart thead th").all_text_contents()[1:] == [
        f"{name} {people(members):,}" for name, members in columns.items()
    ]
    rows = page.locator(".chart tbody tr").evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((each) => each.textContent))"
    )
    assert {name: counts for name, *counts in rows} == {
        name: [f"{people(each for each in members if each.theme == name):,}" for members in columns.values()]
        for name in [*THEMES, "In no theme"]
    }


def test_the_overview_counts_both_sides_and_what_it_leaves_out(page):
    assert check_cards(page, "#disputes") == [KEEP, SCRAP]
    assert numbers(page.locator("#disputes .opposed").inner_text()) == [people(asking(SCRAP, SELL)), 2]
    assert page.locator("#disputes .onward a").first.inner_text() == "and 1 more reason"
    others = check_cards(page, "#asked")
    requests = {each.request for each in READ} - {""}
    lone = [request for request in requests if people(asking(request)) == 1]
    assert numbers(page.locator("#asked .tally").inner_text()) == [
        *(len(others) + 2, len(requests), people(asking(*requests)), len(lone))
    ]


def test_the_brief_counts_themes_and_form_letters(page):
    for name, requests in THEMES.items():
        theme = page.locator("#theme-by-theme article", has=page.locator("h3", has_text=name))
        assert numbers(theme.locator("small").text_content()) == [people(asking(*requests))]
        assert theme.locator(".reason").all_text_contents() == [
            f"{people(asking(each)):,} {each}" for each in requests[:2]
        ]
        assert numbers(" ".join(theme.locator(".onward").all_text_contents())) == ([1] if requests[2:] else [])
    assert numbers(page.locator("#letters .entry").text_content()) == [people(asking(POOL)), 1]


@pytest.mark.parametrize(
    ("state", "passes"),
    [
        ({}, lambda filing: True),
        ({"group": "South"}, lambda filing: filing.ward == "South"),
        ({"score": 0.5}, lambda filing: filing.score >= 0.5),
        ({"label": "testimony"}, lambda filing: docket.NO_CAR in filing.reasons),
        ({"search": "bus nurses"}, lambda filing: docket.NURSES in filing.reasons),
    ],
    ids=["all", "group", "score", "label", "search"],
)
def test_requests_count_only_the_people_who_pass_the_filters(page, state, passes):
    among = [each for each in READ if each.request and passes(each)]
    requests = {each.request for each in among}
    visit(page, view="requests", **state)
    assert tallies(page) == [[len(requests), people(among)]]
    lone = {request for request in requests if people(asking(request, among=among)) == 1}
    if lone:
        assert numbers(page.locator("#view summary").inner_text()) == [len(lone)]
        assert set(check_cards(page, "#view", among)) == requests - lone
        page.click("#view summary")
        expect(page.locator("#view details h3 a:not(:empty)")).to_have_count(len(lone))
    assert sorted(check_cards(page, "#view", among)) == sorted(requests)


def test_a_theme_counts_its_people_requests_and_comments(page):
    for name in [*THEMES, "In no theme"]:
        members = [each for each in READ if each.theme == name]
        requests = {each.request for each in members} - {""}
        page.locator(".chart a", has_text=name).click()
        expect(page.locator("#view h2")).to_have_text(name)
        assert tallies(page) == [[people(members), len(members)], [len(requests), people(asking(*requests))]]
        assert set(page.locator("#view .theme > .breakdown > span").all_text_contents()) == by_ward(members)
        assert set(check_cards(page, "#view")) >= {each for each in requests if people(asking(each)) > 1}
        left = page.locator("#view .quotations .more").all_inner_texts()
        assert page.locator("#view .entry").count() + sum(numbers(" ".join(left))) == len(members)
        page.go_back()


def test_a_request_counts_its_reasons_objections_and_opponents(page):
    senders = asking(KEEP)
    page.locator("#disputes h3 a").first.click()
    expect(page.locator("#view h2")).to_have_text(KEEP)
    assert tallies(page) == [[people(senders)] * 2, [2, people(asking(SCRAP, SELL))], [len(senders)]]
    for part, reasons in [(".why", [docket.NURSES, docket.NO_CAR]), (".objections", [COSTLY])]:
        givers = [[each for each in senders if reason in each.reasons] for reason in reasons]
        assert page.locator(f"#view {part} .reason b").all_inner_texts() == [str(people(each)) for each in givers]
        assert numbers(" ".join(page.locator(f"#view {part} summary").all_inner_texts())) == list(map(len, givers))
    assert check_cards(page, "#view .opponents") == [SCRAP, SELL]


def test_a_form_letter_counts_its_senders_and_keeps_what_they_added(page):
    senders = asking(POOL)
    visit(page, view="letters")
    assert tallies(page) == [[1, people(senders)]]
    assert numbers(" ".join(page.locator("#view :is(.count, .adders, summary)").all_inner_texts())) == [
        *(people(senders), 1, len(senders))
    ]
    assert set(page.locator("#view .breakdown > span").all_text_contents()) == by_ward(senders)
    expect(page.locator("#view .added")).to_have_text(senders[1].after)
    visit(page, view="requests", rank="distinct")
    expect(page.locator("#view h3").first).to_have_text(KEEP)


def test_search_finds_whole_words_and_phrases_and_marks_them(page):
    for search, remarks, marked in [
        ("ai", ["AI wrote"], {"AI"}),
        ('"digital ID"', ["digital\nID"], {"digital\nID"}),
        ("ID digital", ["digital\nID", "My ID"], {"digital", "ID"}),
        ("“not digital”", ["not digital"], {"not digital"}),
        ("tele*", ["telephone"], {"telephone"}),
        ("公交", ["公交"], {"公交"}),
        ("it’s", ["It&#39;s"], {"It's"}),
        ("(a|b)+", [], set()),
    ]:
        found = [each for each in READ if any(remark in each.text for remark in remarks)]
        page.fill("[name=search]", search)
        expect(page.locator("#view .tally")).to_contain_text(search)
        assert tallies(page)[0][-2:] == [len(found), people(found)]
        assert page.locator("#view .id").all_inner_texts() == [each.id for each in found]
        assert set(page.locator("#view mark.hit").all_text_contents()) == marked
        assert set(page.locator("#view .breakdown > span").all_text_contents()) == {
            f"{theme} {people(each for each in found if each.theme == theme)}"
            for theme in {each.theme for each in found}
        }
