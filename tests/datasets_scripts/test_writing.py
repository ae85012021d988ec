import csv
import io
import os
import sys
import threading
from pathlib import Path

import openpyxl
import pytest

from datasets_scripts.files import atomic_path
from datasets_scripts.graphs import to_networkx
from datasets_scripts.reading import read_documents
from datasets_scripts.writing import WRITERS, choose_format, write_documents
from processing.documents import InputError, make_document


def document(*sentences, links=(), id="d", **others):
    text = " ".join(sentences)
    components = [
        {
            "start": text.index(sentence),
            "end": text.index(sentence) + len(sentence),
            "label": "claim",
            "score": 0.9,
        }
        for sentence in sentences
    ]
    relations = [{"source": source, "target": target, "label": "reason", "score": 0.5} for source, target in links]
    return make_document({"id": id, "text": text, "components": components, "relations": relations, **others}, "test")


def printed(documents, format, capsys):
    write_documents(documents, None, format)
    return capsys.readouterr().out


def table(path):
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [{k: "" if v is None else str(v) for k, v in zip(header, row, strict=True)} for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_the_format_follows_the_flag_then_the_extension_then_the_terminal(monkeypatch):
    assert choose_format("dot", Path("a.csv")) == "dot"
    assert [choose_format(None, Path(name)) for name in ("a.CSV", "a.html", "a")] == ["csv", "html", "jsonl"]
    for is_terminal, expected in ((True, "text"), (False, "jsonl")):
        monkeypatch.setattr("sys.stdout.isatty", lambda answer=is_terminal: answer)
        assert choose_format(None, None) == expected


def test_the_tree_shows_shared_reasons_and_cycles_once(capsys):
    links = [(1, 0), (2, 0), (2, 1), (3, 4), (4, 3)]
    assert printed([document("A.", "B.", "C.", "D.", "E.", links=links), document(id="e")], "text", capsys) == (
        "d\n"
        "  [claim 0.90] A.\n"
        "  ├─ reason 0.50: [claim 0.90] B.\n"
        "  │  └─ reason 0.50: [claim 0.90] C.\n"
        "  └─ reason 0.50: [claim 0.90] C. (see above)\n"
        "  [claim 0.90] D.\n"
        "  └─ reason 0.50: [claim 0.90] E.\n"
        "     └─ reason 0.50: [claim 0.90] D. (see above)\n"
        "\ne\n"
        "  (no components)\n"
    )


def test_the_tree_passes_no_escapes_to_the_terminal(capsys):
    output = printed([document("Red \x1b[31m\x9b\rtext", id="\x1b]0;x\x07")], "text", capsys)
    assert "Red" in output and not set(output) & set("\x1b\x9b\r\x07")


def test_dot_quotes_its_labels(capsys):
    output = printed([document('Say "no" \\N &lt;', "B.", links=[(1, 0)], id='"}')], "dot", capsys)
    assert r'd0c0 [label="claim 0.90\nSay \"no\" \\N &amp;lt;"];' in output
    assert r'label="\"}";' in output and "d0c1 -> d0c0" in output


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_table_has_a_row_for_each_component_and_for_each_document_without(tmp_path, format):
    documents = [
        document("A.", "B.", "C.", links=[(1, 0), (2, 0), (2, 1)], label="x"),
        document(id="e", town="Ély"),
    ]
    write_documents(documents, tmp_path / f"a.{format}", format)
    columns = ("id", "label", "text", "score", "relation", "target_text", "meta.label", "town")
    assert [[row[column] for column in columns] for row in table(tmp_path / f"a.{format}")] == [
        ["d", "claim", "A.", "0.9", "", "", "x", ""],
        ["d", "claim", "B.", "0.9", "reason", "A.", "x", ""],
        ["d", "claim", "C.", "0.9", "reason | reason", "A. | B.", "x", ""],
        ["e", "", "", "", "", "", "", "Ély"],
    ]


FORMULAS = document("- Add benches", "=1+1", id="@a", meta={"=name": " +x", "change": "-5"})


def test_no_csv_cell_is_a_formula(tmp_path):
    write_documents([FORMULAS], tmp_path / "a.csv", "csv")
    first, second = table(tmp_path / "a.csv")
    assert (first["id"], first["text"], second["text"]) == ("'@a", "'- Add benches", "'=1+1")
    assert (first["'=name"], first["change"]) == ("' +x", "-5")


def test_no_xlsx_cell_is_a_formula(tmp_path):
    write_documents([FORMULAS], tmp_path / "a.xlsx", "xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]
    assert {"=1+1", "=name"} <= {cell.value for cell in cells}
    assert all(cell.data_type != "f" for cell in cells)


def test_a_cell_too_long_for_excel_is_cut_with_a_warning(tmp_path, caplog):
    write_documents([document("\x01" + "a" * 40_000)], tmp_path / "a.xlsx", "xlsx")
    assert table(tmp_path / "a.xlsx")[0]["text"] == "\ufffd" + "a" * 32_765 + "…"
    assert "Cells cut" in caplog.text


def test_ids_make_distinct_files_inside_the_folder(tmp_path, caplog):
    write_documents([document("A.", id=id) for id in ("../a", "b", "B")], tmp_path / "out", "brat")
    names = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.txt")}
    assert names == {"out/_._a.txt", "out/b.txt", "out/B-3.txt"}
    assert "Ids changed" in caplog.text
    assert "[entities]\nclaim\n" in (tmp_path / "out/annotation.conf").read_text()


@pytest.mark.parametrize("format", WRITERS)
def test_a_failure_leaves_everything_as_it_was(tmp_path, format):
    def failing():
        yield from [document("A.")] * 3
        raise InputError("bad row")

    kept = tmp_path / "kept.out"
    kept.write_text("earlier")
    for path in (tmp_path / "new", kept):
        with pytest.raises(InputError):
            write_documents(failing(), path, format)
    assert list(tmp_path.iterdir()) == [kept] and kept.read_text() == "earlier"


def test_a_folder_with_files_is_never_replaced(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/corrected.ann").touch()
    with pytest.raises(InputError, match="already holds files"):
        write_documents([document("A.")], tmp_path / "out", "brat")
    with pytest.raises(OSError, match="not empty"), atomic_path(tmp_path / "later") as draft:
        draft.mkdir()
        (tmp_path / "out").rename(tmp_path / "later")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["corrected.ann", "later"]


def test_reading_and_writing_leave_the_process_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    (tmp_path / "long.csv").write_text("Comment\n" + "Keep the café. " * 20_000, encoding="utf-8")
    limit = csv.field_size_limit()
    write_documents(read_documents(tmp_path / "long.csv"), None, "jsonl")
    assert sys.stdout.buffer.getvalue().count("café".encode()) == 20_000
    assert (csv.field_size_limit(), sys.stdout.encoding, sys.stdout.errors) == (limit, "cp1252", "strict")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(("format", "start"), [("jsonl", b'{"id"'), ("xlsx", b"PK")])
def test_a_pipe_is_written_to_and_not_replaced(tmp_path, format, start):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write_documents([document("A.")], pipe, format)
    reader.join(10)
    assert pipe.is_fifo() and received[0].startswith(start)


def test_networkx():
    graph = to_networkx(document("A.", "B.", links=[(1, 0)]))
    assert graph.nodes[1]["text"] == "B."
    assert list(graph.edges(data=True)) == [(1, 0, {"label": "reason", "score": 0.5})]
