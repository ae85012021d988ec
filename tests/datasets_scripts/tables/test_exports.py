"""Invented tables in the forms that survey tools and consultation sites export, as CSV and as workbooks."""

import csv
import json

import openpyxl
import pytest

from datasets_scripts.reading import ReadOptions, read_documents
from processing.documents import InputError

VIEWS = [
    "Keep the night bus, because nurses need it.",
    "The fares are too high for students",
    "Why close the pier when it pays for itself?",
    "MEND THE STEPS BEFORE SOMEONE FALLS",
    "We have no other way home. Please think again.",
    "Light the park, since children cross it.",
]
SHORT = ["More buses", "Lower fares", "Fix potholes", "Ban cars", "Safer crossings", "Plant trees"]
NAMES = ["Ann Lee", "Bo van Dam", "cy ray", "Di O'Neil", "ED FOX", "Flo Li"]
GROUPS = ["Friends of the Earth", "", "Society for the Care of Old Piers", "Acme Ltd.", "", "Ely parish council"]
TOWNS = ["Ely", "Rye", "Newcastle upon Tyne", "Ely", "Stoke-on-Trent", "Hull"]
EMAILS = [f"person{n}@example.org" for n in range(6)]
DATES = [f"2025/03/0{n} 9:15:0{n} AM GMT+1" for n in range(1, 7)]
NUMBERS = [str(n) for n in range(1, 7)]
CODES = [f"AB-25-000{n}" for n in NUMBERS]
RATINGS = ["Strongly agree", "Tend to agree", "Neither agree nor disagree", "Agree", "Don't know", "Tend to disagree"]
ROLES = ["I live in the area", "I run a business here"] * 2 + ["I live in the area", "I come here on holiday"]
BOXES = ["To get to work", "To visit friends, or family", "To go to the shops"]
LETTER = "Save the pool. Our children learn to swim there."


def ticks(separator, end=""):
    return [separator.join(BOXES[n] for n in boxes) + end for boxes in ([0], [0, 1], [1, 2], [0, 2], [2], [0, 1, 2])]


def table(*columns):
    """Each column is its headings, then its cells or the one value that fills them."""
    filled = [[*column[:-1], *([column[-1]] * 6 if isinstance(column[-1], str) else column[-1])] for column in columns]
    return [list(row) for row in zip(*filled, strict=True)]


@pytest.fixture(params=["csv", "xlsx"])
def read(request, tmp_path):
    def read(rows, **options):
        path = tmp_path / f"in.{request.param}"
        if request.param == "csv":
            with path.open("w", newline="", encoding="utf-8") as stream:
                csv.writer(stream).writerows(rows)
        else:
            workbook = openpyxl.Workbook()
            for row in rows:
                workbook.active.append(row)
            workbook.save(path)
        return list(read_documents(path, ReadOptions(**options)))

    return read


def texts(documents):
    return [document["text"] for document in documents]


