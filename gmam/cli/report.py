"""`gmam report`: texts or predictions in, a page of what people ask for out."""

import argparse
import logging
import sys
from contextlib import ExitStack
from pathlib import Path

from datasets_scripts.files import open_output
from datasets_scripts.formats.jsonl import to_line
from datasets_scripts.roles import Roles
from gmam.analysis.defaults import EMBEDDING_MODEL, ENTAILMENT_MODEL
from gmam.cli.guard import guard_inputs, guard_model
from gmam.cli.inputs import add_input_arguments, read_options
from gmam.cli.quiet import quiet_libraries
from gmam.cli.roles import add_objection_argument, check_labels
from gmam.hub.records import read_settings, recorded_scores
from gmam.hub.starters import find_model

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="texts, or what `gmam predict` made of them")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="PAGE.html",
        help="default: report.html, or the pipe if there is one",
    )
    add("--json", action="store_true", help="print the figures as JSON; a page is written only with -o")
    add("--group-by", metavar="COLUMN", help="break the counts down by this column, which the page then shows")
    add("--title", default="What people ask for", help="the page's heading")
    add(
        "--model",
        metavar="NAME_OR_DIR",
        help="the model to run on texts, or the one that made the predictions",
    )
    add("--attachments", type=Path, metavar="DIR", help="a folder of files, matched to rows by id")
    add("--any-language", action="store_true", help="group texts in every language, with models that know them")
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


def run(arguments: argparse.Namespace) -> None:
    from gmam.analysis.columns import find_column
    from gmam.analysis.headcount import count_people, find_copies_columns
    from gmam.analysis.intake import Intake

    destinations = _destinations(arguments)
    for path in destinations.values():
        guard_inputs(path, arguments.inputs, arguments.attachments, is_report=True)
        for model in filter(None, [arguments.model, arguments.embedding_model, arguments.entailment_model]):
            guard_model(path, Path(model))
    with ExitStack() as stack:
        # Whatever can be refused is refused before the models run.
        streams = {kind: stack.enter_context(open_output(path)) for kind, path in destinations.items()}
        intake = Intake(arguments.inputs, read_options(arguments), arguments.attachments)
        group_by = arguments.group_by and find_column(intake.documents, arguments.group_by, "--group-by")
        copies_columns = find_copies_columns(intake.documents, arguments.copies_column)
        for document in intake.documents:
            count_people(document, copies_columns)
        for column in copies_columns:
            logger.info(f"Counting each row as many times as its column {column!r} says.")

        quiet_libraries()
        from gmam.analysis.meaning import Meaning
        from gmam.analysis.summary import Summary
        from gmam.report.as_json import summary_json
        from gmam.report.page import write_page
        from gmam.screening.language import ENGLISH

        is_model_known = arguments.model or (intake.unpredicted and not intake.has_predictions)
        scores = recorded_scores(arguments.model) if is_model_known else None
        settings = read_settings(find_model(arguments.model)) if is_model_known else {}
        languages = None if arguments.any_language else set(settings.get("languages") or ENGLISH)
        documents = intake.predict(arguments.model, languages)
        check_labels(documents, "component", arguments.request_label, "--request-label")
        check_labels(documents, "relation", arguments.objection_label, "--objection-label")
        summary = Summary(
            documents,
            Meaning(arguments.embedding_model, arguments.entailment_model),
            copies_columns=copies_columns,
            roles=Roles.of_model(settings).updated(arguments.request_label, arguments.objection_label),
            compares_only_english=languages not in (None, ENGLISH),
        )
        if "page" in streams:
            write_page(summary, streams["page"], title=arguments.title, scores=scores, group_by=group_by)
        if "json" in streams:
            print(to_line(summary_json(summary)), file=streams["json"])

    if summary.coverage["attachment_only"] and not arguments.attachments:
        logger.warning(f"{summary.coverage['attachment_only']:,} row(s) only point to files. Give --attachments DIR.")
    if summary.coverage["not_english"] > summary.coverage["analysed"]:
        logger.warning(
            "Most texts are in another language, so weren't grouped. Try a --model that knows it, or --any-language."
        )
    if page := destinations.get("page"):
        logger.info(f"Wrote {page}: {len(summary.requests):,} request(s), {summary.coverage['received']:,} received.")


def _destinations(arguments: argparse.Namespace) -> dict[str, Path | None]:
    """Where the page and the JSON go, if anywhere. None is standard output."""
    output = arguments.output
    if output and output.suffix.lower() == ".json":
        return {"json": output}
    if output is None or str(output) == "-":
        on_terminal = output is None and sys.stdout.isatty()
        return {"json": None} if arguments.json else {"page": Path("report.html") if on_terminal else None}
    return {"page": output, "json": None} if arguments.json else {"page": output}
