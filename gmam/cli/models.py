"""The options of the commands that predict."""

import argparse
from typing import Any

from gmam.hub.starters import DEFAULT_STARTER, starter_names
from gmam.prediction.predictor import PRECISIONS


def add_model_arguments(
    parser: argparse.ArgumentParser, device_help: str = "such as cpu or cuda:1 (default: the GPU if there is one)"
) -> None:
    model = parser.add_argument_group("the model")
    model.add_argument(
        "--model",
        metavar="NAME_OR_DIR",
        help=f"a starter ({', '.join(starter_names())}), a folder or a Hub repository (default: {DEFAULT_STARTER})",
    )
    model.add_argument("--threshold", type=float, metavar="P", help="drop links that score below P, from 0 to 1")
    model.add_argument("--given-spans", action="store_true", help="type and link the input's own components")
    model.add_argument("--any-language", action="store_true", help="don't flag languages that the model doesn't know")
    model.add_argument("--num-beams", type=int, metavar="N", help="the beam width of a model that generates")
    model.add_argument("--precision", choices=PRECISIONS, default="float32")
    model.add_argument(
        "--fast",
        action="store_const",
        const="fast",
        dest="precision",
        help="the fastest precision, a little less exact",
    )
    model.add_argument("--device", help=device_help)


def model_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those for `gmam.load` that bear on the graphs."""
    names = "threshold", "given_spans", "num_beams", "precision", "any_language"
    return {name: getattr(arguments, name) for name in names}


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"it must be a whole number from 1 up, not {value!r}")
    return int(value)
