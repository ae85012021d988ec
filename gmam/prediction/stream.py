"""Predicts a stream of documents in order, with a progress bar, over one process or several."""

import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tqdm import tqdm

from gmam.prediction.arrivals import bursts
from processing.documents import Document

_DOCUMENTS_BETWEEN_GATHERS = 128
_SECONDS_BEFORE_PROGRESS = 3
_SECONDS_BETWEEN_UPDATES_IN_A_FILE = 60


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1))


def is_main_process() -> bool:
    return int(os.environ.get("RANK", 0)) == 0


def predict_documents(
    pipeline: Any, documents: Iterable[Document], total: int | None = None, done: int = 0
) -> Iterator[Document]:
    """Every process must pass the same documents, and run this to its end. `total` includes the `done` before."""
    predictions = _predict_over_processes(pipeline, documents) if process_count() > 1 else pipeline.stream(documents)
    return _with_progress(predictions, total, done)


def predict_arrivals(
    pipeline: Any, documents: Iterable[Document], prepare: Callable[[Iterable[Document]], Iterable[Document]]
) -> Iterator[Document]:
    """For a pipe. Another thread reads it, so `prepare` is the place for whatever uses the tokenizer."""
    return _with_progress(each for burst in bursts(documents) for each in pipeline.stream(prepare(burst)))


def _with_progress(predictions: Iterable[Document], total: int | None = None, done: int = 0) -> Iterator[Document]:
    on_terminal = sys.stderr.isatty()
    interval = 0.5 if on_terminal else _SECONDS_BETWEEN_UPDATES_IN_A_FILE
    yield from tqdm(
        predictions,
        desc="Predicting",
        total=total,
        initial=done,
        unit="text",
        smoothing=0,  # documents arrive in bursts, so only the overall rate tells the time left
        delay=_SECONDS_BEFORE_PROGRESS if on_terminal else interval,
        mininterval=interval,
        miniters=1,
        disable=not is_main_process(),
    )


def _predict_over_processes(pipeline: Any, documents: Iterable[Document]) -> Iterator[Document]:
    from accelerate import PartialState
    from accelerate.utils import gather_object

    state = PartialState()
    own = pipeline.stream(itertools.islice(documents, state.process_index, None, state.num_processes))
    while any(shares := gather_object([list(itertools.islice(own, _DOCUMENTS_BETWEEN_GATHERS))])):
        yield from filter(None, itertools.chain.from_iterable(itertools.zip_longest(*shares)))
