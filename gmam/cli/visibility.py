"""Who may see a new repository on the Hub."""

import argparse


def add_visibility_arguments(parser: argparse._ActionsContainer) -> None:
    """`private` is None unless one of the two is given."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--public",
        action="store_const",
        const=False,
        dest="private",
        help="make a new repository public (default: private)",
    )
    group.add_argument("--private", action="store_const", const=True, help="refuse a repository that is public")
