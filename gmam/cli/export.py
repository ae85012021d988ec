"""`gmam export`: a standalone model folder, on disk or on the Hub."""

import argparse
from pathlib import Path

from gmam.cli.quiet import quiet_libraries
from gmam.cli.visibility import add_visibility_arguments
from gmam.hub.records import read_settings
from gmam.hub.starters import DEFAULT_STARTER, STARTERS_FOLDER, starter_names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--model",
        metavar="NAME_OR_DIR",
        help=f"a starter, a folder or a Hub repository (default: {DEFAULT_STARTER})",
    )
    which.add_argument(
        "--all-starters",
        action="store_true",
        help="each starter under its own name, in DIR and in the namespace REPO",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument("--onnx", action="store_true", help="for ONNX Runtime, which predicts without torch")
    parser.add_argument("--push-to-hub", metavar="REPO", help="a repository to upload to, as owner/name")
    parser.add_argument("--revision", metavar="BRANCH", help="the branch to upload to (default: main)")
    parser.add_argument("--commit-message", metavar="TEXT", help="the message of that upload")
    add_visibility_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    quiet_libraries()
    from gmam.hub.export import export
    from gmam.onnx.writing import obstacle

    output, repository = arguments.output, arguments.push_to_hub
    jobs = [(arguments.model, output, repository)]
    if arguments.all_starters:
        jobs = [
            (STARTERS_FOLDER / name, output and output / name, repository and f"{repository}/{name}")
            for name in starter_names()
            if not (arguments.onnx and obstacle(read_settings(STARTERS_FOLDER / name)))
        ]
    options = {name: getattr(arguments, name) for name in ("onnx", "private", "revision", "commit_message")}
    for model, folder, target in jobs:
        print(export(model, folder, push_to_hub=target, **options))
