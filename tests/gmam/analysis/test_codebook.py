import logging

import pytest

from gmam.analysis.codebook import CodebookEntry, read_codebook
from processing.documents import InputError

ENTRIES = [CodebookEntry("Buses", "Routes, fares and delays"), CodebookEntry("Cafés")]


@pytest.mark.parametrize(
    "content",
    [
        'name,description\nBuses,"Routes, fares and delays"\nCafés,\n'.encode(),
        'name,description\nBuses,"Routes, fares\nand delays"\nCafés\n'.encode(),
        "Code;Description ;Name\r\n1;Routes, fares and delays; Buses\r\n2;;Cafés\r\n;;\r\n".encode("utf-8-sig"),
        "NAME\tDESCRIPTION\nBuses\tRoutes, fares and delays\n\nCafés\t\n".encode("utf-16"),
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, content, caplog):
    (tmp_path / "themes.csv").write_bytes(content)
    with caplog.at_level(logging.INFO):
        assert read_codebook(tmp_path / "themes.csv") == ENTRIES
    assert not caplog.records


def test_a_workbook_of_names_alone(tmp_path):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for name in ["Name", "Buses", "Parks"]:
        workbook.active.append([name])
    workbook.save(tmp_path / "themes.xlsx")
    assert read_codebook(tmp_path / "themes.xlsx") == [CodebookEntry("Buses"), CodebookEntry("Parks")]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("a.csv", "theme,notes\nBuses,Late ones\n", "one column headed name"),
        ("a.csv", "Buses\nParks\n", "one column headed name"),
        ("a.csv", "name,description\n", "lists no themes"),
        ("a.csv", "name\nBuses\nbuses\n", "two themes are named"),
        ("a.csv", "name,description\nBuses,Late ones\n,Trees and lawns\n", "has no name"),
        ("a.csv", "name,description\nBuses,Late ones\nParks,Trees, lawns\n", "Put quotes around"),
        ("a.md", "Buses\nParks\n", "Save them as .csv"),
    ],
)
def test_a_mistake_is_named(tmp_path, file, content, message):
    (tmp_path / file).write_text(content)
    with pytest.raises(InputError, match=message):
        read_codebook(tmp_path / file)
