"""The biaffine parser's settings."""

import copy
from collections.abc import Sequence
from dataclasses import field
from typing import Any, ClassVar, Self

from transformers import AutoConfig
from transformers.configuration_utils import SubConfigSpec

from .base_config import ArgumentMiningConfig


class BiaffineConfig(ArgumentMiningConfig):
    """The defaults give cdcp-biaffine's layers. recipes/cdcp-biaffine-paper.yaml has those of Morio et al. (2020).

    Args:
        word_features: `encoder` (its top layer, tuned), `layer_mix` (frozen, under a learned mix of its
            layers) or `embeddings` (its frozen word embeddings alone).
        encode_spans_alone: Hide the rest of the text from each span's word features, as the paper does.
        segmenter: Find spans. Without it they must be given.
        paragraphs_in_context: Take each word's place from the processor, and link only within a paragraph.
            Training sets it from the processor's unit.
        shared_lstm_size: The width of each direction of the BiLSTM over a span's words; 0 for none.
        task_specific: TSP: types and edges each get their own span attention and BiLSTM.
        task_lstm_size, task_lstm_layers: The BiLSTM over spans.
        residual_task_lstm: Project spans to that BiLSTM's width, and add its output to them.
        span_context: Also describe a span by its first word and the word before, where connectives stand.
        type_feedback: Show the edge task the predicted types.
        span_transformer: Put a transformer layer over the spans, before pairs are scored.
        pair_mlp_size: The width of an MLP over source, target and distance that adds to each edge; 0 for none.
        pair_product: Also show that MLP the product of source and target.
        target_competition: Also train a softmax over each source's targets and `none`, and average its
            probability with the edge's own. It shows no gain, and is for the models that were trained with it.
        edge_bias: Added to every edge logit, since most pairs are unlinked.
        *_loss_weight: The paper's lambdas, and the segmenter's. One alone gives single-task training.
    """

    model_type = "gmam-biaffine"
    sub_configs_defaults = {"text_config": SubConfigSpec(AutoConfig, model_type="roberta")}
    choices: ClassVar[dict[str, tuple[str, ...]]] = {
        **ArgumentMiningConfig.choices,
        "word_features": ("encoder", "layer_mix", "embeddings"),
    }

    link_threshold: float = 0.25
    given_spans_threshold: float = 0.5
    word_features: str = "encoder"
    encode_spans_alone: bool = False
    segmenter: bool = True
    paragraphs_in_context: bool = False
    shared_lstm_size: int = 0
    task_specific: bool = True
    task_lstm_size: int = 128
    task_lstm_layers: int = 1
    residual_task_lstm: bool = True
    span_context: bool = True
    type_feedback: bool = True
    span_transformer: bool = False
    mlp_size: int = 256
    pair_mlp_size: int = 256
    pair_product: bool = False
    target_competition: bool = False
    edge_bias: float = -2.0
    input_dropout: float = 0.2
    recurrent_dropout: float = 0.0
    output_dropout: float = 0.2
    mlp_dropout: float = 0.2
    edge_loss_weight: float = 1.5
    label_loss_weight: float = 0.3
    type_loss_weight: float = 1.0
    segmenter_loss_weight: float = 1.0

    def __post_init__(self, **kwargs: Any) -> None:
        if self.segmenter and self.encode_spans_alone:
            raise ValueError("encode_spans_alone needs given spans: set segmenter to false.")
        if self.type_feedback and not self.task_specific:
            raise ValueError("type_feedback needs task_specific layers: set one to match the other.")
        super().__post_init__(**kwargs)

    @property
    def finds_spans(self) -> bool:
        return self.segmenter

    @property
    def loss_weights(self) -> dict[str, float]:
        return {name: getattr(self, f"{name}_loss_weight") for name in ("edge", "label", "type", "segmenter")}


class BiaffineEnsembleConfig(BiaffineConfig):
    """`member_changes` has each member's settings where they differ from these, if any member's do."""

    model_type = "gmam-biaffine-ensemble"

    num_members: int = 3
    member_changes: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def of(cls, members: Sequence[BiaffineConfig]) -> Self:
        first, *others = map(_settings, members)
        changes = [{key: value for key, value in other.items() if value != first[key]} for other in others]
        return cls(**first, num_members=len(members), member_changes=[{}, *changes] if any(changes) else [])

    def member_configs(self) -> list[BiaffineConfig]:
        changes = self.member_changes or [{}] * self.num_members
        return [BiaffineConfig(**copy.deepcopy(_settings(self) | own)) if own else self for own in changes]


def _settings(config: BiaffineConfig) -> dict[str, Any]:
    names = BiaffineConfig.setting_names()
    return {key: value for key, value in config.to_dict().items() if key in names}


BiaffineConfig.register_for_auto_class()
BiaffineEnsembleConfig.register_for_auto_class()
