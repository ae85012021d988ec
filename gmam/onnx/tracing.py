"""The biaffine parser's two steps as ONNX graphs, for batches of any shape."""

import logging
import warnings
from typing import Any

import onnx_ir as ir
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

from modeling_gmam.biaffine_lstm import BiLSTM

# From 23 on, attention is one operator. ONNX Runtime can't give that the narrow mask of the span transformer.
_WORDS_OPSET, _SPANS_OPSET = 23, 20
_AXES = {
    "input_ids": ("texts", "subwords"),
    "attention_mask": ("texts", "subwords"),
    "word_starts": ("texts", "words"),
    "word_ends": ("texts", "words"),
    "word_places": ("texts", "words"),
    "words": ("texts", "words"),
    "spans": ("texts", "spans"),
}
_GATES = [0, 3, 1, 2]  # torch's input, forget, cell and output, in ONNX's order


def trace_words(model: Any, batch: dict[str, Tensor]) -> ir.Model:
    """From the processor's batch to `words`, and to `moves` if the model finds spans."""
    if model.config.finds_spans:
        return _trace(_Step(model, "score_words"), _without(batch, "spans"), ["words", "moves"], _WORDS_OPSET)
    return _trace(_Step(model, "score_words"), batch, ["words"], _WORDS_OPSET)


def trace_spans(model: Any, batch: dict[str, Tensor]) -> ir.Model:
    """From `words` and `spans` to their scores. This replaces the model's LSTMs, so it then serves nothing else."""
    with torch.no_grad():
        inputs = {"words": model.score_words(**batch)[0]}
    inputs |= {name: batch[name] for name in ("spans", "word_places") if name in batch}
    for name, module in list(model.named_modules()):
        if isinstance(module, BiLSTM):
            model.set_submodule(name, _NativeBiLSTM(module.lstm))
    return _trace(_Step(model, "score_spans"), inputs, ["type_scores", "link_scores"], _SPANS_OPSET)


def _without(batch: dict[str, Tensor], name: str) -> dict[str, Tensor]:
    return {key: value for key, value in batch.items() if key != name}


def _trace(step: nn.Module, inputs: dict[str, Tensor], outputs: list[str], opset: int) -> ir.Model:
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)  # it warns of libraries that we don't use
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                step.eval(),
                (inputs, None),  # a dictionary in last place would be taken for keywords
                input_names=list(inputs),
                output_names=outputs,
                dynamic_shapes=({name: dict(enumerate(_AXES[name])) for name in inputs}, None),
                opset_version=opset,
                verbose=False,
            )
    finally:
        logger.setLevel(level)
    assert program is not None
    return ClearMetadataAndDocStringPass()(program.model).model  # its stack traces hold this machine's paths


class _Step(nn.Module):
    def __init__(self, model: nn.Module, method: str) -> None:
        super().__init__()
        self.model, self.method = model, method

    def forward(self, inputs: dict[str, Tensor], _: None) -> list[Tensor]:
        return [output for output in getattr(self.model, self.method)(**inputs) if output is not None]


class _NativeBiLSTM(nn.Module):
    """ONNX's own LSTM, which takes each row's length. Traced, torch's would be unrolled to the example's length."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.size = lstm.hidden_size

        def both_ways(name: str) -> Tensor:
            weights = torch.stack([getattr(lstm, name), getattr(lstm, f"{name}_reverse")])
            return weights.unflatten(1, (4, -1))[:, _GATES].flatten(1, 2)

        self.layers = nn.ModuleList()
        for layer in range(lstm.num_layers):
            *weights, first, second = (
                both_ways(f"{kind}_{of}_l{layer}") for kind in ("weight", "bias") for of in ("ih", "hh")
            )
            self.layers.append(nn.ParameterList([*weights, torch.cat([first, second], dim=1)]))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        states = states.transpose(0, 1)
        for weights in self.layers:
            both = torch.onnx.ops.symbolic(
                "LSTM",
                [states, *weights, lengths.clamp(min=1).int()],  # type: ignore[misc]
                {"direction": "bidirectional", "hidden_size": self.size},
                dtype=states.dtype,
                shape=(states.shape[0], 2, states.shape[1], self.size),
                version=_SPANS_OPSET,
            )
            states = both.transpose(1, 2).flatten(2)
        return states.transpose(0, 1)
