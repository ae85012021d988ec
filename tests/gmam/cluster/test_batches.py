import datetime

import pyarrow as pa
import pytest

import gmam
from datasets_scripts.arrow import FEATURES
from tests.checks import assert_same_graph

TEXT = "Keep the ferry. Nurses rely on it."


def test_every_batch_has_one_schema_and_the_predictors_documents(tiny_folder):
    predict = gmam.BatchPredictor(tiny_folder, text_column="comment", id_column="number", num_beams=1)
    table = pa.table(
        {"number": [7, 8], "comment": [TEXT, None], "id": ["a", "b"], "day": [datetime.date(2020, 1, 2)] * 2}
    )
    expected = gmam.load(tiny_folder, num_beams=1)(TEXT)
    for batch in (table, table.to_pandas(), {name: table[name].to_numpy() for name in table.column_names}):
        found = predict(batch)
        full, blank = gmam.from_dataset(found.to_pylist())
        assert_same_graph(full, expected)
        assert (full["id"], full["meta"]) == ("7", {"id (input)": "a", "day": "2020-01-02"})
        assert (blank["id"], blank["text"], blank["components"]) == ("8", "", [])
    assert found.schema == predict(table[1:]).schema == predict(table[:0]).schema == FEATURES.arrow_schema
    with pytest.raises(gmam.InputError, match="Give text_column one of 'number'"):
        predict(table.drop_columns("comment"))


@pytest.mark.parametrize("kind", ["biaffine"], indirect=True)
def test_a_bad_row_costs_only_itself(tiny_folder):
    found = gmam.BatchPredictor(tiny_folder)({"text": ["a" * 1_000_001, TEXT, 5], "town": list("abc")}).to_pylist()
    assert [(row["id"], row["flags"]) for row in found] == [(None, ["failed"]), (None, []), (None, ["failed"])]
    assert "over the limit" in found[0]["meta"] and '"town": "c"' in found[2]["meta"] and found[1]["components"]

    spans = [[{"start": 0, "end": 15}, {"start": start, "end": end}] for start, end in [(16, 34), (5, 34), (16, 99)]]
    table = pa.table({"id": [1, 2, 3], "text": [TEXT] * 3, "components": spans})
    found = gmam.BatchPredictor(tiny_folder, given_spans=True)(table).to_pylist()
    assert [(row["id"], row["flags"]) for row in found] == [("1", []), ("2", ["failed"]), ("3", ["failed"])]
    assert [each["text"] for each in found[0]["components"]] == ["Keep the ferry.", "Nurses rely on it."]
