import pytest
import torch

from modeling_gmam.biaffine_config import BiaffineConfig
from modeling_gmam.biaffine_lstm import BiLSTM


@pytest.mark.parametrize("layers", [1, 3])
@pytest.mark.parametrize("gradients", [False, True])
def test_each_row_gets_what_a_plain_lstm_gives_it_alone(layers, gradients):
    torch.manual_seed(0)
    module = BiLSTM(5, 4, layers, BiaffineConfig()).eval()
    states, lengths = torch.randn(70, 9, 5), torch.randint(1, 9, (70,))
    with torch.set_grad_enabled(gradients):
        output = module(states, lengths)
    for row, found, length in zip(states, output, lengths, strict=True):
        torch.testing.assert_close(found[:length], module.lstm(row[:length])[0])
        assert not found[length:].any()
