import json
import os
import random
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import gmam
from benchmarks import attention_plot, decoding_choices, reproduce
from gmam.training.recipe import make_recipe
from tests import tiny
from tests.checks import assert_same_graph, assert_sound
from tests.gmam.training.killing import train_until_killed

RECIPES = Path(__file__).parents[3] / "recipes"
TEXT = "Keep the ferry. Nurses rely on it."


@pytest.fixture
def settings(kind, tiny_bases, tmp_path):
    return {
        "model_type": kind,
        "base_model": tiny_bases[kind],
        "config": tiny.HEADS[kind],
        "generation": {"num_beams": 1} if kind == "gmam" else {},
        "train_data": tiny.corpus(),
        "output_dir": tmp_path / "model",
        "batch_tokens": 80,
        "bf16": False,
        "max_steps": 2,
    }


def test_training_learns_a_small_corpus(settings):
    settings |= {
        "eval_data": tiny.corpus(),  # whether a tiny random model gets unseen texts right is luck
        "max_steps": 300,
        "eval_steps": 150,
        "lora_rank": 0,
        "frozen_share": 0,
        "learning_rate": 5e-3,
    }
    record = gmam.train(**settings)
    assert record["scores"]["dev"]["component_f1"] == record["scores"]["dev"]["relation_f1"] == 100
    assert gmam.score(tiny.corpus(), gmam.load(settings["output_dir"])(tiny.corpus()))["relation_f1"] == 100


def test_a_run_leaves_the_callers_process_as_it_was(short_run, monkeypatch):
    def process():
        generators = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
        return generators, torch.get_num_threads(), dict(os.environ)

    monkeypatch.setenv("LOCAL_WORLD_SIZE", "1")  # as under a launcher
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    before = process()
    gmam.train(**short_run)
    assert process() == before


def test_a_run_that_saves_no_checkpoints_still_leaves_its_model(short_run):
    assert gmam.train(**short_run | {"max_steps": 2}, save_strategy="no")["checkpoints"] == ["checkpoint-2"]


def test_a_finished_checkpoint_from_elsewhere_becomes_the_model(short_run, tmp_path):
    gmam.train(**short_run, keep_checkpoints=True)
    last = short_run["output_dir"] / "checkpoint-1"
    gmam.train(**short_run | {"output_dir": tmp_path / "other"}, resume_from_checkpoint=last)
    assert_same_graph(*(gmam.load(tmp_path / name)(TEXT, threshold=0) for name in ("model", "other")))
    assert last.is_dir()


@pytest.mark.parametrize("bf16", [False, True])
def test_a_lora_run_leaves_a_whole_model_and_an_equal_adapter(settings, bf16):
    record = gmam.train(**settings | {"keep_adapter": True, "bf16": bf16, "learning_rate": 0.02, "warmup_steps": 0})
    assert record["data"] == {"name": "custom data", "train_documents": 17, "dev_documents": 3, "earlier_corpora": []}
    folder = settings["output_dir"]
    assert {path.suffix for path in folder.rglob("*") if path.is_file()} == {
        ".json",
        ".md",
        ".py",
        ".safetensors",
    }
    assert str(settings["base_model"]) not in "".join(
        path.read_text() for path in [*folder.glob("*.json"), folder / "README.md"]
    )
    assert {weight.dtype for weight in load_file(folder / "adapter" / "adapter_model.safetensors").values()} == {
        torch.float16
    }
    assert {path.stat().st_mode for path in folder.rglob("*.safetensors")} == {(folder / "run.json").stat().st_mode}
    whole, adapter = gmam.load(folder), gmam.load(folder / "adapter")
    assert_same_graph(whole(TEXT, threshold=0), adapter(TEXT, threshold=0))

    base = load_file(settings["base_model"] / "model.safetensors")
    changed = {
        name
        for name, weight in whole.model.backbone.state_dict().items()
        if name in base and not torch.equal(weight, base[name])
    }
    assert changed and not any(
        part in name for name in changed for part in ("embed", "encoder.layers.0.", "encoder.layer.0.")
    )


