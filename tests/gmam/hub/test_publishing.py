import json

import huggingface_hub.constants
import pytest
from huggingface_hub import ModelCard
from transformers import TrainingArguments

import gmam
from tests import stand_in_hub, tiny
from tests.checks import assert_same_graph, run_without_package

TEXT = "Keep the ferry. Nurses rely on it, and the town has no other."


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with stand_in_hub.serve() as server:
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", server.url)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(huggingface_hub.constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
        monkeypatch.setenv("HF_TOKEN", stand_in_hub.TOKEN)
        yield server


def test_a_published_model_loads_by_name_without_this_package(hub, tiny_folder, tmp_path, run_gmam):
    status, out, _ = run_gmam("export", "--model", tiny_folder, "--push-to-hub", "team/model", "--private")
    assert (status, out.strip()) == (0, f"{hub.url}/team/model")
    repository = hub.repositories["team/model"]
    assert repository["private"]
    assert {name.rsplit(".")[-1] for name in repository["files"]} == {"json", "md", "py", "safetensors"}

    example = repository["files"]["README.md"].decode().split("```python")[1].split("```")[0]
    code = f"""{example}
import json
from transformers import AutoModel, AutoProcessor
model = AutoModel.from_pretrained("team/model", trust_remote_code=True)
processor = AutoProcessor.from_pretrained("team/model", trust_remote_code=True)
graph = model.predict(**processor({TEXT!r}))[0]
miner.save_pretrained("again")
again = pipeline("argument-mining", model="again", trust_remote_code=True)
print(json.dumps([miner({TEXT!r}), again({TEXT!r}), [span.score for span in graph.spans]]))
"""
    remote, again, scores = run_without_package(code, tmp_path, HF_ENDPOINT=hub.url, HF_HOME=str(tmp_path / "home"))
    expected = gmam.load(tiny_folder)(TEXT)
    assert_same_graph(remote, expected)
    assert_same_graph(again, expected)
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
    hub.repositories["team/model"] = {"private": False, "files": {}}
    with pytest.raises(gmam.InputError, match="is public"):
        gmam.export(tiny_folder, push_to_hub="team/model", private=True)
    assert not hub.repositories["team/model"]["files"]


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
    files = hub.repositories["team/trained"]["files"]
    results = {
        result.metric_name: result.metric_value for result in ModelCard(files["README.md"].decode()).data.eval_results
    }
    assert results["component F1"] == pytest.approx(trainer.evaluate()["eval_component_f1"], abs=0.01)
    assert json.loads(files["run.json"])["data"]["train_documents"] == 4
    assert "training_args.bin" not in files
    assert "link F1, spans given" in results  # so it was tuned in both modes
