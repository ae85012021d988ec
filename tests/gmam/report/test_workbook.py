"""An analyst's round: write the workbook, edit it, and give it back. The comments are invented."""

import json
import re

import openpyxl
import pytest

import gmam
from gmam.analysis.meaning import Meaning

BUS, SCRAP, POOL = "Keep the night bus.", "Scrap the night bus.", "Open the swimming pool in winter."
ROOF, FORMULA = "Repair the library roof.", '=HYPERLINK("x") _x000D_ should be banned.'
NURSES, CHILDREN = "Nurses ride the bus home.", "Children learn to swim there."
CODEBOOK = "name,description\nBuses,night bus services\nSwimming,the swimming pool\nLibrary,the library building\n"


def comment(id, request, reason=""):
    text = f"{request} {reason}".strip()
    components = [{"start": 0, "end": len(request), "label": "policy"}]
    if not reason:
        return {"id": id, "text": text, "components": components}
    components.append({"start": len(request) + 1, "end": len(text), "label": "fact"})
    return {
        "id": id,
        "text": text,
        "components": components,
        "relations": [{"source": 1, "target": 0, "label": "reason"}],
    }


COMMENTS = [
    comment("b1", BUS, NURSES),
    comment("b2", BUS),
    comment("b3", "Please keep the night bus."),
    comment("s1", SCRAP),
    comment("p1", POOL, CHILDREN),
    comment("p2", POOL),
    comment("r1", ROOF),
    comment("007", FORMULA),
]


@pytest.fixture(scope="module", autouse=True)
def one_meaning():
    meaning = Meaning()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("gmam.report.summarizing.Meaning", lambda *models: meaning)
        yield


@pytest.fixture(scope="module")
def first(one_meaning, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "themes.csv").write_text(CODEBOOK)
    report = gmam.summarize(COMMENTS, themes=folder / "themes.csv")
    report.save(folder / "summary.xlsx")
    return report, folder / "summary.xlsx"


class Analyst:
    def __init__(self, source, path):
        self.book, self.path = openpyxl.load_workbook(source), path

    def cell(self, sheet, text, column):
        header, *rows = self.book[sheet].iter_rows()
        return next(row for row in rows if row[0].value == text)[[each.value for each in header].index(column)]

    def type(self, sheet, text, column, value):
        self.cell(sheet, text, column).value = value

    def delete(self, sheet, text):
        self.book[sheet].delete_rows(self.cell(sheet, text, "gmam key").row)

    def run(self, comments=COMMENTS):
        self.book.save(self.path)
        return gmam.summarize(comments, themes=self.path)


@pytest.fixture
def analyst(first, tmp_path):
    return Analyst(first[1], tmp_path / "edited.xlsx")


def themes(report):
    return {theme["name"]: set(theme["documents"]) for theme in report["themes"]}


def requests(report):
    names = {None: None, **dict(enumerate(theme["name"] for theme in report["themes"]))}
    return {each["text"]: (names[each["theme"]], set(each["documents"])) for each in report["requests"]}


def test_a_codebook_gives_the_themes_and_requests_stand_under_them(first):
    report, _ = first
    assert list(themes(report).items()) == [
        ("Buses", {"b1", "b2", "b3", "s1"}),
        ("Swimming", {"p1", "p2"}),
        ("Library", {"r1"}),
    ]
    assert report["unthemed"] == {"count": 1, "documents": ["007"]}
    assert requests(report)[BUS] == ("Buses", {"b1", "b2", "b3"})
    assert requests(report)[FORMULA] == (None, {"007"})


def test_cells_stay_text(analyst):
    cells = [cell for sheet in analyst.book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith(("=", "007"))} == {"s"}


def test_sorting_filtering_and_notes_change_nothing(first, analyst):
    for sheet in analyst.book.worksheets[:4]:
        header, *rows = ([cell.value for cell in row] for row in sheet.iter_rows())
        sheet.delete_rows(1, sheet.max_row)
        for row in [["Draft 2"], ["notes", *header[::-1]], *(["checked", *row[::-1]] for row in rows[::-1])]:
            sheet.append(row)
        for row in sheet.iter_rows():
            for cell in row:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
        sheet.row_dimensions[3].hidden = True
    assert analyst.run() == first[0]


def test_found_themes_come_back_as_they_were(tmp_path):
    report = gmam.summarize(COMMENTS[:-1])
    report.save(tmp_path / "summary.xlsx")
    assert report["themes"] and gmam.summarize(COMMENTS[:-1], themes=tmp_path / "summary.xlsx") == report


@pytest.mark.parametrize("column", ["name", "id"])
def test_themes_are_renamed_and_merged(analyst, column):
    analyst.type("Themes", "Buses", "name", "Transport")
    analyst.type("Themes", "Library", "name", analyst.cell("Themes", "Swimming", column).value.lower())
    report = analyst.run()
    assert themes(report) == {"Transport": {"b1", "b2", "b3", "s1"}, "Swimming": {"p1", "p2", "r1"}}
    assert (requests(report)[BUS][0], requests(report)[ROOF][0]) == ("Transport", "Swimming")


def test_what_is_moved_takes_its_people_along(analyst):
    analyst.type("Requests", SCRAP, "theme", "Library")
    analyst.type("Quotations", "Please keep the night bus.", "request", POOL)
    analyst.type("Sentences", CHILDREN, "theme", "T1")
    report = analyst.run()
    assert themes(report) == {"Buses": {"b1", "b2", "p1"}, "Swimming": {"p1", "p2", "b3"}, "Library": {"r1", "s1"}}
    assert requests(report)[POOL] == ("Swimming", {"p1", "p2", "b3"})