@pytest.mark.parametrize("lora_rank", [0, 4])
def test_a_killed_run_resumes_to_the_same_weights(settings, lora_rank, tmp_path, monkeypatch):
    settings |= {
        "max_steps": 11,
        "eval_steps": 3,
        "lora_rank": lora_rank,
        "trimmings": 0.3,
        "tune": False,
        "eval_strategy": "no",
        "save_steps": 3,
    }
    gmam.train(**settings | {"output_dir": tmp_path / "unbroken"})
    train_until_killed(settings, 8, monkeypatch)
    (settings["output_dir"] / "checkpoint-9").mkdir()  # as if killed while saving
    (settings["output_dir"] / "checkpoint-9" / "trainer_state.json").write_text('{"global_')
    with pytest.raises(gmam.InputError, match="other data, settings"):
        gmam.train(**settings | {"learning_rate": 0.1})
    assert gmam.train(**settings)["seconds"] is None  # which marks a resumed run
    resumed, unbroken = (load_file(tmp_path / name / "model.safetensors") for name in ("model", "unbroken"))
    assert all(torch.equal(resumed[name], unbroken[name]) for name in unbroken)


@pytest.mark.parametrize("kind", ["gmam"])
def test_a_version_1_gmam_keeps_its_positions_when_resumed_or_trained_further(settings, tmp_path, monkeypatch):
    settings |= {"max_steps": 3, "eval_strategy": "no", "save_steps": 1, "average_checkpoints": 1, "tune": False}
    train_until_killed(settings, 2, monkeypatch)
    path = settings["output_dir"] / "checkpoint-1" / "config.json"
    config = json.loads(path.read_text())
    assert config.pop("rpe_shift") == 1
    path.write_text(json.dumps(config | {"format_version": 1}))
    gmam.train(**settings)
    gmam.train(**settings | {"base_model": settings["output_dir"], "output_dir": tmp_path / "further"})
    assert [gmam.load(tmp_path / name).model.config.rpe_shift for name in ("model", "further")] == [0, 0]


def test_a_finished_model_is_kept_unless_asked_and_can_take_new_labels(settings, tmp_path):
    gmam.train(**settings)
    before = (tmp_path / "model" / "model.safetensors").read_bytes()
    with pytest.raises(gmam.InputError, match="finished model"):
        gmam.train(**settings)
    assert (tmp_path / "model" / "model.safetensors").read_bytes() == before

    earlier = gmam.load(tmp_path / "model").model
    changes = {"rename_labels": {"claim": "Hauptthese", "supports": "stützt"}, "drop_labels": ["attacks"]}
    gmam.train(
        train_data=tiny.corpus(),
        base_model=tmp_path / "model",
        output_dir=tmp_path / "model",
        overwrite=True,
        max_steps=1,
        learning_rate=0.0,
        bf16=False,
        **changes,
    )
    later = gmam.load(gmam.export(tmp_path / "model", tmp_path / "exported")).model
    assert (later.config.component_labels, later.config.relation_labels) == (
        ["Hauptthese", "premise"],
        ["stützt"],
    )
    kept = [name for name, weight in later.state_dict().items() if torch.equal(weight, earlier.state_dict()[name])]
    assert type(later) is type(earlier) and any("segmenter" in name for name in kept)


@pytest.mark.parametrize(
    "family", ["bert", "roberta", "xlm-roberta", "modernbert", "distilbert", "albert", "bart", "t5"]
)
def test_any_encoder_trains(family, tmp_path):
    base = tiny.save_backbone(family, tmp_path / "base")
    long = tiny.annotate("Far away. " * 40, ("Keep the ferry.", "claim"), id="long")
    data = [
        *tiny.corpus()[:6],
        long,
        tiny.annotate("No argument here.", id="plain"),
        tiny.annotate("", id="empty"),
    ]
    gmam.train(
        train_data=data,
        base_model=base,
        output_dir=tmp_path / "model",
        config=tiny.HEADS["biaffine"],
        max_steps=2,
        bf16=False,
    )
    assert_sound(gmam.load(tmp_path / "model")(long["text"]), long["text"])


