import base64
import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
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


class StandInHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"id": "team/data", "private": self.server.is_private})

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        address = f"http://127.0.0.1:{self.server.server_port}/datasets/team/data"
        if self.headers["Authorization"] != "Bearer may-write":
            self.reply(403, {"error": "Forbidden"})
        elif self.path.endswith("/repos/create"):
            self.reply(200, {"url": address})
        elif "/preupload/" in self.path:
            paths = [file["path"] for file in json.loads(body)["files"]]
            self.reply(200, {"files": [{"path": p, "uploadMode": "regular", "shouldIgnore": False} for p in paths]})
        else:
            files = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
            self.server.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
            self.reply(200, {"commitUrl": f"{address}/commit/{'0' * 40}", "commitOid": "0" * 40})

    def reply(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.files, server.is_private = {}, True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.constants.HF_TOKEN_PATH", str(tmp_path / "no-token"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("HF_TOKEN", "may-write")
        yield server
        server.shutdown()


def test_a_pushed_dataset_holds_the_documents(hub, tmp_path):
    assert convert(SAMPLES / "xaif.json", "--push-to-hub", "team/data", "--split", "test", "--private") == 0
    (tmp_path / "a.parquet").write_bytes(hub.files["data/test-00000-of-00001.parquet"])
    assert list(read_documents(tmp_path / "a.parquet")) == list(read_documents(SAMPLES / "xaif.json"))


@pytest.mark.parametrize(
    ("token", "cause"),
    [("", "hf auth login"), ("read-only", "HTTP 403"), ("may-write", "exists and is public")],
)
def test_a_push_that_cannot_go_ahead_uploads_nothing(hub, monkeypatch, capsys, token, cause):
    hub.is_private = token != "may-write"
    monkeypatch.setenv("HF_TOKEN", token)
    assert convert(SAMPLES / "xaif.json", "--push-to-hub", "team/data", "--private") == 1
    assert cause in capsys.readouterr().err and not hub.files
