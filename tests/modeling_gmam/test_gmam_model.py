import pytest
import torch

from benchmarks import invalid_tuples
from modeling_gmam.gmam_config import GMAMConfig
from modeling_gmam.gmam_lean_decoder import LeanDecoder
from modeling_gmam.gmam_positions import RPE_SCHEMES
from modeling_gmam.gmam_tuples import EOS, SOURCE_START, TARGET_TYPE, TUPLE_LENGTH, split_tuples
from tests import tiny

TEXTS = [
    "Keep the ferry. Nurses rely on it.",
    "No.",
    "Plant more trees, it's (so). The town has no other.",
    "Open it",
]
PAPER = {"tagger": False, "link_prior": False, "pointer_feedback": False, "tuple_order": "source"}
VARIANTS = {
    "starter": {"none_penalty": 1.5},
    "guided by source": {"tuple_order": "source"},
    "paper": PAPER,
    "paper's end rule": {**PAPER, "one_word_components": False, "pointer_feedback": True},
    "bart-b": {**PAPER, "rpe": "original", "cpm_training": False, "cpm_decoding": False},
}


def until_end(sequences):
    return [row[1 : row.index(EOS, 1) + 1] for row in sequences.tolist()]


def test_a_bare_config_is_the_papers_model():
    config = GMAMConfig()
    assert (config.rpe, config.alpha, config.mlp_size, config.mlp_dropout) == ("1121122", 0.5, 768, 0.3)
    assert config.cpm_training and config.cpm_decoding
    assert not (config.pointer_feedback or config.tagger or config.link_prior)
    assert not (config.none_penalty or config.tune_none_penalty)
    assert (config.text_config.d_model, config.text_config.encoder_layers) == (768, 6)


@pytest.mark.parametrize("beams", [1, 4])
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_lean_decoder_and_generate_agree_with_and_without_the_cache(variant, beams):
    batch = tiny.processor()(TEXTS)
    lengths = []
    for seed in range(2):
        model = tiny.model("gmam", seed=seed, **VARIANTS[variant])
        cached = until_end(model.generate(**batch, num_beams=beams))
        assert cached == until_end(model.generate(**batch, num_beams=beams, use_cache=False))
        assert cached == [best.pointers for best, _ in model.search(**batch, num_beams=beams)]
        lengths += map(len, cached)
        if model.config.cpm_decoding:
            assert all(flaw is None for row in cached for _, _, flaw in split_tuples(model.layout, row))
    assert max(lengths) > 8


@pytest.mark.parametrize("penalty", [-1.0, 0.0, 1.5])
def test_drafting_changes_neither_pointers_nor_probabilities(penalty):
    model = tiny.model("gmam", none_penalty=penalty)
    batch = tiny.processor()(TEXTS)
    stepwise = model.generate(**batch, num_beams=1, return_dict_in_generate=True, output_scores=True)
    found = [best for best, _ in model.search(**batch, num_beams=1)]
    assert [best.pointers for best in found] == until_end(stepwise.sequences)
    for row, (pointers, log_probs) in enumerate(found):
        expected = [stepwise.scores[step][row, pointer].item() for step, pointer in enumerate(pointers)]
        assert log_probs == pytest.approx(expected, abs=1e-4)


def test_right_guesses_leave_one_call_of_the_decoder_for_each_tuple(monkeypatch):
    model, batch = tiny.model("gmam", none_penalty=-20.0), tiny.gold_batch(tiny.corpus()[:2])
    del batch["span_labels"], batch["links"]
    model.search(**batch, num_beams=1)  # the first also checks the lean decoder
    calls, run = [], LeanDecoder.run
    monkeypatch.setattr(LeanDecoder, "run", lambda *inputs: calls.append(1) or run(*inputs))
    found = model.search(**batch, num_beams=1)
    assert {len(best.pointers) for best, _ in found} == {2 * TUPLE_LENGTH + 1}
    assert len(calls) == 2


def test_flaws_are_counted_only_without_the_mask():
    pipeline, gold = tiny.pipeline("gmam", **PAPER), tiny.corpus()[:4]
    masked, free = (invalid_tuples.measure(pipeline, gold, cpm_decoding=flag) for flag in (True, False))
    assert [masked[flaw] for flaw in invalid_tuples.FLAWS] == [0, 0, 0]
    assert free["length"] == 100 and pipeline.model.config.cpm_decoding


