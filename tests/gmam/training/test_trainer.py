import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from transformers import TrainerState, TrainingArguments

from gmam.training.batches import EpochBatches
from gmam.training.frozen_layers import cache_frozen_layers
from gmam.training.trainer import ArgumentMiningTrainer
from gmam.training.tuning import best_threshold, calibrated_threshold, fit_platt
from tests import tiny
from tests.checks import TWO_PROCESSES
from tests.gmam.training.one_step import one_step

ROOT = Path(__file__).parents[3]


def test_two_ranks_and_accumulation_give_the_gradient_of_one_large_batch(tmp_path):
    subprocess.run([*TWO_PROCESSES, "-m", "tests.gmam.training.one_step", tmp_path], cwd=ROOT, check=True)
    for kind in tiny.KINDS:
        for accumulation in (1, 4):
            one_step(kind, tmp_path, processes=1, accumulation=accumulation)
        large, *others = (load_file(tmp_path / f"{kind}-{name}.safetensors") for name in ("1-1", "1-4", "2-1"))
        start = tiny.model(kind).state_dict()
        assert max((large[name] - start[name]).abs().max() for name in large) > 0.01
        for other in others:
            torch.testing.assert_close(other, large, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("writes", [True, False])
def test_only_the_writing_rank_saves_an_adapters_settings(writes, tmp_path, monkeypatch):
    model = get_peft_model(tiny.model("gmam"), LoraConfig(target_modules=["q_proj"]))
    trainer = ArgumentMiningTrainer(model, TrainingArguments(tmp_path, use_cpu=True), processing_class=tiny.processor())
    monkeypatch.setattr(TrainingArguments, "should_save", writes)
    trainer.save_model(str(tmp_path / "saved"))
    assert (tmp_path / "saved/config.json").exists() == writes
    assert len({path.stat().st_mode for path in tmp_path.glob("saved/*")}) == int(writes)


def test_accelerate_launch_does_not_leave_one_thread(tmp_path):
    script = tmp_path / "threads.py"
    script.write_text(
        "import torch, gmam.hardware as hardware; hardware.use_every_core(); print(torch.get_num_threads())"
    )
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    result = subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", script],
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    assert int(result.stdout) == min(torch.cpu.get_capabilities()["num_physical_cores"], len(os.sched_getaffinity(0)))


def test_the_best_checkpoint_is_kept_beside_the_latest(tmp_path):
    scores = iter([10.0, 50.0, 20.0, 30.0])

    class Scripted(ArgumentMiningTrainer):
        def _score(self, data):
            return {"mean_f1": next(scores)}

    arguments = TrainingArguments(
        tmp_path,
        use_cpu=True,
        max_steps=4,
        eval_strategy="steps",
        eval_steps=1,
        save_steps=1,
        logging_steps=4,
        disable_tqdm=True,
    )
    trainer = Scripted(
        tiny.model("gmam"),
        arguments,
        train_dataset=tiny.corpus(),
        eval_dataset=tiny.corpus(),
        processing_class=tiny.processor(),
    )
    trainer.train()
    assert [path.name for path in trainer.best_checkpoints()] == ["checkpoint-2", "checkpoint-4"]
    assert any({"pointer_loss", "aux_loss"} <= entry.keys() for entry in trainer.state.log_history)


@pytest.mark.parametrize("family", ["bart", "roberta", "modernbert"])
def test_frozen_layers_run_once_and_change_only_the_rounding(family):
    model, batch = (
        tiny.model("gmam" if family == "bart" else "biaffine", family),
        tiny.gold_batch(tiny.corpus()[:3]),
    )
    expected, calls = model(**batch).loss.item(), []
    frozen = model.encoder_layers()[:2]
    next(module for module in frozen[1].modules() if isinstance(module, torch.nn.Linear)).register_forward_hook(
        lambda *_: calls.append(1)
    )
    with cache_frozen_layers(model.text_encoder, frozen, every_layer=False):
        assert [model(**batch).loss.item() for _ in range(2)] == pytest.approx([expected] * 2, rel=0.01)
    assert len(calls) == 3
    assert model(**batch).loss.item() == expected


def test_each_epoch_has_every_text_once_in_new_batches():
    batches = EpochBatches(tiny.corpus(), tiny.processor(), batch_tokens=60, batch_size=8, processes=2)
    epochs = []
    for epoch in (0, 1, 0):
        batches.start_epoch(epoch)
        epochs.append([[tuple(window.input_ids) for window in batch] for batch in batches.batches])
        assert len(epochs[-1]) == len(batches) and len(batches) % 2 == 0 and all(epochs[-1])
        assert len({ids for batch in epochs[-1] for ids in batch}) == sum(map(len, epochs[-1])) == 20
    assert epochs[0] == epochs[2] != epochs[1]


def test_platt_scaling_undoes_overconfidence():
    cases = [(0.99, index < 75) for index in range(100)] * 20 + [(0.01, index < 25) for index in range(100)] * 20
    assert fit_platt(cases) == pytest.approx(
        [torch.tensor(0.75).logit().item() / torch.tensor(0.99).logit().item(), 0], abs=0.01
    )


@pytest.mark.parametrize("scale", [1, 0.1, 0.01])
def test_the_threshold_parts_right_links_from_wrong_however_low_they_score(scale):
    gold = tiny.corpus()
    predicted = []
    for document in gold:
        [right] = document["relations"]
        links = [right | {"score": 0.8 * scale}, right | {"source": 0, "target": 1, "score": 0.15 * scale}]
        predicted.append(document | {"relations": links})
    threshold, scores = best_threshold(gold, predicted, given_spans=False, default=0.5)
    assert 0.15 * scale < threshold <= 0.8 * scale and scores["relation_f1"] == 100


def test_one_lucky_link_on_a_small_dev_set_does_not_sink_the_threshold():
    gold = tiny.corpus()[:3]
    predicted = [
        document | {"relations": [document["relations"][0] | {"score": score}]}
        for document, score in zip(gold, (0.9, 0.7, 0.05), strict=True)
    ]
    assert best_threshold(gold, predicted, given_spans=False, default=0.5)[0] <= 0.05
    threshold, scores = calibrated_threshold(gold, predicted, 0.5)
    assert (threshold, scores["relation_f1"]) == (0.4, pytest.approx(80))


def test_one_lucky_link_does_not_lift_the_threshold_either():
    gold = tiny.corpus()[:3]
    wrong = {"label": "other", "score": 0.5}
    predicted = [document | {"relations": [document["relations"][0] | wrong]} for document in gold]
    predicted[0] = gold[0] | {"relations": [gold[0]["relations"][0] | {"score": 0.9}]}
    assert best_threshold(gold, predicted, given_spans=False, default=0.5)[0] > 0.5
    assert calibrated_threshold(gold, predicted, 0.5)[0] == 0.3  # 0.6 of an F1 of 50


def test_a_fresh_run_prunes_only_its_own_checkpoints(tmp_path):
    for step in (1, 500, 1000):
        (tmp_path / f"checkpoint-{step}").mkdir()
        TrainerState(global_step=step).save_to_json(tmp_path / f"checkpoint-{step}/trainer_state.json")
    arguments = TrainingArguments(tmp_path, max_steps=4, save_steps=2, use_cpu=True, disable_tqdm=True)
    trainer = ArgumentMiningTrainer(
        tiny.model("biaffine"), arguments, train_dataset=tiny.corpus()[:4], processing_class=tiny.processor()
    )
    trainer.train()
    assert sorted(int(path.name.rpartition("-")[2]) for path in tmp_path.glob("checkpoint-*")) == [1, 4, 500, 1000]
    assert trainer.best_checkpoints() == [tmp_path / "checkpoint-4"]
