"""The interface that the trainer and the pipeline use, whichever model they have."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ModelOutput

from .forest import best_forest
from .graphs import Graph, calibrate


@dataclass
class ArgumentMiningOutput(ModelOutput):
    """`loss_sums` holds each named loss, summed over its targets; `loss` is the weighted sum of their means."""

    loss: Tensor | None = None
    loss_sums: dict[str, Tensor] | None = None


class ArgumentMiningModel(PreTrainedModel):
    """A pretrained `backbone`, under heads that are its sibling modules."""

    base_model_prefix = "backbone"
    accepts_loss_kwargs = False
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    default_base_model: ClassVar[str]
    label_weights: ClassVar[tuple[str, ...]]  # the weights that mean nothing under other labels

    config: Any
    backbone: Any

    @torch.no_grad()
    def predict(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None = None,
        *,
        word_places: Tensor | None = None,
        threshold: float | None = None,
        num_beams: int | None = None,
    ) -> list[Graph]:
        """A graph for each row of the processor's batch. With `spans`, those are typed and linked.

        A link's score is the chance that it and both its spans are right. Given spans are taken on trust.
        """
        given = spans is not None
        if threshold is None:
            threshold = self.config.given_spans_threshold if given else self.config.link_threshold
        graphs = self.propose(input_ids, attention_mask, word_starts, word_ends, spans, num_beams, word_places)
        return [self._select(graph, threshold, given) for graph in graphs]

    def propose(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_ends: Tensor,
        spans: Tensor | None,
        num_beams: int | None,
        word_places: Tensor | None = None,
    ) -> list[Graph]:
        """Spans and candidate links, with the model's raw probabilities."""
        raise NotImplementedError

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        super().save_pretrained(save_directory, *args, **kwargs)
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

    def _select(self, graph: Graph, threshold: float, given: bool) -> Graph:
        scales = self.config.calibration
        spans = [
            span._replace(
                boundary_score=1.0 if given else calibrate(span.boundary_score, scales.get("boundary")),
                label_score=calibrate(span.label_score, scales.get("label")),
            )
            for span in graph.spans
        ]
        links = []
        for link in graph.links:
            pair_score = calibrate(link.pair_score, scales.get("link"))
            score = pair_score if given else pair_score * spans[link.source].score * spans[link.target].score
            if score >= threshold:
                links.append(link._replace(pair_score=pair_score, score=score))
        if self.config.graph_shape == "forest":
            targets = best_forest({(link.source, link.target): link.score - threshold for link in links})
            links = [link for link in links if targets.get(link.source) == link.target]
        return Graph(spans, links)


def share_weights(folder: Path) -> None:
    """safetensors writes files that only their owner can read, which a server running as another user can't load."""
    for path in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", path)
