import json
import tracemalloc

import pytest

from datasets_scripts.reading import ReadOptions, read_documents
from processing.documents import InputError

FIRST, SECOND = "Keep the café open, since it feeds us.", "Close the car park at night."
CLEAN = f'id,town,comment\na1,Ely,"{FIRST}"\na2,Rye,{SECOND}\n'
EXPECTED = [("a1", FIRST), ("a2", SECOND)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.csv", on_error=None, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(d["id"], d["text"]) for d in read_documents(path, ReadOptions(**options), on_error)]

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n\r\n,,\r\n"),
        CLEAN.replace("id,town,comment", " ID ,Town,COMMENT"),
        "Consultation results\nExported on 3 May, by the clerk\n\n" + CLEAN,
        f"sep=;\nid;town;comment\na1;Ely;{FIRST}\na2;Rye;{SECOND}\n",
        f"id\ttown\tcomment\na1\tEly\t{FIRST}\na2\tRye\t{SECOND}\n",
        f"id|town|comment\na1|Ely|{FIRST}\na2|Rye|{SECOND}\n",
        f'id, town, comment\na1, Ely, "{FIRST}"\na2, Rye, {SECOND}\n',
        CLEAN.replace("a2", "id,town,comment\na2"),
        CLEAN + "Total,2,\n",
        f"```csv\n{CLEAN}```\n",
        CLEAN + ",,\n" * 5_000,
        CLEAN.partition("\n")[2],
        CLEAN.replace("comment\n", 'Q1\nResponse ID,Town,Why?\n"{""ImportId"":""_recordId""}",,\n'),
    ],
    ids=lambda content: ascii(content[:24]),
)
def test_a_table_as_people_save_it_gives_the_clean_result(read, content):
    assert read(content) == EXPECTED


def test_the_encoding_is_told_from_past_a_long_ascii_start(read, monkeypatch):
    monkeypatch.setattr("datasets_scripts.decoding._SAMPLE_BYTES", 40)
    for encoding in ("utf-8", "utf-16", "cp1252"):
        assert read(("Title\n" * 20 + CLEAN).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("We can’t pay £5 – it’s “dear”.", "cp1252"),
        ("We can’t pay for the café.", "mac-roman"),
        ("Zachovejte noční autobus, protože sestry nemají jak jet domů.", "cp1250"),
        ("Κρατήστε το νυχτερινό λεωφορείο.", "cp1253"),
        ("夜間バスを残してください。", "cp932"),
    ],
)
def test_one_row_among_plain_ones_tells_the_encoding(read, text, encoding):
    content = "id;text\n" + "".join(f"{n};{SECOND}\n" for n in range(30)) + f"30;{text}\n"
    assert read(content.encode(encoding))[-1] == ("30", text)


def test_another_encoding_is_named(read):
    assert read("id,text\n1,Откройте парк\n".encode("koi8-r"), encoding="koi8-r") == [("1", "Откройте парк")]
    with pytest.raises(InputError, match="--encoding"):
        read(CLEAN.encode("cp1252"), encoding="utf-8")


def test_two_encodings_in_one_file_are_refused(read):
    with pytest.raises(InputError, match="isn't all utf-8"):
        read((CLEAN * 20).encode("cp1252") + f"a3,Ely,{FIRST[:13]}\n".encode())


@pytest.mark.parametrize("header", ["comment\n", "What do you think?\n", ""])
def test_a_single_column_keeps_its_commas(read, header):
    assert read(f"{header}{FIRST}\n{SECOND}\n") == [("in-1", FIRST), ("in-2", SECOND)]


@pytest.mark.parametrize(
    "letter", ["Dear Sir,Madam\nKeep it,please.\nYours,Ann\n", f"To\tYou\nFrom\tAnn\nOn\tBuses\nIn\tMay\n\n{SECOND}\n"]
)
def test_a_letter_is_no_table(read, letter):
    assert read(letter, "in.txt") == [("in", letter)]


def test_a_whole_number_with_a_point_is_the_same_id(read):
    assert read(f"id,comment\n12.0,{SECOND}\n") == [("12", SECOND)]


def test_columns_are_chosen_by_name_or_number(read):
    assert read(CLEAN, text_columns=["TOWN"], id_column="1") == [("a1", "Ely"), ("a2", "Rye")]
    with pytest.raises(InputError, match="--text-column 'body' is not a column.*3 'comment'"):
        read(CLEAN, text_columns=["body"])


def test_names_and_addresses_are_not_texts(read):
    content = "Who,Where,Why?\n" + f'National Union of Bakers,"12 High Street, Ely",{SECOND}\n'
    assert read(content) == [("in-1", SECOND)]


def test_a_column_that_a_campaign_fills_is_still_the_text(read):
    assert read("id,comment\n" + "".join(f"{n},{SECOND}\n" for n in range(9)))[8] == ("8", SECOND)


def test_prose_without_spaces_is_found(read):
    text = "请保留夜间公交车因为很多护士下班以后没有别的办法回家。"
    assert read(f"编号,意见\n007,{text}\n") == [("007", text)]


