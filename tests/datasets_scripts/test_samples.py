"""Each file in tests/samples shows one hard form that users' files take."""

from pathlib import Path

import pytest

from datasets_scripts.reading import read_documents
from processing.documents import InputError

SAMPLES = Path(__file__).parents[1] / "samples"


def read(name):
    return list(read_documents(SAMPLES / name))


def ids(documents):
    return [document["id"] for document in documents]


def graph(document):
    return (
        [(c["label"], c["start"], c["end"], c["text"]) for c in document["components"]],
        [(r["source"], r["target"], r["label"]) for r in document["relations"]],
    )


def test_the_header_is_found_under_another_table():
    documents = read("false-header.csv")
    assert ids(documents) == ["PK-9-01", "PK-9-02", "PK-9-03"]
    assert documents[0]["text"].startswith("Keep evening parking free.")
    assert (documents[1]["text"], documents[1]["meta"]) == ("N/A", {"Kind": "Post", "Pages": "2"})


def test_an_index_of_titles_is_refused():
    with pytest.raises(InputError, match="--text-column.*'Entry ID'.*'Entry title'.*'Abstract'.*'Link'"):
        read("index-only.csv")


def test_a_bulk_export(caplog):
    caplog.set_level("INFO")
    documents = read("bulk-export.csv")
    assert ids(documents) == [f"LB-4-00{number}" for number in range(1, 7)]
    assert documents[0]["text"] == documents[5]["text"] == ""
    assert documents[1]["text"] == "Open the library on Sundays.\n\nShift workers have no other free day.  "
    assert documents[4]["meta"]["Copies"] == "340"
    (notice,) = caplog.messages
    assert "'Comment Body'" in notice and "'Entry ID'" in notice


def test_a_survey_gives_a_document_for_each_answer():
    documents = read("survey.csv")
    sixth, eighth = "Anything else: (column 6)", "Anything else: (column 8)"
    assert [(d["meta"]["respondent"], d["meta"].get("column"), d["text"][:7]) for d in documents] == [
        ("F01", "Why?", "The lan"),
        ("F01", eighth, "Run a n"),
        ("F02", "Why?", "Die Zuf"),
        ("F03", sixth, "- Add b"),
        ("F04", None, ""),
        ("F05", "Why?", "Cafés e"),
        ("F05", sixth, "Let tax"),
        ("F05", eighth, "Tickets"),
    ]
    assert len(set(ids(documents))) == 8


def test_markup_in_cells_is_kept():
    documents = read("markup.csv")
    assert ids(documents) == ["m1", "m2", "m3", "m4"]
    assert "<br/><br/>It&#39;s" in documents[0]["text"]
    assert "<5 m long, and charge those >" in documents[2]["text"]


def test_form_letters_are_all_read():
    documents = read("form-letters.jsonl")
    assert ids(documents) == ["p1", "p2", "p3", "p4", "p5", "p6"]
    assert documents[2]["text"].split() == documents[0]["text"].split()
    assert documents[2]["text"].count("\n") == 3


def test_an_api_page():
    documents = read("api-page.json")
    assert ids(documents) == ["WT-7-0002", "WT-7-0003", "WT-7-0004"]
    assert [document["text"][:8] for document in documents] == ["Lift the", "", "Mend the"]


def test_nested_responses_carry_their_case():
    assert [(d["id"], d["text"][:7], d["meta"]["topic"]) for d in read("nested.json")] == [
        ("case-1-a", "Leave t", "Street lighting after midnight"),
        ("case-1-b", "DIM THE", "Street lighting after midnight"),
        ("case-3-a", "Collect", "Bin collections"),
    ]


def test_a_letter():
    (document,) = read("letter.txt")
    assert (document["id"], document["text"]) == ("letter", (SAMPLES / "letter.txt").read_bytes().decode())


@pytest.mark.parametrize("name", ["brat", "brat/ferry.txt", "brat/ferry.ann"])
def test_brat(name, caplog):
    (document,) = read(name)
    assert document["id"] == "ferry"
    assert graph(document) == (
        [
            ("Claim", 21, 48, "The late ferry should stay."),
            ("Premise", 50, 90, "Nurses, as the survey shows, rely on it."),
            ("Premise", 92, 122, "It sails half empty in winter."),
        ],
        [(1, 0, "supports"), (2, 0, "attacks")],
    )
    assert document["components"][0]["attributes"] == {"Stance": "For"}
    assert "Discontinuous spans" in caplog.text


def test_prodigy(caplog):
    documents = read("prodigy.jsonl")
    assert ids(documents) == ["prodigy-1", "prodigy-3", "prodigy-5"]
    assert list(map(graph, documents)) == [
        (
            [("claim", 0, 22, "Abran la piscina antes"), ("premise", 31, 55, "al mediodía quema el sol")],
            [(1, 0, "support"), (1, 0, "cause")],
        ),
        ([], []),
        ([("claim", 0, 14, "Pinten el faro"), ("premise", 16, 34, "Costaría demasiado")], [(1, 0, "attack")]),
    ]
    assert "rows, left out: 2" in caplog.text


def test_label_studio(caplog):
    documents = read("label-studio.json")
    assert ids(documents) == ["11", "12"]
    assert list(map(graph, documents)) == [
        (
            [("Claim", 3, 24, "Build the cycle lane."), ("Premise", 25, 51, "Children ride there daily.")],
            [(1, 0, "supports")],
        ),
        (
            [("Claim", 2, 19, "Fell the old elm."), ("Premise", 20, 36, "Owls nest in it.")],
            [(1, 0, "attacks")],
        ),
    ]
    assert "never annotated, left out: 1" in caplog.text


def test_xaif():
    (document,) = read("xaif.json")
    assert document["id"] == "xaif"
    assert graph(document) == (
        [
            ("", 11, 36, "We should roof the market"),
            ("", 41, 64, "it rains most Saturdays"),
            ("", 69, 96, "that's our only trading day"),
            ("", 109, 134, "We could never afford one"),
        ],
        [(1, 0, "inference"), (2, 0, "inference"), (3, 0, "conflict")],
    )
