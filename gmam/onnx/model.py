"""Opens an ONNX folder as a model and a processor, with neither torch nor transformers."""

import json
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from gmam.onnx.folder import FORMAT_VERSION, SPANS, WORDS, WORDS_INT8
from gmam.onnx.sessions import Session
from modeling_gmam.decoding import decode
from modeling_gmam.decoding_spans import find_spans
from modeling_gmam.graphs import Graph, Scores
from processing.documents import InputError
from processing.text_processor import TextProcessor


class OnnxConfig(SimpleNamespace):
    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


class OnnxModel:
    """The biaffine parser's `score_words` and `score_spans`, with the spans decoded between them."""

    def __init__(self, folder: Path, *, int8: bool = False) -> None:
        self.config = OnnxConfig(**json.loads((folder / "config.json").read_bytes()))
        if self.config.format_version > FORMAT_VERSION:
            raise InputError(
                f"{folder} was exported in ONNX format version {self.config.format_version}, and this release of "
                f"gmam reads up to version {FORMAT_VERSION}. Upgrade gmam."
            )
        self._score_words = Session(folder / (WORDS_INT8 if int8 else WORDS))
        self._score_spans = Session(folder / SPANS)

    def score_windows(self, **batch: np.ndarray) -> list[Scores]:
        """Scores for the processor's batch, with its `spans` or else those that the model finds."""
        batch |= self._score_words(batch)
        if "spans" in batch:
            boundaries = (batch["spans"][..., 0] >= 0).astype(np.float32)
        else:
            word_counts = (batch["word_starts"] >= 0).sum(axis=1)
            batch["spans"], boundaries = find_spans(batch["moves"], word_counts, self.config.span_penalty)
        return Scores(batch["spans"], boundaries, **self._score_spans(batch)).rows()

    def decode(self, windows: Sequence[Scores], locations: Any = None, **options: Any) -> Graph:
        return decode(self.config, windows, locations, **options)


def open_processor(folder: Path) -> TextProcessor:
    try:
        settings = json.loads((folder / "processor_config.json").read_bytes())
        tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
    except ValueError as error:
        raise InputError(f"The processor in {folder} is damaged ({error}). Copy the model again.") from error
    return TextProcessor(_Tokenizer(tokenizer, settings.pop("pad_token_id")), **settings)


class _Tokenizer:
    """As much of a tokenizer of transformers as the processor calls."""

    def __init__(self, tokenizer: Tokenizer, pad_token_id: int | None) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a "</s>" in a text is text
        self._tokenizer = tokenizer
        self.pad_token_id = pad_token_id

    def __call__(self, text: str, add_special_tokens: bool = True, **_: bool) -> dict[str, Any]:
        found = self._tokenizer.encode(text, add_special_tokens=add_special_tokens)
        return {
            "input_ids": found.ids,
            "offset_mapping": found.offsets,
            "special_tokens_mask": found.special_tokens_mask,
        }
