"""What a new model's labels mean, the languages that it knows, and what it keeps of an earlier model's heads."""

from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor

from datasets_scripts.roles import BY_NAME, Roles
from gmam.screening.language import find_languages, language_codes
from gmam.training.recipe import Recipe, refuse_unknown
from processing.documents import Document
from processing.processor import ArgumentMiningProcessor

MEANING_SETTINGS = ("request_labels", "objection_labels", "languages")


def describe_meaning(
    recipe: Recipe, processor: ArgumentMiningProcessor, documents: Sequence[Document], earlier: Mapping[str, Any]
) -> dict[str, list[str] | None]:
    """From the recipe, or else from the `earlier` model's config, the labels' names and the texts."""
    types, roles = {kind["label"] for kind in processor.component_types}, Roles.of_model(earlier)
    refuse_unknown(recipe.request_labels or [], types, "component label in request_labels:")
    refuse_unknown(recipe.objection_labels or [], processor.relation_labels, "link label in objection_labels:")
    refuse_unknown(recipe.languages or [], language_codes(), "language code (such as en or de):")
    languages = {*find_languages(document["text"] for document in documents), *(earlier.get("languages") or [])}
    found = {
        "request_labels": sorted(roles.request_labels(types) & types or BY_NAME.request_labels(types)),
        "objection_labels": list(filter(roles.is_objection, processor.relation_labels)),
        "languages": sorted(languages) or None,
    }
    return {name: found[name] if getattr(recipe, name) is None else getattr(recipe, name) for name in MEANING_SETTINGS}


def inherit_heads(model: Any, earlier: Any) -> None:
    """Every weight that fits. Of those that stand for labels, the rows of the labels that both models have."""
    own = model.state_dict()
    for name, weight in earlier.state_dict().items():
        if name not in own:
            continue
        if name.startswith(model.label_weights):
            _copy_shared(own[name], _row_names(model, name), weight, _row_names(earlier, name))
        elif _reads_types(model, name) and _reads_types(earlier, name):
            new, old = own[name].T, weight.T
            _copy_shared(new, _input_names(model, len(new)), old, _input_names(earlier, len(old)))
        elif own[name].shape[:-1] == weight.shape[:-1]:
            width = min(own[name].shape[-1], weight.shape[-1])  # a layer that gains inputs has them last
            own[name][..., :width] = weight[..., :width]


def _copy_shared(new: Tensor, new_names: list[Any], old: Tensor, old_names: list[Any]) -> None:
    rows = dict(zip(old_names, old, strict=True))
    for name, row in zip(new_names, new, strict=True):
        if name in rows and row.shape == rows[name].shape:
            row.copy_(rows[name])


def _row_names(model: Any, weight: str) -> list[Any]:
    types = [("component", label) for label in model.config.component_labels]
    links = [("relation", label) for label in model.config.relation_labels]
    if weight.startswith("pointer."):
        return [*range(model.layout.first_type), *types, *links]
    return links if weight.startswith("label_scorer.") else types


def _reads_types(model: Any, weight: str) -> bool:
    """Whether the weight's last columns are for the predicted types."""
    if not getattr(model.config, "type_feedback", False):
        return False
    first = "projection.0.weight" if model.config.residual_task_lstm else "lstm.lstm.weight_ih_l0"
    return weight.startswith(f"edge_encoder.{first}")


def _input_names(model: Any, width: int) -> list[Any]:
    types = model.config.component_labels
    return [*range(width - len(types)), *types]
