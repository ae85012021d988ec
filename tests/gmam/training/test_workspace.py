"""What a run may do to its output folder."""

import dataclasses
import errno
import hashlib
import json
import os
import shutil
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import pytest
import torch

import gmam
from gmam.hub.disk import writing_to
from gmam.training import building, identity
from gmam.training.data import load_splits
from gmam.training.progress import Progress
from gmam.training.recipe import make_recipe
from gmam.training.workspace import lock_folder
from tests import tiny
from tests.gmam.training.killing import train_until_killed

SAVED = Path(__file__).parents[1] / "hub/saved"


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text('{"mine": true}')


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def disk_with_room_for(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        with mock.patch("sys.dont_write_bytecode", True):  # or an import would cache half a module
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "name",
    ["README.md", "config.json", "pipeline.py", "checkpoint-notes/a", "checkpoint-5/a", "unfinished.json", "run.json"],
)
def test_a_users_folder_is_refused(short_run, name):
    put(folder := short_run["output_dir"], name)
    with pytest.raises(gmam.InputError, match="no model or run of gmam's"):
        gmam.train(**short_run, overwrite=True)
    assert list(contents(folder)) == [name]


@pytest.mark.parametrize("origin", ["train", "export", "save_pretrained", "version-1/gmam", "version-2/gmam-adapter"])
def test_an_earlier_model_goes_and_the_users_files_stay(short_run, origin, tmp_path):
    folder = short_run["output_dir"]
    if origin == "train":
        gmam.train(**short_run, keep_adapter=True, keep_checkpoints=True)
    elif origin == "export":
        gmam.export(SAVED / "version-2/gmam", folder)
    elif origin == "save_pretrained":
        tiny.pipeline("gmam").save_pretrained(folder)
    else:
        shutil.copytree(SAVED / origin, folder, ignore=shutil.ignore_patterns("expected.json"))
    own = {"notes.md", "serve.py", "model-old.safetensors", "checkpoint-best/trainer_state.json", "adapter/notes.txt"}
    own |= {"handler.py", "requirements.txt"}  # in an export, these are edits
    put(folder, *own)
    gmam.train(**short_run, overwrite=True)
    gmam.train(**short_run | {"output_dir": tmp_path / "fresh"})
    assert set(contents(folder)) == own | set(contents(tmp_path / "fresh"))


def test_what_a_user_wrote_in_a_models_folder_is_never_replaced(short_run, tmp_path):
    gmam.train(**short_run | {"output_dir": tmp_path / "trained"})
    tiny.pipeline("gmam").save_pretrained(tmp_path / "saved")
    cases = [
        ("trained", "README.md", {}),
        ("trained", "pipeline.py", {}),
        ("trained", "config.json", {}),
        ("trained", "checkpoint-7/a", {}),
        ("trained", "checkpoint-notes/a", {"save_total_limit": 1}),
        ("trained", "adapter/a", {"keep_adapter": True}),
        ("saved", "README.md", {}),
        ("saved", "biaffine_model.py", {}),
    ]
    for number, (origin, name, changes) in enumerate(cases):
        put(folder := shutil.copytree(tmp_path / origin, tmp_path / str(number)), name)
        before = contents(folder)
        with pytest.raises(gmam.InputError, match=f"{name.split('/')[0]}.* is not as gmam wrote it"):
            gmam.train(**short_run | changes | {"output_dir": folder}, overwrite=True)
        assert contents(folder) == before


def test_a_file_that_appears_during_the_run_stops_it_and_costs_no_training(short_run, monkeypatch):
    folder = short_run["output_dir"]
    monkeypatch.setattr(Progress, "on_step_end", lambda *_, **__: put(folder, "README.md"))
    with pytest.raises(gmam.InputError, match=r"README\.md is not as gmam wrote it"):
        gmam.train(**short_run)
    (folder / "README.md").rename(folder / "notes.md")
    assert gmam.train(**short_run)["steps"] == 1


def test_a_run_that_stops_while_its_model_moves_in_can_finish(short_run, monkeypatch):
    def stop_at_the_tokenizer(path, target):
        if path.name == "tokenizer.json":
            raise KeyboardInterrupt
        return path.rename(target)

    gmam.train(**short_run)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_at_the_tokenizer)
        gmam.train(**short_run, lora_rank=2, overwrite=True)
    gmam.train(**short_run, lora_rank=2)
    assert gmam.load(short_run["output_dir"])("Keep the ferry.")


def test_an_adapter_never_replaces_the_base_that_it_needs(short_run):
    tiny.pipeline("biaffine").save_pretrained(folder := short_run["output_dir"])
    with pytest.raises(gmam.InputError, match="its own base model"):
        gmam.train(**short_run | {"base_model": folder}, keep_adapter=True, overwrite=True)


