from pathlib import Path

import pypdf
import pytest
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, NumberObject, TextStringObject

from datasets_scripts.reading import read_documents
from processing.documents import InputError

FAULTS = Path(__file__).parents[2] / "samples/faults"
HEIGHT = 792
BODIES = [
    ["We have read the draft timetable with care, and we thank you for it.", "We ask that the council should not"],
    ["close the night ferry in the winter months, as nurses need it.", "The pier is dark, and so we also ask for"],
    ["new lights along the walkway.", "Two people fell there last year."],
]
BODY = " ".join(line for lines in BODIES for line in lines)


def names(**entries):
    values = (NameObject(f"/{value}") if type(value) is str else value for value in entries.values())
    return DictionaryObject(zip((NameObject(f"/{key}") for key in entries), values, strict=True))


def put(y, *lines, x=72, size=11, pitch=14):
    """Draw lines, the first of them `y` points below the page's top."""
    return "".join(
        f"BT /F1 {size} Tf {x} {HEIGHT - y - pitch * index} Td <{line.encode('cp1252').hex()}> Tj ET\n"
        for index, line in enumerate(lines)
    )


def letter(furniture):
    """Three pages, whose turns fall inside sentences. `furniture` draws on a page, given its number."""
    return [furniture(number) + put(120, *lines) for number, lines in enumerate(BODIES, 1)]


