from pathlib import Path

import pytest

from datasets_scripts.reading import ReadOptions, read_documents
from processing.documents import InputError


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "a.html").write_bytes(content if isinstance(content, bytes) else content.encode())
        (document,) = read_documents(tmp_path / "a.html", ReadOptions(**options))
        return document["text"]

    return read


def test_a_declared_charset():
    (document,) = read_documents(Path(__file__).parents[2] / "samples/faults/declared-charset.html")
    assert document["text"] == "Сохраните ночной автобус."


@pytest.mark.parametrize(
    ("head", "text", "encoding"),
    [
        ('<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=Shift_JIS">', "夜のバスを残して。", "shift_jis"),
        (f"<style>{' ' * 2000}</style><meta charset=iso-8859-2>", "Důvod je jasný.", "iso-8859-2"),
        ("<meta charset=iso-8859-1>", "“Keep” the café.", "cp1252"),
        ("<meta charset=iso-8859-1>", "Keep the café.", "utf-8"),
        ("<meta charset=windows-1251>", "Keep the café.", "utf-16"),
        ("<meta charset=utf-8>", "Keep the café open, as it’s the only one.", "cp1252"),
    ],
)
def test_a_declaration_holds_unless_the_bytes_belie_it(read, head, text, encoding):
    assert read(f"<html><head>{head}</head><p>{text}".encode(encoding)) == text


def test_utf8_with_a_stray_byte_is_not_garbled_by_an_old_declaration(read):
    with pytest.raises(InputError, match="isn't all utf-8"):
        read("<meta charset=iso-8859-1><p>The café is ".encode() + b"\x93ours")


def test_a_named_encoding_wins(read):
    assert read("<meta charset=windows-1252><p>Да".encode("koi8-r"), encoding="koi8-r") == "Да"


def test_only_what_a_browser_shows(read):
    unseen = "<nav><svg><title>Logo</title></svg>Home</nav><!-- no --><iframe><p>No frames</p></iframe><svg/>"
    assert read(f"{unseen}<ul><li>One<li>Two</ul><pre>a\nb</pre>c\nd") == "One\n\nTwo\n\na\nb\n\nc d"


@pytest.mark.parametrize("piece", ["<a ", "<!--", "<b>", "<div>", "</", "<meta "])
def test_broken_markup_in_bulk(read, piece):
    assert read("<p>Keep it.</p>" + piece * (45_000 // len(piece))) == "Keep it."


def test_a_page_that_a_script_draws_is_not_an_empty_comment(read):
    with pytest.raises(InputError, match="only scripts"):
        read("<html><body><div id=app></div><script src=app.js></script>")


def test_the_limit_on_nesting(read):
    with pytest.raises(InputError, match="over 10,000 levels"):
        read("<div>" * 10_001)
