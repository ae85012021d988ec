"""An analyst's own list of themes."""

import logging
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from datasets_scripts.notices import Notices
from datasets_scripts.reading import READERS, ReadOptions
from datasets_scripts.sources import Source
from gmam.analysis.columns import cells
from gmam.screening.text import one_line
from processing.documents import Document, InputError

_TABLES = {suffix: READERS[name] for name in ("csv", "tsv", "xlsx") for suffix in READERS[name].suffixes}
_REMEDY = "Give each theme a row, under the headings name and, optionally, description."
# The readers' notices are about options for comments, which don't apply here.
_UNHEARD = logging.Logger(__name__, logging.ERROR)


@dataclass(frozen=True, slots=True)
class CodebookEntry:
    """`examples` are sentences that an analyst placed in this theme."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()


def read_codebook(path: str | Path) -> list[CodebookEntry]:
    """Read a table with the column `name` and, optionally, `description`."""
    entries: dict[str, CodebookEntry] = {}
    for row in _read_rows(Path(path)):
        others = {column.casefold(): cell for column, cell in cells(row).items()}
        name, description = one_line(row["text"]), one_line(others.get("description", ""))
        if description and not name:
            raise InputError(f"{path}: the theme described as {description[:60]!r} has no name. Give it one.")
        if name.casefold() in entries:
            raise InputError(f"{path}: two themes are named {name!r}. Rename one, or make them one row.")
        if name:
            entries[name.casefold()] = CodebookEntry(name, description)
    if not entries:
        raise InputError(f"{path}: it lists no themes. {_REMEDY}")
    return list(entries.values())


def _read_rows(path: Path) -> list[Document]:
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    if path.suffix.lower() not in _TABLES:
        raise InputError(f"{path}: themes are read from a table. Save them as .csv, .tsv or .xlsx.")
    source = Source(str(path), PurePosixPath(path.name), lambda: path.open("rb"))
    try:
        results = list(_TABLES[source.suffix].read(source, ReadOptions(text_columns=["name"]), Notices(_UNHEARD)))
    except OSError as error:
        raise InputError(f"{path}: it can't be read ({error.strerror}).") from None
    except InputError as error:
        if "--text-column" in str(error) or "--sheet" in str(error):
            raise InputError(f"{path}: it needs exactly one column headed name. {_REMEDY}") from None
        raise
    rows = []
    for result in results:
        if isinstance(result, InputError):
            raise result
        rows.append(result)
    return rows
