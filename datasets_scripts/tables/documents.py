"""A table's rows as documents."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.own_reports import OwnReportError
from datasets_scripts.records import Record, Results, convert_each
from datasets_scripts.tables.columns import choose_id_column, choose_text_columns
from datasets_scripts.tables.component_rows import COLUMNS
from datasets_scripts.tables.profile import profile_columns
from processing.documents import Document, InputError, make_document

_UNNAMED = re.compile(r"column \d+")
_MAX_REPEATED_CELLS = 400  # a row's text columns times its other ones


def read_table(
    records: Callable[[], Iterable[Record | InputError]],
    name: str,
    place: str,
    options: ReadOptions,
    notices: Notices,
    context: Collection[str] = (),
) -> Results:
    """Go through `records()` twice: to choose the columns, then to yield the documents.

    A row without an id is called `name` and its number. No column in `context` is guessed to be the text.
    """
    profile = profile_columns(records())
    if tuple(profile.columns)[: len(COLUMNS)] == COLUMNS:  # Each component would pass for a comment.
        raise OwnReportError(place)
    if not profile.row_count:
        yield from (record for record in records() if isinstance(record, InputError))
        notices.count(place, "Tables with no rows")
        return
    texts = choose_text_columns(profile, options, context, place)
    id_column = choose_id_column(profile, options, texts, place)
    text_names, id_name = ", ".join(map(repr, texts)), repr(id_column) if id_column else "row numbers"
    notices.tell(place, f"text from {text_names} (--text-column); ids from {id_name} (--id-column).")
    padding = [name for name, column in profile.columns.items() if _UNNAMED.fullmatch(name) and not column.filled]
    not_meta = {*texts, id_column, *padding}
    is_wide = len(texts) * len(profile.columns.keys() - not_meta) > _MAX_REPEATED_CELLS
    respondents: set[int] = set()

    def convert(record: Record) -> Iterator[Document]:
        values = record.values
        id = _id(values.get(id_column or "")) if id_column else ""
        id = id or f"{name}-{record.number}"
        meta = {key: value for key, value in values.items() if key not in not_meta and (value != "" or not is_wide)}
        answers = {column: _text(values.get(column)) for column in texts}
        if len(texts) == 1:
            graph = {}
            if isinstance(meta.get("components"), list):
                graph = {key: meta.pop(key, None) for key in ("components", "relations")}
            yield make_document({"id": id, "text": answers[texts[0]], **graph, "meta": meta}, record.place)
            return
        for key in meta.keys() & {"respondent", "column"}:
            meta[f"{key} (input)"] = meta.pop(key)
        if hash(id) in respondents:  # Answers are gathered by respondent, so two rows would pass for one.
            notices.count(record.place, "Rows with the id of an earlier one, told apart by their row number")
            id = f"{id} (row {record.number})"
        respondents.add(hash(id))
        given = [(number, column) for number, column in enumerate(texts, 1) if str(answers[column]).strip()]
        for number, column in given:
            answer = {"id": f"{id}-{number}", "text": answers[column]}
            yield make_document({**answer, "meta": {"respondent": id, "column": column, **meta}}, record.place)
            if is_wide:
                meta = {}
        if not given:  # An empty document keeps the respondent in the count.
            yield make_document({"id": id, "text": "", "meta": {"respondent": id, **meta}}, record.place)

    yield from convert_each(records(), convert)


def _id(value: Any) -> str:
    """Spreadsheets and pandas turn 12 into 12.0."""
    return "" if value is None else re.sub(r"^(\d+)\.0$", r"\1", str(value).strip())


def _text(value: Any) -> Any:
    """A list or an object is left for `make_document` to refuse."""
    return "" if value is None else value if isinstance(value, list | dict) else str(value)
