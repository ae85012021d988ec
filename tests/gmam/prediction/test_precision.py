import pytest
import torch

import gmam
from gmam.prediction.precision import Int8Linear
from tests.checks import assert_sound

needs_x86 = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 needs an x86 processor")


@needs_x86
def test_int8_survives_an_outlier_channel_and_ignores_its_batch():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(64, 16), torch.randn(10, 64)
    inputs[:, 3] = 200
    quantized = Int8Linear(layer, inputs.abs().amax(dim=0))
    with torch.no_grad():
        # Under one plain scale, the error would be about half of the signal.
        assert (quantized(inputs) - layer(inputs)).std(dim=0).mean() < 0.15 * layer(inputs).std(dim=0).mean()
        assert torch.equal(quantized(inputs[:2]), quantized(torch.cat([inputs[:2], 50 * inputs]))[:2])


@pytest.mark.parametrize("precision", ["bfloat16", pytest.param("int8", marks=needs_x86)])
def test_lower_precisions_stay_close_and_cannot_be_saved(tiny_folder, precision, tmp_path):
    text = "Keep the ferry. Nurses rely on it."
    given = {"text": text, "components": [{"start": 0, "end": 15}, {"start": 16, "end": 34}]}
    lower = gmam.load(tiny_folder, precision=precision)
    assert_sound(lower(text), text)
    alone = {"text": text, "components": given["components"][:1]}  # which leaves a decoder no choice to make
    assert lower(alone, given_spans=True, num_beams=1)["relations"] == []
    exact, close = (
        [part["score"] for part in one(given, given_spans=True)["components"]]
        for one in (gmam.load(tiny_folder), lower)
    )
    assert close == pytest.approx(exact, abs=0.05) and close != exact
    with pytest.raises(gmam.InputError, match="float32"):
        lower.save_pretrained(tmp_path)
