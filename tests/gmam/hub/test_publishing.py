import json
import shutil
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from transformers import TrainingArguments

import gmam
from gmam.hub.cards import write_card
from tests import stand_in_hub, tiny
from tests.checks import assert_same_graph, run_without_package
from tests.gmam.training.killing import train_until_killed

TEXT = "Keep the ferry. Nurses rely on it, and the town has no other."


def test_a_published_model_loads_by_name_without_this_package(hub, tiny_folder, tmp_path, run_gmam):
    status, out, _ = run_gmam("export", "--model", tiny_folder, "--push-to-hub", "team/model")
    assert (status, out.strip()) == (0, f"{hub.url}/team/model")
    repository = hub.repositories["team/model"]
    assert repository.private
    assert {name.rsplit(".")[-1] for name in repository.files} == {"json", "md", "py", "safetensors", "txt"}
    assert repository.files["requirements.txt"].startswith(b"transformers>=5.")

    example = repository.files["README.md"].decode().split("```python")[1].split("```")[0]
    code = f"""{example}
import json
from transformers import AutoModel, AutoProcessor
model = AutoModel.from_pretrained("team/model", trust_remote_code=True)
processor = AutoProcessor.from_pretrained("team/model", trust_remote_code=True)
graph = model.predict(**processor({TEXT!r}))[0]
miner.save_pretrained("again")
again = pipeline("argument-mining", model="again", trust_remote_code=True)
from huggingface_hub import snapshot_download
sys.path.insert(0, folder := snapshot_download("team/model"))  # as Inference Endpoints do
from handler import EndpointHandler
handle = EndpointHandler(folder)
answers = handle({{"inputs": {TEXT!r}}}), *handle({{"inputs": [{TEXT!r}], "parameters": {{"threshold": 1}}}})
print(json.dumps([miner({TEXT!r}), again({TEXT!r}), [span.score for span in graph.spans], *answers]))
"""
    remote, again, scores, served, strict = run_without_package(
        code, tmp_path, HF_ENDPOINT=hub.url, HF_HOME=str(tmp_path / "home")
    )
    expected = gmam.load(tiny_folder)(TEXT)
    assert_same_graph(remote, expected)
    assert_same_graph(again, expected)
    assert_same_graph(served, expected)
    assert_same_graph(strict, expected | {"relations": []})
    assert scores and scores == pytest.approx([part["score"] for part in expected["components"]], abs=1e-3)


@pytest.mark.parametrize(("token", "message"), [(None, "hf auth login"), ("hf_read", "403: This token may not write")])
def test_a_failed_upload_is_one_line_and_the_model_stays(
    hub, tiny_folder, tmp_path, run_gmam, monkeypatch, token, message
):
    monkeypatch.setenv("HF_TOKEN", token) if token else monkeypatch.delenv("HF_TOKEN")
    status, _, errors = run_gmam(
        "export", "--model", tiny_folder, "-o", tmp_path / "out", "--push-to-hub", "team/model"
    )
    assert status == 1 and len(errors) == 1 and message in errors[0]
    assert not hub.repositories
    assert_same_graph(gmam.load(tmp_path / "out")(TEXT), gmam.load(tiny_folder)(TEXT))


def test_a_private_upload_never_lands_in_a_public_repository(hub, tiny_folder):
    hub.repositories["team/model"] = stand_in_hub.Repository(private=False)
    with pytest.raises(gmam.InputError, match="is public"):
        gmam.export(tiny_folder, push_to_hub="team/model", private=True)
    assert not hub.repositories["team/model"].files


