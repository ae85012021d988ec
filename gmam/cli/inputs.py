"""The input and output options that commands share."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from datasets_scripts.reading import READERS, ReadOptions
from datasets_scripts.roles import BY_NAME, Roles
from datasets_scripts.writing import WRITERS, check_target, choose_format
from gmam.cli.roles import add_objection_argument
from gmam.documents import write_documents
from gmam.guard import guard_inputs
from processing.documents import Document


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read. Each command declares its own positional inputs."""
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--input-format",
        choices=list(READERS),
        metavar="F",
        help=f"one of {', '.join(READERS)} (default: told from the extension and the keys)",
    )
    group.add_argument("--encoding", help="such as cp1251 (default: told from the bytes)")
    group.add_argument(
        "--text-column",
        action="append",
        dest="text_columns",
        metavar="C",
        help="a column of texts, by name or number from 1; may be repeated (default: all that hold prose)",
    )
    group.add_argument("--id-column", metavar="C", help="the column of ids (default: the leftmost unique one)")
    group.add_argument(
        "--header-row",
        type=_row_number,
        metavar="N",
        help="the row of column names, or 0 for none (default: told by its look)",
    )
    group.add_argument("--sheet", help="a workbook's sheet, by name or by number from 1")


def read_options(arguments: argparse.Namespace, *, require_text: bool = True) -> ReadOptions:
    return ReadOptions(
        input_format=arguments.input_format,
        encoding=arguments.encoding,
        text_columns=tuple(arguments.text_columns or ()),
        id_column=arguments.id_column,
        require_text=require_text,
        sheet=arguments.sheet,
        header_row=arguments.header_row,
    )


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    formats = [*WRITERS, "html"]
    group = parser.add_argument_group("writing")
    group.add_argument(
        "--format",
        choices=formats,
        metavar="F",
        help=f"one of {', '.join(formats)} (default: from -o, else text on a terminal and jsonl in a pipe)",
    )
    group.add_argument(
        "-o", "--output", type=_output_path, metavar="PATH", help="where to write (default: standard output)"
    )
    add_objection_argument(parser)


def check_output(arguments: argparse.Namespace, inputs: Sequence[str], attachments: Path | None = None) -> None:
    """Refuse, before any work, an output that can't or mustn't be written."""
    format = choose_format(arguments.format, arguments.output)
    check_target(arguments.output, format)
    guard_inputs(arguments.output, inputs, attachments, is_report=format == "html")


def write_output(documents: Iterable[Document], arguments: argparse.Namespace, roles: Roles = BY_NAME) -> None:
    roles = roles.updated(objections=arguments.objection_label)
    write_documents(documents, arguments.output, arguments.format, roles=roles)


def _row_number(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"give a row's number, or 0 for none, not {value!r}")
    return int(value)


def _output_path(value: str) -> Path | None:
    return None if value == "-" else Path(value)
