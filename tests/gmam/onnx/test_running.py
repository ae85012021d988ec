"""On the kept folder, so that nothing here waits for an export."""

import configparser
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gmam
from gmam.prediction.journal import digest_model
from tests import stand_in_hub
from tests.checks import assert_same_graph, assert_sound

ROOT = Path(__file__).parents[3]
KEPT = ROOT / "tests/gmam/hub/saved/onnx-1/biaffine"
EXPECTED = json.loads((KEPT / "expected.json").read_text())
TEXT = EXPECTED["text"]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(KEPT, tmp_path / "model")


def test_the_command_runs_on_the_install_without_torch_and_reports_to_nobody():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    declared = {*setup["options"]["install_requires"].split(), *setup["options.extras_require"]["onnx"].split()}
    listed = set(re.sub("#.*", "", (ROOT / "requirements-onnx.txt").read_text()).split())
    left_out = [re.match(r"[\w-]+", line)[0].replace("-", "_") for line in declared - listed]
    left_out += ["sklearn", "scipy", "pandas", "pyarrow", "safetensors"]  # as imported, and what the others bring
    assert listed <= declared and {"torch", "transformers"} <= set(left_out)
    code = f"""
import os, sys
sys.modules.update(dict.fromkeys({left_out}))
from gmam.cli.main import main
assert main(["predict", "--model", {str(KEPT)!r}, "--text", {TEXT!r}]) == 0
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.exit(main(["predict", "--text", "Keep it."]))
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert_same_graph(json.loads(result.stdout), EXPECTED)
    [line] = result.stderr.splitlines()  # about the default model, which does need them
    assert result.returncode == 1 and "pip install ." in line


@pytest.mark.parametrize("precision", ["float32", "fast"])
def test_a_pickled_predictor_keeps_its_options(precision):
    miner = gmam.load(KEPT, precision=precision, threshold=1, device="cpu")
    copy = pickle.loads(pickle.dumps(miner))
    assert_sound(copy(TEXT, threshold=0), TEXT)
    assert copy(TEXT, threshold=0) == miner(TEXT, threshold=0)
    assert copy(TEXT, threshold=0)["relations"] and not copy(TEXT)["relations"]


def test_it_loads_from_the_hub(hub):
    files = {path.name: path.read_bytes() for path in KEPT.iterdir()}
    hub.repositories["team/model"] = stand_in_hub.Repository(private=False)
    hub.repositories["team/model"].commit(files)
    assert_same_graph(gmam.load("team/model")(TEXT), EXPECTED)
    assert gmam.load("team/model", precision="fast")(TEXT) == gmam.load(KEPT, precision="fast")(TEXT)


@pytest.mark.parametrize("name", ["words.onnx", "spans.onnx.data", "tokenizer.json", "processor_config.json"])
def test_a_damaged_file_is_one_line(run_gmam, folder, name):
    os.truncate(folder / name, 100)
    status, _, [line] = run_gmam("predict", "--model", folder, "--text", TEXT)
    assert status == 1 and "Copy the model again" in line


def test_a_newer_format_and_what_onnx_lacks_are_refused(folder):
    for options, cause in [({"device": "cuda"}, "on the CPU"), ({"precision": "bfloat16"}, "float32 or int8")]:
        with pytest.raises(gmam.InputError, match=cause):
            gmam.load(folder, **options)
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 2}))
    with pytest.raises(gmam.InputError, match="format version 2"):
        gmam.load(folder)


def test_the_weights_are_no_output_and_count_in_a_resume(run_gmam, folder):
    weights = folder / "words.onnx.data"
    status, _, [line] = run_gmam("predict", "--model", folder, "--text", TEXT, "-o", weights, "--format", "jsonl")
    assert status == 1 and "also an input" in line and digest_model(folder) == digest_model(KEPT)
    weights.write_bytes(weights.read_bytes()[::-1])
    assert digest_model(folder) != digest_model(KEPT)
