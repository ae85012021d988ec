import json
import os
import sys

import pytest

from gmam.cli.main import main

TABLE = "id,comment\n1,Keep the night bus for the nurses.\n"
PREDICTED = {"id": "a", "text": "Keep the bus.", "components": [{"start": 0, "end": 13, "label": "policy"}]}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = [
        "a.csv",
        "linked.csv",
        "dir/deep/b.csv",
        "files/1.txt",
        "far/c.csv",
        "essay.txt",
        "essay.ann",
        "model/config.json",
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(TABLE)
    (tmp_path / "alias.csv").symlink_to("a.csv")
    (tmp_path / "dir/link.csv").symlink_to("../linked.csv")
    (tmp_path / "shortcut").symlink_to("dir")
    (tmp_path / "dir/near").symlink_to("../far")
    os.link("a.csv", "twin.csv")
    yield
    assert all((tmp_path / name).read_text() == TABLE for name in names)


@pytest.mark.parametrize("command", ["convert", "predict", "report"])
@pytest.mark.parametrize(
    "words",
    [
        "a.csv -o a.csv",
        "a.csv -o alias.csv",
        "alias.csv -o a.csv",
        "a.csv -o twin.csv",
        "a.csv -o new/../a.csv",
        "dir -o dir/deep/b.csv",
        "dir -o shortcut/deep/b.csv",
        "dir -o linked.csv",
        "dir -o far/c.csv",
        "essay.ann -o essay.txt",
        "essay.txt -o essay.ann",
        "- -o a.csv",
    ],
)
def test_no_name_of_an_input_is_written_to(run_gmam, monkeypatch, tmp_path, command, words):
    with (tmp_path / "a.csv").open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        status, _, (error,) = run_gmam(command, *words.split())
    assert status == 1 and "also an input" in error


@pytest.mark.parametrize("command", ["predict", "report"])
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a.csv --attachments files -o files/1.txt", "also an input"),
        ("a.csv --model model -o model/config.json", "also an input"),
        ("dir --attachments dir/deep", "read twice"),
    ],
)
def test_attachments_and_models_are_inputs_too(run_gmam, command, words, cause):
    status, _, (error,) = run_gmam(command, *words.split())
    assert status == 1 and cause in error


@pytest.mark.parametrize("command", ["convert", "predict"])
def test_documents_are_not_written_where_the_next_run_would_read_them(run_gmam, tmp_path, command):
    status, _, (error,) = run_gmam(command, "dir", "-o", "shortcut/new.jsonl")
    assert status == 1 and "input folder" in error and not (tmp_path / "dir/new.jsonl").exists()


def test_standard_output_is_not_read_back(tmp_path, monkeypatch, capsys):
    with (tmp_path / "dir/z.jsonl").open("w") as redirected, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", redirected)
        assert main(["convert", "dir"]) == 1
    assert "z.jsonl is also an input" in capsys.readouterr().err


def test_a_report_beside_its_input_is_replaced_and_never_read(run_gmam, tmp_path):
    (tmp_path / "graphs").mkdir()
    (tmp_path / "graphs/a.jsonl").write_text(json.dumps(PREDICTED))
    for _ in range(2):
        assert run_gmam("convert", "graphs", "-o", "graphs/view.html")[0] == 0
        assert run_gmam("report", "graphs", "-o", "graphs/summary.json")[0] == 0
        status, out, _ = run_gmam("report", "graphs", "-o", "graphs/report.html", "--json")
        assert status == 0 and json.loads(out)["coverage"]["received"] == 1
    assert len(run_gmam("convert", *(tmp_path / "graphs").iterdir())[1].splitlines()) == 1
    status, _, (error,) = run_gmam("convert", "graphs/report.html")
    assert status == 1 and "a report that gmam wrote" in error
