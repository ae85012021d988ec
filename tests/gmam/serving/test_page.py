import pytest
from playwright.sync_api import expect

TEXT = "Keep the ferry. Nurses rely on it. <img src=x onerror=alert(1)> But it costs too much. The town has no other."


@pytest.mark.parametrize("kind", ["biaffine"], indirect=True)
def test_a_pasted_text_shows_its_graph_and_the_slider_thins_it(browser, serve, predictor):
    url, page, incidents = (
        serve(predictor, max_bytes=1000),
        browser.new_page(viewport={"width": 360, "height": 700}),
        [],
    )
    page.on("pageerror", incidents.append)
    page.on("dialog", lambda dialog: (incidents.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith(url) or incidents.append(request.url))
    page.goto(url)
    graph, slider = page.locator("#graph"), page.get_by_label("Threshold")
    assert float(slider.input_value()) == predictor.model.config.link_threshold

    page.get_by_label("Paste a text").fill(TEXT)
    page.get_by_role("button", name="Show the graph").click()
    document = predictor(TEXT)
    expect(graph.locator("mark")).to_have_text([each["text"] for each in document["components"]], timeout=60_000)
    assert graph.locator(".text").text_content() == TEXT and not graph.locator("img").count()
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    middle = round(max(link["score"] for link in document["relations"]) / 2, 2)
    counts = []
    for threshold in (1, middle, 0):
        slider.fill("0.99")  # as in a drag, whose last place counts
        slider.fill(str(threshold))
        expect(graph).to_have_attribute("aria-busy", "false", timeout=60_000)
        assert page.locator("output").text_content() == f"{threshold:.2f}"
        counts.append(graph.locator(".link").count())
        assert counts[-1] == len(predictor(TEXT, threshold=threshold)["relations"])
    assert counts[0] < counts[1] < counts[2]

    page.get_by_label("Paste a text").fill(TEXT * 10)
    page.get_by_label("Paste a text").press("Control+Enter")
    expect(page.get_by_role("status")).to_contain_text("over the limit of 1,000 bytes", timeout=60_000)
    expect(graph).to_be_empty()
    page.close()
    assert incidents == []
