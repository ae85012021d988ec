"""Recognises what gmam wrote for people to read, which is never an input."""

import re
from typing import IO

_START_LENGTH = 32_768
_SIGNATURE = re.compile(
    rb'\s*<!doctype html>\s<html lang="en">\s.*\.gmam-view \{|\{"coverage": \{"received": ', re.DOTALL
)


def is_own_report(file: IO[bytes]) -> bool:
    """True for a report, as a page or as JSON, and for a page of graphs."""
    return bool(_SIGNATURE.match(file.read(_START_LENGTH)))
