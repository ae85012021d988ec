"""The `argument-mining` pipeline of transformers, which runs the network on torch."""

import os
from collections import OrderedDict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from transformers import Pipeline

from .batching import BATCH_TOKENS_CPU
from .miner import Encoded, Miner
from .windows import Window

_HUB_OPTIONS = ("private", "token", "commit_message", "create_pr", "revision")
_PADDED_BATCH_TOKENS = 16_384


class ArgumentMiningPipeline(Miner, Pipeline):  # type: ignore[misc]
    """Strings or documents in, documents out. `Miner` describes the inputs and the options."""

    _load_processor: Any = True
    _load_tokenizer: Any = False
    _load_image_processor: Any = False
    _load_feature_extractor: Any = False
    _pipeline_calls_generate = False

    def __call__(self, inputs: Any, **options: Any) -> Any:  # type: ignore[override]
        if isinstance(inputs, torch.utils.data.Dataset) and not isinstance(inputs, Iterable):  # such as KeyDataset
            return self.stream(map(inputs.__getitem__, range(len(inputs))), **options)  # type: ignore[arg-type]
        return super().__call__(inputs, **options)

    def save_pretrained(self, save_directory: str | os.PathLike[str], push_to_hub: bool = False, **kwargs: Any) -> None:
        repository = kwargs.pop("repo_id", Path(save_directory).resolve().name)
        for_hub = {name: kwargs.pop(name) for name in _HUB_OPTIONS if name in kwargs}
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(os.fspath(save_directory))
        if push_to_hub:  # The model's own upload would leave the processor behind.
            self.push_to_hub(repository, **for_hub)

    def push_to_hub(self, repo_id: str, *, private: bool | None = None, **kwargs: Any) -> Any:  # type: ignore[override]
        """A new repository is private unless `private` is False."""
        return super().push_to_hub(repo_id, private=private is not False, **kwargs)

    def _forward(self, encoded: Encoded, num_beams: int | None = None) -> Encoded:  # type: ignore[override]
        return self._score_once_each([encoded], OrderedDict(), None, num_beams)[0]

    def _score(self, windows: list[Window], given_spans: bool, num_beams: int | None) -> list[Any]:
        inputs = self.processor.collate(windows, spans=given_spans)
        with torch.inference_mode():
            inputs = {name: tensor.to(self.model.device) for name, tensor in inputs.items()}
            return self.model.score_windows(**inputs, num_beams=num_beams)

    def _batch_tokens(self) -> tuple[int, int]:
        return BATCH_TOKENS_CPU if self.model.device.type == "cpu" else _PADDED_BATCH_TOKENS, _PADDED_BATCH_TOKENS
