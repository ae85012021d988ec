import copy

import pytest
import torch

import gmam
from gmam.training.adversary import Adversary
from gmam.training.batches import EpochBatches
from tests import tiny


def epoch_windows(processor, masking, epoch=0):
    batches = EpochBatches(tiny.corpus(), processor, batch_tokens=60, batch_size=8, masking=masking)
    batches.start_epoch(epoch)
    return [window for batch in batches.batches for window in batch]


def test_masking_hides_a_share_of_the_subwords_anew_each_epoch_and_nothing_else():
    processor = tiny.processor()
    hidden = []
    for epoch in (0, 1, 0):
        pairs = list(zip(epoch_windows(processor, 0, epoch), epoch_windows(processor, 0.3, epoch), strict=True))
        changes = [
            (position, new)
            for plain, masked in pairs
            for position, (old, new) in enumerate(zip(plain.input_ids, masked.input_ids, strict=True))
            if old != new
        ]
        assert {new for _, new in changes} == {processor.tokenizer.mask_token_id}
        assert len(changes) / sum(len(plain.input_ids) - 2 for plain, _ in pairs) == pytest.approx(0.3, abs=0.08)
        for plain, masked in pairs:
            assert (masked.input_ids[0], masked.input_ids[-1]) == (plain.input_ids[0], plain.input_ids[-1])
            assert (masked.spans, masked.links) == (plain.spans, plain.links)
        hidden.append(changes)
    assert hidden[0] == hidden[2] != hidden[1]


def test_masking_needs_a_mask_token():
    processor = copy.deepcopy(tiny.processor())
    processor.tokenizer.mask_token = None
    with pytest.raises(gmam.InputError, match="no mask token"):
        epoch_windows(processor, 0.1)


@pytest.mark.parametrize("frozen", [0, 1])
def test_the_push_raises_the_loss_and_then_leaves_the_model_alone(kind, frozen):
    model, batch = tiny.model(kind), tiny.gold_batch(tiny.corpus()[:4])
    for layer in model.encoder_layers()[:frozen]:
        layer.requires_grad_(False)
    plain = model(**batch).loss
    expected = torch.autograd.grad(plain, model.text_encoder.get_input_embeddings().weight)[0]

    losses = []
    for strength in (0.001, 0.002):
        model.zero_grad()
        adversary = Adversary(model, strength)
        assert adversary.layer is model.encoder_layers()[frozen]
        with adversary.watching():
            model(**batch).loss.backward()
        torch.testing.assert_close(model.text_encoder.get_input_embeddings().weight.grad, expected)
        with adversary.pushing():
            losses.append(model(**batch).loss.item())
    assert losses[0] > plain.item()
    assert losses[1] - plain.item() == pytest.approx(2 * (losses[0] - plain.item()), rel=0.2)
    assert model(**batch).loss.item() == plain.item()


def test_activation_checkpointing_leaves_the_pushed_gradient_unchanged(kind):
    gradients, batch = [], tiny.gold_batch(tiny.corpus()[:4])
    for checkpointing in (False, True):
        model = tiny.model(kind).train()
        if checkpointing:
            model.activation_checkpointing_enable()
        adversary = Adversary(model, 0.02)
        for context in (adversary.watching, adversary.pushing):
            with context():
                model(**batch).loss.backward()
        gradients.append([weight.grad for weight in adversary.layer.parameters()])
    torch.testing.assert_close(*gradients)


def test_adversarial_training_needs_a_tuned_layer():
    with pytest.raises(gmam.InputError, match="tuned layers"):
        Adversary(tiny.model("biaffine").requires_grad_(False), 0.02)