def test_the_trainer_publishes_a_card_with_its_figures(hub, kind, tmp_path):
    arguments = TrainingArguments(
        tmp_path / "run", max_steps=2, use_cpu=True, hub_model_id="team/trained", disable_tqdm=True
    )
    data = gmam.to_dataset(tiny.corpus()[:4])
    trainer = gmam.ArgumentMiningTrainer(
        tiny.model(kind), arguments, train_dataset=data, eval_dataset=data, processing_class=tiny.processor()
    )
    trainer.train()
    trainer.push_to_hub()
    assert hub.repositories["team/trained"].private
    files = hub.repositories["team/trained"].files
    results = {
        result.metric_name: result.metric_value for result in ModelCard(files["README.md"].decode()).data.eval_results
    }
    assert results["component F1"] == pytest.approx(trainer.evaluate()["eval_component_f1"], abs=0.01)
    assert json.loads(files["run.json"])["data"]["train_documents"] == 4
    assert "training_args.bin" not in files
    assert "link F1, spans given" in results  # so it was tuned in both modes


def card_of(files):
    return ModelCard(files["README.md"].decode())


def test_a_new_repository_is_public_only_when_asked(hub, tmp_path, run_gmam):
    miner = tiny.pipeline("biaffine")
    miner.save_pretrained(tmp_path / "model")
    run_gmam("export", "--model", tmp_path / "model", "--push-to-hub", "team/open", "--public")
    gmam.export(tmp_path / "model", push_to_hub="team/open")  # one that exists stays as it is
    gmam.export(tmp_path / "model", push_to_hub="team/export")
    parts = {"pipeline": miner, "model": miner.model, "processor": miner.processor, "config": miner.model.config}
    for name, part in parts.items():
        part.push_to_hub(f"team/{name}")
        part.save_pretrained(tmp_path / "saved" / name, push_to_hub=True, repo_id=f"team/saved-{name}")
    assert hub.repositories["team/saved-pipeline"].files.keys() >= {"model.safetensors", "processor_config.json"}
    miner.save_pretrained(tmp_path / "asked", push_to_hub=True, repo_id="team/asked", private=False)
    arguments = TrainingArguments(tmp_path / "run", use_cpu=True, push_to_hub=True, hub_model_id="team/trainer")
    gmam.ArgumentMiningTrainer(miner.model, arguments, processing_class=miner.processor)
    assert [name for name, repository in hub.repositories.items() if not repository.private] == [
        "team/open",
        "team/asked",
    ]
    assert len(hub.repositories) == 12


def test_a_branch_leaves_main_alone(hub, short_run, corpus_file, tmp_path, run_gmam):
    flags = ["--train_data", corpus_file, "--base_model", short_run["base_model"], "--output_dir", tmp_path / "model"]
    flags += ["--max_steps", 1, "--no_tune", "--no_bf16", "--push_to_hub", "--hub_model_id", "team/model", "--public"]
    assert run_gmam("train", *flags, "--hub_revision", "experiment", "--commit_message", "First try")[0] == 0
    miner = gmam.load("team/model@experiment")
    arguments = TrainingArguments(tmp_path / "run", use_cpu=True, hub_model_id="team/model", hub_revision="own/loop")
    trainer = gmam.ArgumentMiningTrainer(miner.model, arguments, processing_class=miner.processor)
    trainer.push_to_hub(commit_message="Second try")
    flags = ["--push-to-hub", "team/model", "--revision", "exported", "--commit-message", "Third try"]
    assert run_gmam("export", "--model", "team/model@own/loop", *flags)[0] == 0

    repository = hub.repositories["team/model"]
    assert not repository.files and not repository.private
    assert repository.messages == ["First try", "Second try", "Third try"]
    for branch in ("experiment", "own/loop", "exported"):
        assert f'model="team/model", revision="{branch}"' in card_of(repository.files_at(branch)).text


def test_a_search_publishes_its_best_trial_alone(hub, short_run):
    search = {"trials": 2, "space": {"lora_rank": [2, 4]}}
    record = gmam.train(**short_run, search=search, push_to_hub=True, hub_model_id="team/model")
    repository = hub.repositories["team/model"]
    assert len(repository.messages) == 1 and json.loads(repository.files["run.json"]) == record


