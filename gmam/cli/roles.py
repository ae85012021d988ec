"""The flag that says which links object, where neither a model nor their names do."""

import argparse


def add_objection_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--objection-label",
        action="append",
        default=[],
        metavar="LABEL",
        help="a link label that objects, beside the model's and names such as attacks; may be repeated",
    )