class Renamed(torch.nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.inner = layer

    def forward(self, *args, **kwargs):
        return self.inner(*args, **kwargs)


def rename_the_insides(model):
    for stack in (model.backbone.encoder.layers, model.backbone.decoder.layers):
        for index, layer in enumerate(stack):
            stack[index] = Renamed(layer)


def change_the_arithmetic(model):
    for layer in model.backbone.decoder.layers:
        layer.encoder_attn.scaling *= 4
        layer.register_forward_hook(lambda layer, inputs, output: output + inputs[0])


@pytest.mark.parametrize("beams", [1, 4])
@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("upgrade", [rename_the_insides, change_the_arithmetic])
def test_other_layers_in_bart_still_give_what_generate_does(upgrade, attention, beams):
    """The search then runs as on a GPU."""
    model, batch = tiny.model("gmam", none_penalty=1.5), tiny.processor()(TEXTS)
    model.backbone.set_attn_implementation(attention)
    upgrade(model)
    found = [best.pointers for best, _ in model.search(**batch, num_beams=beams)]
    assert found == until_end(model.generate(**batch, num_beams=beams))


@pytest.mark.parametrize("scheme", RPE_SCHEMES)
def test_each_position_scheme_reaches_the_decoder(scheme):
    batch = tiny.gold_batch(tiny.corpus()[:2])
    losses = [tiny.model("gmam", rpe=rpe)(**batch).loss for rpe in (scheme, "original")]
    assert torch.equal(*losses) == (scheme == "original")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "022322332"),
        ({"rpe": "per_tuple"}, "022222223"),
        ({"rpe": "original"}, "012345678"),
        ({"rpe_shift": 0}, "011211221"),
        ({"format_version": 1}, "011211221"),
    ],
)
def test_reconstructed_positions_pass_over_the_one_that_bart_keeps_for_its_start(settings, expected):
    table = tiny.model("gmam", **settings).backbone.decoder.embed_positions
    rows = [2 + int(digit) for digit in expected]
    assert torch.equal(table.at(torch.arange(9)), table.weight[rows])


def test_losses_follow_the_config():
    batch = tiny.gold_batch(tiny.corpus()[:3])
    assert set(tiny.model("gmam")(**batch).loss_sums) == {"pointer", "aux", "segmenter", "type", "link"}
    assert set(tiny.model("gmam", **VARIANTS["bart-b"])(**batch).loss_sums) == {"pointer"}
    model = tiny.model("gmam", **PAPER, aux_loss_weight=0.5)
    output, counts = model(**batch), model.count_targets(batch)
    assert counts["pointer"] == 3 * 8
    means = {name: total / counts[name] for name, total in output.loss_sums.items()}
    assert output.loss.item() == pytest.approx((means["pointer"] + 0.5 * means["aux"]).item())


def test_the_link_prior_names_the_source_in_training_as_in_decoding():
    model = tiny.model("gmam")
    favoured = torch.full((1, 3, 3), -100.0)
    favoured[0, 2, 0] = 100.0  # the last span argues for the first
    model.link_prior.forward = lambda words, spans: favoured
    parts = [(text, "claim") for text in tiny.CLAIMS[:3]]
    batch = tiny.gold_batch([tiny.annotate(parts[0], " ", parts[1], " ", parts[2], links=[(2, 0, "supports")])])
    assert model(**batch).logits[0, SOURCE_START].argmax() == model.layout.first_word + batch["spans"][0, 2, 0]
    del batch["span_labels"], batch["links"]
    assert [link[:2] for link in model.predict(**batch)[0].links] == [(2, 0)]


def test_the_none_penalty_brings_links():
    batch = tiny.processor()(TEXTS)
    graphs = {penalty: tiny.model("gmam", none_penalty=penalty).predict(**batch) for penalty in (-50.0, 50.0)}
    assert not any(graph.links for graph in graphs[-50.0])
    assert any(graph.links for graph in graphs[50.0])


def test_without_a_tagger_the_decoder_types_every_given_span():
    batch = tiny.gold_batch(tiny.corpus()[:2])
    del batch["span_labels"], batch["links"]
    graphs = tiny.model("gmam", **PAPER).predict(**batch)
    assert [[list(span[:2]) for span in graph.spans] for graph in graphs] == batch["spans"].tolist()


def test_without_a_tagger_a_span_left_out_is_typed_after_those_before_it():
    model, batch = tiny.model("gmam", **PAPER), tiny.gold_batch(tiny.corpus()[:2])
    del batch["span_labels"]
    no_links = torch.full_like(batch.pop("links"), -1)
    found = [spans for _, spans in model.search(**batch)]
    labels = torch.tensor([[span.label for span in spans] for spans in found])
    logits = model(**batch, span_labels=labels, links=no_links).logits[:, TARGET_TYPE::TUPLE_LENGTH]
    expected = logits[..., model.layout.first_type : model.layout.first_relation].softmax(dim=-1).max(dim=-1)
    assert labels.shape[1] > 1 and torch.equal(labels, expected.indices)
    torch.testing.assert_close(torch.tensor([[span.label_score for span in spans] for spans in found]), expected.values)


def test_label_vectors_start_from_their_words():
    model = tiny.model("gmam")
    model.initialize_labels(tiny.tokenizer())
    ids = tiny.tokenizer()(" claim", add_special_tokens=False)["input_ids"]
    assert torch.allclose(
        model.pointer.symbols.weight[model.layout.first_type], model.backbone.shared.weight[ids].mean(dim=0)
    )
