"""A BiLSTM over padded rows, with the dropouts of Morio et al. (2020)."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from .biaffine_config import BiaffineConfig
from .layers import take

_ROWS_A_CALL = 32


class BiLSTM(nn.Module):
    def __init__(self, input_size: int, hidden_size: int, layers: int, config: BiaffineConfig) -> None:
        super().__init__()
        between = config.output_dropout if layers > 1 else 0.0
        self.lstm = nn.LSTM(input_size, hidden_size, layers, batch_first=True, bidirectional=True, dropout=between)
        self.recurrent_dropout = config.recurrent_dropout
        self.output_dropout = nn.Dropout(config.output_dropout)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """`states` (rows, length, size) give (rows, length, 2 * hidden size), with zeros for padding."""
        weights: dict[str, Tensor] = dict(self.lstm.named_parameters())
        for name, weight in weights.items():
            if name.startswith("weight_hh") and self.training and self.recurrent_dropout:
                # Zeroing columns of the recurrent weights drops the same hidden units at every step.
                weights[name] = weight * nn.functional.dropout(torch.ones_like(weight[0]), self.recurrent_dropout)
        # On a CPU, the backward pass of a packed sequence is quadratic in its length.
        run = self._run_padded if states.is_cpu and torch.is_grad_enabled() else self._run_packed
        return run(states, lengths.clamp(min=1), weights)

    def _run_packed(self, states: Tensor, lengths: Tensor, weights: dict[str, Tensor]) -> Tensor:
        packed = pack_padded_sequence(states, lengths.cpu(), batch_first=True, enforce_sorted=False)
        output, _ = torch.func.functional_call(self.lstm, weights, (packed,))
        return self.output_dropout(pad_packed_sequence(output, batch_first=True, total_length=states.shape[1])[0])

    def _run_padded(self, states: Tensor, lengths: Tensor, weights: dict[str, Tensor]) -> Tensor:
        """Rows of like length together."""
        order, parts = lengths.argsort(stable=True), []
        for part, sizes in zip(states[order].split(_ROWS_A_CALL), lengths[order].split(_ROWS_A_CALL), strict=True):
            part = self._run_mirrored(part[:, : int(sizes.max())], sizes, weights)
            parts.append(nn.functional.pad(part, (0, 0, 0, states.shape[1] - part.shape[1])))
        return torch.cat(parts)[order.argsort()]

    def _run_mirrored(self, states: Tensor, lengths: Tensor, weights: dict[str, Tensor]) -> Tensor:
        """Each direction runs alone, so that its padding comes last."""
        mirror = lengths[:, None] - 1 - torch.arange(states.shape[1], device=states.device)
        for layer in range(self.lstm.num_layers):
            backward = self._run_direction(take(states, mirror), weights, f"l{layer}_reverse")
            states = torch.cat([self._run_direction(states, weights, f"l{layer}"), take(backward, mirror)], dim=-1)
            states = self.output_dropout(states)
        return states * (mirror >= 0)[..., None]

    def _run_direction(self, states: Tensor, weights: dict[str, Tensor], suffix: str) -> Tensor:
        own = [weight for name, weight in weights.items() if name.endswith(suffix)]
        start = states.new_zeros(1, states.shape[0], self.lstm.hidden_size)
        options = {"num_layers": 1, "dropout": 0.0, "train": True, "bidirectional": False, "batch_first": True}
        return torch.lstm(states, (start, start), own, has_biases=True, **options)[0]  # type: ignore[call-overload]