@pytest.mark.parametrize(
    ("given", "on_card"),
    [
        ({"license": "MIT"}, ("mit", None)),
        ({"license": "other", "license_name": "Town Hall Terms"}, ("other", "town-hall-terms")),
    ],
)
def test_the_hub_takes_the_card_of_any_data_and_licence(hub, short_run, tmp_path, given, on_card):
    gmam.write_documents(short_run["train_data"], data := tmp_path / "Mé poznámky (2).jsonl")
    gmam.train(**short_run | given | {"train_data": data}, push_to_hub=True, hub_model_id="team/model")
    card = card_of(hub.repositories["team/model"].files)
    assert (card.data.license, card.data.license_name) == on_card and "transformers>=5.20" in card.text
    assert card.data.eval_results[0].dataset_name == data.name


def test_a_record_that_was_never_checked_is_published_clean(hub, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "saved/version-1/biaffine", tmp_path / "model")
    record = json.loads((folder / "run.json").read_text())
    record["recipe"] |= {"license": "All rights reserved", "training": {"deepspeed": str(tmp_path / "zero.json")}}
    (folder / "run.json").write_text(json.dumps(record))
    gmam.export(folder, push_to_hub="team/model")
    files = hub.repositories["team/model"].files
    assert card_of(files).data.license_name == "all-rights-reserved" and str(tmp_path) not in files["run.json"].decode()
    assert list(stand_in_hub.card_errors(files["README.md"].decode().replace("custom-data", "custom data")))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"license": "apache2"}, "such as apache-2.0"),
        ({"license": "other"}, "--license_name NAME"),
        ({"push_to_hub": True, "hub_model_id": "my model"}, "not a repository's name"),
        ({"push_to_hub": True, "hub_token": None}, "hf auth login"),
    ],
)
def test_what_the_hub_would_refuse_is_refused_before_training(hub, short_run, monkeypatch, changes, message):
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(gmam.InputError, match=message):
        gmam.train(**short_run | {"hub_token": stand_in_hub.TOKEN} | changes)
    assert not short_run["output_dir"].exists()


def test_no_token_or_path_is_written(hub, short_run, tmp_path, tmp_path_factory, monkeypatch):
    def holding(secret):
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        return [str(path.relative_to(tmp_path)) for path in files if str(secret).encode() in path.read_bytes()]

    monkeypatch.delenv("HF_TOKEN")
    short_run |= {"push_to_hub": True, "hub_model_id": "team/model", "hub_token": stand_in_hub.TOKEN}
    short_run |= {"max_steps": 2, "save_steps": 1, "keep_adapter": True, "run_name": str(tmp_path / "run")}
    train_until_killed(short_run, 2, monkeypatch)
    assert (tmp_path / "model/checkpoint-1").is_dir() and not holding(stand_in_hub.TOKEN)
    gmam.train(**short_run)
    gmam.export(tmp_path / "model/adapter", tmp_path / "exported")
    gmam.load(tmp_path / "model/adapter").save_pretrained(tmp_path / "saved")
    assert hub.repositories["team/model"].files and not holding(stand_in_hub.TOKEN)
    # An adapter is nothing without its local base, and is never uploaded.
    assert holding(tmp_path_factory.getbasetemp()) == ["model/adapter/config.json"]


def test_our_licence_and_corpus_stay_off_a_users_model(short_run, corpus_file, tmp_path, run_gmam):
    recipe = Path(__file__).parents[3] / "recipes/cdcp-biaffine.yaml"
    flags = ["--train_data", corpus_file, "--base_model", short_run["base_model"], "--max_steps", 1, "--no_tune"]
    assert run_gmam("train", recipe, *flags, "--no_bf16", "--output_dir", tmp_path / "command")[0] == 0
    gmam.train(recipe, **short_run)
    for folder in (tmp_path / "command", tmp_path / "model"):
        written = ((folder / "run.json").read_text() + (folder / "README.md").read_text()).lower()
        assert "apache" not in written and "cdcp" not in written


def test_a_card_names_a_local_base_without_its_path(tmp_path):
    config = tiny.model("biaffine", base_model=str(tmp_path / "encoder")).config
    config.save_pretrained(tmp_path)
    write_card(tmp_path, config, 128, "team/model", None, onnx=True)
    assert "encoder" in (card := (tmp_path / "README.md").read_text()) and str(tmp_path) not in card
