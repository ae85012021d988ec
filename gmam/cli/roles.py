"""The flag that says which links object, where neither a model nor their names do."""

import argparse
from collections.abc import Collection, Iterable

from processing.documents import Document, InputError


def add_objection_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--objection-label",
        action="append",
        default=[],
        metavar="LABEL",
        help="a link label that objects, beside the model's and names such as attacks; may be repeated",
    )


def check_labels(documents: Iterable[Document], kind: str, named: Collection[str], flag: str) -> None:
    """`kind` is `component` or `relation`."""
    present = {item["label"] for document in documents for item in document[f"{kind}s"]}
    if unknown := set(named) - present:
        raise InputError(f"no {kind} is labelled {min(unknown)!r}. Give {flag} one of {sorted(present)}.")
