"""`gmam report`: texts or predictions in, a page of what people ask for out."""

import argparse
import logging
import sys
from contextlib import ExitStack
from pathlib import Path

from datasets_scripts.extras import require
from datasets_scripts.files import open_binary_output, open_output
from gmam.analysis.defaults import EMBEDDING_MODEL, ENTAILMENT_MODEL, MATCHER_BASE
from gmam.cli.inputs import add_input_arguments
from gmam.cli.quiet import quiet_libraries
from gmam.cli.roles import add_objection_argument
from gmam.guard import guard_inputs, guard_model, guard_themes

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", type=_input_path, metavar="INPUT", help="texts, or what `gmam predict` made of them")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="PAGE.html|SUMMARY.xlsx",
        help="the page, or a workbook to correct; default: report.html, or the pipe if there is one",
    )
    add("--json", action="store_true", help="print the figures as JSON; a page is written only with -o")
    add("--themes", type=Path, metavar="FILE", help="a table of your own themes, or a corrected SUMMARY.xlsx")
    add("--submitter-column", metavar="C", help="who sent each row, so that one person's filings count once")
    add("--group-by", metavar="COLUMN", help="break the counts down by this column, which the page then shows")
    add("--title", default="What people ask for", help="the page's heading")
    add(
        "--model",
        metavar="NAME_OR_DIR",
        help="the model to run on texts, or the one behind graphs that name none",
    )
    add("--attachments", type=Path, metavar="DIR", help="a folder of files, matched to rows by id")
    add("--any-language", action="store_true", help="flag no text for its language")
    add(
        "--copies-column",
        action="append",
        default=[],
        metavar="C",
        help='how many people each row stands for; may be repeated, or "" for none (default: told by its name)',
    )
    add(
        "--request-label",
        action="append",
        default=[],
        metavar="LABEL",
        help="a label that marks a request; may be repeated (default: the model's, or names such as policy)",
    )
    add_objection_argument(parser)
    add_input_arguments(parser)
    add = parser.add_argument_group("grouping").add_argument
    add("--embedding-model", default=EMBEDDING_MODEL, metavar="NAME_OR_DIR", help="default: %(default)s")
    add("--entailment-model", default=ENTAILMENT_MODEL, metavar="NAME_OR_DIR", help="default: %(default)s")
    add("--matcher-base", metavar="DIR", help=f"a copy of {MATCHER_BASE}, for a machine with no network")


def run(arguments: argparse.Namespace) -> None:
    quiet_libraries()
    from gmam.report.summarizing import summarize

    destinations = _destinations(arguments)
    for path in destinations.values():
        guard_inputs(path, map(str, arguments.inputs), arguments.attachments, is_report=True)
        guard_themes(path, arguments.themes)
        models = [arguments.model, arguments.embedding_model, arguments.entailment_model, arguments.matcher_base]
        for model in filter(None, models):
            guard_model(path, Path(model))
    with ExitStack() as stack:
        # An output that can't be written is refused before the models run.
        streams = {
            kind: stack.enter_context(open_binary_output(path) if kind == "workbook" else open_output(path))
            for kind, path in destinations.items()
        }
        report = summarize(
            arguments.inputs,
            themes=arguments.themes,
            submitter_column=arguments.submitter_column,
            group_by=arguments.group_by,
            title=arguments.title,
            model=arguments.model,
            attachments=arguments.attachments,
            any_language=arguments.any_language,
            copies_columns=arguments.copies_column,
            request_labels=arguments.request_label,
            objection_labels=arguments.objection_label,
            input_format=arguments.input_format,
            encoding=arguments.encoding,
            text_columns=arguments.text_columns or (),
            id_column=arguments.id_column,
            sheet=arguments.sheet,
            header_row=arguments.header_row,
            embedding_model=arguments.embedding_model,
            entailment_model=arguments.entailment_model,
            matcher_base=arguments.matcher_base,
        )
        for kind, stream in streams.items():
            report.write(kind, stream)
    if path := destinations.get("page") or destinations.get("workbook"):
        logger.info(f"Wrote {path}: {report.sizes}.")


def _destinations(arguments: argparse.Namespace) -> dict[str, Path | None]:
    """Where each kind of output goes, if anywhere. None is standard output."""
    from gmam.report.summarizing import output_kind

    output = arguments.output
    if output is None or str(output) == "-":
        on_terminal = output is None and sys.stdout.isatty()
        return {"json": None} if arguments.json else {"page": Path("report.html") if on_terminal else None}
    if (kind := output_kind(output)) == "workbook":
        require("openpyxl", "formats")
    return {"json": None, kind: output} if arguments.json else {kind: output}


def _input_path(name: str) -> Path:
    if not name:  # As a path it would be the whole of the current folder.
        raise argparse.ArgumentTypeError("an input's name is empty")
    return Path(name)
