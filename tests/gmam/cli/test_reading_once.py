import json
import shutil

import pytest

import gmam

TEXTS = ["Keep the night bus for the nurses.", "Open the pool in the winter too.", "Mend the roof of the library."]


def write_table(path, texts):
    path.write_text("Town,Comment\n" + "".join(f"Ely,{text}\n" for text in texts))


def write_graphs(table, path, label="policy"):
    component = {"start": 0, "end": 4, "label": label}
    gmam.write_documents([each | {"components": [component]} for each in gmam.read_documents(table)], path)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    write_table(folder / "comments.csv", TEXTS)
    write_graphs(folder / "comments.csv", folder / "graphs.jsonl")
    return folder


def printed(result, key="text"):
    return [json.loads(line)[key] for line in result[1].splitlines()]


def test_convert_gives_each_row_once_with_its_graph(run_gmam, folder, tmp_path):
    archive = shutil.make_archive(tmp_path / "all", "zip", folder)
    for inputs in ([folder], [archive], sorted(folder.iterdir())):
        result = run_gmam("convert", *inputs)
        assert printed(result) == TEXTS and all(printed(result, "components"))


def test_convert_keeps_two_sets_of_graphs(run_gmam, folder):
    write_graphs(folder / "comments.csv", folder / "others.jsonl", "fact")
    labels = [each[0]["label"] for each in printed(run_gmam("convert", folder), "components")]
    assert labels == ["policy"] * 3 + ["fact"] * 3


def test_predict_gives_each_row_once_and_a_bad_one_in_its_place(run_gmam, folder, tiny_folder):
    write_graphs(folder / "comments.csv", folder / "others.jsonl")
    write_table(folder / "late.csv", ["Close the street.", "Yes, and soon", "Light the park."])
    result = run_gmam("predict", folder, "--model", tiny_folder)
    assert (result[0], printed(result)) == (1, [*TEXTS, "Close the street.", "", "Light the park."])


def test_a_table_that_has_outgrown_its_predictions_is_refused(run_gmam, folder):
    write_table(folder / "comments.csv", [*TEXTS, "Close the street."])
    status, out, errors = run_gmam("convert", folder)
    assert status and not out and "only some rows" in errors[-1]
