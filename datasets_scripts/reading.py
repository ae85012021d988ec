"""Files in, documents out."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from datasets_scripts import json_kinds
from datasets_scripts.formats import brat, csv, docx, html, parquet, pdf, text, xlsx
from datasets_scripts.markup import refuse_markup
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.own_reports import OwnReportError, is_own_report
from datasets_scripts.records import Results
from datasets_scripts.sniffing import UNREADABLE, sniff_format
from datasets_scripts.sources import ZIP_ERRORS, Source, find_sources
from processing.documents import Document, InputError

__all__ = ["READERS", "ReadOptions", "read_documents"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reader:
    read: Callable[[Source, ReadOptions, Notices], Results]
    suffixes: tuple[str, ...] = ()


READERS: dict[str, Reader] = {
    "text": Reader(text.read, (".txt", ".text", ".md", ".markdown")),
    "csv": Reader(csv.read, (".csv",)),
    "tsv": Reader(csv.read, (".tsv", ".tab")),
    "xlsx": Reader(xlsx.read, (".xlsx", ".xlsm")),
    "json": Reader(json_kinds.read, (".json", ".xaif")),
    "jsonl": Reader(json_kinds.read, (".jsonl", ".ndjson")),
    "parquet": Reader(parquet.read, (".parquet",)),
    "html": Reader(html.read, (".html", ".htm")),
    "pdf": Reader(pdf.read, (".pdf",)),
    "docx": Reader(docx.read, (".docx",)),
    "brat": Reader(brat.read, (".ann",)),
    **{name: Reader(kind.read) for name, kind in json_kinds.KINDS.items()},
}


def read_documents(
    inputs: str | Path | Sequence[str | Path],
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is frozen)
    on_error: Callable[[InputError], None] | None = None,
    on_file: Callable[[Source | None], None] = lambda source: None,
) -> Iterator[Document]:
    """Yield the documents of files, folders, zips or `-` (standard input), in order, each with a string `id`.

    `on_error` is given the error of each bad row, and of each unreadable file among several, and reading goes
    on. Without it, the first error is raised. `on_file` is told as each file begins; a damaged zip is None.
    """
    paths = [inputs] if isinstance(inputs, str | Path) else list(inputs)
    if options.input_format and options.input_format not in READERS:
        raise InputError(f"{options.input_format!r} is not a format to read. Choose from {', '.join(READERS)}.")
    for path in paths:
        if str(path) != "-" and not (str(path) and Path(path).exists()):
            raise InputError(f"{path}: there is no such file or folder.")
    notices = Notices(logger)
    ids: set[int] = set()
    for path in paths:
        for result in _read_path(path, options, notices, on_file, is_alone=len(paths) == 1):
            if isinstance(result, InputError):
                if not on_error:
                    raise result
                on_error(result)
                continue
            if hash(result["id"]) in ids:
                notices.count(f"{path} ({result['id']!r})", "Documents with the id of an earlier one")
            ids.add(hash(result["id"]))
            yield result
    notices.report()


def _read_path(
    path: str | Path, options: ReadOptions, notices: Notices, on_file: Callable[[Source | None], None], is_alone: bool
) -> Results:
    formats: set[str | None] = set()
    for source in find_sources(path, partial(json_kinds.can_stream, options=options)):
        on_file(None if isinstance(source, InputError) else source)
        if isinstance(source, InputError):
            formats.add("zip")
            yield source
            continue
        try:
            if _is_own_report(source):
                raise OwnReportError(source.place)
            format = options.input_format or _tell_format(source, options)
            formats.add(format)
            if format:
                yield from READERS[format].read(source, options, notices)
            else:
                notices.count(source.place, "Files of no known format, left unread")
        except OwnReportError:
            if is_alone and not source.is_member:
                raise
            notices.count(source.place, "Reports that gmam wrote, left unread")
        except (InputError, OSError, *ZIP_ERRORS) as error:
            formats.add("unreadable")
            if not isinstance(error, InputError):
                error = InputError(f"{source.place}: it can't be read ({getattr(error, 'strerror', None) or error}).")
            if is_alone and not source.is_member:
                raise error from None
            yield error
    if formats == {None}:
        raise InputError(f"{path}: no file in it has a known extension. Name their --input-format.")
    if formats >= {"brat", "text"}:
        notices.count(str(path), "brat folders with texts that have no .ann file, read as holding no components")


def _is_own_report(source: Source) -> bool:
    if not source.is_member and source.suffix not in (".html", ".htm", ".json", ".txt", ".xlsx"):
        return False  # It may be a pipe, which shouldn't be waited for.
    with source.open() as file:
        return is_own_report(file)


def _tell_format(source: Source, options: ReadOptions) -> str | None:
    if source.rest is not None:
        return "jsonl"
    if source.suffix in UNREADABLE:
        raise InputError(f"{source.place}: {source.suffix} files can't be read. {UNREADABLE[source.suffix]}")
    if source.suffix == ".txt" and source.companion(".ann"):
        return "brat"
    format = next((name for name, reader in READERS.items() if source.suffix in reader.suffixes), None)
    if format in ("text", "csv", "tsv", "json") or not (format or source.is_member) or source.suffix == ".xmi":
        refuse_markup(source)
    if source.is_member or (format and source.suffix != ".txt"):
        return format
    return sniff_format(source, options)