def test_decisions_hold_for_new_comments_and_through_a_second_workbook(analyst, tmp_path):
    analyst.type("Requests", ROOF, "request", analyst.cell("Requests", POOL, "id").value)
    analyst.type("Requests", POOL, "request", "Look after public buildings")
    analyst.type("Themes", "Buses", "name", "Transport")
    analyst.delete("Quotations", SCRAP)
    more = [comment("n1", "Please repair the library roof."), comment("n2", "Make the night bus cheaper."), *COMMENTS]
    report = analyst.run(more)
    assert requests(report)["Look after public buildings"] == ("Swimming", {"p1", "p2", "r1", "n1"})
    assert requests(report)["Make the night bus cheaper."] == ("Transport", {"n2"})
    assert SCRAP not in requests(report)
    assert requests(analyst.run(more[:1])) == {"Look after public buildings": ("Swimming", {"n1"})}
    report.save(tmp_path / "second.xlsx")
    assert gmam.summarize(more, themes=tmp_path / "second.xlsx") == report


def test_a_notebook_shows_the_corrected_page(analyst, tmp_path, open_page):
    analyst.type("Requests", BUS, "request", "<b>Night</b> buses")
    (tmp_path / "notebook.html").write_text(analyst.run()._repr_html_(), encoding="utf-8")
    frame = open_page(tmp_path / "notebook.html").frame_locator("iframe")
    frame.get_by_role("link", name="<b>Night</b> buses").first.click()
    assert frame.locator("h2.subject").inner_text() == "<b>Night</b> buses"


def test_rows_are_added_and_deleted(analyst):
    analyst.book["Themes"].append(["Nurses", "nurses getting home"])
    analyst.book["Requests"].append(["Polite pleas"])
    analyst.type("Quotations", "Please keep the night bus.", "request", "Polite pleas")
    analyst.delete("Themes", "Library")
    analyst.delete("Requests", POOL)
    report = analyst.run()
    assert "b1" in themes(report)["Nurses"] and "Library" not in themes(report)
    assert (requests(report)["Polite pleas"], requests(report)[ROOF]) == ((None, {"b3"}), (None, {"r1"}))
    assert POOL not in requests(report)
    scrap = next(each for each in report["requests"] if each["text"] == SCRAP)
    assert {report["requests"][other]["text"] for other in scrap["opposes"]} == {BUS, "Polite pleas"}


def test_a_removed_request_does_not_come_back_in_other_words(analyst):
    analyst.delete("Requests", ROOF)
    report = analyst.run([*COMMENTS, comment("n1", "Please repair the library roof.")])
    assert not any({"r1", "n1"} & documents for _, documents in requests(report).values())


def test_a_change_of_capitals_is_a_new_name(analyst):
    analyst.type("Requests", ROOF, "request", ROOF.title())
    assert requests(analyst.run())[ROOF.title()] == ("Library", {"r1"})


def test_a_workbook_that_was_saved_is_not_overwritten(first, analyst):
    analyst.type("Themes", "Buses", "name", "Transport")
    analyst.run()
    with pytest.raises(gmam.InputError, match="your corrections"):
        first[0].save(analyst.path)
    assert "Transport" in themes(gmam.summarize(COMMENTS, themes=analyst.path))


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([("Requests", POOL, "theme", "Swiming")], "'Swiming' is not in the sheet Themes"),
        ([("Quotations", POOL, "request", "R99")], "not in the sheet Requests"),
        ([("Quotations", POOL, "quotation", ROOF)], "sort whole rows"),
        ([("Themes", "Library", "name", None)], "no name"),
        ([("Themes", "Library", "name", "T9")], "no row has the id"),
        ([("Themes", "Library", "gmam key", "x")], "gmam key was changed"),
        ([("Themes", "Swimming", "name", "Pools"), ("Themes", "Library", "name", "Swimming")], "old name of row 3"),
        ([("Themes", "Library", "name", "T2"), ("Themes", "Swimming", "name", "T3")], "circle"),
    ],
)
def test_a_doubtful_edit_is_named_by_sheet_and_row(analyst, edits, cause):
    for sheet, text, column, value in edits:
        (cell := analyst.cell(sheet, text, column)).value = value
    with pytest.raises(gmam.InputError, match=f"sheet '{sheet}', row {cell.row}: .*{re.escape(cause)}"):
        analyst.run()


def test_the_command_never_overwrites_corrections_nor_reads_them_as_comments(first, tmp_path, run_gmam):
    (tmp_path / "found.jsonl").write_text("\n".join(map(json.dumps, COMMENTS)))
    book = tmp_path / "summary.xlsx"
    for _ in range(2):
        status, output, _ = run_gmam("report", tmp_path, "--themes", first[1], "-o", book, "--json")
        assert status == 0 and json.loads(output) == first[0]
    before = book.read_bytes()
    status, _, errors = run_gmam("report", tmp_path, "--themes", book, "-o", book)
    assert status == 1 and "also an input" in errors[-1]
    for target in (book, tmp_path / "found.jsonl"):
        with pytest.raises(gmam.InputError, match="also an input"):
            gmam.summarize(tmp_path, themes=book).save(target)
    assert book.read_bytes() == before
    (tmp_path / "themes.csv").write_text(CODEBOOK)
    assert "among the inputs" in run_gmam("report", tmp_path, "--themes", tmp_path / "themes.csv")[2][-1]
