"""The `gmam` command: picks a subcommand, and turns a user's mistake into one line."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import NoReturn

from datasets_scripts.terminal import escape_commands, for_people
from gmam import __version__
from processing.documents import InputError

COMMANDS = {
    "predict": "find the argument graph of each text",
    "report": "summarise what people ask for, and why, on one page",
    "convert": "rewrite documents, or a benchmark corpus, in another format",
    "inspect": "count labels and lengths, and list what training would drop",
    "evaluate": "score predictions, or a model, against gold documents",
    "train": "train a model from a recipe or from your own annotations",
    "export": "write a standalone model folder, or publish one on the Hub",
    "serve": "answer requests over HTTP, with a page to try the model on",
    "ray": "predict a folder of rows on Ray, on this machine or a cluster",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"gmam: {escape_commands(message)}. See `{self.prog} --help`.\n")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="gmam", description="Argument mining: text in, a graph of claims and reasons out.")
    parser.add_argument("--version", action="version", version=f"gmam {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv and argv[0] == name:
            command = importlib.import_module(f"gmam.cli.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
            if getattr(command, "TAKES_OTHER_FLAGS", False):
                return _parse_with_other_flags(subparser, argv[1:])
    return parser.parse_args(argv)


def _parse_with_other_flags(parser: argparse.ArgumentParser, argv: Sequence[str]) -> argparse.Namespace:
    """Left to itself, argparse would take an unknown flag's value for the positional argument."""
    leading = list(argv[:1]) if argv and not argv[0].startswith("-") else []
    arguments, others = parser.parse_known_args([*(leading or [""]), *argv[len(leading) :]])
    arguments.other_flags = others
    return arguments


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parse(sys.argv[1:] if argv is None else argv)
    with redirect_stdout(for_people(sys.stdout)), redirect_stderr(for_people(sys.stderr, has_bars=True)):
        return _run(arguments)


def _run(arguments: argparse.Namespace) -> int:
    handler = logging.StreamHandler()
    loggers = [logging.getLogger(name) for name in ("gmam", "datasets_scripts")]
    for logger in loggers:
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; keep Python from flushing into the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"gmam: {_one_line(error)}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:  # the install for ONNX leaves torch and its kin out
        print(f"gmam: this needs {error.name}. In your clone of gmam, run: pip install .", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        for logger in loggers:
            logger.removeHandler(handler)


def _one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return " ".join(str(error).splitlines())
