"""The small models that compare sentences: by subject, by point and side, and by what one implies of another."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from gmam.analysis.defaults import EMBEDDING_MODEL, ENTAILMENT_MODEL, MATCHER, MATCHER_BASE
from gmam.analysis.matcher import SIDE_WIDTH, Matcher
from gmam.hardware import is_bfloat16_fast
from gmam.hub.starters import find_base
from processing.documents import InputError

_BATCH_SIZE = 32
_MAX_TOKENS = 128


class Meaning:
    """Each model is loaded when it is first needed."""

    def __init__(
        self,
        embedding_model: str = EMBEDDING_MODEL,
        entailment_model: str = ENTAILMENT_MODEL,
        matcher_base: str | None = None,
        matcher: Path = MATCHER,
    ) -> None:
        self._embedding_model, self._entailment_model = embedding_model, entailment_model
        self._matcher_base, self._matcher_folder = matcher_base, matcher
        self._subjects: dict[str, np.ndarray] = {}
        self._matches: dict[str, np.ndarray] = {}

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Subjects, as unit vectors: (texts, width)."""

        def embed(batch: list[str]) -> torch.Tensor:
            output, mask = _call(*self._embedder, batch)
            return torch.nn.functional.normalize((output.last_hidden_state.float() * mask[..., None]).sum(1), dim=-1)

        return _remembered(self._subjects, texts, embed, "Finding subjects")

    def match(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The matcher's points and sides."""
        both = _remembered(self._matches, texts, lambda batch: torch.hstack(self._matcher(batch)), "Comparing wordings")
        return both[:, :-SIDE_WIDTH], both[:, -SIDE_WIDTH:]

    def judge(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """The probabilities that the first text entails, and contradicts, the second: (pairs, 2)."""
        tokenizer, model = self._entailer
        places = {label.lower(): int(place) for place, label in model.config.id2label.items()}
        if not {"entailment", "contradiction"} <= places.keys():
            raise InputError(f"{self._entailment_model} has no labels named entailment and contradiction.")
        batches = (zip(*pairs[start : start + _BATCH_SIZE], strict=True) for start in range(0, len(pairs), _BATCH_SIZE))
        logits = torch.cat([_call(tokenizer, model, *map(list, columns))[0].logits for columns in batches])
        return logits.float().softmax(-1)[:, [places["entailment"], places["contradiction"]]].cpu().numpy()

    @functools.cached_property
    def _matcher(self) -> Matcher:
        try:
            return _placed(Matcher.load(self._matcher_folder, self._matcher_base))
        except (OSError, ValueError, RuntimeError) as error:  # the last for weights of another shape
            raise InputError(
                f"can't load the matcher. Connect to the Hub once, or give --matcher-base a folder with {MATCHER_BASE}."
            ) from error

    @functools.cached_property
    def _embedder(self) -> tuple[Any, Any]:
        return _load(AutoModel, self._embedding_model, "--embedding-model")

    @functools.cached_property
    def _entailer(self) -> tuple[Any, Any]:
        return _load(AutoModelForSequenceClassification, self._entailment_model, "--entailment-model")


def _load(auto_class: Any, name: str, flag: str) -> tuple[Any, Any]:
    try:
        folder = find_base(name)
        return AutoTokenizer.from_pretrained(folder), _placed(auto_class.from_pretrained(folder))
    except (OSError, ValueError) as error:
        raise InputError(f"can't load {name}. Connect to the Hub once, or give {flag} a folder.") from error


def _placed(model: Any) -> Any:
    # Where the hardware has it, bfloat16 more than doubles the speed, and moves a probability by about 0.01.
    device = "cuda" if torch.cuda.is_available() else "cpu"
    return model.to(device, torch.bfloat16 if is_bfloat16_fast(device) else torch.float32)


@torch.inference_mode()
def _call(tokenizer: Any, model: Any, *columns: list[str]) -> tuple[Any, torch.Tensor]:
    inputs = tokenizer(*columns, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
    inputs = inputs.to(model.device)
    return model(**inputs), inputs["attention_mask"]


@torch.inference_mode()
def _remembered(
    known: dict[str, np.ndarray], texts: Sequence[str], encode: Callable[[list[str]], torch.Tensor], progress: str
) -> np.ndarray:
    """Each text is encoded once, beside others of like length."""
    new = sorted(dict.fromkeys(text for text in texts if text not in known), key=len)
    for start in tqdm(range(0, len(new), _BATCH_SIZE), progress, disable=None, leave=False, unit="batch", delay=1):
        batch = new[start : start + _BATCH_SIZE]
        known.update(zip(batch, encode(batch).float().cpu().numpy(), strict=True))
    return np.array([known[text] for text in texts])
