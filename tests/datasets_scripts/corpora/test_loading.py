import dataclasses
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from datasets_scripts.corpora import read_corpus
from datasets_scripts.corpora.loading import PUBLISHED
from processing.documents import InputError

ANNOTATION = {"prop_labels": ["policy"], "prop_offsets": [[0, 16]], "reasons": [], "evidences": None}
FILES = {
    "top/train/00001.txt": " Keep the ferry.",
    "top/train/00001.ann.json": json.dumps(ANNOTATION),
    "top/train/00001.txt.json": "a parser's side file",
    "top/test/00002.txt": " Add a late bus.",
    "top/test/00002.ann.json": json.dumps(ANNOTATION),
    "__MACOSX/top/test/._00002.ann.json": "not JSON",
    "__MACOSX/._top.zip": "not a zip",
}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(zipped(FILES))))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def publisher(monkeypatch, tmp_path):
    """Stand in for CDCP with a corpus of two comments, served from this machine."""
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.requests, server.status, server.body = 0, 200, zipped(FILES)
        url = f"http://127.0.0.1:{server.server_port}/cdcp_acl17.zip"
        tiny = dataclasses.replace(PUBLISHED["cdcp"], url=url, sizes={"train": 1, "test": 1})
        monkeypatch.setitem(PUBLISHED, "cdcp", tiny)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("GMAM_CORPORA", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_an_archive_a_folder_and_a_zip_in_a_zip_agree(tmp_path):
    (tmp_path / "corpus.zip").write_bytes(zipped(FILES))
    (tmp_path / "outer.zip").write_bytes(zipped({"inner.zip": zipped(FILES)}))
    zipfile.ZipFile(tmp_path / "corpus.zip").extractall(tmp_path / "folder")
    corpus = read_corpus("cdcp", tmp_path / "corpus.zip")
    assert corpus["test"] == [
        {
            "id": "00002",
            "text": " Add a late bus.",
            "components": [{"start": 1, "end": 16, "label": "policy", "text": "Add a late bus."}],
            "relations": [],
        }
    ]
    assert corpus == read_corpus("cdcp", str(tmp_path / "folder")) == read_corpus("cdcp", tmp_path / "outer.zip")


def test_a_local_copy_is_preferred(publisher, tmp_path, monkeypatch):
    (tmp_path / "cdcp_acl17.zip").write_bytes(zipped(FILES))
    monkeypatch.setenv("GMAM_CORPORA", str(tmp_path))
    assert len(read_corpus("cdcp")["train"]) == 1
    assert publisher.requests == 0


def test_a_download_is_cached(publisher):
    assert read_corpus("cdcp") == read_corpus("cdcp")
    assert publisher.requests == 1


@pytest.mark.parametrize(
    ("status", "body"),
    [(404, b""), (200, b"<html>Sign in</html>"), (200, zipped(FILES)[:200])],
    ids=["gone", "page", "cut"],
)
def test_a_failed_download_leaves_nothing(publisher, tmp_path, status, body):
    publisher.status, publisher.body = status, body
    with pytest.raises(InputError, match="cannot download CDCP .* set GMAM_CORPORA"):
        read_corpus("cdcp")
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_no_connection(publisher):
    publisher.shutdown()
    publisher.server_close()
    with pytest.raises(InputError, match="cannot download CDCP .*refused"):
        read_corpus("cdcp")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        (b"plain text", "not a zip"),
        (zipped({"readme.txt": ""}), "found 0 of CDCP's 1 train documents"),
        (zipped({**FILES, "top/test/00002.ann.json": "{"}), "test/00002.ann.json or its text is damaged"),
        (zipped({**FILES, "top/test/00002.txt": "Short."}), "outside the text"),
    ],
    ids=["absent", "text", "another zip", "broken JSON", "wrong text"],
)
def test_a_bad_source(tmp_path, content, message):
    if content:
        (tmp_path / "corpus.zip").write_bytes(content)
    with pytest.raises(InputError, match=f"corpus.zip: .*{message}"):
        read_corpus("cdcp", tmp_path / "corpus.zip")


def test_an_unknown_corpus():
    with pytest.raises(InputError, match="Choose from general, multilingual, cdcp"):
        read_corpus("cdpc")
