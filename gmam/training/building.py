"""Makes the model and processor that a recipe describes, ready to train."""

from collections.abc import Sequence
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from torch import nn
from transformers import GenerationConfig

from gmam.hardware import has_accelerator
from gmam.hub.folders import open_base, open_config, open_processor, open_tokenizer
from gmam.hub.registry import MODELS
from gmam.hub.starters import DEFAULT_STARTER, at_revision, find_base, pin_base
from gmam.training.labels import MEANING_SETTINGS, describe_meaning, inherit_heads
from gmam.training.recipe import PLAIN_BASE, Recipe, refuse_unknown
from modeling_gmam.base_config import ArgumentMiningConfig
from processing.documents import Document, InputError
from processing.places import IN_CONTEXT
from processing.processor import ArgumentMiningProcessor
from processing.text_processor import component_type

DEFAULT_MODEL_TYPE = "biaffine"
_DECODING_SETTINGS = {
    "graph_shape",
    "span_penalty",
    "component_threshold",
    "link_threshold",
    "given_spans_threshold",
    "calibration",
}
_SET_BY_THE_RUN = {"base_model", "base_revision", "component_labels", "relation_labels", *MEANING_SETTINGS}
_LONGEST_DEFAULT_WINDOW = 512
_PROCESSOR_SETTINGS = ("unit", "skip_title", "max_length", "lower_case")
# LoRA has little to overfit with, and on a CPU these cost a good part of each step.
_DROPOUTS_OFF_UNDER_LORA = ("attention_dropout", "attention_probs_dropout_prob", "activation_dropout")
_PLACEHOLDER_RELATION = "related"  # a model needs one link label, even where the data has no links


def base_model_name(recipe: Recipe) -> str:
    model_type = recipe.model_type or DEFAULT_MODEL_TYPE
    refuse_unknown([model_type], MODELS, "model_type")
    return recipe.base_model or (DEFAULT_STARTER if model_type == DEFAULT_MODEL_TYPE else PLAIN_BASE)


def design_of(config: ArgumentMiningConfig) -> dict[str, Any]:
    """A stored model's layers and decoding, which outlast any change in the defaults."""
    names = config.setting_names() - ArgumentMiningConfig.setting_names() | _DECODING_SETTINGS
    return {name: getattr(config, name) for name in names}


def build_processor(recipe: Recipe, documents: Sequence[Document], base: str = "") -> ArgumentMiningProcessor:
    """Labels come from the documents, or from an earlier model that the recipe names, if it has them all.

    `base` is the one that a resumed run began on.
    """
    refuse_unknown(recipe.processor, _PROCESSOR_SETTINGS, "processor setting")
    name = base or base_model_name(recipe)
    found = (component_type(component, set(recipe.attributes)) for doc in documents for component in doc["components"])
    by_name = {_type_name(kind): kind for kind in found}
    types = [by_name[name] for name in sorted(by_name)]
    relations = sorted({relation["label"] for document in documents for relation in document["relations"]})

    folder = find_base(name, weights=False)
    config = open_config(folder)
    settings: dict[str, Any] = {}
    if isinstance(config, ArgumentMiningConfig):
        earlier = open_processor(folder)
        tokenizer, config = earlier.tokenizer, config.text_config
        settings = {setting: getattr(earlier, setting) for setting in _PROCESSOR_SETTINGS}
        if recipe.base_model:
            types = earlier.component_types if all(kind in earlier.component_types for kind in types) else types
            relations = earlier.relation_labels if set(relations) <= set(earlier.relation_labels) else relations
    else:
        tokenizer = open_tokenizer(folder)
    reach = tokenizer.model_max_length
    if reach > getattr(config, "max_position_embeddings", reach):
        # RoBERTa and its kin spend two of these positions on padding. BART adds its own two.
        reach = config.max_position_embeddings - (0 if config.is_encoder_decoder else 2)
    settings = {"max_length": min(_LONGEST_DEFAULT_WINDOW, reach), **settings, **recipe.processor}
    if settings["max_length"] > reach:
        raise InputError(f"max_length is {settings['max_length']}, but {name} reads at most {reach} subwords.")
    return ArgumentMiningProcessor(tokenizer, types, relations or [_PLACEHOLDER_RELATION], **settings)


