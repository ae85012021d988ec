"""Reading and writing documents from Python, in every format that the commands have."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from datasets_scripts import reading, writing
from datasets_scripts.files import open_output
from datasets_scripts.roles import BY_NAME, Roles
from processing.documents import Document


def read_documents(
    path: str | os.PathLike[str],
    *,
    input_format: str | None = None,
    encoding: str | None = None,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
) -> Iterator[Document]:
    """The documents in a file, a folder or a zip. What is left unset is told from the file."""
    options = reading.ReadOptions(
        input_format=input_format,
        encoding=encoding,
        text_columns=[text_columns] if isinstance(text_columns, str) else text_columns,
        id_column=id_column,
        sheet=sheet,
        header_row=header_row,
    )
    return reading.read_documents(Path(path), options)


def write_documents(
    documents: Iterable[Document],
    path: str | os.PathLike[str] | None = None,
    format: str | None = None,
    *,
    roles: Roles = BY_NAME,
) -> None:
    """Write whole or not at all, by default to standard output. The format defaults from the extension."""
    target = None if path is None else Path(path)
    format = writing.choose_format(format, target)
    if format != "html":
        writing.write_documents(documents, target, format, roles)
        return

    from gmam.report.view import write_html

    with open_output(target) as stream:
        write_html(documents, stream, roles)
