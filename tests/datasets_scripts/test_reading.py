import io
import json
import sys
import zipfile

import docx
import openpyxl
import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from datasets_scripts.extras import require
from datasets_scripts.reading import ReadOptions, read_documents
from processing.documents import InputError

TEXT = "Keep the night bus running."


def read(path, on_error=None, **options):
    return [(d["id"], d["text"]) for d in read_documents(path, ReadOptions(**options), on_error)]


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def make_pdf(*pages):
    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = pypdf.PdfWriter()
    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, content = writer.add_blank_page(300, 100), DecodedStreamObject()
        content.set_data(f"BT /F1 12 Tf 10 50 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        page.replace_contents(content)
    return saved(writer.write)


def make_docx():
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.add_table(1, 1).cell(0, 0).text = "Nurses need it."
    return saved(document.save)


def make_xlsx(**sheets):
    workbook = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(workbook.save)


def make_zip(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def write(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


FILES = {
    "a.md": (f"# Buses\n\n{TEXT}", f"# Buses\n\n{TEXT}"),
    "a.csv": (f"id,comment\n1,{TEXT}\n", TEXT),
    "a.jsonl": (json.dumps({"text": TEXT}), TEXT),
    "a.json": (json.dumps([TEXT], indent=1), TEXT),
    "a.html": (
        "<html><title>T</title><script>x<y</script><p>Keep\n<b>it</b>.</p>R&amp;D<br>pays",
        "Keep it.\n\nR&D\npays",
    ),
    "a.pdf": (make_pdf(TEXT), TEXT),
    "a.docx": (make_docx(), f"{TEXT}\n\nNurses need it."),
    "a.xlsx": (make_xlsx(One=[["id", "comment"], [1, TEXT]]), TEXT),
    "a.zip": (make_zip({"b.txt": TEXT}), TEXT),
    "a.txt": ("Dear council, hello\nYours, Ann\n", "Dear council, hello\nYours, Ann\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_and_a_pipe_give_the_same_text(tmp_path, monkeypatch, name):
    content, expected = FILES[name]
    path = write(tmp_path, name, content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert [text for _, text in read(path)] == [text for _, text in read("-")] == [expected]


@pytest.mark.parametrize("is_zip", [False, True])
def test_an_unreadable_file_among_others_costs_only_itself(tmp_path, caplog, is_zip):
    files = {"c10.txt": "Ten", "c2.TXT": "Two", "scan.pdf": make_pdf(""), "sub/c1.txt": "One", "old.doc": "?"}
    files |= {".DS_Store": "?", "__MACOSX/._c2.txt": "?", "run.py": "?"}
    path = tmp_path
    if is_zip:
        path = write(tmp_path, "all.zip", make_zip(files))
    else:
        for name, content in files.items():
            write(tmp_path, name, content)
    errors = []
    assert read(path, errors.append) == [("c2", "Two"), ("c10", "Ten"), ("sub/c1", "One")]
    assert len(errors) == 2
    assert "old.doc" in str(errors[0]) and "scan.pdf: it has no text" in str(errors[1])
    assert "no known format, left unread: 1" in caplog.text


def test_a_table_is_recognised_under_another_extension(tmp_path):
    content = f"Who\tWhy?\nAnn\t{TEXT}\nBo\tPaint the old bridge green.\n"
    assert read(write(tmp_path, "a.txt", content.encode("utf-16")))[0] == ("a-1", TEXT)


def test_a_scanned_page_among_others_is_reported(tmp_path, caplog):
    assert read(write(tmp_path, "a.pdf", make_pdf(TEXT, ""))) == [("a", TEXT)]
    assert "a.pdf, page 2" in caplog.text


@pytest.mark.parametrize("suffix", ["pdf", "docx", "xlsx", "zip", "parquet", "json", "txt"])
def test_a_damaged_file_is_one_line(tmp_path, suffix):
    with pytest.raises(InputError, match=rf"\A[^\n]*a\.{suffix}[^\n]*\Z"):
        read(write(tmp_path, f"a.{suffix}", b"\x81\x00\x00\x8d" * 20))


def test_the_sheet_of_responses_is_found_or_asked_for(tmp_path):
    responses = [["Responses to the plan"], [], ["Ref", "Comment"], [7.0, TEXT]]
    notes = [["These responses were gathered in May."], ["They have not been checked by anyone."]]
    assert read(write(tmp_path, "a.xlsx", make_xlsx(Notes=notes, May=responses))) == [("7", TEXT)]
    path = write(tmp_path, "b.xlsx", make_xlsx(May=responses, June=[["Ref", "Comment"], [8, TEXT]]))
    with pytest.raises(InputError, match="'May' or 'June'.*--sheet"):
        read(path)
    assert read(path, sheet="june") == [("8", TEXT)]


@pytest.mark.parametrize("position", [0, 1, 2])
@pytest.mark.parametrize("bad", ['{"text": "cut', "17", '{"id": "x"}', '{"text": ' + "[" * 100_000], ids=len)
def test_a_bad_json_line_costs_only_itself(tmp_path, bad, position):
    lines, errors = ['{"id": 1, "text": "One"}', '{"id": 2, "text": "Two"}'], []
    lines.insert(position, bad)
    assert read(write(tmp_path, "a.jsonl", "\n".join(lines)), errors.append) == [("1", "One"), ("2", "Two")]
    assert [f"a.jsonl, line {position + 1}:" in str(error) for error in errors] == [True]


def test_half_an_emoji_is_replaced_without_moving_offsets(tmp_path):
    assert read(write(tmp_path, "a.jsonl", r'{"id": 1, "text": "\ud83d\ude8c \ud83d"}')) == [("1", "🚌 \ufffd")]


def test_repeated_ids_are_kept_and_reported(tmp_path, caplog):
    path = write(tmp_path, "a.txt", TEXT)
    assert read([path, path]) == [("a", TEXT)] * 2
    assert "id of an earlier one" in caplog.text


def test_a_missing_input_is_refused_before_any_is_read(tmp_path):
    with pytest.raises(InputError, match="b.txt: there is no such file"):
        next(read_documents([write(tmp_path, "a.txt", TEXT), tmp_path / "b.txt"], on_error=print))


def test_the_limit_on_a_text(tmp_path):
    assert len(read(write(tmp_path, "a.txt", "a" * 1_000_000))[0][1]) == 1_000_000
    with pytest.raises(InputError, match="limit of 1,000,000"):
        read(write(tmp_path, "a.txt", "a" * 1_000_001))


def test_the_limit_on_nesting(tmp_path):
    def nested(depth):
        return write(tmp_path, "a.json", '{"text": "Yes", "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}")

    assert read(nested(100)) == [("a-1", "Yes")]
    with pytest.raises(InputError, match="over 100 levels"):
        read(nested(101))


@pytest.mark.parametrize("suffix", ["zip", "xlsx", "docx"])
def test_the_limit_on_unpacked_size_is_checked_before_unpacking(tmp_path, suffix):
    with zipfile.ZipFile(tmp_path / f"a.{suffix}", "w") as archive:
        archive.writestr("a.txt", TEXT)
        archive.getinfo("a.txt").file_size = 2_000_000_001
    with pytest.raises(InputError, match="unpacks to 2,000,000,001 bytes, over the limit"):
        read(tmp_path / f"a.{suffix}")


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(InputError, match=r'pypdfium2.*pip install "\.\[formats\]"'):
        require("pypdfium2", "formats")