def build_model(recipe: Recipe, processor: ArgumentMiningProcessor, documents: Sequence[Document] = ()) -> Any:
    """New heads over the base model. From an earlier model of ours, every head that fits is kept, and its decoding."""
    base, revision = pin_base(base_model_name(recipe))
    name = at_revision(base, revision)
    text_config = open_config(find_base(name))
    model_class, settings = MODELS[recipe.model_type or DEFAULT_MODEL_TYPE], {}
    if isinstance(text_config, ArgumentMiningConfig):
        same_kind = [model for model in MODELS.values() if model.config_class is type(text_config)]
        if same_kind and (recipe.model_type is None or model_class in same_kind):
            model_class = same_kind[0]
            settings = design_of(text_config)
        text_config = text_config.text_config

    refuse_unknown(recipe.config, model_class.config_class.setting_names() - _SET_BY_THE_RUN, "config setting")
    settings |= recipe.config
    if "paragraphs_in_context" in model_class.config_class.setting_names():
        settings["paragraphs_in_context"] = processor.unit == IN_CONTEXT
    elif processor.unit == IN_CONTEXT:
        raise InputError(f"Only the biaffine parser takes the unit {IN_CONTEXT}.")
    changes = settings.pop("text_config", {})
    refuse_unknown(changes, text_config.to_dict(), "text_config setting")
    if recipe.lora_rank:
        text_config.update({name: 0.0 for name in _DROPOUTS_OFF_UNDER_LORA if hasattr(text_config, name)})
    text_config.update(changes)
    backbone, earlier = open_base(name, text_config, model_class)
    settings |= describe_meaning(recipe, processor, documents, earlier.config.to_dict() if earlier else {})
    try:
        config = model_class.config_class(
            **settings,
            text_config=backbone.config,
            attn_implementation=backbone.get_correct_attn_implementation(None),  # or nesting would reset it
            base_model=base,
            base_revision=revision,
            component_labels=[_type_name(kind) for kind in processor.component_types],
            relation_labels=processor.relation_labels,
        )
        model = model_class(config, backbone)
    except ValueError as error:
        raise InputError(f"Can't build this model on {name}: {error}") from error
    model.name_or_path = None  # or peft would look it up on the Hub at each save
    model.initialize_labels(processor.tokenizer)
    if earlier is not None and type(earlier) is model_class:
        inherit_heads(model, earlier)
        if model.can_generate():
            model.generation_config = earlier.generation_config
    if recipe.generation:
        if not model.can_generate():
            raise InputError("This model doesn't generate: remove the recipe's generation section.")
        refuse_unknown(recipe.generation, vars(GenerationConfig()), "generation setting")
        model.generation_config.update(**recipe.generation)
    return model


def choose_trainable(model: Any, recipe: Recipe, *, bfloat16: bool) -> tuple[Any, list[nn.Module]]:
    """Freeze the lower layers and add LoRA, as the recipe says. Returns the model and its frozen layers."""
    layers = model.encoder_layers()
    if bfloat16 and not has_accelerator():  # a CPU's fused attention then has a slow backward pass
        model.backbone.set_attn_implementation("eager")
    if not model.tunes_backbone:
        model.backbone.requires_grad_(False)
        return model, layers
    frozen = layers[: min(round(len(layers) * recipe.frozen_share), max(len(layers) - 1, 0))]
    for layer in frozen:
        layer.requires_grad_(False)
    for name, parameter in model.text_encoder.named_parameters():
        if frozen and "embed" in name:  # no gradient passes the frozen layers to reach these
            parameter.requires_grad_(False)
    if not recipe.lora_rank:
        return model, frozen

    linears = {
        f"backbone.{name}": module for name, module in model.backbone.named_modules() if isinstance(module, nn.Linear)
    }
    adapter = LoraConfig(
        r=recipe.lora_rank,
        lora_alpha=2 * recipe.lora_rank,
        target_modules=[name for name, module in linears.items() if module.weight.requires_grad],
        modules_to_save=model.head_names(),
    )
    model = get_peft_model(model, adapter)
    if bfloat16:  # autocast would convert these frozen weights again at every step
        for module in linears.values():
            module.to(torch.bfloat16)
        for module in model.modules():
            if isinstance(module, LoraLayer):
                module.cast_input_dtype_enabled = False
    return model, frozen


def _type_name(kind: dict[str, Any]) -> str:
    attributes = ", ".join(f"{name}={value}" for name, value in kind.get("attributes", {}).items())
    return f"{kind['label']} ({attributes})" if attributes else kind["label"]