QUALTRICS = table(
    ("StartDate", "Start Date", DATES),
    ("Status", "Response Type", "IP Address"),
    ("IPAddress", "IP Address", [f"192.0.2.{n}" for n in NUMBERS]),
    ("ResponseId", "Response ID", CODES),
    ("Q1", "Why do you ride? - Selected Choice", ticks(",")),
    ("Q2", "The fares are fair.", RATINGS),
    ("Q3", "Please tell us what should change.", VIEWS),
)
EXPORTS = {
    "Qualtrics": [*QUALTRICS[:2], [json.dumps({"ImportId": name}) for name in QUALTRICS[0]], *QUALTRICS[2:]],
    "Qualtrics without import ids": QUALTRICS,
    "SurveyMonkey in French": table(
        ("respondent_id", "", CODES),
        ("Vos idées ?", "Réponse ouverte", VIEWS),
        ("Quel âge avez-vous ?", "18-24", ["18-24", ""] * 3),
        ("", "25 ou plus", ["", "25 ou plus"] * 3),
    ),
    "Google Forms": table(
        ("Timestamp", DATES),
        ("Username", EMAILS),
        ("Your name (optional)", NAMES),
        ("Why do you ride?", ticks(";")),
        ("What should change?", VIEWS),
        ("Consent", "I agree that my answers may be published."),
    ),
    "Microsoft Forms": table(
        ("ID", CODES),
        ("Start time", DATES),
        ("Email", "anonymous"),
        ("Name", ""),
        ("Why do you ride?", ticks(";", ";")),
        ("Which best describes you?", ROLES),
        ("Tell us more\xa0", VIEWS),
    ),
    "Citizen Space": table(
        ("What is your name? - Name", NAMES),
        ("What is your organisation? - Organisation", GROUPS),
        ("Do you agree? - Agreement", RATINGS),
        ("Do you agree? - Please give your reasons", VIEWS),
        ("Upload a file - File", ["Not Answered"] * 5 + ["our full response to the plan.pdf"]),
        ("Response ID", CODES),
        ("Citizen Space Version", "v7.1.2"),
        ("Consultation State", "open"),
    ),
    "regulations.gov": table(
        ("Document ID", CODES),
        ("Docket ID", "AB-25"),
        ("Title", [f"Comment submitted by {name}" for name in NAMES]),
        ("Reason Withdrawn", ["It was sent to the wrong docket."] + [""] * 5),
        ("Comment on Document ID", "AB-25-0000"),
        ("Comment", VIEWS),
        ("Abstract", ["The agency proposes to raise the fee."] + [""] * 5),
    ),
    "a petition": table(
        ("Name", NAMES), ("City", TOWNS), ("Job title", "Bus driver"), ("Signed On", DATES), ("Reason", VIEWS)
    ),
    "questions under short names": table(
        ("who", "What is your name?", NAMES), ("change", "What should change?", VIEWS)
    ),
    "a question under a code": table(("Q1", "What should change?", VIEWS)),
    "names under codes": table(("Q1", "Your town", TOWNS), ("Q2", "Your views on the plan", VIEWS)),
    "a long heading": table(("Thoughts on the proposed changes to the night ferry timetable", VIEWS)),
    "comments above": [["# Exported: 2025-03-09"], ["# Source: the clerk"], *table((VIEWS,))],
    "a rule under the header": table(("Ref", "---", CODES), ("Comment", "---", VIEWS)),
    "groups over names": table(("About you", "Name", NAMES), ("", "Town", TOWNS), ("Views", "Comment", VIEWS)),
    "statements as headings": table(("Ref", CODES), ("The fee is fair.", RATINGS), ("The plan will work.", VIEWS)),
    "an unnamed index": table(("", NUMBERS), ("Ort", TOWNS), ("Ihre Meinung zum neuen Fahrplan", VIEWS)),
    "details above": [
        ["Survey:", "Night buses"],
        ["Exported:", "2025-03-09"],
        [],
        *table(("Nr", CODES), ("Beitrag", VIEWS)),
    ],
    "details in German, with no gap": [["Stand:", "09.03.2025"], *table(("Kennung", CODES), ("Beitrag", VIEWS))],
    "details over no header": [["Exported:", "2025-03-09"], [], *table((NAMES,), (VIEWS,))],
    "groups over names in Spanish": table(
        ("Persona", "Número", CODES), ("", "Ciudad", TOWNS), ("Tema", "Aporte", VIEWS)
    ),
    "a heading that names a plan": table(("Your opinion of the Local Plan", VIEWS)),
    "a question that names a plan": table(("Which of the Local Plan options would suit you best?", VIEWS)),
    "a title over one column": [["Night buses"], [], *table(("What should change?", VIEWS))],
    "a title over an unfamiliar name": [["Ferry Survey 2025"], [], *table(("Uwagi", VIEWS))],
    "a title over a code": [["Comments on the ferry"], [], *table(("Q1", "What should change?", VIEWS))],
    "a note over one column": [["Names were removed by the clerk."], [], *table(("What should change?", VIEWS))],
    "a question over no header": [["What do residents want?"], [], *table((NAMES,), (VIEWS,))],
    "names that sound like answers": table(("Support", RATINGS), ("No", NUMBERS), ("Reactie", VIEWS)),
    "no header, and a last column that starts empty": table((NAMES,), (VIEWS,), (["", "Ely", *["Rye"] * 4],)),
    "notes below": [*table(("Ref", CODES), ("Comment", VIEWS)), [], ["Names were removed by the clerk."], ["May"]],
    "cells that sound like names": table(("Channel", "Email"), ("Type", "Comment"), ("Text", VIEWS)),
    "no header, and a cell that sounds like a name": table(("Email",), (VIEWS,)),
    "no header": table((NAMES,), (TOWNS,), (VIEWS,)),
    "no header, and ids": table((CODES,), (VIEWS,)),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_answers_and_nothing_else(read, name):
    documents = read(EXPORTS[name])
    assert texts(documents) == VIEWS
    if any(CODES[0] in row for row in EXPORTS[name]):
        assert [document["id"] for document in documents] == CODES
    else:
        assert [document["id"].removeprefix("in-") for document in documents] == NUMBERS


@pytest.mark.parametrize("first", ["Why close the pier?", "No", "Comments", "More buses", ""])
@pytest.mark.parametrize("header", [["Name", "What should change?"], ["", "Comment"], ["Name", "Q1"]])
def test_a_first_answer_is_no_second_header(read, header, first):
    assert texts(read([header, ["Ann", first], *table((NAMES,), (VIEWS,))])) == [first, *VIEWS]


@pytest.mark.parametrize("first", ["Jobs", "Views", "Email"])
@pytest.mark.parametrize("header", ["Comment", "What do you value most?"])
def test_a_first_answer_that_is_a_familiar_name_is_read(read, header, first):
    assert texts(read(table((header, first, VIEWS)))) == [first, *VIEWS]


@pytest.mark.parametrize("answers", [SHORT, [view.rstrip(".") for view in VIEWS], [LETTER] * 6])
def test_a_lone_column_without_a_header_keeps_its_first_row(read, answers):
    assert texts(read(table((answers,)))) == answers


@pytest.mark.parametrize(
    "first",
    [
        "Why close the ferry when nurses rely on it?",
        "What a waste of money this plan is",
        "If you close the ferry, nurses cannot get home.",
        "The cuts are cruel. Who asked for them?",
        "Your idea is bad and should be dropped",
        "Comments of the Harbour Trust on the ferry plan",
        "Warum wird der Steg geschlossen, obwohl er sich lohnt?",
        "Pourquoi fermer la jetée alors qu'elle est rentable ?",
        "¿Por qué cerrar el muelle si es rentable?",
    ],
)
def test_a_first_answer_that_sounds_like_a_heading_is_read(read, first):
    assert texts(read(table((first, VIEWS)))) == [first, *VIEWS]


def test_a_survey_of_closed_questions_is_refused(read):
    with pytest.raises(InputError, match="--text-column"):
        read(table(("Town", TOWNS), ("Who are you?", ROLES), ("Consent", "I agree that this may be published.")))


@pytest.mark.parametrize(
    "first", ["No", "N/A", "Agree", "Thanks!", "Response to the consultation on ferries from Ely parish council"]
)
@pytest.mark.parametrize("before", [[], [NAMES], [CODES]], ids=["alone", "names", "ids"])
def test_a_first_answer_is_not_taken_for_the_header(read, before, first):
    answers = [first, *VIEWS[1:]]
    assert texts(read(table(*zip(before), (answers,)))) == answers


@pytest.mark.parametrize("header", ["text", "Answer", "Uwagi", "Why?", "Co należy zmienić?"])
@pytest.mark.parametrize("start", [["No"], ["", "Rubbish"], ["", "Why close the pier?", "No", ""]], ids=len)
def test_an_ordinary_header_is_no_doubt_and_costs_no_answer(read, header, start):
    assert texts(read([[cell] for cell in [header, *start, *VIEWS]])) == [*filter(None, start), *VIEWS]


def test_a_late_answer_that_is_a_familiar_name_is_no_header(read):
    answers = [*SHORT[:2], "Jobs", *SHORT[2:], "Feedback", *SHORT[:2]]
    assert texts(read([[answer] for answer in answers])) == answers


@pytest.mark.parametrize("before", [[], [NAMES]], ids=["alone", "names"])
@pytest.mark.parametrize("first", ["Changes to the ferry", "Good idea"])
def test_a_first_row_that_may_be_either_is_a_doubt(read, before, first):
    rest = [VIEWS[0], VIEWS[1], VIEWS[4], VIEWS[5], LETTER]
    rows = table(*zip(before), ([first, *rest],))
    with pytest.raises(InputError, match="could be a title, a heading or an answer.*--header-row"):
        read(rows)
    assert texts(read(rows, header_row=0)) == [first, *rest]
    assert texts(read(rows, header_row=1)) == texts(read(rows, text_columns=[first])) == rest


def test_a_header_that_may_be_an_answer_is_named(read, caplog):
    caplog.set_level("INFO")
    assert texts(read(table(("Rubbish", VIEWS)))) == VIEWS
    assert "'Rubbish' is read as a heading" in caplog.text and "--header-row" in caplog.text


@pytest.mark.parametrize(("row", "first"), [(1, "Why?"), (2, "Why?"), (3, "Why?"), (4, VIEWS[0])])
def test_the_header_row_is_counted_as_the_file_counts_it(read, row, first):
    documents = read([["Responses"], [], [], ["Why?"], *table((VIEWS,))], header_row=row)
    assert (texts(documents)[0], texts(documents)[-6:]) == (first, VIEWS)


def test_a_second_table_is_refused(read):
    with pytest.raises(InputError, match="second table"):
        read([*table(("Ref", CODES), ("Comment", VIEWS)), [], *table(("Feedback", VIEWS), ("Entry ID", CODES))])


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("What would improve your town?", SHORT),
        ("Which issue should we address?", SHORT),
        ("What should we spend more on?", [answer.title() for answer in SHORT]),
        ("Subject", [VIEWS[0], VIEWS[4], VIEWS[5], "", "", ""]),
        ("Anything else?", ["No", "See above", "See above", "See above", "N/A", VIEWS[0]]),
        ("Your message", [LETTER] * 6),
        ("Your views on the plan", [LETTER] * 5 + [VIEWS[0]]),
        ("意见", ["多开夜班车", "请降低学生的票价", "请修好码头的台阶", "", "", ""]),
    ],
)
def test_a_second_column_of_answers_is_read(read, name, answers):
    documents = read(table(("id", CODES), ("Why?", VIEWS), (name, answers)))
    assert [d["text"] for d in documents if d["meta"]["column"] == name] == list(filter(None, answers))


