"""Reads the decisions in a corrected workbook. An edit that could mean two things stops the run."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from datasets_scripts.formats.xlsx import load_sheets
from datasets_scripts.own_reports import MEMORY_SHEET
from datasets_scripts.sources import Source
from datasets_scripts.tables.rows import Row
from gmam.analysis.codebook import CodebookEntry, read_codebook
from gmam.analysis.corrections import Corrections, SettledQuotation, SettledRequest, fingerprint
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
from processing.documents import InputError

logger = logging.getLogger(__name__)

_EXAMPLES = 100  # of a theme's sentences, beside those that the analyst put there
_MOVED = 1 << 24  # added to a rank, as what was moved in is not what is typical
_EXCEL_ERRORS = ("#REF!", "#NAME?", "#VALUE!", "#N/A", "#DIV/0!")


def read_themes(path: Path) -> list[CodebookEntry] | Corrections:
    """A plain table of themes, or a summary's workbook."""
    if path.suffix.lower() in (".xlsx", ".xlsm") and path.is_file():
        source = Source(str(path), PurePosixPath(path.name), lambda: path.open("rb"))
        sheets = {title.strip().casefold(): rows for title, rows in load_sheets(source, hidden=True).items()}
        if MEMORY_SHEET in sheets or sum(KEY in rows[0].cells for rows in sheets.values()) > 1:
            return _read_corrections(sheets, str(path))
    return read_codebook(path)


class _Entry(NamedTuple):
    text: str
    parent: str
    description: str
    key: Key | None  # None in a row that the analyst added
    place: str

    @property
    def row(self) -> str:
        return self.place.rpartition(", ")[2]

    @property
    def is_renamed(self) -> bool:
        return not self.key or self.key.text != name_digest(self.text)

    @property
    def is_moved(self) -> bool:
        return not self.key or self.key.parent != name_digest(self.parent)


class _Names:
    """The rows of Themes or Requests, merged. Each set of rows begins with the one that the others were merged into."""

    def __init__(self, sheet: Sheet, entries: Sequence[_Entry]) -> None:
        self._sheet = sheet
        self._by_id: dict[str, _Entry] = {}
        self._by_old_name: dict[str, _Entry] = {}
        for entry in entries:
            if entry.key:
                if self._by_old_name.setdefault(entry.key.text, entry) is not entry:
                    raise InputError(f"{entry.place}: another row has the same {KEY}. Clear it in the row that is new.")
                self._by_id[f"{sheet.title[0]}{entry.key.number}"] = entry
        merged = defaultdict(list)
        for entry in sorted(entries, key=lambda each: each.key.number if each.key else _MOVED):
            merged[name_digest(self._target(entry).text)].append(entry)
        self.sets = [
            sorted(rows, key=lambda each: (each.is_renamed, self._target(each) is not each)) for rows in merged.values()
        ]
        self._numbers = {name: number for number, name in enumerate(merged)}
        self._numbers |= {each.key.text: number for number, rows in enumerate(self.sets) for each in rows if each.key}

    def number_of(self, old_name: str) -> int | None:
        return self._numbers.get(old_name)

    def parent_of(self, entry: _Entry) -> int | None:
        """None if the cell is empty, or the row that it named was deleted."""
        if (name := name_digest(entry.parent)) in self._numbers:
            return self._numbers[name]
        if not entry.parent or not entry.is_moved:
            return None
        if (row := self._by_id.get(entry.parent.upper())) and row.key:
            return self._numbers[row.key.text]
        raise InputError(
            f"{entry.place}: {entry.parent[:60]!r} is not in the sheet {self._sheet.title}. "
            "Give a name or an id from there, or add it there in a new row."
        )

    def _target(self, entry: _Entry) -> _Entry:
        """The row whose name this one takes."""
        row = entry
        for _ in range(len(self._by_id) + 1):
            if not row.is_renamed:
                return row
            if (owner := self._by_old_name.get(name_digest(row.text))) and owner.is_renamed:
                raise InputError(
                    f"{row.place}: it has the old name of {owner.row}, which was renamed. To merge "
                    "the two, give that row's id. If one column was sorted alone, undo that, and sort whole rows."
                )
            if row.text.upper() not in self._by_id:
                if row.text[0].upper() == self._sheet.title[0] and row.text[1:].isdigit():
                    raise InputError(f"{row.place}: no row has the id {row.text}. Give one from the column id.")
                return row
            row = self._by_id[row.text.upper()]
        raise InputError(f"{entry.place}: its id leads round in a circle. Give one of those rows a name.")


