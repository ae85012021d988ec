"""The two small models that compare sentences: one finds those that are alike, one checks that they agree."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from gmam.analysis.defaults import EMBEDDING_MODEL, ENTAILMENT_MODEL
from gmam.hardware import is_bfloat16_fast
from gmam.hub.starters import find_base
from processing.documents import InputError

_BATCH_SIZE = 32
_MAX_TOKENS = 128


class Meaning:
    """Each model is loaded when it is first needed."""

    def __init__(self, embedding_model: str = EMBEDDING_MODEL, entailment_model: str = ENTAILMENT_MODEL) -> None:
        self._embedding_model, self._entailment_model = embedding_model, entailment_model

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, (texts, width)."""

        def pool(output: Any, mask: torch.Tensor) -> torch.Tensor:
            total = (output.last_hidden_state.float() * mask[..., None]).sum(1)
            return torch.nn.functional.normalize(total, dim=-1)

        return _run(*self._embedder, [(text,) for text in texts], pool, progress="Comparing wordings")

    def judge(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """The probabilities that the first text entails, and contradicts, the second: (pairs, 2)."""
        tokenizer, model = self._entailer
        places = {label.lower(): int(place) for place, label in model.config.id2label.items()}
        if not {"entailment", "contradiction"} <= places.keys():
            raise InputError(f"{self._entailment_model} has no labels named entailment and contradiction.")
        probabilities = _run(tokenizer, model, pairs, lambda output, _: output.logits.float().softmax(-1))
        return probabilities[:, [places["entailment"], places["contradiction"]]]

    @functools.cached_property
    def _embedder(self) -> tuple[Any, Any]:
        return _load(AutoModel, self._embedding_model, "--embedding-model")

    @functools.cached_property
    def _entailer(self) -> tuple[Any, Any]:
        return _load(AutoModelForSequenceClassification, self._entailment_model, "--entailment-model")


def _load(auto_class: Any, name: str, flag: str) -> tuple[Any, Any]:
    # Where the hardware has it, bfloat16 more than doubles the speed, and moves a probability by about 0.01.
    device = "cuda" if torch.cuda.is_available() else "cpu"
    has_bfloat16 = is_bfloat16_fast(device)
    try:
        folder = find_base(name)
        model = auto_class.from_pretrained(folder, dtype=torch.bfloat16 if has_bfloat16 else torch.float32)
        return AutoTokenizer.from_pretrained(folder), model.to(device)
    except (OSError, ValueError) as error:
        raise InputError(
            f"can't load {name}, which groups the requests. Connect to the Hub once, or give {flag} a folder."
        ) from error


@torch.inference_mode()
def _run(
    tokenizer: Any,
    model: Any,
    rows: Sequence[tuple[str, ...]],
    read: Callable[[Any, torch.Tensor], torch.Tensor],
    progress: str | None = None,
) -> np.ndarray:
    """Run rows of like length together, and return the results in the order of `rows`."""
    order = np.argsort([sum(map(len, row)) for row in rows], kind="stable")
    results = []
    starts = range(0, len(rows), _BATCH_SIZE)
    for start in tqdm(starts, progress, disable=None if progress else True, leave=False, unit="batch", delay=1):
        columns = zip(*(rows[index] for index in order[start : start + _BATCH_SIZE]), strict=True)
        inputs = tokenizer(
            *map(list, columns), padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
        ).to(model.device)
        results.append(read(model(**inputs), inputs["attention_mask"]).cpu().numpy())
    return np.concatenate(results)[np.argsort(order)]
