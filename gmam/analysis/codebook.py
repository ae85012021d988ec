"""An analyst's own list of themes."""

from dataclasses import dataclass
from pathlib import Path

from datasets_scripts.reading import ReadOptions, read_documents
from gmam.analysis.columns import cells
from gmam.screening.text import one_line
from processing.documents import InputError


@dataclass(frozen=True, slots=True)
class CodebookEntry:
    """`examples` are sentences that an analyst placed in this theme."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()


def read_codebook(path: str | Path) -> list[CodebookEntry]:
    """Read a table with the column `name` and, optionally, `description`."""
    entries = []
    for row in read_documents(path, ReadOptions(text_columns=["name"])):
        others = {column.casefold(): cell for column, cell in cells(row).items()}
        entries.append(CodebookEntry(one_line(row["text"]), one_line(others.get("description", ""))))
    if not entries:
        raise InputError(f"{path}: it lists no themes. Give each a row, under the headings name and description.")
    return entries
