"""What a user can tell the readers."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left unset is told from the file. A column is a name, or a number counted from 1."""

    input_format: str | None = None
    encoding: str | None = None
    text_columns: Sequence[str] = ()
    id_column: str | None = None
    require_text: bool = True
    sheet: str | None = None
    header_row: int | None = None  # 0 for none

    @property
    def named_columns(self) -> list[str]:
        return [*self.text_columns, *filter(None, [self.id_column])]
