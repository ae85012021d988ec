"""`gmam.BatchPredictor`: rows in, and documents out under one Arrow schema."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from datasets_scripts.formats.parquet import plain
from gmam.prediction.job import usable_spans
from gmam.prediction.predictor import load
from gmam.screening.failures import failed_document
from processing.documents import Document, InputError, from_row, make_document
from processing.tables import read_column


class BatchPredictor:
    """For `ray.data.Dataset.map_batches`. A bad row gives a document flagged `failed`, in its place.

    Args:
        text_column, id_column: Any other column goes into `meta`. A row without an id gets none.
        options: Those of `gmam.load`.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        text_column: str = "text",
        id_column: str | None = None,
        **options: Any,
    ) -> None:
        self.predictor = load(model, **options)
        self.text_column, self.id_column = text_column, id_column
        self.given_spans = bool(options.get("given_spans"))

    def __call__(self, batch: Any) -> Any:
        """An Arrow table, a dict of columns or a DataFrame gives a table with the schema of our Parquet files."""
        from pyarrow import Table

        from datasets_scripts.arrow import FEATURES, to_row

        columns = batch.to_pydict() if isinstance(batch, Table) else {name: read_column(batch[name]) for name in batch}
        rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
        for option, name in {"text_column": self.text_column, "id_column": self.id_column}.items():
            if rows and name and name not in columns:
                raise InputError(f"There is no column {name!r}. Give {option} one of {', '.join(map(repr, columns))}.")
        documents = self.predict(map(self._read, rows))
        return Table.from_pylist(list(map(to_row, documents)), FEATURES.arrow_schema.remove_metadata())

    def predict(self, documents: Iterable[Document]) -> Iterator[Document]:
        if self.given_spans:
            documents = usable_spans(self.predictor, documents, lambda error: None)
        return self.predictor.stream(documents)

    def _read(self, row: dict[str, Any]) -> Document:
        text, id = row.pop(self.text_column), plain(row.pop(self.id_column or "id", None))
        others = from_row(plain(row))
        # Only spans that the model is given need be sound.
        graph = {key: others.pop(key, None) for key in ("components", "relations")}
        others = {f"{key} (input)" if key in ("id", "text") else key: value for key, value in others.items()}
        record = {**others, **(graph if self.given_spans else {}), "id": id, "text": text}
        try:
            return make_document(record, "a row" if id is None else f"row {id}")
        except InputError as error:
            return failed_document(error) | {"id": None if id is None else str(id)}
