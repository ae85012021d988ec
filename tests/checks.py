"""What every predicted document promises, and a way to run Python where this package can't be imported."""

import json
import os
import subprocess
import sys

import pytest

TWO_PROCESSES = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
TWO_PROCESSES += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]

_HIDE_PACKAGE = """
import sys
sys.modules.update(dict.fromkeys(["gmam", "modeling_gmam", "processing", "datasets_scripts", "peft", "datasets"]))
"""


def assert_sound(document, text):
    assert document["text"] == text
    end = 0
    for component in document["components"]:
        assert end <= component["start"] < component["end"] <= len(text)
        assert component["text"] == text[component["start"] : component["end"]] == component["text"].strip()
        assert 0 <= component["score"] <= 1
        end = component["end"]
    pairs = [(relation["source"], relation["target"]) for relation in document["relations"]]
    assert len(set(pairs)) == len(pairs)
    for (source, target), relation in zip(pairs, document["relations"], strict=True):
        assert source != target and 0 <= min(source, target) <= max(source, target) < len(document["components"])
        assert 0 <= relation["score"] <= 1


def assert_same_graph(one, other):
    for key in ("components", "relations"):
        assert [{**item, "score": 0} for item in one[key]] == [{**item, "score": 0} for item in other[key]]
        assert [item["score"] for item in one[key]] == pytest.approx([item["score"] for item in other[key]], abs=2e-3)


def run_without_package(code, folder, **environment):
    """Returns the JSON on the last line that `code` prints."""
    environment = {**os.environ, "HF_MODULES_CACHE": str(folder / "modules"), **environment}
    result = subprocess.run(
        [sys.executable, "-c", _HIDE_PACKAGE + code],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])
