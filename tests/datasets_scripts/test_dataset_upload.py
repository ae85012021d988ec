import json
from pathlib import Path

import pytest

from datasets_scripts.reading import read_documents
from tests.stand_in_hub import Repository

SAMPLES = Path(__file__).parents[1] / "samples"
PEOPLE = """Email,Name,State,Comment
ann@example.org,Ann Example,Maine,Keep the ferry. Nurses rely on it to get home.
bob@example.org,Bob Example,Maine,The town should run the night bus every half hour.
"""


@pytest.fixture
def push(hub, run_gmam, tmp_path):
    """Returns the documents that arrived, and the command's notices."""

    def run(*arguments):
        status, _, notices = run_gmam("convert", *arguments, "--push-to-hub", "team/data", "--split", "test")
        assert status == 0, notices
        arrived = tmp_path / "arrived.parquet"
        arrived.write_bytes(hub.repositories["datasets/team/data"].files["data/test-00000-of-00001.parquet"])
        return list(read_documents(arrived)), "\n".join(notices)

    return run


@pytest.fixture
def people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    return tmp_path / "people.csv"


def test_texts_and_graphs_arrive_in_a_private_repository(hub, push):
    documents, notices = push(SAMPLES / "xaif.json", "--keep-column", "id")
    assert documents == list(read_documents(SAMPLES / "xaif.json"))
    assert hub.repositories["datasets/team/data"].private and "team/data is private" in notices


def test_nothing_that_names_a_person_is_uploaded_unasked(hub, push, people, tmp_path):
    (tmp_path / "Cy Example.txt").write_text("Please mend the pier before the winter.")
    documents, notices = push(people, tmp_path / "Cy Example.txt", "--public", "-o", tmp_path / "whole.jsonl")
    assert [document["id"] for document in documents] == ["test-1", "test-2", "test-3"]
    assert "example" not in json.dumps(documents).lower() and "'State'" in notices
    assert "Ann Example" in (tmp_path / "whole.jsonl").read_text()
    assert not hub.repositories["datasets/team/data"].private


def test_a_named_column_is_uploaded(push, people):
    [first, _], _ = push(people, "--keep-column", "State", "--id-column", "Name")
    assert (first["id"], first["meta"]) == ("Ann Example", {"State": "Maine"})


@pytest.mark.parametrize(
    ("token", "flags", "cause"),
    [
        ("", [], "hf auth login"),
        ("hf_read", [], "HTTP 403"),
        (None, ["--private"], "exists and is public"),
        (None, ["--keep-column", "Town"], "no column 'Town'"),
    ],
)
def test_a_push_that_cannot_go_ahead_uploads_nothing(hub, people, run_gmam, monkeypatch, token, flags, cause):
    repository = hub.repositories["datasets/team/data"] = Repository(private=False)
    if token is not None:
        monkeypatch.setenv("HF_TOKEN", token)
    status, _, errors = run_gmam("convert", people, "--push-to-hub", "team/data", *flags)
    assert status == 1 and cause in errors[-1] and not repository.files
