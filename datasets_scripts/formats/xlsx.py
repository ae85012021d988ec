"""Excel workbooks."""

import logging
import re
import warnings
from collections.abc import Iterable
from datetime import datetime, time
from itertools import chain
from typing import IO, Any

from datasets_scripts import limits
from datasets_scripts.extras import require
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results, reading_as
from datasets_scripts.sources import Source, open_zip
from datasets_scripts.tables.columns import guess_text_columns
from datasets_scripts.tables.component_rows import component_rows
from datasets_scripts.tables.documents import read_table
from datasets_scripts.tables.names import asks, heads_text
from datasets_scripts.tables.profile import profile_columns
from datasets_scripts.tables.rows import Row, rows_to_records
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)

MAX_ROWS, _MAX_CELL_LENGTH = 1_048_576, 32_767  # Excel's own
_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f])_")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    sheets = load_sheets(source, options.sheet)
    title = _choose_sheet(sheets, options, source.place)
    if len(sheets) > 1:
        others = ", ".join(repr(other) for other in sheets if other != title)
        notices.tell(source.place, f"reading sheet {title!r}, not {others}. To change that, use --sheet.")
    rows = sheets.get(title, [])
    return read_table(
        lambda: rows_to_records(rows, options, notices),
        source.id,
        source.place,
        options,
        notices,
    )


def load_sheets(source: Source, wanted: str | None = None, *, hidden: bool = False) -> dict[str, list[Row]]:
    """The wanted sheet, or every one that holds anything, but `hidden` ones only on request."""
    openpyxl = require("openpyxl", "formats")
    with source.open() as stream, reading_as("a workbook", source.place), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They concern styles and extensions, which aren't read.
        open_zip(stream, source.place, limits.MAX_UNPACKED_XLSX_BYTES).close()
        sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
        if wanted:
            by_key = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
            by_key |= {sheet.title.casefold(): sheet for sheet in sheets}
            if wanted.casefold() not in by_key:
                titles = ", ".join(repr(sheet.title) for sheet in sheets)
                raise InputError(f"{source.place}: --sheet {wanted!r} is not among {titles}.")
            sheets = [by_key[wanted.casefold()]]
        loaded = {s.title: _rows(s, source.place) for s in sheets if wanted or hidden or s.sheet_state == "visible"}
    return {title: rows for title, rows in loaded.items() if rows}


def _rows(sheet: Any, place: str) -> list[Row]:
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    rows: list[Row] = []
    width = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > MAX_ROWS:
            raise InputError(f"{place}: it has more than Excel's {MAX_ROWS:,} rows. Save it as CSV.")
        cells = [_shown(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells or (rows and rows[-1].cells):
            rows.append(Row(cells, f"{place}, sheet {sheet.title!r}, row {number}", number))
        width = max(width, len(cells))
        if width * len(rows) > limits.MAX_SHEET_CELLS:
            raise InputError(
                f"{place}: sheet {sheet.title!r} is over the limit of {limits.MAX_SHEET_CELLS:,} cells. "
                "Delete any stray columns, or save it as CSV."
            )
    for row in rows:
        row.cells.extend([""] * (width - len(row.cells)))
    return rows


def _shown(cell: Any) -> str:
    """A cell as a CSV export would give it."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(int(value)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return str(value)


def _choose_sheet(sheets: dict[str, list[Row]], options: ReadOptions, place: str) -> str:
    """The sheet that is plainly the responses, among cover notes and totals."""
    if len(sheets) < 2:
        return next(iter(sheets), "")

    def evidence(rows: list[Row]) -> tuple[bool, ...]:
        try:
            profile = profile_columns(rows_to_records(rows, options))
        except InputError:  # Notes needn't be a table. If this sheet is chosen, reading it says what is wrong.
            return False, True, len(rows[0].cells) > 2
        texts = list(chain(*guess_text_columns(profile)))
        has_named = any(name in profile.columns for name in options.named_columns)
        is_table = len(profile.columns) > 2 or any(asks(name) or heads_text(name) for name in texts)
        return has_named, bool(texts), bool(texts) and is_table

    scores = {title: evidence(rows) for title, rows in sheets.items()}
    best = [title for title, score in scores.items() if score == max(scores.values())]
    if len(best) > 1:
        raise InputError(f"{place}: the texts could be in {' or '.join(map(repr, best))}. Name one with --sheet.")
    return best[0]


def text_cell(sheet: Any, text: str) -> Any:
    """A cell for a sheet in write-only mode, which no program takes for a formula. None for no text."""
    if not text:
        return None
    cell = require("openpyxl", "formats").cell.WriteOnlyCell(sheet, _NOT_XML.sub("\ufffd", text))
    cell.data_type = "s"  # openpyxl takes a leading "=" for a formula.
    if text[0] in "=+-@":
        cell.quotePrefix = True  # So does Excel, once the cell is edited.
    return cell


def write(documents: Iterable[Document], stream: IO[bytes]) -> None:
    openpyxl = require("openpyxl", "formats")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("components")
    sheet.freeze_panes = "A2"
    for letter in "CF":  # text and target_text
        sheet.column_dimensions[letter].width = 70
    notices = Notices(logger)

    def to_cell(value: Any, number: int) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        if len(value) > _MAX_CELL_LENGTH:
            notices.count(f"row {number}", f"Cells cut to Excel's {_MAX_CELL_LENGTH:,} characters")
            value = value[: _MAX_CELL_LENGTH - 1] + "…"
        return text_cell(sheet, value)

    for number, row in enumerate(component_rows(documents), 1):
        if number > MAX_ROWS:
            raise InputError(f"the table has more than Excel's {MAX_ROWS:,} rows. Write it with --format csv.")
        sheet.append([to_cell(value, number) for value in row])
    workbook.save(stream)
    notices.report()
