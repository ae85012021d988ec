"""Which columns hold the texts and the ids."""

import re
from collections import Counter
from collections.abc import Collection

from datasets_scripts.options import ReadOptions
from datasets_scripts.tables import names
from datasets_scripts.tables.cells import is_value
from datasets_scripts.tables.profile import Column, Content, Profile
from processing.documents import InputError

_MAX_NAMES_LISTED = 60
_SERIAL = re.compile(r"[A-Za-z]+[-_][\w-]*\d|[A-Za-z]?\d{1,4}")


def guess_text_columns(profile: Profile, context: Collection[str] = ()) -> tuple[list[str], list[str]]:
    """The columns that hold answers, and those that may. No column in `context` is either."""
    columns = [column for column in profile.columns.values() if column.name not in context]
    by_words = {" ".join(names.name_words(column.name)): column for column in columns}
    if {"docket id", "comment"} <= by_words.keys():  # On regulations.gov, all other prose is the agency's.
        return [by_words["comment"].name], []

    most_answers = max((column.filled for column in columns if column.content is Content.ANSWERS), default=0)
    # Sentences that all repeat are options, unless most rows would have no text without them.
    candidates = [
        column
        for column in columns
        if column.content is not Content.OTHER
        and (column.content is not Content.STOCK_SENTENCES or column.filled > 2 * most_answers or _is_letter(column))
    ]
    if not most_answers and (fallback := _last_resort(columns, candidates)):
        return [column.name for column in fallback], []
    if len(candidates) == 1 and most_answers:
        return [candidates[0].name], []
    languages = Counter(names.without_language(column.name) for column in candidates)
    has_comments = any(names.names_text(column.name) and not _names_reply(column) for column in candidates)
    doubtful = [
        column.name
        for column in candidates
        if column.content is not Content.ANSWERS
        or names.names_other_writer(column.name)
        or languages[names.without_language(column.name)] > 1
        or (has_comments and _names_reply(column))
    ]
    return [column.name for column in candidates if column.name not in doubtful], doubtful


def _is_letter(column: Column) -> bool:
    """One wording under an open question is a form letter: options would differ."""
    return len(column.counts) == 1 and names.invites_text(column.name)


def _names_reply(column: Column) -> bool:
    """Beside a comment, a bare `Response` is often the answer that it got."""
    return names.name_words(column.name) in (["response"], ["answer"])


def _last_resort(columns: list[Column], candidates: list[Column]) -> list[Column]:
    """Where no column plainly holds answers: the only one that is named for them, or has words at all."""
    worded = [column for column in columns if not all(map(is_value, column.counts))]
    named = [column for column in columns if names.names_text(column.name) and (column in worded or not column.counts)]
    invited = [column for column in candidates if names.invites_text(column.name) and column not in named]
    if len(worded) == 1 and (candidates or sum(bool(column.filled) for column in columns) == 1):
        return named or worded
    return [] if invited and len(named + invited) > 1 else named + invited


def choose_text_columns(profile: Profile, options: ReadOptions, context: Collection[str], place: str) -> list[str]:
    if options.text_columns:
        found = [_find_column(profile, name, "--text-column", place) for name in options.text_columns]
        return list(dict.fromkeys(found))
    sure, doubtful = guess_text_columns(profile, context)
    if doubtful:
        beside = f", beside {_listing(profile, sure)}" if sure else ""
        raise InputError(
            f"{place}: it is unclear whether people's own answers are in {_listing(profile, doubtful)}{beside}. "
            "Name each column to read with --text-column, by name or number."
        )
    if not sure:
        raise InputError(f"{place}: no column holds prose. Name one with --text-column: {_listing(profile)}.")
    return sure


def choose_id_column(profile: Profile, options: ReadOptions, texts: Collection[str], place: str) -> str | None:
    """The leftmost complete and unique column that plainly numbers responses, and not people."""
    if options.id_column:
        return _find_column(profile, options.id_column, "--id-column", place)
    unique = [
        column
        for column in profile.columns.values()
        if len(column.unique_values or ()) == profile.row_count and column.name not in texts
    ]
    first = next((column for column in profile.columns.values() if column.filled), None)
    named = [column for column in unique if names.names_id(column.name)]
    serial = [column for column in unique if _is_serial(column, is_first=column is first)]
    return next((column.name for column in named + serial), None)


def _is_serial(column: Column, is_first: bool) -> bool:
    """Codes that differ only in their digits. Short ones may be ages or postcodes, unless they come first."""
    if names.names_number(column.name) or names.names_label(column.name) or "user" in column.name.lower():
        return False
    stems = {re.sub(r"\d+", "", cell) for cell in column.counts}
    return len(stems) == 1 and all(map(_SERIAL.fullmatch, column.counts)) and (is_first or "-" in stems.pop())


def _find_column(profile: Profile, wanted: str, flag: str, place: str) -> str:
    columns = list(profile.columns)
    if wanted in columns:
        return wanted
    folded = " ".join(wanted.split()).casefold()
    matches = [name for name in columns if name.casefold() == folded] or [
        name
        for name in columns
        if name.casefold().endswith(f".{folded}") or name.casefold().startswith(f"{folded} (column ")
    ]
    if len(matches) == 1:
        return matches[0]
    if not matches and wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
        return columns[int(wanted) - 1]
    cause = "fits several columns" if matches else "is not a column"
    raise InputError(f"{place}: {flag} {wanted!r} {cause}. Give a name or a number: {_listing(profile, matches)}.")


def _listing(profile: Profile, only: Collection[str] = ()) -> str:
    items = [f"{number} {name[:60]!r}" for number, name in enumerate(profile.columns, 1) if not only or name in only]
    return ", ".join(items[:_MAX_NAMES_LISTED]) + (", and more" if len(items) > _MAX_NAMES_LISTED else "")
