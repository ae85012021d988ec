import io

import pytest

from gmam.report.view import render, write_html
from processing.documents import InputError

MARKUP = "</div><script>alert(1)</script><img src=x onerror=alert(2)>"


def document_of(parts, links=(), label="fact", **others):
    text = " ".join(parts)
    components = [{"start": text.index(part), "end": text.index(part) + len(part), "label": label} for part in parts]
    relations = [{"source": source, "target": target, "label": label} for source, target, label in links]
    return {"id": "a", "text": text, "components": components, "relations": relations, **others}


@pytest.fixture
def show(tmp_path, open_page):
    def show(*documents):
        with (tmp_path / "view.html").open("w", encoding="utf-8") as stream:
            write_html(iter(documents), stream)
        return open_page(tmp_path / "view.html")

    return show


def test_the_highlighted_text_stands_beside_its_graph(show):
    parts = ["🚌 Nurses use it.", "Keep the bus.", "It runs empty."]
    page = show(document_of(parts, [(0, 1, "supports"), (2, 1, "attacks")]))
    assert page.locator(".text").text_content() == " ".join(parts)
    assert page.locator("mark").all_text_contents() == parts
    assert page.locator(".node").all_inner_texts() == [f"{n + 1} fact {parts[n]}" for n in (1, 0, 2)]
    assert page.locator(".support .link").inner_text() == "supports → 2"
    assert page.locator(".attack .link").inner_text() == "attacks → 2"
    text, graph = page.locator(".text").bounding_box(), page.locator(".graph").bounding_box()
    assert text["x"] + text["width"] <= graph["x"] and text["y"] == graph["y"]


def test_every_reason_hangs_from_the_node_that_it_argues_for(show):
    parts = [f"Step {number}." for number in range(9)]
    links = [(1, 0, "reason"), (8, 0, "reason"), *((number + 1, number, "reason") for number in range(1, 7))]
    page = show(document_of(parts, links))
    drawn = page.locator("li li").evaluate_all(
        "rows => rows.map((row) => [row, row.parentElement.parentElement].map("
        "(each) => parseInt(each.querySelector('.label').textContent) - 1))"
    )
    assert sorted(drawn) == sorted([source, target] for source, target, _ in links)


def test_users_text_stays_text(show):
    label = f'">{MARKUP}'
    page = show(document_of([MARKUP, "Yes."], [(1, 0, label)], label, id=MARKUP, flags=[MARKUP]))
    assert page.locator("script, img").count() == 0
    assert page.locator("mark").first.text_content() == MARKUP.replace("</div>", "\n")


def test_a_forms_markup_is_resolved_once(show):
    page = show(document_of(["Stop printing &lt;b&gt; on bills.<br/>It&#39;s rude."]))
    assert page.locator("mark").text_content() == "Stop printing <b> on bills.\nIt's rude."


def test_every_link_is_drawn_once_in_a_cycle_or_a_long_chain():
    parts = [f"Step {number}." for number in range(1500)]
    links = [(number, (number + 1) % len(parts), "reason") for number in range(len(parts))] + [(0, 5, "reason")]
    assert render(document_of(parts, links))._repr_html_().count('class="link"') == len(links)


def test_overlapping_components_leave_the_text_whole(show):
    components = [{"start": 0, "end": 8, "label": "a"}, {"start": 5, "end": 13, "label": "b"}]
    page = show({"text": "Keep the bus.", "components": components, "relations": []})
    assert page.locator(".text").text_content() == "Keep the bus."
    assert page.locator(".node").all_inner_texts() == ["1 a Keep the", "2 b the bus."]


def test_a_notebook_gets_one_document_or_several_without_their_other_columns():
    document = document_of(["Keep the bus."], meta={"Name": "private"})
    assert render(document)._repr_html_().count("<article") == 1
    html = render([document, {"text": ""}])._repr_html_()
    assert html.count("<article") == 2 and "<style>" in html and "private" not in html
    with pytest.raises(InputError, match="not a text"):
        render("Keep the bus.")


def test_no_documents_make_a_whole_page():
    stream = io.StringIO()
    write_html([], stream)
    assert stream.getvalue().startswith("<!doctype html>") and stream.getvalue().endswith("</html>")
