import pytest
import torch
from peft.tuners import lora
from torch import nn

from gmam.training.building import choose_trainable
from gmam.training.lean_layers import InPlaceLora, sixteen_bit_dropout, use_lean_dropout
from gmam.training.recipe import Recipe
from tests import tiny


@pytest.mark.parametrize("bfloat16", [False, True])
def test_lora_in_place_gives_the_loss_and_gradients_of_pefts(kind, bfloat16, monkeypatch):
    model, _ = choose_trainable(tiny.model(kind), Recipe(lora_rank=2), bfloat16=bfloat16)
    adapted = [module for module in model.eval().modules() if isinstance(module, InPlaceLora)]
    for layer in adapted:
        nn.init.normal_(layer.lora_B["default"].weight, std=0.1)
    weights = [layer.lora_A["default"].weight for layer in adapted]

    def step():
        with torch.autocast("cpu", enabled=bfloat16):
            loss = model(**tiny.gold_batch(tiny.corpus()[:2])).loss
        return loss, torch.cat([gradient.flatten() for gradient in torch.autograd.grad(loss, weights)])

    found = step()
    monkeypatch.setattr(InPlaceLora, "forward", lora.Linear.forward)
    for ours, theirs in zip(found, step(), strict=True):
        assert (ours - theirs).norm() < (0.1 if bfloat16 else 1e-4) * theirs.norm()


@pytest.mark.parametrize("rate", [0.1, 0.33, 0.9])
def test_dropout_keeps_its_rate_in_every_quarter_of_a_draw_and_the_mean(rate):
    torch.manual_seed(0)
    output = sixteen_bit_dropout(torch.ones(401, 999), rate).flatten()
    for quarter in range(4):
        assert (output[quarter::4] == 0).float().mean() == pytest.approx(rate, abs=0.01)
    assert output.max() == pytest.approx(1 / (1 - rate))


def test_a_model_that_is_not_training_drops_nothing():
    model = nn.Sequential(nn.Dropout(0.5)).eval()
    use_lean_dropout(model)
    assert model(torch.ones(50)).tolist() == [1] * 50
    assert 0 in model.train()(torch.ones(50))


@pytest.mark.parametrize("checkpointing", [False, True])
def test_the_gradient_under_dropout_is_the_slope_of_the_loss(kind, checkpointing):
    model = tiny.model(kind).train()
    use_lean_dropout(model)
    if checkpointing:
        model.activation_checkpointing_enable()
    weight = next(model.encoder_layers()[0].parameters())

    def loss(shift):
        torch.manual_seed(0)
        weight.data += shift
        return model(**tiny.gold_batch(tiny.corpus()[:2])).loss

    (gradient,) = torch.autograd.grad(loss(0), weight)
    direction, step = gradient / gradient.norm(), 0.001
    slope = (loss(step * direction) - loss(-2 * step * direction)) / (2 * step)
    assert slope.item() == pytest.approx(gradient.norm().item(), rel=0.03)
    assert not torch.overrides.has_torch_function((gradient,))
