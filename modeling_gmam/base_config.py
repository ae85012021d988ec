"""The settings that both models share."""

import os
from dataclasses import field, fields
from pathlib import Path
from typing import Any, ClassVar

from transformers import PreTrainedConfig

NEWEST_FORMAT_VERSION = 3


class ArgumentMiningConfig(PreTrainedConfig):
    """
    Args:
        format_version: The version of the saved folder. A newer one than this code knows is refused.
        text_config: The config of the pretrained backbone.
        base_model, base_revision: The name that the backbone was loaded by, and its commit if it is on the Hub.
        component_labels, relation_labels: The label names, in the order of the model's outputs.
        request_labels, objection_labels: Which components are requests, and which links object. With no request
            labels, a request is whatever is argued for. None leaves it to the labels' names.
        languages: The ISO 639 codes of the languages that the model knows. None is English.
        graph_shape: `free`, or `forest` for at most one target a component and no cycles.
        link_threshold, given_spans_threshold: The least score of a link, end to end and with spans given.
        component_threshold: The least score of a component that the model found. Half the component F1 gives the
            best F1, but 0 leaves no argument out for being hard to type or to bound.
        span_penalty: What a segmenter pays for each span, in log-odds. More gives fewer, longer spans.
        calibration: A slope and an offset for each of `boundary`, `label` and `link` probabilities.
    """

    choices: ClassVar[dict[str, tuple[str, ...]]] = {"graph_shape": ("free", "forest")}

    format_version: int = NEWEST_FORMAT_VERSION
    text_config: Any = None
    base_model: str | None = None
    base_revision: str | None = None
    component_labels: list[str] = field(default_factory=lambda: ["claim", "premise"])
    relation_labels: list[str] = field(default_factory=lambda: ["supports", "attacks"])
    request_labels: list[str] | None = None
    objection_labels: list[str] | None = None
    languages: list[str] | None = None
    graph_shape: str = "free"
    link_threshold: float = 0.0
    given_spans_threshold: float = 0.0
    component_threshold: float = 0.0
    span_penalty: float = 0.0
    calibration: dict[str, list[float]] = field(default_factory=dict)

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > NEWEST_FORMAT_VERSION:
            raise ValueError(
                f"This model was saved in format version {self.format_version}, and this release of gmam "
                f"reads up to version {NEWEST_FORMAT_VERSION}. Upgrade gmam."
            )
        for name, allowed in self.choices.items():
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {getattr(self, name)!r}.")
        self.id2label = dict(enumerate(self.component_labels))
        self.label2id = {label: index for index, label in enumerate(self.component_labels)}
        super().__post_init__(**kwargs)
        self.custom_pipelines = {"argument-mining": {"impl": "pipeline.ArgumentMiningPipeline", "pt": ["AutoModel"]}}

    def to_diff_dict(self) -> dict[str, Any]:
        """What is saved. The folders of this machine are nobody else's business."""
        settings = super().to_diff_dict()
        (settings.get("text_config") or {}).pop("_name_or_path", None)
        if self.base_model and Path(self.base_model).is_absolute():
            settings["base_model"] = Path(self.base_model).name
        return settings

    def save_pretrained(self, save_directory: Any, *args: Any, private: bool | None = None, **kwargs: Any) -> Any:
        return super().save_pretrained(os.fspath(save_directory), *args, private=private is not False, **kwargs)

    def push_to_hub(self, repo_id: str, *, private: bool | None = None, **kwargs: Any) -> Any:  # type: ignore[override]
        """A new repository is private unless `private` is False."""
        return super().push_to_hub(repo_id, private=private is not False, **kwargs)

    @classmethod
    def setting_names(cls) -> set[str]:
        """Our own fields, without those that every config of transformers has."""
        return {setting.name for setting in fields(cls)} - {setting.name for setting in fields(PreTrainedConfig)}

    @property
    def finds_spans(self) -> bool:
        return True

    @property
    def loss_weights(self) -> dict[str, float]:
        raise NotImplementedError

    @property
    def decoding_grid(self) -> dict[str, list[float]]:
        """Settings to choose on dev data after training, with the values to try."""
        return {}
