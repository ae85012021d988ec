"""`gmam predict`: texts in, their argument graphs out."""

import argparse
import itertools
import logging
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any

from datasets_scripts.files import is_device_or_pipe
from datasets_scripts.roles import Roles
from gmam.cli.inputs import (
    add_input_arguments,
    add_output_arguments,
    check_output,
    read_options,
    write_output,
)
from gmam.cli.models import add_model_arguments, model_options
from gmam.cli.quiet import quiet_libraries
from gmam.cli.reading_once import read_once
from gmam.guard import guard_model
from gmam.hub.records import read_settings
from gmam.hub.starters import find_model
from gmam.prediction.attachments import add_attachments
from gmam.prediction.job import load_for_this_process, run_journaled, usable_spans, write_predictions
from gmam.prediction.journal import Journal, digest_model, lock_output
from gmam.prediction.spool import Spool
from gmam.prediction.stream import is_main_process, predict_arrivals, predict_documents, process_count
from gmam.screening.failures import OnError, keep_failures
from gmam.screening.flags import ATTACHMENT_ONLY, NOT_ENGLISH, OTHER_LANGUAGE
from processing.documents import Document, InputError, make_document

logger = logging.getLogger(__name__)

_FLAG_NOTICES = {
    ATTACHMENT_ONLY: "only point to attached files; --attachments DIR reads those",
    NOT_ENGLISH: (
        "don't look like English, which is all that this model knows; try --model multilingual for German, "
        "Spanish or French, or --any-language"
    ),
    OTHER_LANGUAGE: "are in no language that this model knows; try another --model, or --any-language",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder, a zip, or - for a pipe")
    parser.add_argument("--text", action="append", default=[], metavar="STRING", help="a text; may be repeated")
    parser.add_argument("--attachments", type=Path, metavar="DIR", help="files to read too, named by their row's id")
    parser.add_argument("--resume", action="store_true", help="go on with a stopped run that wrote to the same -o")
    parser.add_argument("--strict", action="store_true", help="stop at a bad row, where the default is to flag it")
    add_model_arguments(parser)
    add_input_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    """A bad row is reported, gives a document flagged `failed`, and makes the exit status 1."""
    inputs = _inputs(arguments)
    check_output(arguments, inputs, arguments.attachments)
    output = arguments.output
    can_resume = output is not None and not is_device_or_pipe(output)
    if arguments.resume and not can_resume:
        raise InputError("--resume needs the -o PATH of the run to go on with.")
    folder = find_model(arguments.model)
    guard_model(output, folder)
    with lock_output(output) if can_resume and is_main_process() else nullcontext():
        return int(_predict(arguments, inputs, folder, can_resume) > 0)


def _predict(arguments: argparse.Namespace, inputs: list[str], folder: Path, can_resume: bool) -> int:
    """Returns the number of failures."""
    options = model_options(arguments)
    failures = 0

    def on_error(error: InputError) -> None:
        nonlocal failures
        if arguments.strict:
            raise error
        failures += 1
        if is_main_process():
            logger.error(f"gmam: {error}")

    @cache
    def pipeline() -> Any:  # loaded late, so that a mistake in the input shows without a wait
        quiet_libraries(folder)
        return load_for_this_process(folder, arguments.device, **options)

    def usable(documents: Iterable[Document]) -> Iterable[Document]:
        return usable_spans(pipeline(), documents, on_error) if arguments.given_spans else documents

    def write(predictions: Iterable[Document]) -> None:
        write_output(_report_flags(predictions), arguments, Roles.of_model(read_settings(folder)))

    documents = _read(inputs, arguments, on_error)
    if any(map(_is_pipe, inputs)) and not can_resume:  # a pipe may be endless
        write(predict_arrivals(pipeline(), documents, usable))
        return failures

    with tempfile.TemporaryFile() as file:
        spool = Spool(usable(documents), file)
        if failures and failures == spool.count:
            return failures
        if can_resume:
            job = {"input": spool.digest, "model": digest_model(folder), "options": options}
            run_journaled(pipeline(), spool, Journal(arguments.output, job), write, resume=arguments.resume)
        else:
            write_predictions(predict_documents(pipeline(), spool, spool.count), write)
    return failures


def _is_pipe(name: str) -> bool:
    return name == "-" or Path(name).is_fifo()


def _inputs(arguments: argparse.Namespace) -> list[str]:
    inputs = arguments.inputs or ([] if arguments.text else ["-"])
    if not arguments.inputs and not arguments.text and sys.stdin.isatty():
        raise InputError('There is nothing to read. Name a file, or give --text "...".')
    if any(map(_is_pipe, inputs)) and process_count() > 1:
        raise InputError("Several processes can't share a pipe. Name a file.")
    if arguments.given_spans and arguments.text:
        raise InputError("--given-spans needs a file of documents with components, not --text.")
    return inputs


def _read(inputs: list[str], arguments: argparse.Namespace, on_error: OnError) -> Iterable[Document]:
    documents: Iterable[Document] = [
        make_document({"id": index, "text": text}, "--text") for index, text in enumerate(arguments.text)
    ]
    if inputs:
        read = partial(read_once, inputs, read_options(arguments), keep_graphs=arguments.given_spans)
        documents = itertools.chain(documents, keep_failures(read, inputs, on_error))
    return add_attachments(documents, arguments.attachments, on_error) if arguments.attachments else documents


def _report_flags(predictions: Iterable[Document]) -> Iterator[Document]:
    counts: Counter[str] = Counter()
    for document in predictions:
        counts.update(document.get("flags", ()))
        yield document
    for name, notice in _FLAG_NOTICES.items():
        if counts[name]:
            logger.warning(f"{counts[name]:,} text(s) are flagged {name}: they {notice}.")
