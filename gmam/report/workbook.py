"""A summary as a workbook, for an analyst to correct and give back."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from datasets_scripts.extras import require
from datasets_scripts.formats.xlsx import MAX_ROWS, text_cell
from datasets_scripts.own_reports import MEMORY_SHEET, UNTOUCHED
from gmam.analysis.corrections import cell_text, fingerprint
from gmam.analysis.summary import Summary
from gmam.report.workbook_layout import (
    KEY,
    NAMED_REQUEST,
    QUOTATIONS,
    REQUESTS,
    SENTENCES,
    THEMES,
    Key,
    Sheet,
    name_digest,
)
from gmam.screening.text import one_line
from processing.documents import InputError

_HELP = """\
Correct this file, save it, and give it back: gmam report INPUT --themes THIS.xlsx -o report.html
Rename a theme or a request: type over its name, in Themes or Requests. The other sheets may keep the old name.
Merge two: give one the name or the id of the other, such as T3 or R12.
Move a request, a quotation or a sentence: type a name or an id in its column "theme" or "request".
Add a theme or a request: write its name in a new row, then move things to it.
Remove something: delete its row. Or clear its "theme" or "request", to take it out of that.
Only the columns with a blue heading are read. Filter as you like, sort whole rows, and leave "gmam key" as it is."""
_WIDTHS = {"name": 45, "theme": 40, "request": 70, "quotation": 90, "sentence": 90, "description": 60, "reasons": 90}
_MAIN_REASONS = 3
_FINGERPRINTS_PER_CELL = 2000

Members = Iterable[tuple[str, int]]  # texts, each with its document


def write_workbook(summary: Summary, stream: IO[bytes]) -> None:
    openpyxl = require("openpyxl", "formats")
    book = openpyxl.Workbook(write_only=True)
    themes = _distinct(theme.name for theme in summary.themes)
    requests = _distinct(request.name or request.quotations[0].full_text for request in summary.requests)
    _add_sheet(book, THEMES, ["description", "id", "people"], _theme_rows(summary, themes))
    _add_sheet(book, REQUESTS, ["id", "people", "opposes", "reasons"], _request_rows(summary, requests, themes))

    quotations = [*(request.quotations for request in summary.requests), summary.dismissed]
    sentences = [*(theme.passages for theme in summary.themes), summary.loose_sentences]
    members: dict[Sheet, tuple[list[str], list[Members]]] = {
        QUOTATIONS: (requests, [[(each.full_text, each.document) for each in own] for own in quotations]),
        SENTENCES: (themes, [[(one_line(each.text), each.document) for each in own] for own in sentences]),
    }
    seen: dict[Sheet, list[str]] = {sheet: [] for sheet in members}
    for sheet, (parents, own) in members.items():
        rows = _member_rows(summary, sheet, zip([*parents, ""], own, strict=True), seen[sheet])
        _add_sheet(book, sheet, ["people", "comments"], rows)

    instructions = book.create_sheet("How to correct")
    instructions.column_dimensions["A"].width = 120
    for line in _HELP.splitlines():
        instructions.append([line])
    # Without it, the text of a deleted row would pass for new, and come back.
    memory = book.create_sheet(MEMORY_SHEET)
    memory.sheet_state = "hidden"
    for sheet, keys in seen.items():
        for start in range(0, len(keys), _FINGERPRINTS_PER_CELL):
            memory.append([sheet.title, " ".join(keys[start : start + _FINGERPRINTS_PER_CELL])])
    archive = zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED)
    archive.comment = UNTOUCHED
    require("openpyxl.writer.excel", "formats").ExcelWriter(book, archive).save()


def _distinct(names: Iterable[str]) -> list[str]:
    """Rows of one name would be merged when they are read."""
    distinct: dict[str, str] = {}
    for number, name in enumerate(map(cell_text, names), 1):
        name = f"({number}) {name}" if not name or name_digest(name) in distinct else name
        distinct[name_digest(name)] = cell_text(name)
    return list(distinct.values())


def _theme_rows(summary: Summary, names: Sequence[str]) -> Iterator[list[Any]]:
    for number, (name, theme) in enumerate(zip(names, summary.themes, strict=True), 1):
        key = Key("T", number, name_digest(name), name_digest(""))
        yield [name, theme.description, f"T{number}", summary.count_people(theme.documents), str(key)]


def _request_rows(summary: Summary, names: Sequence[str], themes: Sequence[str]) -> Iterator[list[Any]]:
    for number, (name, request) in enumerate(zip(names, summary.requests, strict=True), 1):
        theme = "" if request.theme is None else themes[request.theme]
        opposes = ", ".join(f"R{other + 1}" for other in request.opposes)
        reasons = " | ".join(
            f"{each.quotations[0].text} ({summary.count_people(each.documents):,})"
            for each in request.reasons[:_MAIN_REASONS]
            if not each.quotations[0].is_objection
        )
        key = Key(NAMED_REQUEST if request.name else "R", number, name_digest(name), name_digest(theme))
        yield [name, theme, f"R{number}", summary.count_people(request.documents), opposes, reasons, str(key)]


def _member_rows(
    summary: Summary, sheet: Sheet, parents: Iterable[tuple[str, Members]], seen: list[str]
) -> Iterator[list[Any]]:
    """One row for all who wrote the same words, so that a form letter is moved once. `seen` gets each fingerprint."""
    for parent, members in parents:
        by_words = defaultdict(list)
        for text, document in members:
            by_words[fingerprint(text)].append((text, document))
        parent_digest = name_digest(parent)
        for words, same in by_words.items():
            seen.append(words)
            documents = sorted({document for _, document in same})
            ids = ", ".join(summary.documents[index]["id"] for index in documents)
            key = Key(sheet.title[0], len(seen), words, parent_digest)
            yield [same[0][0], parent, summary.count_people(documents), ids, str(key)]


def _add_sheet(book: Any, layout: Sheet, others: list[str], rows: Iterable[list[Any]]) -> None:
    styles = require("openpyxl.styles", "formats")
    sheet = book.create_sheet(layout.title)
    columns = [*filter(None, [layout.text, layout.parent]), *others, KEY]
    editable = {layout.parent, "description", *([layout.text] if layout in (THEMES, REQUESTS) else [])}
    letters = "ABCDEFGH"[: len(columns)]
    header = []
    for letter, column in zip(letters, columns, strict=True):
        sheet.column_dimensions[letter].width = _WIDTHS.get(column, 12)
        header.append(text_cell(sheet, column))
        header[-1].font = styles.Font(bold=True)
        header[-1].fill = styles.PatternFill("solid", fgColor="BDD7EE" if column in editable else "E7E6E6")
    sheet.freeze_panes = "A2"
    sheet.append(header)
    last = 1
    for last, row in enumerate(rows, 2):
        if last > MAX_ROWS:
            raise InputError(
                f"the sheet {layout.title} would pass Excel's {MAX_ROWS:,} rows. Correct a part of the input."
            )
        sheet.append([text_cell(sheet, cell_text(each)) if isinstance(each, str) else each for each in row])
    sheet.auto_filter.ref = f"A1:{letters[-1]}{last}"
