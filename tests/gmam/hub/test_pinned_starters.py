"""What was trained on a starter keeps its meaning when a later release retrains that starter."""

import shutil

import pytest
import torch
from safetensors.torch import load_file

import gmam
from gmam.hub import starters
from tests import tiny
from tests.checks import assert_same_graph
from tests.gmam.training.killing import train_until_killed

# Add, and never remove.
SHIPPED = [
    "cdcp-biaffine@6a2c009e",
    "cdcp-gmam@ed1ba1f1",
    "cdcp-large@1fafb1eb",
    "general@1d6cc72a",
    "multilingual@7bc85b4b",
    "general-small@a49301ac",
    "general-gmam@48b752db",
]
TEXT = "Keep the ferry. Nurses rely on it."


def test_every_shipped_starter_is_still_there():
    assert {starters.pin(name) for name in starters.starter_names()} <= set(SHIPPED)
    for name in SHIPPED:
        assert (starters.find_model(name) / "adapter_model.safetensors").is_file()


def test_an_adapter_and_a_stopped_run_outlive_the_weights_of_their_starter(tiny_bases, tmp_path, monkeypatch):
    shelf = tmp_path / "starters"
    monkeypatch.setattr(starters, "STARTERS_FOLDER", shelf)
    common = {
        "train_data": tiny.corpus(),
        "config": tiny.HEADS["biaffine"],
        "keep_adapter": True,
        "bf16": False,
        "max_steps": 3,
        "save_steps": 1,
        "eval_strategy": "no",
        "tune": False,
        "learning_rate": 0.02,
    }

    def ship(seed):
        gmam.train(**common, base_model=tiny_bases["biaffine"], output_dir=tmp_path / str(seed), seed=seed)
        shutil.copytree(tmp_path / str(seed) / "adapter", shelf / "small")

    ship(1)
    first = starters.pin("small")
    gmam.train(**common, base_model="small", output_dir=tmp_path / "unbroken")
    stopped = {**common, "base_model": "small", "output_dir": tmp_path / "stopped"}
    train_until_killed(stopped, 2, monkeypatch)

    (shelf / "small").rename(tmp_path / first)
    ship(2)
    with pytest.raises(gmam.InputError, match=f"doesn't have the starter's weights {first}"):
        gmam.load(tmp_path / "unbroken/adapter")

    (tmp_path / first).rename(shelf / first)
    assert starters.starter_names() == ["small"]
    whole, adapter = gmam.load(tmp_path / "unbroken"), gmam.load(tmp_path / "unbroken/adapter")
    assert_same_graph(whole(TEXT, threshold=0), adapter(TEXT, threshold=0))
    gmam.train(**stopped)
    resumed, unbroken = (load_file(tmp_path / name / "model.safetensors") for name in ("stopped", "unbroken"))
    torch.testing.assert_close(resumed, unbroken, rtol=0, atol=0)
