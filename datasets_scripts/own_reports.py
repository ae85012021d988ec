"""Recognises what gmam wrote for people to read, which is never an input."""

import re
import zipfile
import zlib
from contextlib import suppress
from typing import IO

from processing.documents import InputError

MEMORY_SHEET = "gmam memory"  # the hidden sheet of a summary's workbook
UNTOUCHED = b"as gmam wrote it"  # its archive's comment, which a program that saves it again drops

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
    """True for a report, as a page, a workbook or JSON, and for graphs as a page or as text."""
    start = file.read(_START_LENGTH)
    if start.startswith(b"PK"):
        with (
            suppress(zipfile.BadZipFile, zlib.error, KeyError, OSError, EOFError, RuntimeError, ValueError),
            zipfile.ZipFile(file) as archive,
            archive.open("xl/workbook.xml") as index,
        ):
            return f'name="{MEMORY_SHEET}"'.encode() in index.read(_START_LENGTH)
    return bool(_SIGNATURE.match(start))
