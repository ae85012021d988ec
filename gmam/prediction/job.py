"""A prediction job: loads the model on this process's device, and runs through a journal where it can."""

import itertools
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from gmam.onnx.folder import is_onnx
from gmam.prediction.journal import Journal
from gmam.prediction.predictor import load
from gmam.prediction.spool import Spool
from gmam.prediction.stream import is_main_process, predict_documents, process_count
from gmam.screening.failures import failed_document
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)

Writer = Callable[[Iterable[Document]], None]


def load_for_this_process(folder: Path, device: str | None, **options: Any) -> Any:
    if is_onnx(folder) and process_count() == 1:  # the rest needs torch
        return load(folder, device=device, **options)

    from gmam.hardware import has_accelerator, use_every_core

    use_every_core()
    if process_count() > 1:
        from accelerate import PartialState

        from gmam.processes import leave_group_at_exit

        leave_group_at_exit()
        device = str(PartialState(cpu=device == "cpu" or is_onnx(folder) or not has_accelerator()).device)
    return load(folder, device=device, **options)


def usable_spans(
    pipeline: Any, documents: Iterable[Document], on_error: Callable[[InputError], None]
) -> Iterator[Document]:
    """Each document whose own components the model can take, and a failure in the place of any other."""
    for document in documents:
        try:
            pipeline.preprocess(document, given_spans=True)
        except InputError as error:
            on_error(error)
            yield failed_document(InputError(str(error), document))
        else:
            yield document


def write_predictions(predictions: Iterator[Document], write: Writer) -> None:
    """The main process writes; the others only do their share."""
    if is_main_process():
        write(predictions)
    else:
        deque(predictions, maxlen=0)


def run_journaled(pipeline: Any, spool: Spool, journal: Journal, write: Writer, *, resume: bool) -> None:
    done = journal.recover(must_match=resume) if is_main_process() else 0
    if process_count() > 1:
        from accelerate.utils import broadcast_object_list

        [done] = broadcast_object_list([done])
    if done:
        logger.info(f"Resuming after {done:,} of {spool.count:,} texts.")
    predictions = predict_documents(pipeline, itertools.islice(spool, done, None), spool.count, done)
    write_predictions(predictions, journal.extend)
    if is_main_process():
        write(journal)
        journal.path.unlink()