@pytest.mark.parametrize("lora_rank", [0, 4])
def test_an_adapter_trains_further_as_its_whole_model_does(settings, lora_rank, tmp_path):
    settings |= {"tune": False, "warmup_steps": 0}
    gmam.train(**settings, keep_adapter=True)
    start, changed = load_file(settings["output_dir"] / "model.safetensors"), []
    for base in (settings["output_dir"], settings["output_dir"] / "adapter"):
        further = tmp_path / f"from-{base.name}"
        gmam.train(**settings | {"base_model": base, "output_dir": further, "lora_rank": lora_rank})
        weights = load_file(further / "model.safetensors")
        changed.append({name for name in start if "backbone" in name and not torch.equal(start[name], weights[name])})
    assert changed[0] and changed[0] == changed[1]


def test_decoding_settings_carry_over_from_the_base_model(settings, kind, tmp_path):
    decoding = {"span_penalty": 1.5, "component_threshold": 0.2, "link_threshold": 0.3, "graph_shape": "forest"}
    decoding |= {"given_spans_threshold": 0.6, "calibration": {"link": [0.5, 0.1]}}
    earlier = tiny.pipeline(kind, **decoding)
    if kind == "gmam":
        earlier.model.generation_config.num_beams = 2
    earlier.save_pretrained(tmp_path / "earlier")
    changes = {"base_model": tmp_path / "earlier", "config": {"link_threshold": 0.4}, "generation": {}, "tune": False}
    gmam.train(**settings | changes)
    later = gmam.load(settings["output_dir"]).model
    assert {name: getattr(later.config, name) for name in decoding} == decoding | {"link_threshold": 0.4}
    assert kind != "gmam" or later.generation_config.num_beams == 2


def test_a_run_never_deletes_the_checkpoint_that_it_starts_from(settings):
    gmam.train(**settings, keep_checkpoints=True)
    base = settings["output_dir"] / "checkpoint-2"
    with pytest.raises(gmam.InputError, match="its own base model"):
        gmam.train(**settings | {"base_model": base}, overwrite=True)
    assert base.is_dir()