def _read_corrections(sheets: Mapping[str, list[Row]], place: str) -> Corrections:
    themes, requests = (_Names(each, list(_entries(sheets, each, place))) for each in (THEMES, REQUESTS))
    corrections = Corrections([])
    former_themes: dict[str, int | None] = {}
    quotations = list(_entries(sheets, QUOTATIONS, place))
    spellings = {name_digest(each.text): each.text for each in quotations}
    for rows in requests.sets:
        head = rows[0]
        is_recased = spellings.get(name_digest(head.text), head.text) != head.text
        is_named = head.is_renamed or is_recased or (head.key and head.key.kind == NAMED_REQUEST)
        corrections.requests.append(SettledRequest(head.text if is_named else "", _theme_of(rows, themes)))
        former_themes |= {row.key.text: themes.number_of(row.key.parent) for row in rows if row.key}

    arrivals = defaultdict(list)
    for entry in quotations:
        words, request = fingerprint(entry.text), requests.parent_of(entry)
        decision = None if request is None else SettledQuotation(entry.text, request, _rank(entry, requests, request))
        earlier = corrections.quotations.setdefault(words, decision)
        if (earlier and earlier.request) != request:
            raise InputError(f"{entry.place}: an earlier row puts this quotation elsewhere. Delete one of the two.")
        former = former_themes.get(entry.key.parent) if entry.key else None
        if request is not None and corrections.requests[request].theme != former:
            corrections.moved_from[words] = former
            arrivals[corrections.requests[request].theme].append(entry.text)

    sentences = defaultdict(list)
    for entry in _entries(sheets, SENTENCES, place):
        ranks = corrections.sentences.setdefault(fingerprint(entry.text), {})
        if (theme := themes.parent_of(entry)) is not None:
            ranks[theme] = _rank(entry, themes, theme)
            sentences[theme].append((ranks[theme], entry.text, entry.is_moved))
    for number, rows in enumerate(themes.sets):
        own = sorted(sentences[number])
        placed = [text for _, text, is_moved in own if is_moved] + arrivals[number]
        typical = [text for _, text, _ in own[:: len(own) // _EXAMPLES + 1]]
        description = " ".join(dict.fromkeys(row.description for row in rows if row.description))
        corrections.themes.append(CodebookEntry(rows[0].text, description, tuple(dict.fromkeys(placed + typical))))
        if not (placed or any(row.key for row in rows)):
            corrections.unfilled.add(number)
    _settle_deleted_rows(corrections, sheets.get(MEMORY_SHEET, []), place)
    return corrections


def _theme_of(rows: Sequence[_Entry], themes: _Names) -> int | None:
    """Of merged requests, the theme that the analyst typed, or else that of the one that the others joined."""
    typed = {themes.parent_of(row): row for row in rows if row.is_moved and (row.key or row.parent)}
    if len(typed) > 1:
        first, second, *_ = typed.values()
        raise InputError(f"{first.place}: it is merged with {second.row}, but their themes differ. Give both one.")
    return next(iter(typed)) if typed else themes.parent_of(rows[0])


def _rank(entry: _Entry, parents: _Names, parent: int) -> int:
    """Rows keep the order in which they were written, and what was there goes before what has joined it."""
    head = parents.sets[parent][0].key
    was_there = entry.key and head and entry.key.parent == head.text
    return (entry.key.number if entry.key else _MOVED) + (0 if was_there else _MOVED)


def _settle_deleted_rows(corrections: Corrections, memory: Sequence[Row], place: str) -> None:
    count = len(corrections.quotations) + len(corrections.sentences)
    for row in memory:
        for words in " ".join(row.cells[1:]).split():
            if row.cells[0] == QUOTATIONS.title:
                corrections.quotations.setdefault(words, None)
            else:
                corrections.sentences.setdefault(words, {})
    if deleted := len(corrections.quotations) + len(corrections.sentences) - count:
        logger.info(f"{place}: {deleted:,} deleted quotation(s) and sentence(s) stay out of their requests and themes.")


def _entries(sheets: Mapping[str, list[Row]], sheet: Sheet, place: str) -> Iterator[_Entry]:
    """Columns are found by name, so the analyst may reorder them, add their own, and write a title above."""
    rows = sheets.get(sheet.title.casefold())
    if not rows:
        raise InputError(f"{place}: the sheet {sheet.title!r} is missing or empty. Put it back, under that name.")
    header = next((row for row in rows if KEY in (cell.strip().casefold() for cell in row.cells)), rows[0])
    names = [cell.strip().casefold() for cell in header.cells]
    for name in filter(None, [sheet.text, sheet.parent, KEY]):
        if names.count(name) != 1:
            raise InputError(f"{header.place}: it needs one column {name!r}, and has {names.count(name)}.")
    is_below = False
    for row in rows:
        cells = {name: " ".join(cell.split()) for name, cell in zip(names, row.cells, strict=True) if name}
        key = Key.parse(cells[KEY])
        entry = _Entry(cells[sheet.text], cells.get(sheet.parent, ""), cells.get("description", ""), key, row.place)
        if key or (is_below and (entry.text or entry.parent or cells[KEY])):
            _check(entry, sheet, cells[KEY])
            yield entry
        is_below |= row is header


def _check(entry: _Entry, sheet: Sheet, key: str) -> None:
    if key and not entry.key:
        raise InputError(f"{entry.place}: its {KEY} was changed. Undo that, or clear it if the row is new.")
    if not entry.text or (entry.text in _EXCEL_ERRORS and entry.is_renamed and sheet in (THEMES, REQUESTS)):
        raise InputError(f"{entry.place}: it has no {sheet.text}. Write one, or delete the whole row.")
    if sheet in (QUOTATIONS, SENTENCES) and entry.key and entry.key.text != fingerprint(entry.text):
        raise InputError(
            f"{entry.place}: the {sheet.text} is not the one that was written there. Undo the edit, or if one column "
            "was sorted alone, undo that, and sort whole rows."
        )