def make_pdf(pages):
    writer = pypdf.PdfWriter()
    font = names(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    for drawing in pages:
        page, content = writer.add_blank_page(612, HEIGHT), DecodedStreamObject()
        content.set_data(drawing.encode())
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        page.replace_contents(content)
    return writer


def words_of(path):
    (document,) = read_documents(path)
    return " ".join(document["text"].split())


@pytest.fixture
def read(tmp_path):
    def read(pages):
        (make_pdf(pages) if isinstance(pages, list) else pages).write(tmp_path / "a.pdf")
        return words_of(tmp_path / "a.pdf")

    return read


TIGHT = (
    "We are writing about the winter timetable. The council should keep the night ferry running all year. "
    "Nurses have no other way to get home after a late shift."
)
SAMPLES = {
    "letter-running-header.pdf": (
        "We have read the draft timetable with care and thank the council for the chance to reply to it. Our members "
        "use the crossing every day of the week. We ask that the council should not close the night ferry during the "
        "winter months. Nurses have no other way to get home after a late shift. The pier is also very dark in "
        "December, and for that reason the council must install new lights along the whole of the walkway. Two people "
        "fell there last year."
    ),
    "letter-tight-lines.pdf": TIGHT,
    "letter-copy-protected.pdf": TIGHT,
    "letter-ligatures.pdf": (
        "The office should define the fines first. Small firms find the fixed fee difficult to pay."
    ),
    "two-columns.pdf": (
        "The council should keep the night transport service. Nurses have no other way to get home after a late "
        "shift. Fares are already too high for most residents of the estate. The council should not raise the price "
        "of a day ticket."
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_samples(name):
    assert words_of(FAULTS / name) == SAMPLES[name]


@pytest.mark.parametrize("y", [40, 690, 750])
@pytest.mark.parametrize(
    "form",
    [
        *("{}", "- {} -", "–{}–", "[{}]", "{}/3", "{} of 3", "Page {}", "p. {}", "PAGE {} OF 3", "{} | P a g e"),
        *(
            "Seite {} von 3",
            "Página {} de 3",
            "Harbour Users Group | {}",
            "Harbour Users Group, page {}",
            "HUG-00004{}",
        ),
        *("Reply on the timetable Page {} of 3", "Harbour Users Group", "This reply may be published in full."),
    ],
)
def test_furniture_of_many_forms(read, form, y):
    assert read(letter(lambda number: put(y, form.format(number)))) == BODY


FURNITURE = {
    "roman numbers": lambda number: put(750, "i" * number, x=300),
    "numbers that start later": lambda number: put(700, str(number + 16), x=300),
    "on the second page alone": lambda number: put(72, "Ms Reed", "3 May 2024", "Page Two") if number == 2 else "",
    "unnumbered, on one page": lambda number: put(40, "Harbour Users Group") if number == 2 else "",
    "left and right pages": lambda number: put(40, "Harbour Users" if number % 2 else "Winter timetable"),
    "a title that changes": lambda number: (
        put(40, ["Fares", "Piers", "Lights"][number - 1]) + put(40, str(number), x=530)
    ),
    "where a body could begin": lambda number: put(80, "Harbour Users Group"),
    "two blocks": lambda number: put(700, "1 Quay Street", "www.example.org", size=8, pitch=10) + put(750, str(number)),
    "a browser's": lambda n: (
        put(20, "5/3/24, 9:41 AM", size=8) + put(775, "file:///a", size=8) + put(775, f"{n}/3", x=560)
    ),
    "three lines": lambda number: put(47, "Harbour Users Group", "Winter timetable", "May 2024"),
    "close above the body": lambda number: put(103, "Harbour Users Group", size=9),
    "a watermark": lambda number: "BT /F1 60 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT COPY) Tj ET\n",
    "tagged": lambda n: f"/Artifact <</Type/Pagination/Subtype/Header>> BDC {put(90, 'Once.') * (n == 1)} EMC\n",
}


@pytest.mark.parametrize("name", FURNITURE)
def test_furniture_in_many_places(read, name):
    assert read(letter(FURNITURE[name])) == BODY


@pytest.mark.parametrize("top", [45, 83])
@pytest.mark.parametrize(
    "first_lines",
    [
        ["I object to the closure."],
        ["I object to the closure.", ""],
        ["Dear council,", ""],
        ["Keep the ferry"],
        ["We the people of the island ask that you keep the night ferry and", "the bus that meets it."],
    ],
)
def test_a_body_that_repeats_itself_stays(read, first_lines, top):
    pages = [[*first_lines, f"I live in {town}.", "It is far.", "I walk.", "", "Yours faithfully"] for town in "ABB"]
    drawn = [put(top, *lines) + put(750, f"Page {number}") for number, lines in enumerate(pages, 1)]
    assert read(drawn).split() == " ".join(line for lines in pages for line in lines).split()


@pytest.mark.parametrize(
    "pages",
    [
        [[(83, f"Question {n}"), (111, "We agree.", "It is fair.")] for n in (1, 2, 3)],
        [[(83, "Save our ferry"), (111, "We need it.", "So do you."), (700, "Strongly agree")]] * 2,
        [[(672, "Our street has few cars.", "The number of homes on it is", "1")], [(83, "That is all.")]],
        [[(83, "The plan is wrong, as we showed on", "page 2."), (700, "2024")]],
        [[(42, "Keep the ferry.")]] * 2,
        [[(83, "Page 12", "Delete the table")]],
    ],
    ids=[
        "numbered headings",
        "a slogan and an answer",
        "a number in a sentence",
        "a reference and a year",
        "one line",
        "a page of the plan",
    ],
)
def test_what_only_looks_like_furniture_stays(read, pages):
    expected = " ".join(line for blocks in pages for _, *lines in blocks for line in lines)
    assert read(["".join(put(*block) for block in blocks) for blocks in pages]) == expected


@pytest.mark.parametrize("note", ["1 See the survey of May, which asked 200 people.", "Registered charity 123"])
def test_a_note_that_would_cut_a_sentence_goes_to_the_end(read, note):
    assert (
        read(letter(lambda number: put(700, note, size=9) * (number == 1) + put(750, str(number)))) == f"{BODY} {note}"
    )


def test_small_type_within_a_paragraph_stays_in_place(read):
    drawing = put(120, "We ask for") + put(148, "TWO THINGS", size=9) + put(162, "of the council.", "Thank you.")
    assert read([drawing]) == "We ask for TWO THINGS of the council. Thank you."


def test_a_page_that_is_turned(read):
    pdf = make_pdf([f"q 0 .75 -.75 0 612 0 cm {page} Q" for page in letter(lambda n: put(740, f"Page {n}"))])
    for page in pdf.pages:
        page.rotate(90)
    assert read(pdf) == BODY


LEFT = ["The council should keep the night", "ferry, since nurses have no other", "way to get home. It should not"]
RIGHT = ["raise the fares, which are too high", "for most who live here."]
CLOSING = "We thank the council for its time, and we look forward to its answer in the spring."
TITLE = "A reply from the Harbour Users Group to the council on its plan for the winter"


@pytest.mark.parametrize(
    "columns",
    [
        put(120, *LEFT) + put(120, *RIGHT, x=320),
        put(120, *RIGHT, x=320) + put(120, *LEFT),
        "".join(
            put(120 + 14 * row, *LEFT[row : row + 1]) + put(124 + 14 * row, *RIGHT[row : row + 1], x=320)
            for row in range(3)
        ),
    ],
    ids=["in order", "the right one first", "across"],
)
def test_columns(read, columns):
    assert read([put(400, CLOSING) + columns + put(100, TITLE)]) == " ".join([TITLE, *LEFT, *RIGHT, CLOSING])


@pytest.mark.parametrize(
    "rows",
    [
        [(["Keep the night ferry"], ["Agree with this plan"]), (["Raise the day fare"], ["Object to this plan"])] * 2,
        [(LEFT, RIGHT), (RIGHT, LEFT)],
        [(["1."], LEFT), (["2."], RIGHT)],
    ],
    ids=["short cells", "cells of prose", "a list"],
)
def test_a_table_is_read_by_rows(read, rows):
    cells = [
        (120 + 42 * row, x, cell) for row, pair in enumerate(rows) for x, cell in zip((72, 320), pair, strict=True)
    ]
    drawing = "".join(put(y, *cell, x=x) for y, x, cell in cells)
    assert read([drawing]) == " ".join(line for *_, cell in cells for line in cell)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Keep the trans-", "port."], "Keep the transport."),
        (["A long-term plan is a long-", "term gain."], "A long-term plan is a long-term gain."),
        (["It is well-", "known in mid-", "Wales."], "It is well-known in mid-Wales."),
        (["Both pre-", "and post-war homes."], "Both pre- and post-war homes."),
    ],
)
def test_a_hyphen_at_a_line_s_end(read, lines, expected):
    assert read([put(120, *lines)]) == read([put(120, line) for line in lines]) == expected


def test_what_was_typed_into_a_form(read):
    pdf = make_pdf([put(120, "What should change?")])
    answer = names(
        Subtype="Widget",
        FT="Tx",
        T=TextStringObject("answer"),
        V=TextStringObject("Keep the ferry."),
        DA=TextStringObject("/F1 11 Tf 0 g"),
        Rect=ArrayObject(map(NumberObject, (72, 630, 400, 650))),
    )
    fields = ArrayObject([pdf.add_annotation(0, answer).indirect_reference])
    pdf.root_object[NameObject("/AcroForm")] = names(Fields=fields, DR=pdf.pages[0]["/Resources"])
    assert read(pdf) == "What should change? Keep the ferry."


def test_a_password_is_asked_for(read):
    pdf = make_pdf([put(120, "Keep it.")])
    pdf.encrypt("secret")
    with pytest.raises(InputError, match="locked with a password"):
        read(pdf)


def test_a_scan_with_stamped_page_numbers_is_still_a_scan(read):
    with pytest.raises(InputError, match="may be a scan"):
        read([put(750, f"Page {number}") for number in (1, 2)])


def test_glyph_numbers_are_not_taken_for_letters(read):
    with pytest.raises(InputError, match="fonts don't say which letters"):
        read([put(120, "".join(chr(ord(letter) - 29) for letter in "Keep the night ferry running"))])
