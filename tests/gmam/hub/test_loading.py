import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file
from transformers import AutoModel

import gmam
from gmam.hub.folders import open_base, open_config
from tests.checks import assert_same_graph

KEPT = Path(__file__).parent / "saved"


@pytest.mark.parametrize(
    "folder",
    sorted(path.parent for path in KEPT.glob("*/*/expected.json")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_models_saved_by_each_format_version_still_open(folder, monkeypatch):
    """Never regenerate these: they stand for the models that users have saved."""
    monkeypatch.chdir(folder.parent)  # an adapter names its base by a path from here
    expected = json.loads((folder / "expected.json").read_text())
    assert expected["relations"]
    assert_same_graph(gmam.load(folder)(expected["text"]), expected)


def test_the_auto_classes_open_a_saved_model(tiny_folder):
    assert isinstance(
        AutoModel.from_pretrained(tiny_folder), gmam.GMAMForArgumentMining | gmam.BiaffineForArgumentMining
    )


def test_saved_weights_are_as_readable_as_the_files_beside_them(tiny_folder):
    assert (tiny_folder / "model.safetensors").stat().st_mode == (tiny_folder / "config.json").stat().st_mode


def test_a_newer_format_is_refused_by_name(tiny_folder, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "newer")
    config = json.loads((folder / "config.json").read_text())
    assert config["format_version"] == 3
    (folder / "config.json").write_text(json.dumps(config | {"format_version": 4}))
    with pytest.raises(gmam.InputError, match="format version 4"):
        gmam.load(folder)


def test_damaged_weights_and_plain_encoders_are_refused(tiny_folder, tiny_bases, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "cut")
    os.truncate(folder / "model.safetensors", 5000)
    with pytest.raises(gmam.InputError, match="damaged"):
        gmam.load(folder)
    with pytest.raises(gmam.InputError, match="holds a roberta model"):
        gmam.load(tiny_bases["biaffine"])


def test_a_base_model_with_missing_weights_is_refused(tmp_path):
    folder = shutil.copytree(KEPT / "version-1/roberta-base", tmp_path / "base")
    weights = load_file(folder / "model.safetensors")
    save_file({name: value for name, value in weights.items() if ".query." not in name}, folder / "model.safetensors")
    with pytest.raises(gmam.InputError, match=r"lack encoder\.layer\.0\.attention\.self\.query"):
        open_base(str(folder), open_config(folder), gmam.BiaffineForArgumentMining)


def test_no_network_is_one_line(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        environment = {
            **os.environ,
            "HF_HOME": str(tmp_path / "home"),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
        }
        command = [
            sys.executable,
            "-m",
            "gmam",
            "predict",
            "--text",
            "Keep it.",
            "-o",
            tmp_path / "out.jsonl",
        ]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "network" in result.stderr
    assert not list(tmp_path.glob("*out*"))


def test_every_public_name_imports():
    assert all(getattr(gmam, name).__name__ == name for name in gmam.__all__)


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["predict", "--help"], ["train", "--help"], ["convert", "tests/samples/letter.txt"]],
)
def test_light_commands_leave_torch_unimported(arguments):
    code = f"import sys; sys.modules['torch'] = None; from gmam.cli.main import main; sys.exit(main({arguments}))"
    result = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert result.returncode == 0 and result.stdout, result.stderr
