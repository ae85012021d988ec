import json
import subprocess

import pytest
import torch
from transformers import AutoTokenizer

import gmam
from gmam.training.building import base_model_name
from gmam.training.data import Splits, change_labels
from gmam.training.ensembles import plan_members
from gmam.training.progress import Progress
from gmam.training.recipe import make_recipe
from tests import tiny
from tests.checks import TWO_PROCESSES, assert_same_graph

TEXT = "Keep the ferry. Nurses rely on it."


@pytest.fixture
def settings(tiny_bases, tmp_path):
    return {
        "base_model": tiny_bases["biaffine"],
        "members": [{}, {"training": {}}, {"base_model": str(tiny_bases["gmam"]), "config": {"mlp_size": 8}}],
        "config": tiny.HEADS["biaffine"],
        "train_data": tiny.corpus(),
        "output_dir": tmp_path / "model",
        "bf16": False,
        "max_steps": 2,
    }


def test_runs_of_other_seeds_and_bases_become_one_model(settings, tiny_bases, tmp_path):
    record, folder = gmam.train(**settings, keep_checkpoints=True), settings["output_dir"]
    ensemble = gmam.load(folder)
    members = ensemble.model.members
    assert [member.config.text_config.model_type for member in members] == ["roberta", "roberta", "bart"]
    for number, member in enumerate(members):
        alone = gmam.load(folder / f"member-{number}").model.state_dict()
        assert all(torch.equal(weight, alone[name]) for name, weight in member.state_dict().items())
    assert not torch.equal(members[0].type_classifier[0].weight, members[1].type_classifier[0].weight)
    assert len(record["members"]) == 3 and "relation_f1" in record["scores"]["dev"]

    exported = tmp_path / "exported"
    assert_same_graph(gmam.load(gmam.export(folder, exported))(TEXT, threshold=0), ensemble(TEXT, threshold=0))
    assert "an ensemble of 3 biaffine parsers" in (exported / "README.md").read_text()
    written = "".join(path.read_text() for path in [*exported.glob("*.json"), exported / "README.md"])
    assert not any(str(base) in written for base in tiny_bases.values())


def test_two_processes_train_an_ensemble(tiny_bases, corpus_file, tmp_path):
    recipe = {
        "base_model": str(tiny_bases["biaffine"]),
        "train_data": str(corpus_file),
        "members": [{}, {}],
        "config": tiny.HEADS["biaffine"],
        "batch_tokens": 80,
        "training": {"max_steps": 2, "bf16": False, "use_cpu": True},
    }
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    command = ["-m", "gmam", "train", tmp_path / "recipe.yaml", "--output_dir", tmp_path / "model"]
    subprocess.run([*TWO_PROCESSES, *command], check=True)
    first, second = gmam.load(tmp_path / "model").model.members
    assert not torch.equal(first.type_classifier[0].weight, second.type_classifier[0].weight)
    assert not list((tmp_path / "model").glob("member-*"))


def test_a_stopped_ensemble_keeps_its_finished_members(settings, monkeypatch):
    trained = []

    def die_once_in_the_second(self, args, state, control, **kwargs):
        trained.append(args.output_dir[-1])
        if trained == ["0", "0", "1"]:
            raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "on_step_end", die_once_in_the_second)
    with pytest.raises(KeyboardInterrupt):
        gmam.train(**settings)
    with pytest.raises(gmam.InputError, match="finished model"):
        gmam.train(**settings | {"learning_rate": 0.1})
    gmam.train(**settings)
    assert "".join(trained) == "0011122"
    assert not list(settings["output_dir"].glob("member-*"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"members": [{}]}, "two or more"),
        ({"members": ["one.yaml", "two.yaml"]}, "two or more"),
        ({"members": [{}, {"drop_labels": ["claim"]}]}, "Unknown setting for a member"),
        ({"members": [{}, {"config": {"segmenter": False}}]}, "differ in segmenter"),
        ({"members": [{}, {"config": {"graph_shape": "forest"}}]}, "differ in graph_shape"),
        ({"members": [{}, {"config": {"mlp_sise": 8}}]}, "Did you mean mlp_size"),
        ({"resume_from_checkpoint": "true"}, "command is repeated"),
        ({"members": [{}, {"training": {"learning_rat": 0.1}}]}, "Did you mean learning_rate"),
        ({"model_type": "gmam"}, "single biaffine parsers"),
    ],
)
def test_members_that_could_not_be_joined_are_refused_before_training(settings, changes, message):
    with pytest.raises(gmam.InputError, match=message):
        gmam.train(**settings | changes)
    assert not settings["output_dir"].exists()


def test_a_member_can_be_the_base_of_a_run_that_replaces_its_ensemble(settings):
    gmam.train(**settings, keep_checkpoints=True)
    folder = settings["output_dir"]
    gmam.train(**settings | {"members": [], "base_model": folder / "member-0"}, overwrite=True)
    assert not hasattr(gmam.load(folder).model, "members") and (folder / "member-0" / "config.json").is_file()


def test_members_must_share_their_subwords(settings, tmp_path):
    other = tiny.save_backbone("roberta", tmp_path / "other")
    tokenizer = AutoTokenizer.from_pretrained(other)
    tokenizer.add_tokens(["ferry."])
    tokenizer.save_pretrained(other)
    with pytest.raises(gmam.InputError, match="differ in subwords"):
        gmam.train(**settings | {"members": [{}, {"base_model": str(other)}]})


def test_a_member_from_the_default_start_joins_a_plain_one_if_they_read_alike(tmp_path):
    renames = {"claim": "policy", "premise": "fact", "supports": "reason"}  # some of the starter's own labels
    splits = Splits("mine", change_labels(tiny.corpus(), renames, ["attacks"]), [])
    settings = {"members": [{"base_model": None}, {}], "output_dir": tmp_path}
    reading = {"processor": {"lower_case": False, "max_length": 512}}
    members = plan_members(make_recipe(None, settings | reading), splits)
    assert list(map(base_model_name, members.values())) == ["general", "facebook/bart-base"]
    with pytest.raises(gmam.InputError, match="differ in subwords, max_length"):
        plan_members(make_recipe(None, settings), splits)


def test_a_flag_wins_over_a_members_own_setting(tmp_path):
    members = [{"base_model": "large", "training": {"learning_rate": 0.1, "max_steps": 5}}, {"lora_rank": 4}]
    (tmp_path / "recipe.yaml").write_text(json.dumps({"members": members}))
    recipe = make_recipe(tmp_path / "recipe.yaml", {"base_model": "mine", "max_steps": 9})
    assert recipe.members == [{"training": {"learning_rate": 0.1}}, {"lora_rank": 4}]


def test_a_member_extends_a_recipe_but_not_its_data(tmp_path):
    (tmp_path / "large.yaml").write_text("corpus: aae\nbase_model: large\ntraining: {seed: 1, max_steps: 5}")
    (tmp_path / "recipe.yaml").write_text("members: [{extends: large.yaml, training: {seed: 2}}, {}]")
    members = make_recipe(tmp_path / "recipe.yaml").members
    assert members == [{"base_model": "large", "training": {"seed": 2, "max_steps": 5}}, {}]

    (tmp_path / "large.yaml").write_text("extends: recipe.yaml")
    with pytest.raises(gmam.InputError, match="extends itself"):
        make_recipe(tmp_path / "recipe.yaml")
