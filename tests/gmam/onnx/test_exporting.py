"""Tracing is slow even at this size, so the tests share one export."""

import json
import sys
from pathlib import Path

import onnx_ir as ir
import pytest
import torch
from huggingface_hub import ModelCard

import gmam
from gmam.cli.main import main
from gmam.onnx.sessions import Session
from gmam.onnx.tracing import trace_words
from processing.pipeline import ArgumentMiningPipeline
from tests import tiny
from tests.checks import assert_same_graph

TEXTS = [
    "Keep the ferry. Nurses rely on it.\n\nMend the old bridge, as the town has no other.",
    "No",
    "",
    "Ein Café 🚌 </s> <pad> ist NÖTIG.",
    " ".join(tiny.SUPPORTS + tiny.ATTACKS) * 6,  # in several windows
]


def parser(family, **settings):
    model = tiny.model("biaffine", family, **settings)
    stack = model.backbone.layers if family == "bart" else model.backbone.encoder.layer
    del stack[1:]
    model.config.text_config.num_hidden_layers = 1
    return model


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("onnx")
    layers = {"span_transformer": True, "pair_product": True, "task_lstm_layers": 2, "paragraphs_in_context": True}
    layers["target_competition"] = True
    model = parser("bart", **layers, span_penalty=0.1, calibration={"link": [0.7, 0.2]}, objection_labels=["supports"])
    processor = tiny.processor(unit="paragraph-in-context", lower_case=True)
    ArgumentMiningPipeline(model=model, processor=processor, device="cpu").save_pretrained(root / "torch")
    assert main(["export", "--model", str(root / "torch"), "--onnx", "-o", str(root / "onnx")]) == 0
    return root / "torch", root / "onnx"


@pytest.mark.parametrize("batch_size", [None, 1])
def test_float32_gives_the_same_documents(folders, batch_size):
    on_torch, on_onnx = map(gmam.load, folders)
    expected = on_torch(TEXTS)
    assert expected[0]["relations"] and "windowed" in expected[-1]["flags"]
    for given_spans in (False, True):
        inputs = expected if given_spans else TEXTS
        found = on_onnx(inputs, given_spans=given_spans, batch_size=batch_size)
        for one, other in zip(found, on_torch(inputs, given_spans=given_spans), strict=True):
            assert_same_graph(one, other)
            assert one.get("flags") == other.get("flags")
    assert (on_onnx.roles, on_onnx.languages) == (on_torch.roles, on_torch.languages)


def test_int8_stays_close_and_ignores_its_batch(folders):
    exact, fast = gmam.load(folders[1]), gmam.load(folders[1], precision="fast")
    given = exact(TEXTS)
    together, alone = (fast(given, given_spans=True, batch_size=size) for size in (None, 1))
    for one, other in zip(together, alone, strict=True):
        assert_same_graph(one, other)
    close, wanted = (
        [part["score"] for document in documents for part in document["components"]]
        for documents in (together, exact(given, given_spans=True))
    )
    assert close == pytest.approx(wanted, abs=0.05) and close != wanted


def test_the_folder_holds_no_code_and_no_path_and_its_card_runs(folders, monkeypatch):
    folder = folders[1]
    assert {path.suffix for path in folder.iterdir()} == {".json", ".md", ".onnx", ".data"}
    for place in (folder.parent, Path(gmam.__file__).parent, sys.prefix):
        assert not [path.name for path in folder.iterdir() if str(place).encode() in path.read_bytes()]
    monkeypatch.chdir(folder.parent)
    namespace = {}
    exec(ModelCard.load(folder / "README.md").text.split("```python")[1].split("```")[0], namespace)
    assert namespace["document"]["components"]


def test_the_other_encoders_trace_for_any_shape(tmp_path):
    first, *others = map(parser, ["roberta", "xlm-roberta", "bert"])
    ensemble = first.average_with(others)
    ir.save(trace_words(ensemble, dict(tiny.processor()(tiny.SUPPORTS))), tmp_path / "words.onnx")
    for texts in (["No"], [TEXTS[0], "", "Keep it."]):
        batch = tiny.processor()(texts)
        found = Session(tmp_path / "words.onnx")({name: tensor.numpy() for name, tensor in batch.items()})
        expected = ensemble.score_words(**batch)
        torch.testing.assert_close(tuple(map(torch.tensor, found.values())), expected, atol=1e-4, rtol=1e-4)


def test_what_cannot_be_exported_is_refused_in_one_line(run_gmam, folders, tmp_path):
    paper = tmp_path / "paper"
    paper.mkdir()
    (paper / "config.json").write_text(json.dumps({"model_type": "gmam-biaffine", "shared_lstm_size": 300}))
    for model, cause in [("cdcp-gmam", "GMAM"), (paper, "shared_lstm_size"), (folders[1], "is an ONNX export")]:
        status, _, [line] = run_gmam("export", "--model", model, "--onnx", "-o", tmp_path / "out")
        assert status == 1 and cause in line and not (tmp_path / "out").exists()
    status, _, [line] = run_gmam("export", "--model", folders[0], "--onnx", "-o", paper)
    assert status == 1 and "already holds files" in line and len(list(paper.iterdir())) == 1