def test_an_id_column_must_be_unique_to_the_last_row(read):
    rows = "".join(f"{number % 2_500},e{number},{SECOND}\n" for number in range(2_501))
    assert read("case id,entry id,comment\n" + rows)[-1][0] == "e2500"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a9,Ely,Yes, and soon", "line 3: the row has 4 cells"),
        ('a9,Ely,"Quite so', "line 3: a quote is left open"),
        ("and then the rest of a text", "line 3: the row has only words"),
        ("a9,Ely," + "x" * 1_000_001, "line 3: the text has 1,000,001 characters"),
    ],
    ids=["unquoted comma", "stray quote", "unquoted line end", "too long"],
)
def test_a_bad_row_costs_only_itself(read, row, cause):
    content, errors = CLEAN.replace("a2", f"{row}\na2"), []
    assert read(content, on_error=errors.append) == EXPECTED
    assert [cause in str(error) for error in errors] == [True]
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("last", ["Paint it.", '"Paint it, please."', 'Raise it by 6"'])
@pytest.mark.parametrize("between", [0, 3])
def test_an_open_quote_swallows_no_row(read, last, between):
    content = CLEAN + 'a3,Ely,"Mend the\n' + "".join(f"b{n},Rye,Light it.\n" for n in range(between))
    errors = []
    ids = [id for id, _ in read(f"{content}a4,Rye,{last}\n", on_error=errors.append)]
    assert ids == ["a1", "a2", *(f"b{n}" for n in range(between)), "a4"]
    assert ["line 4: a quote is left open" in str(error) for error in errors] == [True]


@pytest.mark.parametrize("text", ['"Fair" is not the word.', '"Fair" is not "free"'])
def test_a_writers_own_quotes_are_kept(read, text):
    assert read(f"{CLEAN}a3,Ely,{text}\n") == [*EXPECTED, ("a3", text)]


@pytest.mark.parametrize("rest", ["Thanks,Ann", "1,000 people signed", "One, two\nThree, four"])
def test_the_lines_of_a_quoted_text_are_no_rows(read, rest):
    assert read(f'id,comment\n1,"{SECOND}\n{rest}"\n') == [("1", f"{SECOND}\n{rest}")]


def test_tabs_without_quoting_keep_every_quote(read):
    texts = ['"Keep the bus', "Mend the road.", 'It is 6" deep"', '"No"']
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [text for _, text in read(content, "in.tsv")] == texts


@pytest.mark.parametrize(
    "value",
    [
        [{"ID": "a1", "Body": FIRST}, {"ID": "a2", "Body": SECOND}],
        [{"comment_id": "a1", "text": FIRST}, {"comment_id": "a2", "text": SECOND}],
        {
            "message": "the query ran without any errors",
            "items": [{"id": id, "body": text} for id, text in EXPECTED],
        },
        {"a1": {"comment": FIRST}, "a2": {"comment": SECOND}},
        dict(EXPECTED),
        {"id": ["a1", "a2"], "text": [FIRST, SECOND]},
        {"id": {"0": "a1", "1": "a2"}, "comment": {"0": FIRST, "1": SECOND}},
        {"columns": ["id", "comment"], "data": EXPECTED},
    ],
)
def test_shapes_of_json(read, value):
    assert read(json.dumps(value), "in.json") == EXPECTED


def test_replies_are_not_passed_over_in_silence(read, caplog):
    caplog.set_level("INFO")
    content = json.dumps([{"id": "a1", "body": FIRST, "replies": [{"id": "a2", "reply": SECOND}]}] * 2)
    assert read(content, "in.json")[0][1] == FIRST
    assert "texts at 'replies' are not read" in caplog.text
    assert read(content, "in.json", text_columns=["reply"])[0][1] == SECOND


def test_two_lists_of_texts_are_a_doubt(read):
    content = json.dumps([{"id": "a1", "body": FIRST, "replies": [{"id": "a2", "body": SECOND}]}] * 2)
    with pytest.raises(InputError, match="'body' or 'replies.body'.*--text-column"):
        read(content, "in.json")
    assert [read(content, "in.json", text_columns=[key])[0][1] for key in ("body", "replies.body")] == [FIRST, SECOND]


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl"])
def test_reading_streams(tmp_path, monkeypatch, name):
    monkeypatch.setattr("datasets_scripts.decoding._SAMPLE_BYTES", 10_000)
    monkeypatch.setattr("datasets_scripts.decoding._START_LENGTH", 50_000)
    text = SECOND * 700
    rows = [f"{n},{text}" if name == "in.csv" else json.dumps({"id": n, "text": text}) for n in range(400)]
    (tmp_path / name).write_text("\n".join(["id,text"] * (name == "in.csv") + rows))
    tracemalloc.start()
    count = sum(1 for _ in read_documents(tmp_path / name))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 400
    assert peak < (tmp_path / name).stat().st_size / 2


def test_a_form_letter_beside_a_column_of_own_words_is_a_doubt(tmp_path):
    rows = (f"I oppose the closure of the ferry.,I have used it for {years} years now." for years in range(60))
    (tmp_path / "a.csv").write_text("\n".join(["Your views on the proposal,Anything else?", *rows]))
    with pytest.raises(InputError, match="unclear whether .* 'Your views on the proposal'"):
        list(read_documents(tmp_path / "a.csv"))
