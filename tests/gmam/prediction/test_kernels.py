import pytest
import torch
from torch import nn

import gmam
from gmam.prediction.kernels import OneDnnLinear
from tests.checks import assert_same_graph

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="this torch has no oneDNN")


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("shape", [(5, 8), (2, 3, 4, 8), (2, 0, 8)])
def test_it_is_a_linear_layer_in_prediction_and_in_training(shape, bias):
    layer = OneDnnLinear(nn.Linear(8, 3, bias=bias))
    inputs = torch.randn(shape[::-1]).permute(*reversed(range(len(shape))))
    expected = nn.functional.linear(inputs, layer.weight, layer.bias)
    with torch.inference_mode():
        torch.testing.assert_close(layer(inputs), expected)
    gradients = (torch.autograd.grad(output.sum(), layer.weight) for output in (layer(inputs), expected))
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_an_amd_processor_with_avx512_gives_the_same_graph(tiny_folder, precision, monkeypatch):
    capabilities, graphs = dict(torch.cpu.get_capabilities()), []
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    for is_wide in (False, True):
        capabilities |= {"cpu_name": "AMD", "avx512_f": is_wide}
        pipeline = gmam.load(tiny_folder, precision=precision)
        assert any(isinstance(layer, OneDnnLinear) for layer in pipeline.model.modules()) == is_wide
        graphs.append(pipeline("Keep the ferry. Nurses rely on it."))
    assert_same_graph(*graphs)
