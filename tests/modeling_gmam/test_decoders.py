"""Each fast decoder and layer against a slow version that is plainly right."""

import itertools

import pytest
import torch

from modeling_gmam import encoding
from modeling_gmam.biaffine_layers import Biaffine
from modeling_gmam.decoding_forest import best_forest
from modeling_gmam.decoding_spans import BEGIN, CONTINUE, END, SKIP, SPLIT
from modeling_gmam.segmenter import decode_spans, segmentation_loss
from tests import tiny

MOVES = {
    "OO": SKIP,
    "OB": BEGIN,
    "BO": END,
    "IO": END,
    "BI": CONTINUE,
    "II": CONTINUE,
    "BB": SPLIT,
    "IB": SPLIT,
}


def every_tagging(scores, words):
    """The score of each well-formed BIO tagging, by its spans."""
    found = {}
    for tags in map("".join, itertools.product("BIO", repeat=words)):
        padded = f"O{tags}O"
        if "OI" not in padded:
            starts = [index for index, tag in enumerate(tags) if tag == "B"]
            spans = tuple((start, words - 1 - len(tags[start + 1 :].lstrip("I"))) for start in starts)
            found[spans] = sum(scores[gap, MOVES[padded[gap : gap + 2]]] for gap in range(words + 1))
    return found


@pytest.mark.parametrize("penalty", [0.0, 1.5])
@pytest.mark.parametrize("seed", range(6))
def test_the_segmenter_equals_enumeration(seed, penalty):
    torch.manual_seed(seed)
    scores, counts = 2 * torch.randn(4, 7, 5), torch.tensor([6, 1, 0, 4])
    spans, probabilities = decode_spans(scores, counts, penalty)
    expected_loss = 0
    for row, words in enumerate(counts.tolist()):
        plain = every_tagging(scores[row], words)
        taggings = {tagging: score - penalty * len(tagging) for tagging, score in plain.items()}
        best = max(taggings, key=taggings.get)
        assert tuple(tuple(span) for span in spans[row].tolist() if span[0] >= 0) == best
        chances = dict(zip(taggings, torch.stack(list(taggings.values())).softmax(dim=0).tolist(), strict=True))
        marginals = [sum(chance for tagging, chance in chances.items() if span in tagging) for span in best]
        assert probabilities[row, : len(best)].tolist() == pytest.approx(marginals, abs=1e-5)
        expected_loss -= plain[best] - torch.stack(list(plain.values())).logsumexp(dim=0)
    assert segmentation_loss(scores, counts, spans).item() == pytest.approx(expected_loss.item(), abs=1e-4)


def is_forest(targets):
    def reaches_a_root(node):
        for _ in range(len(targets) + 1):
            node = targets.get(node)
        return node is None

    return all(map(reaches_a_root, targets))


@pytest.mark.parametrize("seed", range(30))
def test_the_best_forest_equals_enumeration(seed):
    torch.manual_seed(seed)
    nodes = range(2 + seed % 4)
    gains = {pair: torch.randn(()).item() + 0.5 for pair in itertools.permutations(nodes, 2)}
    choices = itertools.product(*([None, *(other for other in nodes if other != node)] for node in nodes))
    graphs = ({node: target for node, target in enumerate(choice) if target is not None} for choice in choices)
    assert best_forest(gains) == max(filter(is_forest, graphs), key=lambda graph: sum(map(gains.get, graph.items())))


@pytest.mark.parametrize("tokens", [1, 25, 1024])
def test_texts_in_groups_get_the_states_of_one_padded_batch(tokens, monkeypatch):
    monkeypatch.setattr(encoding, "_ENCODER_TOKENS", tokens)
    encoder = tiny.model("gmam").text_encoder
    batch = tiny.processor()(["No.", *tiny.CLAIMS, " ".join(tiny.SUPPORTS)])
    ids, mask = batch["input_ids"], batch["attention_mask"].bool()
    expected = encoder(input_ids=ids, attention_mask=mask).last_hidden_state
    found = encoding.encode_unpadded(lambda *group: encoder(*group).last_hidden_state, ids, mask)
    assert torch.allclose(found[mask], expected[mask], atol=1e-5)


def test_the_biaffine_layer_equals_a_double_loop():
    torch.manual_seed(0)
    layer, sources, targets = Biaffine(4, 2), torch.randn(2, 3, 4), torch.randn(2, 3, 4)
    torch.nn.init.normal_(layer.weight)
    scores = layer(sources, targets)
    for row, source, target in itertools.product(range(2), range(3), range(3)):
        expected = torch.cat([sources[row, source], torch.ones(1)]) @ layer.weight @ targets[row, target]
        assert torch.allclose(scores[row, source, target], expected, atol=1e-5)
