"""What was trained on a Hub model keeps its meaning when that model changes."""

import shutil

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save

import gmam
from gmam.hub.folders import open_config
from gmam.hub.starters import STARTERS_FOLDER, find_base, find_model, is_pinned, pin_base, starter_names
from tests.checks import assert_same_graph
from tests.gmam.training.killing import train_until_killed
from tests.stand_in_hub import Repository

TEXT = "Keep the ferry. Nurses rely on it."


def test_an_adapter_and_a_stopped_run_outlive_a_change_upstream(hub, short_run, tmp_path, monkeypatch):
    base, upstream = short_run["base_model"], hub.repositories.setdefault("team/base", Repository(private=False))
    first = upstream.commit({path.name: path.read_bytes() for path in base.iterdir()})
    short_run |= {"base_model": "team/base", "keep_adapter": True, "max_steps": 2, "save_steps": 1}
    gmam.train(**short_run)
    train_until_killed(short_run | {"output_dir": tmp_path / "stopped"}, 2, monkeypatch)

    flipped = {name: -weight for name, weight in load_file(base / "model.safetensors").items()}
    second = upstream.commit({"model.safetensors": save(flipped, {"format": "pt"})})
    shutil.rmtree(constants.HF_HUB_CACHE)
    assert pin_base("team/base") == ("team/base", second)
    gmam.train(**short_run | {"output_dir": tmp_path / "stopped"})
    gmam.train(**short_run | {"output_dir": tmp_path / "named", "base_model": f"team/base@{first}"})
    for name in ("stopped", "named"):
        assert open_config(tmp_path / name).base_revision == first
        assert first in (tmp_path / name / "README.md").read_text()
        torch.testing.assert_close(*(load_file(tmp_path / each / "model.safetensors") for each in (name, "model")))
    with pytest.raises(gmam.InputError, match="at revision nowhere"):
        find_base("team/base@nowhere")

    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    adapter, whole = gmam.load(tmp_path / "model/adapter"), gmam.load(tmp_path / "model")
    assert_same_graph(adapter(TEXT, threshold=0), whole(TEXT, threshold=0))


@pytest.mark.parametrize("name", starter_names())
def test_a_starter_records_the_revision_that_its_bases_name_means(hub, name):
    """Loading a starter is then enough to train offline, and to open an adapter that records no revision."""
    config = open_config(STARTERS_FOLDER / name)
    if is_pinned(config.base_model):  # it stands on another starter
        config = open_config(find_model(config.base_model))
    upstream = hub.repositories[config.base_model] = Repository(private=False)
    upstream.commits[config.base_revision] = {"config.json": b"{}"}
    latest = upstream.commit({"config.json": b'{"changed": true}'})
    assert pin_base(config.base_model) == (config.base_model, config.base_revision)
    assert pin_base(f"{config.base_model}@main") == (config.base_model, latest)
