"""Recognises what gmam wrote for people to read, which is never an input."""

import re
from typing import IO

from processing.documents import InputError

_START_LENGTH = 32_768
_SIGNATURE = re.compile(
    rb'\s*<!doctype html>\s<html lang="en">\s.*\.gmam-view \{|\{"coverage": \{"received": '
    rb"|[^\n]*\n  (?:\[[^]\n]+ [01]\.\d\d\] |\(no components\)\n)",
    re.DOTALL,
)


class OwnReportError(InputError):
    def __init__(self, place: str) -> None:
        super().__init__(f"{place}: it is a report that gmam wrote. Name the texts, or predictions in JSON Lines.")


def is_own_report(file: IO[bytes]) -> bool:
    """True for a report, as a page or as JSON, and for graphs as a page or as text."""
    return bool(_SIGNATURE.match(file.read(_START_LENGTH)))
