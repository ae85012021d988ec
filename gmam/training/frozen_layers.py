"""Computes an encoder's frozen lower layers once for each text, not once an epoch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

_BUDGET_BYTES = 3 << 30


class _PastFrozenLayers(Exception):
    pass


class _FrozenOutputs:
    """Stands in for the frozen layers of any encoder, whose own `forward` keeps running the rest."""

    def __init__(self, encoder: nn.Module, layers: Sequence[nn.Module], every_layer: bool) -> None:
        self.encoder, self.encoder_forward = encoder, encoder.forward
        self.depth = len(layers)
        self.kept = list(range(self.depth)) if every_layer else [self.depth - 1]
        self.stored: dict[tuple[int, ...], Tensor] = {}  # subword ids to (length, kept layers, size)
        self.stored_bytes = 0
        self.recording: list[Tensor] | None = None
        self.returns_tuple = False
        self.passes_on_more = False  # T5's layers also hand each other a position bias, so they can't be skipped
        self.batch = torch.empty(0)

    def run_encoder(self, input_ids: Tensor, attention_mask: Tensor, **kwargs: Any) -> Any:
        rows = [self._look_up(ids[mask.bool()]) for ids, mask in zip(input_ids, attention_mask, strict=True)]
        padded = nn.utils.rnn.pad_sequence(rows, batch_first=True)
        self.batch = nn.functional.pad(padded, (0, 0, 0, 0, 0, input_ids.shape[1] - padded.shape[1]))
        return self.encoder_forward(input_ids=input_ids, attention_mask=attention_mask, **kwargs)

    def run_layer(self, index: int, forward: Any, states: Tensor, *args: Any, **kwargs: Any) -> Any:
        if self.recording is None:
            if self.passes_on_more:
                return forward(states, *args, **kwargs)
            if index in self.kept:
                states = self.batch[:, :, self.kept.index(index)].to(states)
            return (states, None) if self.returns_tuple else states
        output = forward(states, *args, **kwargs)
        self.returns_tuple = isinstance(output, tuple)
        self.passes_on_more = self.returns_tuple and any(part is not None for part in output[1:])
        if index in self.kept:
            self.recording.append((output[0] if self.returns_tuple else output)[0])
        if index == self.depth - 1:
            raise _PastFrozenLayers
        return output

    def _look_up(self, ids: Tensor) -> Tensor:
        key = tuple(ids.tolist())
        if key in self.stored:
            return self.stored[key]
        # Alone and without dropout, so that the result is the same whenever it is computed, as after a resume.
        was_training, self.recording = self.encoder.training, []
        with torch.no_grad(), suppress(_PastFrozenLayers):
            self.encoder.eval()
            self.encoder_forward(input_ids=ids[None])
        self.encoder.train(was_training)
        outputs, self.recording = torch.stack(self.recording, dim=1).to("cpu", torch.bfloat16), None
        if self.stored_bytes < _BUDGET_BYTES:
            self.stored[key] = outputs
            self.stored_bytes += outputs.nbytes
        return outputs


@contextmanager
def cache_frozen_layers(encoder: nn.Module, layers: Sequence[nn.Module], *, every_layer: bool) -> Iterator[None]:
    """Inside, `layers` run once for each text. `every_layer` keeps each one's output, not only the top one's."""
    if not layers:
        yield
        return
    outputs = _FrozenOutputs(encoder, layers, every_layer)
    encoder.forward = outputs.run_encoder
    for index, layer in enumerate(layers):
        layer.forward = partial(outputs.run_layer, index, layer.forward)
    try:
        yield
    finally:
        for module in (encoder, *layers):
            del module.forward
