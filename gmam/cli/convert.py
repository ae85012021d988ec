"""`gmam convert`: documents, or a benchmark corpus, in another format."""

import argparse
import logging
from collections.abc import Iterable
from pathlib import Path

from datasets_scripts.corpora import CORPORA, SPLITS, read_corpus
from gmam.cli.inputs import add_input_arguments, add_output_arguments, check_output, read_options, write_output
from gmam.cli.reading_once import read_once
from gmam.cli.visibility import add_visibility_arguments
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder, a zip, or - for a pipe")
    parser.add_argument(
        "--corpus", choices=list(CORPORA), help="read INPUT as this benchmark; without INPUT, download it"
    )
    parser.add_argument("--split", choices=SPLITS, help="the split of the corpus to read, or of the dataset to push")
    parser.add_argument("--skip-errors", action="store_true", help="report a bad row or file and go on (default: stop)")
    add_input_arguments(parser)
    add_output_arguments(parser)
    group = parser.add_argument_group("publishing")
    group.add_argument("--push-to-hub", metavar="REPO", help="upload the documents as a Hugging Face dataset")
    group.add_argument(
        "--keep-column",
        action="append",
        default=[],
        metavar="C",
        help="a column to upload beside the texts and graphs, or id for the ids; may be repeated (default: none)",
    )
    add_visibility_arguments(group)


def run(arguments: argparse.Namespace) -> None:
    if (arguments.private is not None or arguments.keep_column) and not arguments.push_to_hub:
        raise InputError("--public, --private and --keep-column go with --push-to-hub.")
    if arguments.split and not (arguments.corpus or arguments.push_to_hub):
        raise InputError("--split goes with --corpus or --push-to-hub.")
    check_output(arguments, arguments.inputs)
    documents = _read_corpus(arguments) if arguments.corpus else _read_inputs(arguments)
    if not arguments.push_to_hub:
        write_output(documents, arguments)
        return

    from datasets_scripts.hub import push_dataset, without_other_columns

    if arguments.output or arguments.format:
        documents = list(documents)
        write_output(documents, arguments)
    split = arguments.split or "train"
    keeps_ids = arguments.id_column or arguments.corpus  # named already, or public
    documents = without_other_columns(documents, [*arguments.keep_column, *(["id"] if keeps_ids else [])], split)
    address = push_dataset(documents, arguments.push_to_hub, split, private=arguments.private)
    logger.info("Published the %s split at %s", split, address)


def _read_corpus(arguments: argparse.Namespace) -> Iterable[Document]:
    if not arguments.split:
        raise InputError(f"--corpus needs a --split: {', '.join(SPLITS)}.")
    if len(arguments.inputs) > 1:
        raise InputError("--corpus takes one INPUT: the corpus's archive or its folder.")
    source = Path(arguments.inputs[0]) if arguments.inputs else None
    return read_corpus(arguments.corpus, source)[arguments.split]


def _read_inputs(arguments: argparse.Namespace) -> Iterable[Document]:
    if not arguments.inputs:
        raise InputError("name a file, a folder or a zip to convert, or - for standard input.")
    on_error = (lambda error: logger.warning("Skipped %s", error)) if arguments.skip_errors else None
    return read_once(arguments.inputs, read_options(arguments, require_text=False), on_error, keep_graphs=True)
