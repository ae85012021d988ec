"""Zips, folders and pipes."""

import json
import os
import sys
import zipfile
from pathlib import Path

import pytest

from datasets_scripts.reading import ReadOptions, read_documents

FAULTS = Path(__file__).parents[1] / "samples/faults"


def read(path, on_error=None):
    return [(document["id"], document["text"]) for document in read_documents(path, on_error=on_error)]


def make_zip(folder, *members):
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for name, content in members:
            archive.writestr(name, content)
    return folder / "all.zip"


def test_one_name_twice_gives_both_members():
    assert read(FAULTS / "one-name-twice.zip") == [("a", "First letter."), ("a (2)", "Second letter.")]


@pytest.mark.parametrize("second", ["./in/a.txt", "in\\a.txt", "in/a.TXT"])
def test_one_name_spelled_two_ways_gives_two_ids(tmp_path, second):
    documents = read(make_zip(tmp_path, ("in\\", ""), ("in/a.txt", "One"), (second, "Two")))
    assert [id for id, _ in documents] == ["in/a", "in/a (2)"]
    assert {text for _, text in documents} == {"One", "Two"}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_repeated_brat_files_stay_in_their_pairs(tmp_path):
    first = [("a.txt", "Fix it."), ("a.ann", "T1\tClaim 0 3\tFix")]
    second = [("a.txt", "Sell it."), ("a.ann", "T1\tClaim 0 4\tSell")]
    assert [d["components"][0]["text"] for d in read_documents(make_zip(tmp_path, *first, *second))] == ["Fix", "Sell"]


def test_a_name_in_unflagged_utf8(tmp_path):
    path = make_zip(tmp_path, ("cafXX.txt", "One"))
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert read(path) == [("café", "One")]


def test_a_link_in_a_zip_is_not_read_as_its_target_s_name(tmp_path):
    link, errors = zipfile.ZipInfo("b.txt"), []
    link.external_attr = 0o120777 << 16
    assert read(make_zip(tmp_path, ("a.txt", "One"), (link, "../letters/b.txt")), errors.append) == [("a", "One")]
    assert "b.txt" in str(errors[0]) and "a link" in str(errors[0])


def test_links_in_a_folder_are_followed_once_and_a_broken_one_is_named(tmp_path):
    for name in ("in", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere/a.txt").write_text("One")
    for link, target in [("in/more", "elsewhere"), ("in/loop", "in"), ("in/gone.txt", "nothing")]:
        (tmp_path / link).symlink_to(tmp_path / target)
    errors = []
    assert read(tmp_path / "in", errors.append) == [("more/a", "One")]
    assert ["gone.txt" in str(error) for error in errors] == [True]


@pytest.fixture
def pipe(monkeypatch):
    """Standard input, on which a read past what was written finds the end instead of waiting."""
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", buffering=0) as sender:
        monkeypatch.setattr(sys, "stdin", stdin)
        yield sender


@pytest.mark.parametrize(
    ("record", "options"),
    [
        (lambda text: {"text": text}, {}),
        (lambda text: {"id": text, "text": text, "components": []}, {"input_format": "documents"}),
        (lambda text: {"text": text, "spans": []}, {"input_format": "jsonl"}),
        (lambda text: {"id": 1, "text": text, "label": [[0, 3, "claim"]]}, {}),
        (lambda text: {"body": text, "town": "Ely"}, {"text_columns": ["body"]}),
        (lambda text: {"ref": text, "text": text}, {"id_column": "ref"}),
    ],
)
def test_json_lines_are_read_as_they_arrive(pipe, record, options):
    documents = read_documents("-", ReadOptions(**options))
    for text in ("One", "Twö", "Three"):
        pipe.write(b"\n" + json.dumps(record(text), ensure_ascii=False).encode() + b"\r\n")
        assert next(documents)["text"] == text
    pipe.close()
    assert list(documents) == []


def test_named_keys_give_the_same_from_a_pipe_as_from_a_file(pipe, tmp_path):
    options = ReadOptions(text_columns=["body"], id_column="ref")
    rows = "".join(json.dumps({"ref": ref, "id": 7, "body": "Keep it.", "text": "Hello"}) + "\n" for ref in "ab")
    (tmp_path / "a.jsonl").write_text(rows)
    pipe.write(rows.encode())
    pipe.close()
    assert list(read_documents("-", options)) == list(read_documents(tmp_path / "a.jsonl", options))


@pytest.mark.parametrize("first_line", [b"```jsonl", b"// exported in May"])
def test_a_stray_first_line_does_not_turn_json_into_prose(pipe, first_line):
    pipe.write(first_line + b'\n{"id": 1, "text": "One"}\n')
    pipe.close()
    errors = []
    assert read("-", errors.append) == [("1", "One")]
    assert ["line 1: invalid JSON" in str(error) for error in errors] == [True]


def test_a_bad_line_in_a_pipe_costs_only_itself(pipe):
    pipe.write(b'\xef\xbb\xbf{"text": "One"}\n{"text": "caf\xe9"}\n{"text\n{"text": "Four"}')
    pipe.close()
    errors = []
    assert read("-", errors.append) == [("stdin-1", "One"), ("stdin-4", "Four")]
    assert "line 2: it isn't utf-8" in str(errors[0]) and "line 3: invalid JSON" in str(errors[1])


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "Oné"}\n{"text": "Two"}\n'.encode("utf-16"),
        '{"text": "Oné"}\r{"text": "Two"}\r'.encode(),
        '[{"text": "Oné"},\n {"text": "Two"}]'.encode(),
        json.dumps(json.dumps([{"text": "Oné"}, {"text": "Two"}])).encode(),
    ],
)
def test_other_json_in_a_pipe_is_read_whole(pipe, content):
    pipe.write(content)
    pipe.close()
    assert read("-") == [("stdin-1", "Oné"), ("stdin-2", "Two")]
