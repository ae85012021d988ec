"""The tables in tests/samples/faults, each of which invites one wrong guess."""

from pathlib import Path

import pytest

from datasets_scripts.reading import ReadOptions, read_documents
from gmam.screening.rows import row_id
from processing.documents import InputError

FAULTS = Path(__file__).parents[2] / "samples" / "faults"
FERRY = "The council should keep the night ferry because nurses rely on it"


def read(name, **options):
    return list(read_documents(FAULTS / name, ReadOptions(**options)))


@pytest.mark.parametrize(
    ("name", "rows", "texts", "first"),
    [
        ("surveymonkey-two-headers.csv", 5, 10, FERRY),
        ("coded-header.csv", 6, 6, FERRY),
        ("no-header-no-full-stop.csv", 5, 5, FERRY),
        ("gap.csv", 4, 4, "Keep the night bus"),
        ("mostly-one-letter.csv", 100, 100, "Please keep the night bus"),
        ("short-answers.csv", 4, 8, "More buses"),
        ("misleading-header.csv", 2, 3, "The new link road"),
        ("tick-boxes.csv", 6, 6, FERRY),
        ("unquoted.tsv", 5, 5, '"Fair" is not the word'),
        ("letter-with-commas.txt", 1, 1, "Response, Valley Society\n\nKeep"),
        ("windows-1251.csv", 1, 1, "Сохраните ночной автобус."),
    ],
)
def test_every_answer_is_read_and_nothing_else(name, rows, texts, first):
    documents = read(name)
    assert (len(set(map(row_id, documents))), len(documents)) == (rows, texts)
    assert documents[0]["text"].startswith(first)
    assert all(document["text"] for document in documents)


def test_two_header_rows_name_the_columns_together():
    first = read("surveymonkey-two-headers.csv")[0]["meta"]
    assert (first["respondent"], first["column"]) == ("11400001", "What should change about the ferry?")
    assert first["Which boats do you ride? - Night"] == "Night"


@pytest.mark.parametrize("name", ["Field 3", "What should change about the ferry, and why?"])
def test_either_header_row_names_a_column(name):
    assert len(read("coded-header.csv", text_columns=[name])) == 6


def test_translations_and_official_answers_are_a_doubt():
    with pytest.raises(InputError, match="translations/es', 6 'answer/en', beside 4 'body/en'.*--text-column"):
        read("decidim-proposals.csv")
    assert len(read("decidim-proposals.csv", text_columns=["body/en"])) == 5


def test_a_phone_number_is_no_id():
    assert [document["id"] for document in read("phone-column.csv")] == ["phone-column-1", "phone-column-2"]


def test_a_stray_byte_is_shown():
    with pytest.raises(InputError, match="isn't all utf-8.*We can\ufffdt pay"):
        read("stray-byte.csv")


def test_rows_that_share_an_id_stay_apart():
    documents = read("repeated-id.csv", id_column="Ref")
    assert [row_id(document) for document in documents[::2]] == ["A1", "A1 (row 2)", "A2"]
    assert len({document["id"] for document in documents}) == 6
