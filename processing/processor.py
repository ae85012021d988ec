"""The processor as transformers knows it: it gives tensors, and is saved beside a model."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from transformers import BatchFeature, PreTrainedTokenizerBase, ProcessorMixin

from .documents import InputError
from .text_processor import TextProcessor
from .windows import Window

if TYPE_CHECKING:
    from .pipeline import ArgumentMiningPipeline  # noqa: F401 (this line ships its file with saved models)


class ArgumentMiningProcessor(TextProcessor, ProcessorMixin):
    """Prepares text for either model. `TextProcessor` describes its arguments."""

    tokenizer: PreTrainedTokenizerBase

    def __call__(  # type: ignore[override]
        self,
        text: str | Sequence[str],
        *,
        return_tensors: str = "pt",
        padding: bool | str = True,
        truncation: bool = False,
    ) -> BatchFeature:
        """Tensors for a model's `forward`, `generate` or `predict`: a row for each text, padded to the longest.

        With `truncation`, a text that needs several windows gives its first.
        """
        if padding == "max_length":
            raise InputError("Rows are padded to the longest of their batch. Pass padding=True.")
        blank = Window([*self._prefix, *self._suffix], [], [], [])
        windows = [self.encode({"text": one}) or [blank] for one in ([text] if isinstance(text, str) else text)]
        if not truncation and any(len(found) > 1 for found in windows):
            raise InputError("A text needs several windows. Use the pipeline, or truncation=True for the first alone.")
        return BatchFeature(self.collate([found[0] for found in windows], return_tensors=return_tensors))

    def collate(
        self, windows: Sequence[Window], *, spans: bool = False, labels: bool = False, return_tensors: str = "pt"
    ) -> dict[str, Any]:
        """`pad`, as tensors."""
        return BatchFeature(self.pad(windows, spans=spans, labels=labels), tensor_type=return_tensors).data

    def save_pretrained(self, save_directory: Any, *args: Any, private: bool | None = None, **kwargs: Any) -> Any:
        return super().save_pretrained(os.fspath(save_directory), *args, private=private is not False, **kwargs)

    def push_to_hub(self, repo_id: str, *, private: bool | None = None, **kwargs: Any) -> Any:  # type: ignore[override]
        """A new repository is private unless `private` is False."""
        return super().push_to_hub(repo_id, private=private is not False, **kwargs)

    def _set_tokenizer(self, tokenizer: PreTrainedTokenizerBase) -> None:
        ProcessorMixin.__init__(self, tokenizer)


ArgumentMiningProcessor.register_for_auto_class("AutoProcessor")
