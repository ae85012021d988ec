"""Which columns hold the texts and the ids, judged from every row."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record
from datasets_scripts.tables import cells
from processing.documents import InputError

_CELLS_JUDGED = 2_000  # in each column, from the first that hold anything
_MIN_PROSE_SHARE = 0.2  # low, since many answers are "No" or "See attached"
_MAX_OPTIONS = 20  # more distinct sentences than a closed question offers
_MAX_NAMES_LISTED = 60


@dataclass
class Column:
    name: str
    filled: int = 0
    judged: int = 0
    with_letters: int = 0
    prose: int = 0
    codes: int = 0
    distinct_prose: set[int] = field(default_factory=set)
    unique_values: set[int] | None = field(default_factory=set)  # None once it can't be the id

    def add(self, value: Any) -> None:
        cell = "" if value is None or isinstance(value, list | dict) else str(value).strip()
        if not cell:
            return
        self.filled += 1
        if self.unique_values is not None:
            if len(cell) > 200 or hash(cell) in self.unique_values:
                self.unique_values = None
            else:
                self.unique_values.add(hash(cell))
        if self.judged < _CELLS_JUDGED and not cells.is_blank(cell):
            self.judged += 1
            self.codes += cells.is_code(cell)
            self.with_letters += isinstance(value, str) and not (cells.is_quantity(cell) or cells.is_url(cell))
            if cells.is_prose(cell):
                self.prose += 1
                # Titles made from a template differ only in their numbers.
                self.distinct_prose.add(hash(cell if cells.names_text(self.name) else re.sub(r"\d+", "", cell)))

    @property
    def holds_prose(self) -> bool:
        return self.prose > _MIN_PROSE_SHARE * self.judged and not cells.names_caption(self.name)

    @property
    def holds_distinct_prose(self) -> bool:
        distinct = len(self.distinct_prose)
        is_campaign = cells.names_text(self.name) and distinct > _MAX_OPTIONS
        return self.holds_prose and (distinct * 2 > self.prose or is_campaign)


@dataclass
class Profile:
    columns: dict[str, Column]
    row_count: int


def profile_columns(records: Iterable[Record | InputError]) -> Profile:
    profile = Profile({}, 0)
    for record in records:
        if isinstance(record, Record):
            profile.row_count += 1
            for name, value in record.values.items():
                if name not in profile.columns:
                    profile.columns[name] = Column(name)
                profile.columns[name].add(value)
    return profile


def guess_text_columns(profile: Profile, context: Collection[str] = ()) -> list[str]:
    """Every column of mostly distinct prose. `context` names columns that can't be the text."""
    columns = [column for column in profile.columns.values() if column.name not in context]
    named = [c for c in columns if cells.names_text(c.name) and c.with_letters * 2 >= c.judged]
    distinct = [column for column in columns if column.holds_distinct_prose]
    # A column called Comment is the text even if a campaign fills it, unless another has such a name too.
    if not any(cells.names_text(column.name) for column in distinct):
        distinct += [column for column in named if column.holds_prose]
    used = [column for column in columns if column.filled]
    chosen = (
        distinct
        or sorted(named, key=lambda column: column.with_letters)[-1:]
        or (used if len(used) == 1 and used[0].with_letters > used[0].codes else [])
    )
    return [column.name for column in columns if column in chosen]


def choose_text_columns(profile: Profile, options: ReadOptions, context: Collection[str], place: str) -> list[str]:
    if options.text_columns:
        names = [_find_column(profile, name, "--text-column", place) for name in options.text_columns]
        return list(dict.fromkeys(names))
    if guessed := guess_text_columns(profile, context):
        return guessed
    raise InputError(f"{place}: no column holds prose. Name one with --text-column: {_listing(profile)}.")


def choose_id_column(profile: Profile, options: ReadOptions, texts: Collection[str], place: str) -> str | None:
    """The leftmost complete, unique column that is named like an id, or else whose cells look like ids."""
    if options.id_column:
        return _find_column(profile, options.id_column, "--id-column", place)
    unique = [
        column
        for column in profile.columns.values()
        if len(column.unique_values or ()) == profile.row_count and column.name not in texts
    ]
    named = [column for column in unique if cells.names_id(column.name) and not column.prose]
    # A column of plain numbers may be ages or postcodes, unless it comes first.
    first = next((column for column in profile.columns.values() if column.filled), None)
    coded = [c for c in unique if c.codes == c.judged > 0 and (c.with_letters or c is first)]
    return next((column.name for column in named + coded), None)


def _find_column(profile: Profile, wanted: str, flag: str, place: str) -> str:
    names = list(profile.columns)
    if wanted in names:
        return wanted
    folded = " ".join(wanted.split()).casefold()
    matches = [name for name in names if name.casefold() == folded] or [
        name
        for name in names
        if name.casefold().endswith(f".{folded}") or name.casefold().startswith(f"{folded} (column ")
    ]
    if len(matches) == 1:
        return matches[0]
    if not matches and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    cause = "fits several columns" if matches else "is not a column"
    raise InputError(f"{place}: {flag} {wanted!r} {cause}. Give a name or a number: {_listing(profile)}.")


def _listing(profile: Profile) -> str:
    names = [f"{number} {name[:60]!r}" for number, name in enumerate(profile.columns, 1)]
    return ", ".join(names[:_MAX_NAMES_LISTED]) + (", and more" if len(names) > _MAX_NAMES_LISTED else "")