@pytest.mark.parametrize("position", [0, 200, 400])
def test_a_campaign_is_read_wherever_its_copies_stand(read, position):
    answers = ["Please keep the night bus running."] * 400
    answers[position:position] = VIEWS
    rows = [["What do you think?", "Anything else?"], *([answer, ""] for answer in answers), ["", VIEWS[0]]]
    assert texts(read(rows)) == [*answers, VIEWS[0]]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Officer response", VIEWS[::-1]),
        ("Response", VIEWS[::-1]),
        ("Comment (translated)", VIEWS[::-1]),
        ("Petition", LETTER),
        (
            "Proposed location",
            [f"It is too close to the {place}" for place in ("inn", "pier", "mill", "zoo", "bay", "dam")],
        ),
        ("Which best describes you?", [*ROLES[:5], "I moved away when the bus was cut."]),
    ],
)
def test_a_column_that_may_hold_answers_is_a_doubt(read, name, cells):
    with pytest.raises(InputError, match="unclear whether .* in 3 .*beside 2 'Comment'.*--text-column"):
        read(table(("id", CODES), ("Comment", VIEWS), (name, cells)))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Telefon", [f"0770090012{n}" for n in NUMBERS]),
        ("Contact no", [f"770090012{n}" for n in NUMBERS]),
        ("Ref", [f"+44 7700 90012{n}" for n in NUMBERS]),
        ("Respondent ID", EMAILS),
        ("ID", NAMES),
        ("Student ID", [f"S-100{n}" for n in NUMBERS]),
        ("NI number", [f"QQ12345{n}C" for n in NUMBERS]),
        ("Postcode", [f"E{n}" for n in NUMBERS]),
        ("IP", [f"192.0.2.{n}" for n in NUMBERS]),
        ("Handle", [f"{name}_1985" for name in ("ann", "bo", "cy", "di", "ed", "flo")]),
    ],
)
def test_personal_data_is_no_id(read, name, cells):
    assert [document["id"] for document in read(table((name, cells), ("Comment", VIEWS)))][:2] == ["in-1", "in-2"]


@pytest.mark.parametrize("questions", [1, 60, 440])
def test_a_wide_table_gives_output_in_proportion(read, questions):
    answers = [(f"Why {n}?", VIEWS) for n in range(questions)]
    rows = table(("id", CODES), *answers, *((f"Town {n}", TOWNS) for n in range(499 - questions)))
    documents = read(rows)
    assert len(documents) == 6 * questions
    assert len(json.dumps(documents)) < 5 * len(json.dumps(rows))
    assert documents[0]["meta"]["Town 0"] == "Ely"
