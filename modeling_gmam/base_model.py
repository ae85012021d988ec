"""The interface that the trainer and the pipeline use, whichever model they have."""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from .decoding import decode
from .graphs import Graph, Scores


@dataclass
class ArgumentMiningOutput(ModelOutput):
    """With gold labels, the losses; without, the tensors that `Scores` describes, padded.

    `loss_sums` holds each named loss, summed over its targets; `loss` is the weighted sum of their means.
    """

    loss: Tensor | None = None
    loss_sums: dict[str, Tensor] | None = None
    spans: Any = None
    boundary_scores: Any = None
    type_scores: Any = None
    link_scores: Any = None


class ArgumentMiningModel(PreTrainedModel):
    """A pretrained `backbone`, under heads that are its sibling modules."""

    base_model_prefix = "backbone"
    accepts_loss_kwargs = False
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    label_weights: ClassVar[tuple[str, ...]]  # the weights that mean nothing under other labels

    config: Any
    backbone: Any

    def score(self, *batch: Any, **inputs: Any) -> ArgumentMiningOutput:
        """Scores for the processor's batch, with its `spans` or else those that the model finds. Takes `num_beams`."""
        raise NotImplementedError

    @torch.no_grad()
    def score_windows(self, *batch: Any, **inputs: Any) -> list[Scores]:
        """`score` as the decoder takes it."""
        output = self.score(*batch, **inputs)
        return Scores(*(output[name].numpy(force=True) for name in Scores._fields)).rows()

    def decode(self, windows: Sequence[Scores], locations: Any = None, **options: Any) -> Graph:
        """The decoder under this model's settings. The pipeline can't import it, as each is remote code of its own."""
        return decode(self.config, windows, locations, **options)

    def predict(
        self, *batch: Tensor, spans: Tensor | None = None, threshold: float | None = None, **inputs: Any
    ) -> list[Graph]:
        """A graph over word positions for each row of the processor's batch. Any `spans` are typed and linked."""
        windows = self.score_windows(*batch, spans=spans, **inputs)
        return [self.decode([scores], given_spans=spans is not None, threshold=threshold) for scores in windows]

    def save_pretrained(
        self, save_directory: str | os.PathLike[str], *args: Any, private: bool | None = None, **kwargs: Any
    ) -> None:
        super().save_pretrained(save_directory, *args, private=private is not False, **kwargs)
        share_weights(Path(save_directory))

    def push_to_hub(self, repo_id: str, *, private: bool | None = None, **kwargs: Any) -> Any:  # type: ignore[override]
        """A new repository is private unless `private` is False."""
        return super().push_to_hub(repo_id, private=private is not False, **kwargs)

    def count_targets(self, batch: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """What each of `loss_sums` is divided by. A trainer adds these up over all batches of a step."""
        raise NotImplementedError

    def weigh_losses(self, sums: Mapping[str, Tensor], counts: Mapping[str, Tensor]) -> Tensor:
        weights = self.config.loss_weights
        return torch.stack([weights[name] * sums[name] / counts[name].clamp(min=1) for name in sums]).sum()

    def initialize_labels(self, tokenizer: PreTrainedTokenizerBase) -> None:
        """Start any label vectors from the labels' own words."""

    @property
    def text_encoder(self) -> nn.Module:
        return self.backbone

    @property
    def reads_every_layer(self) -> bool:
        return False

    @property
    def tunes_backbone(self) -> bool:
        return True

    def head_names(self) -> list[str]:
        """The modules that are trained in full beside an adapter."""
        return [name for name, _ in self.named_children() if name != "backbone"]

    def encoder_layers(self) -> list[nn.Module]:
        """The layers that may be frozen, from the bottom up. Empty if the encoder has no plain stack."""
        depth = self.config.text_config.num_hidden_layers
        stacks = (module for module in self.text_encoder.modules() if isinstance(module, nn.ModuleList))
        return list(next((stack for stack in stacks if len(stack) == depth), []))


def share_weights(folder: Path) -> None:
    """safetensors writes files that only their owner can read, which a server running as another user can't load."""
    for path in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", path)
