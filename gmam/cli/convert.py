"""`gmam convert`: documents, or a benchmark corpus, in another format."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from datasets_scripts.reading import read_documents
from gmam.cli.inputs import add_input_arguments, add_output_arguments, read_options, write_output
from processing.documents import Document, InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="a file, a folder, a zip, or - for a pipe")
    parser.add_argument("--corpus", choices=["cdcp", "aae"], help="read INPUT as this corpus, or download it")
    parser.add_argument("--split", choices=["train", "dev", "test"], help="the split of the corpus")
    add_input_arguments(parser)
    add_output_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    write_output(_read(arguments), arguments)


def _read(arguments: argparse.Namespace) -> Iterable[Document]:
    if arguments.corpus:
        from datasets_scripts.corpora import read_corpus

        source = Path(arguments.inputs[0]) if arguments.inputs else None
        if not arguments.split:
            raise InputError("name the --split to write: train, dev or test.")
        return read_corpus(arguments.corpus, source)[arguments.split]
    return read_documents(arguments.inputs, read_options(arguments, require_text=False))