def test_nested_annotation_trains_and_tunes(settings):
    nested = [
        {**one, "components": [*one["components"], {"start": 0, "end": len(one["text"]), "label": "all"}]}
        for one in tiny.corpus()
    ]
    assert "link_f1" in gmam.train(**settings | {"train_data": nested})["scores"]["dev_given_spans"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--learning_rate", "0,001"], "must be a number"),
        (["--metric_for_best_model", "f1"], "Unknown metric_for_best_model"),
        (["--resume_from_checkpoint", "nowhere"], "not a whole checkpoint"),
        (["--config.mlp_sise", "8"], "Did you mean mlp_size"),
        (["--model_type", "gmam"], "Can't build"),
    ],
)
def test_a_bad_setting_is_named_before_training(run_gmam, corpus_file, tiny_bases, tmp_path, flags, message):
    command = [
        "train",
        "--train_data",
        corpus_file,
        "--base_model",
        tiny_bases["biaffine"],
        "--output_dir",
        tmp_path / "out",
    ]
    status, _, errors = run_gmam(*command, *flags)
    assert status == 1 and message in errors[-1]
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize("recipe", sorted(RECIPES.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_recipe_runs(recipe, tiny_bases, tmp_path):
    plan = make_recipe(recipe)
    kind = plan.model_type or "biaffine"
    small = {"mlp_size": 16} if kind == "gmam" else {"mlp_size": 16, "task_lstm_size": 8}
    small["text_config"] = {name: 1 for name in plan.config.get("text_config", ()) if name.endswith("layers")}
    documents = [
        tiny.annotate(("Keep it.", "claim"), (" Do.", "premise"), links=[(1, 0, "supports")], id=str(id))
        for id in range(2)
    ]
    taught = tmp_path / ".taught.jsonl"
    gmam.write_documents([tiny.annotate(("Mend it.", "claim")) | {"predicted_by": {"languages": ["en"]}}], taught)
    record = gmam.train(
        recipe,
        **{"unlabelled_data": str(taught)} if plan.teacher else {},
        train_data=documents,
        eval_data=documents[:1],
        base_model=tiny_bases[kind],
        output_dir=tmp_path,
        config=small,
        processor={"max_length": 128},
        search={"trials": 2} if plan.search else {},
        max_steps=3,
        bf16=False,
    )
    model = gmam.load(tmp_path / "trial-1" if plan.search else tmp_path).model
    assert {run["steps"] for run in record.get("members", [record])} == {3}
    assert "link_f1" in record["scores"]["dev_given_spans"]
    assert len(getattr(model, "members", [model])) == (len(plan.members) or plan.ensemble_checkpoints)


def test_the_command_takes_any_setting_as_a_flag(run_gmam, corpus_file, tiny_bases, tmp_path):
    command = [
        "train",
        "--max_steps",
        2,
        "--train_data",
        corpus_file,
        "--base_model",
        tiny_bases["biaffine"],
        "--output_dir",
        tmp_path,
    ]
    status, _, errors = run_gmam(*command, "--learning_rat", "1e-3")
    assert status == 1 and errors == ["gmam: Unknown flag 'learning_rat'. Did you mean learning_rate?"]
    flags = [
        "--learning_rate=1e-3",
        "--push_to_hub",
        "no",
        "--bf16",
        "False",
        "--config.graph_shape",
        "forest",
        "--rename-label",
        "claim=these",
    ]
    status, out, errors = run_gmam(*command, *flags)
    assert status == 0 and "relation f1" in out and any("edge_loss" in line for line in errors)
    config = json.loads((tmp_path / "config.json").read_text())
    assert (config["graph_shape"], config["component_labels"]) == ("forest", ["premise", "these"])
    assert json.loads((tmp_path / "run.json").read_text())["recipe"]["training"]["learning_rate"] == 0.001


def test_a_decoding_choice_is_scored_and_then_undone():
    pipeline, dev = tiny.pipeline("gmam", tagger=True, tune_none_penalty=True), tiny.corpus()[:2]
    config, seen = pipeline.model.config, set()
    before = config.to_dict()
    pipeline.model.tagger.segmenter.register_forward_hook(lambda *_: seen.add(config.none_penalty))
    scores = decoding_choices.scores_with(pipeline, dev, {"span_penalty": 1e6, "none_penalty": 0.5})
    assert scores["component_recall"] == 0 and seen == {0.5} and config.to_dict() == before
    with pytest.raises(gmam.InputError, match="span_penalty"):
        decoding_choices.scores_with(pipeline, dev, {"span_penaltie": 1})


def test_the_research_scripts_run(corpus_file, tiny_bases, tmp_path, capsys):
    recipe = {
        "train_data": str(corpus_file),
        "base_model": str(tiny_bases["biaffine"]),
        "training": {"max_steps": 1, "bf16": False},
    }
    (tmp_path / "small.yaml").write_text(json.dumps(recipe))
    command = [str(tmp_path / "small.yaml"), "--seeds", "1", "2", "--runs", str(tmp_path)]
    reproduce.main([*command, "--test-data", str(corpus_file)])
    assert "| small | 2 seed(s) | component_f1" in capsys.readouterr().out
    for seed, relation_f1 in ((1, 20), (2, 30)):
        scores = {"dev": {"component_f1": 70, "relation_f1": relation_f1}}
        record = tmp_path / f"small-{seed}" / "run.json"
        record.write_text(json.dumps(json.loads(record.read_text()) | {"scores": scores}))
    reproduce.main([*command, "--dev"])
    assert capsys.readouterr().out == "| small | 2 seed(s) | component_f1 70.00 ± 0.00 | relation_f1 25.00 ± 7.07 |\n"
    (tmp_path / "small.yaml").write_text(json.dumps(recipe | {"lora_rank": 4}))
    with pytest.raises(SystemExit, match="small-1 was trained with other settings"):
        reproduce.main([*command, "--dev"])
    weights = attention_plot.collect_weights(gmam.load(tmp_path / "small-1"), tiny.corpus(), ["but", "hello"])
    assert len(weights["edge"]["but"]) == 8 and not weights["edge"]["hello"] and weights["edge"] != weights["type"]
    attention_plot.plot(weights, tmp_path / "figure.png")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
