import pytest

import gmam
from datasets_scripts.reading import ReadOptions
from gmam.analysis.intake import Intake

TEXTS = ["Keep the night bus for the nurses.", "Open the pool in the winter too.", "Mend the roof of the library."]


def write_table(path, texts):
    path.parent.mkdir(exist_ok=True)
    path.write_text("Comment\n" + "".join(f"{text}\n" for text in texts))
    return path


def predict(source, target, format=None):
    component = {"start": 0, "end": 12, "label": "policy", "text": "Keep the bus", "score": 0.5}
    found = [{**each, "components": [component | {"text": each["text"][:12]}]} for each in gmam.read_documents(source)]
    gmam.write_documents(found, target, format)


def take(*paths, **options):
    intake = Intake(paths, ReadOptions(**options))
    return len(intake.documents), [document["text"] for document in intake.unpredicted]


@pytest.mark.parametrize("suffix", ["jsonl", "json", "parquet", "csv", "tsv", "xlsx", "txt", "html"])
def test_rows_count_once_beside_what_was_made_of_them(tmp_path, suffix):
    table = write_table(tmp_path / "deep/comments.csv", TEXTS)
    predict(table, made := tmp_path / f"deep/graphs.{suffix}")
    expected = (3, [] if suffix in ("jsonl", "json", "parquet") else TEXTS)
    assert take(tmp_path) == take(table, made) == take(tmp_path, text_columns=["Comment"]) == expected


def test_a_table_of_components_is_no_table_of_comments(tmp_path):
    predict(write_table(tmp_path / "comments.csv", TEXTS), tmp_path / "graphs.csv")
    with pytest.raises(gmam.InputError, match="gmam wrote"):
        take(tmp_path / "graphs.csv")


def test_a_file_beside_another_files_predictions_gets_its_own(tmp_path):
    predict(write_table(tmp_path / "march.csv", TEXTS), tmp_path / "march.jsonl")
    predict(tmp_path / "march.csv", tmp_path / "march.parquet")
    write_table(tmp_path / "april.csv", [TEXTS[0], late := "Close the high street to all cars."])
    assert take(tmp_path) == (5, [late])


def test_batches_that_are_numbered_alike_may_share_a_form_letter(tmp_path):
    predict(write_table(tmp_path / "march/export.csv", TEXTS), tmp_path / "march/graphs.jsonl")
    write_table(tmp_path / "april/export.csv", [TEXTS[0], late := "Close the high street to all cars."])
    assert take(tmp_path) == (5, [late])


def test_other_senders_of_one_letter_are_told_by_their_other_columns(tmp_path):
    for name, town in [("march", "Leeds"), ("april", "York")]:
        (tmp_path / f"{name}.csv").write_text(f"id,Town,Comment\n1,{town},{TEXTS[0]}\n2,{town},{TEXTS[0]}\n")
    predict(tmp_path / "march.csv", tmp_path / "march.jsonl")
    assert take(tmp_path) == (4, [])


def test_predictions_that_their_table_has_outgrown_are_refused(tmp_path):
    predict(write_table(tmp_path / "comments.csv", TEXTS[:2]), tmp_path / "graphs.jsonl")
    write_table(tmp_path / "comments.csv", TEXTS)
    with pytest.raises(gmam.InputError, match="only some rows of .*comments.csv"):
        take(tmp_path)


def test_an_empty_graph_among_brat_files_is_not_made_again(tmp_path):
    documents = [{"id": str(id), "text": text, "components": [], "relations": []} for id, text in enumerate(TEXTS)]
    documents[0]["components"] = [{"start": 0, "end": 4, "label": "policy"}]
    gmam.write_documents(documents, tmp_path / "graphs", "brat")
    assert take(tmp_path) == (3, [])


def test_new_texts_beside_predictions_are_predicted():
    empty, found = {"text": TEXTS[0]}, {"text": TEXTS[1], "components": [{"start": 0, "end": 4, "label": "policy"}]}
    named = {"predicted_by": {"languages": ["en"]}}
    for inputs in ([empty, found, TEXTS[2]], [empty | named, found | named, {"text": TEXTS[2]}]):
        assert [each["text"] for each in Intake(inputs, ReadOptions()).unpredicted] == TEXTS[2:]
