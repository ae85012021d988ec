"""GMAM's settings."""

from typing import Any, ClassVar

from transformers import BartConfig
from transformers.configuration_utils import SubConfigSpec

from .base_config import ArgumentMiningConfig
from .gmam_positions import RPE_SCHEMES

_BART_BASE = {
    "d_model": 768,
    "encoder_layers": 6,
    "decoder_layers": 6,
    "encoder_attention_heads": 12,
    "decoder_attention_heads": 12,
    "encoder_ffn_dim": 3072,
    "decoder_ffn_dim": 3072,
}


class GMAMConfig(ArgumentMiningConfig):
    """The defaults are the model of Bao et al. (2022). `rpe="original"` with both `cpm_*` off gives BART-B.

    Args:
        alpha: The encoder's share of a word's pointer vector (equation 3).
        mlp_size, mlp_dropout: Inside the two MLPs. BART keeps its own dropout.
        rpe: One of the eight position schemes of Table 5.
        rpe_shift: Added to a reconstructed position, to find its row in BART's table. In pretraining, position 1
            only ever holds `<s>`, and the decoder can hardly read a word that stands there.
        cpm_training: Add the auxiliary loss (equations 7 to 9).
        cpm_decoding: Mask invalid pointers (equation 10).
        one_word_components: Allow a span to end where it starts, which the paper's first constraint doesn't.
        pointer_feedback: Add the encoder's state to a word that is fed back, so that like words differ.
        tagger: Train a segmenter and a span classifier on the encoder, and let them guide decoding.
        link_prior: Also score each pair of the tagger's spans, and add that to the decoder's logit for a source.
        none_penalty: Taken off the logit of `none`, which decoding says too readily.
        tune_none_penalty: Choose that penalty on dev data after training.
        tuple_order: `source` sorts tuples by source, then target. `text` has each component in turn head its
            own tuples, so that guided decoding asks each for its reasons.
    """

    model_type = "gmam"
    sub_configs_defaults = {"text_config": SubConfigSpec(BartConfig, init_kwargs=_BART_BASE)}
    choices: ClassVar[dict[str, tuple[str, ...]]] = {
        **ArgumentMiningConfig.choices,
        "rpe": RPE_SCHEMES,
        "tuple_order": ("source", "text"),
    }

    alpha: float = 0.5
    mlp_size: int = 768
    mlp_dropout: float = 0.3
    rpe: str = "1121122"
    rpe_shift: int = 1
    cpm_training: bool = True
    cpm_decoding: bool = True
    one_word_components: bool = True
    pointer_feedback: bool = False
    tagger: bool = False
    tagger_size: int = 256
    link_prior: bool = False
    none_penalty: float = 0.0
    tune_none_penalty: bool = False
    tuple_order: str = "source"
    aux_loss_weight: float = 1.0
    segmenter_loss_weight: float = 0.2
    type_loss_weight: float = 0.2
    link_loss_weight: float = 0.2

    def __post_init__(self, **kwargs: Any) -> None:
        self.rpe = str(self.rpe)  # YAML reads 1121122 as a number
        if self.format_version == 1:  # which had no shift
            self.rpe_shift = 0
        if self.rpe_shift < 0:
            raise ValueError("rpe_shift must be 0 or more.")
        if self.tagger and not self.cpm_decoding:
            raise ValueError("The tagger guides decoding through the mask, so it needs cpm_decoding.")
        if self.link_prior and not self.tagger:
            raise ValueError("link_prior scores the tagger's spans, so it needs tagger.")
        super().__post_init__(**kwargs)
        self.is_encoder_decoder = True
        if self.text_config.model_type != "bart":
            raise ValueError(f"GMAM needs a BART model, not {self.text_config.model_type}.")

    @property
    def loss_weights(self) -> dict[str, float]:
        others = ("aux", "segmenter", "type", "link")
        return {"pointer": 1.0} | {name: getattr(self, f"{name}_loss_weight") for name in others}

    @property
    def decoding_grid(self) -> dict[str, list[float]]:
        return {"none_penalty": [0.0, 1.0, 2.0, 3.0]} if self.tune_none_penalty else {}


GMAMConfig.register_for_auto_class()
