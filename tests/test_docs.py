"""Runs the `gmam` commands and the Python of every page, in order, in a folder with the files that they name."""

import os
import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub.constants
import pytest

import gmam
from gmam.cluster.connection import connect
from gmam.serving.listening import listen, make_server, url_of
from gmam.training import arguments, building
from tests import serving, stand_in_hub, tiny

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"```(sh|python)\n(.*?)```", re.DOTALL)
PAGES = [ROOT / "README.md", ROOT / "model_card.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def workplace(page, tmp_path, monkeypatch, tiny_bases):
    """Training is on tiny base models for one epoch, and uploads go to a stand-in."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-onnx").symlink_to(ROOT / "tests/gmam/hub/saved/onnx-1/biaffine")  # an export takes a minute
    for name in ("tests", "benchmarks"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "recipes").mkdir()
    recipe = (ROOT / "recipes/cdcp-gmam.yaml").read_text().replace("facebook/bart-base", str(tiny_bases["gmam"]))
    (tmp_path / "recipes/cdcp-gmam.yaml").write_text(recipe)
    monkeypatch.setattr(building, "DEFAULT_STARTER", str(tiny_bases["biaffine"]))
    monkeypatch.setattr(arguments, "_EPOCH_RANGE", (1, 1))
    for name in ("annotated", "gold", "predicted"):
        gmam.write_documents(tiny.corpus(), f"{name}.jsonl")
    if page.name == "publishing.md":
        tiny.pipeline("biaffine").save_pretrained("my-model")
    rows = [f"c{index},Maine,{document['text']}" for index, document in enumerate(tiny.corpus()[:6])]
    (tmp_path / "export.csv").write_text("\n".join(["id,State,comment", *rows]))

    with stand_in_hub.serve() as hub:
        monkeypatch.setenv("HF_TOKEN", stand_in_hub.TOKEN)
        monkeypatch.setattr("datasets_scripts.hub.HfApi", lambda token: huggingface_hub.HfApi(hub.url, token))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
        yield


@pytest.fixture
def page_text(page, workplace, monkeypatch):
    """`gmam serve` goes on in the background, on a free port, and Ray keeps to loopback."""
    text = page.read_text()
    with ExitStack() as stack:
        if "\ngmam serve" in text:
            listener = stack.enter_context(listen("127.0.0.1", 0))
            text = text.replace("http://127.0.0.1:8000", url_of(listener))

            def in_background(app):
                return SimpleNamespace(run=lambda _: serving.start(make_server(app), listener, stack))

            monkeypatch.setattr("gmam.cli.serve.listen", lambda host, port: listener.dup())
            monkeypatch.setattr("gmam.cli.serve.make_server", in_background)
        if "\nimport ray" in text:
            stack.enter_context(connect(None, cpus=os.cpu_count() + 2))
        yield text


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples_run(page, page_text, run_gmam):
    namespace, ran = {}, 0
    for language, code in BLOCK.findall(page_text):
        if re.search("--corpus|load_(cdcp|general)", code) and "GMAM_CORPORA" not in os.environ:
            pytest.skip("GMAM_CORPORA is not set")
        if language == "python":
            exec(code, namespace)
            ran += 1
        for words in (shlex.split(line, comments=True) for line in code.splitlines() if language == "sh"):
            if words[:1] in (["gmam"], ["scripts/gmam"]):
                status, _, errors = run_gmam(*words[1:])
                assert status == 0, (words, errors)
                ran += 1
            elif words[:1] == ["curl"]:
                subprocess.run([*words, "--fail", "--noproxy", "*"], check=True)
    assert ran


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], anchor
