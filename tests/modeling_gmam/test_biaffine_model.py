import pytest
import torch

from processing.pipeline import ArgumentMiningPipeline
from tests import tiny
from tests.checks import assert_same_graph

PAPER = {
    "word_features": "layer_mix",
    "encode_spans_alone": True,
    "segmenter": False,
    "shared_lstm_size": 8,
    "task_lstm_layers": 2,
    "residual_task_lstm": False,
    "span_context": False,
    "type_feedback": False,
    "pair_mlp_size": 0,
    "target_competition": False,
    "recurrent_dropout": 0.3,
}
GENERAL = {"span_transformer": True, "pair_product": True}


@pytest.mark.parametrize(
    "settings", [{}, GENERAL, PAPER, {**PAPER, "task_specific": False, "word_features": "embeddings"}]
)
def test_a_batchs_losses_are_the_sum_of_its_texts(settings):
    documents = [*tiny.corpus()[:2], tiny.annotate("Nothing here."), tiny.annotate(("One.", "claim"))]
    model = tiny.model("biaffine", **settings)
    alone = [model(**tiny.gold_batch([document])).loss_sums for document in documents]
    for name, total in model(**tiny.gold_batch(documents)).loss_sums.items():
        assert total.item() == pytest.approx(sum(sums[name].item() for sums in alone), rel=1e-4)


def test_labels_are_learned_on_gold_edges_only():
    document = tiny.corpus()[0]
    losses = [
        tiny.model("biaffine")(**tiny.gold_batch([one])).loss_sums for one in (document, {**document, "relations": []})
    ]
    assert losses[0]["label"] > 0 == losses[1]["label"]


def test_in_the_papers_setting_a_span_is_read_without_its_context():
    batches = [
        tiny.gold_batch([tiny.annotate(opening, ("Keep the ferry.", "claim"))]) for opening in ("", "Hello there. ")
    ]
    for settings, is_alone in ((PAPER, True), ({}, False)):
        model = tiny.model("biaffine", **settings)
        scores = [model(**batch | {"links": None}).type_scores for batch in batches]
        assert torch.allclose(*scores, atol=1e-5) == is_alone


def test_every_head_weight_gets_a_gradient_under_recurrent_dropout():
    model = tiny.model("biaffine", **PAPER, **GENERAL).train()
    model(**tiny.gold_batch(tiny.corpus()[:4])).loss.backward()
    assert not model.backbone.training
    assert [name for name, weight in model.named_parameters() if "backbone" not in name and weight.grad is None] == []


def test_an_ensemble_averages_scores_before_decoding():
    members = [tiny.model("biaffine", seed=seed) for seed in range(2)]
    batch = tiny.gold_batch(tiny.corpus()[:1])
    del batch["span_labels"], batch["links"]
    expected = sum(member(**batch).type_scores for member in members)[0].amax(dim=-1) / 2
    graph = members[0].average_with(members[1:]).predict(**batch)[0]
    assert [span.label_score for span in graph.spans] == pytest.approx(expected.tolist())

    twins = ArgumentMiningPipeline(model=members[0].average_with(members[:1]), processor=tiny.processor(), device="cpu")
    assert_same_graph(twins("Keep the ferry. We need it."), tiny.pipeline("biaffine")("Keep the ferry. We need it."))