def test_a_run_as_the_first_release_left_it_resumes_and_loses_its_token(short_run, monkeypatch):
    short_run |= {"max_steps": 2, "save_steps": 1, "hub_token": "hf_secret"}
    train_until_killed(short_run, 2, monkeypatch)
    plan = make_recipe(None, {name: value for name, value in short_run.items() if name != "train_data"})
    recipe = dataclasses.asdict(plan) | {"corpus": "cdcp", "license": "apache-2.0"}
    del recipe["members"], recipe["slips"], recipe["license_name"], recipe["teacher"], recipe["unlabelled_data"]
    del recipe["request_labels"], recipe["objection_labels"], recipe["languages"]
    del recipe["training"]["output_dir"], recipe["training"]["bf16"]
    data = json.dumps(load_splits(plan, short_run["train_data"])[1:3], sort_keys=True).encode()
    path = short_run["output_dir"] / "unfinished.json"
    path.write_text(json.dumps({"recipe": recipe, "data": hashlib.sha256(data).hexdigest(), "processes": 1}))
    train_until_killed(short_run | {"hub_token": "hf_renewed"}, 2, monkeypatch)
    assert "hf_" not in path.read_text() and (short_run["output_dir"] / "checkpoint-1").is_dir()


@pytest.mark.parametrize("stated", [{}, {"target_competition": True}])
def test_a_run_begun_when_targets_competed_by_default_goes_on_so(short_run, stated, monkeypatch):
    silent = {name: value for name, value in short_run["config"].items() if name != "target_competition"}
    short_run |= {"max_steps": 2, "save_steps": 1}
    train_until_killed(short_run, 2, monkeypatch)
    with pytest.raises(gmam.InputError, match="other data, settings"):
        gmam.train(**short_run | {"config": silent})
    path = short_run["output_dir"] / "unfinished.json"
    stored = json.loads(path.read_text())
    del stored["recipe"]["defaults"], stored["recipe"]["config"]["target_competition"]
    path.write_text(json.dumps(stored))
    assert gmam.train(**short_run | {"config": silent | stated})["seconds"] is None  # which marks a resumed run
    assert gmam.load(short_run["output_dir"]).model.config.target_competition
    assert not gmam.BiaffineConfig().target_competition


@pytest.mark.parametrize("named", [False, True])
def test_a_run_begun_on_the_earlier_default_base_goes_on_there(short_run, named, tiny_bases, monkeypatch):
    base = str(short_run.pop("base_model"))
    monkeypatch.setattr(identity, "PLAIN_BASE", base)
    monkeypatch.setattr(building, "DEFAULT_STARTER", base)
    short_run |= {"max_steps": 2, "save_steps": 1}
    train_until_killed(short_run, 2, monkeypatch)
    path = short_run["output_dir"] / "unfinished.json"
    stored = json.loads(path.read_text())
    del stored["recipe"]["defaults"]
    path.write_text(json.dumps(stored))
    monkeypatch.setattr(building, "DEFAULT_STARTER", str(tiny_bases["gmam"]))
    assert gmam.train(**short_run | ({"base_model": base} if named else {}))["seconds"] is None
    assert gmam.load(short_run["output_dir"]).model.config.text_config.model_type == "roberta"


def test_a_second_run_is_refused_while_the_first_goes_on(short_run, monkeypatch):
    refusals = []

    def start_another(*args, **kwargs):
        for changes in ({}, {"overwrite": True}, {"search": {"space": {"lora_rank": [2]}}}):
            with pytest.raises(gmam.InputError, match="Another run is training") as refusal:
                gmam.train(**short_run | changes)
            refusals.append(refusal)

    monkeypatch.setattr(Progress, "on_step_end", start_another)
    assert gmam.train(**short_run)["steps"] == 1 and len(refusals) == 3
    assert not list(short_run["output_dir"].glob("*lock*"))


@pytest.mark.parametrize("room", [100, 20_000, 150_000])
def test_a_full_disk_is_one_line_and_the_earlier_model_stays(short_run, corpus_file, tmp_path, run_gmam, room):
    gmam.export(SAVED / "version-1/biaffine", folder := short_run["output_dir"])
    before = contents(folder)
    train = ["train", "--train_data", corpus_file, "--base_model", folder, "--output_dir", folder, "--overwrite"]
    train += ["--max_steps", 1, "--no_bf16", "--no_tune", "--lora_rank", 2]
    for command, place in ((train, folder), (["export", "--model", folder, "-o", tmp_path / "out"], tmp_path / "out")):
        with disk_with_room_for(room):
            status, _, errors = run_gmam(*command)
        assert status == 1 and errors[-1].startswith(f"gmam: {place}: ")
    assert before.items() <= contents(folder).items() and not (tmp_path / "out").exists()
    assert run_gmam(*train)[0] == 0


@pytest.mark.parametrize(
    "write",
    [partial(torch.save, torch.zeros(100_000)), partial(shutil.copyfile, __file__)],
    ids=["torch", "copy"],
)
def test_any_failure_to_write_names_the_folder(tmp_path, write):
    with pytest.raises(OSError) as failure, disk_with_room_for(1000), writing_to(tmp_path):
        write(tmp_path / "file")
    assert failure.value.filename == str(tmp_path)


def test_a_read_only_folder_is_named_when_the_run_takes_it():
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o555)
        with pytest.raises(OSError) as failure:
            os.seteuid(user or 65534)  # root may write anywhere
            try:
                with lock_folder(Path(name)):
                    pass
            finally:
                os.seteuid(user)
    assert (failure.value.errno, failure.value.filename) == (errno.EACCES, name)


def test_a_search_is_refused_among_a_users_files(short_run):
    short_run["output_dir"].mkdir(exist_ok=True)
    (short_run["output_dir"] / "notes.md").touch()
    with pytest.raises(gmam.InputError, match="new or empty folder"):
        gmam.train(**short_run, search={"space": {"lora_rank": [2]}})
