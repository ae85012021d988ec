import json
import subprocess
import sys
from pathlib import Path

import pytest

from datasets_scripts.reading import read_documents
from gmam.cli.main import main

SAMPLES = Path(__file__).parents[2] / "samples"


def convert(*arguments):
    return main(["convert", *map(str, arguments)])


def test_results_go_to_standard_output_and_notices_to_standard_error(capsys):
    assert convert(SAMPLES / "markup.csv", SAMPLES / "letter.txt") == 0
    output, notices = capsys.readouterr()
    assert [json.loads(line)["id"] for line in output.splitlines()] == ["m1", "m2", "m3", "m4", "letter"]
    assert "text from 'comment'" in notices


def test_html_is_written_by_the_report(tmp_path):
    assert convert(SAMPLES / "brat", "-o", tmp_path / "a.html") == 0
    assert "The late ferry should stay." in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_bad_row_stops_the_conversion_unless_skipped(tmp_path, capsys):
    source, target = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    source.write_text('{"text": "One"}\n{"text": \n{"text": "Three"}\n')
    assert convert(source, "-o", target) == 1
    assert not target.exists()
    assert convert(source, "-o", target, "--skip-errors") == 0
    assert [document["text"] for document in read_documents(target)] == ["One", "Three"]
    assert capsys.readouterr().err.count("a.jsonl, line 2") == 2


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ([], "name a file"),
        (["--corpus", "cdcp"], "--split"),
        ([SAMPLES / "index-only.csv"], "--text-column"),
        ([SAMPLES / "letter.txt", "--format", "brat"], "-o"),
        ([SAMPLES / "letter.txt", "--encoding", "klingon"], "--encoding"),
    ],
)
def test_a_mistake_is_one_line(arguments, remedy, capsys):
    assert convert(*arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert remedy in line


def test_a_corpus_gives_the_split_asked_for(monkeypatch, capsys):
    def read_corpus(name, source):
        return {
            "dev": [{"id": f"{name} {source}", "text": "", "components": [], "relations": []}],
            "test": [],
        }

    monkeypatch.setattr("gmam.cli.convert.read_corpus", read_corpus)
    assert convert("corpus.zip", "--corpus", "cdcp", "--split", "dev") == 0
    assert json.loads(capsys.readouterr().out)["id"] == "cdcp corpus.zip"


def test_converting_imports_no_heavy_library():
    script = (
        "import sys; from gmam.cli.main import main; status = main(sys.argv[1:]);"
        "sys.exit(status or sorted({'torch', 'datasets', 'openpyxl'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", script, "convert", SAMPLES / "survey.csv"], capture_output=True)
    assert result.returncode == 0, result.stderr
