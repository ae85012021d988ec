import subprocess
import sys

import pytest

from gmam.prediction.attachments import add_attachments
from gmam.screening.failures import failure_of
from gmam.screening.flags import flag
from gmam.screening.rows import row_id
from processing.documents import InputError, make_document


def row(id, text, **meta):
    return make_document({"id": id, "text": text, **meta}, id)


def flags_of(text, is_marked=False, **meta):
    """A model trained on CDCP marks every text; the general one, only those that argue."""
    document = row("a", text, components=[{"start": 0, "end": len(text), "label": "policy"}] * is_marked, **meta)
    flagged = flag(document)
    assert {**flagged, "flags": None} == {**document, "flags": None}
    return flagged.get("flags", [])


def attach(rows, folder):
    return list(add_attachments(rows, folder, pytest.fail))


@pytest.mark.parametrize(
    "text",
    [
        "See attached file(s)",
        "SEE ATTACHED",
        "Please see attachment.<br/><br/>Thank you.",
        "Our views are in the attached PDF.",
        "Comments of the Valley Allotment Society are attached.",
        "Attached please find our response to docket No. 12. Please do not hesitate to contact us.",
        "Dear committee,\n\nI’ve uploaded my letter.\n\nSincerely,\n\nThe secretary",
        "final comments.pdf",
    ],
)
def test_a_pointer_to_files_is_flagged(text):
    assert flags_of(text) == flags_of(text, is_marked=True) == ["attachment-only"]


@pytest.mark.parametrize(
    "text",
    [
        "Drop the late fees, since they keep poor families away. A chart is attached.",
        "Fix the roof. See attached.",
        "We oppose the rule for the reasons in the attached letter.",
        "Dear council, the fee is far too high. See attached.",
        "Thank you for wrecking our street. See attached.",
        "The attached letter from the collector threatens jail.",
        "See attached. Regards, Ann. P.S. Ban the cars.",
        "Our club has rowed here since 1921. Our response to the plan is attached.",
    ],
)
def test_the_graph_decides_whether_a_text_that_mentions_a_file_says_more(text):
    assert flags_of(text) == ["attachment-only"] and flags_of(text, is_marked=True) == []


@pytest.mark.parametrize(
    "text",
    [
        "Please consider building enclosed bike lanes on Main Street.",
        "Please consider enclosure of the bike lanes on Main Street.",
        "Please review uploads of offensive videos.",
        "I have uploaded my passport three times and the site crashes.",
        "The letter I got had a fake summons attached.",
        "Attachment of wages ruins families.",
        "Attachment of wages is cruel.",
        "BAN ENCLOSED PENS",
        "I am attached to this park.",
        "Ban trailers attached to bicycles.",
        "The otters deserve a bigger enclosure.",
        "Wage attachment ruins families.",
        "Thank you.",
    ],
)
def test_a_text_that_says_something_is_not_a_pointer(text):
    assert flags_of(text) == flags_of(text, is_marked=True) == flags_of(text, flags=["attachment-only"]) == []


def test_an_empty_text_points_to_files_only_if_its_row_lists_some():
    assert flags_of("", Files="https://example.org/1/upload.pdf") == ["attachment-only"]
    assert flags_of("", Files="") == []


@pytest.mark.parametrize(
    "text",
    [
        "Die Zufahrt muss offen bleiben, weil unsere Kunden schwere Möbel abholen.",
        "No estoy de acuerdo",
        "Je suis contre ce projet.",
        "请保留夜间巴士",
        "Сохраните автобус",
    ],
)
def test_another_language_is_flagged_whatever_a_column_says(text):
    assert flags_of(text, Language="English") == ["not-english"]


@pytest.mark.parametrize(
    "text",
    [
        *["No", "N/A", "Too bad.", "No fracking", "Dont ban kratom plz", "12345", "👍👍👍"],
        "Save Rio Grande del Norte",
        "- Add benches\n- Plant limes, because the square has no shade",
        "DIM THEM INSTEAD. THE GLARE KEEPS OUR BABY AWAKE",
        "https://example.org/es/la-piscina-de-la-ciudad",
        "Abran la piscina antes, porque al mediodía quema el sol. " * 9 + "Open the pool earlier. " * 20,
    ],
)
def test_short_or_partly_english_text_is_not_flagged(text):
    assert flags_of(text, Language="French") == []


def test_screening_twice_changes_nothing():
    once = flag(row("a", "See attached.", flags=["windowed"]))
    assert once["flags"] == ["windowed", "attachment-only"] and flag(once) == once


def test_attachments_follow_their_row(tmp_path, caplog):
    for name in ["1.txt", "1_attachment_2.txt", "10.txt", "7/1.txt", "1-004.txt", ".hidden"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"Mend the gate at number {name}")
    rows = [row("1", "See attached.", Town="Upper"), row("7", ""), row("10", "Paint the gate.")]
    documents = list(map(flag, attach(rows, tmp_path)))
    ids = ["1", "1/1.txt", "1/1_attachment_2.txt", "7", "7/1.txt", "10", "10/10.txt"]
    assert [document["id"] for document in documents] == ids
    assert [row_id(document) for document in documents] == ["1", "1", "1", "7", "7", "10", "10"]
    assert [document["id"] for document in documents if "flags" in document] == ["1", "7"]
    assert documents[1]["text"] == "Mend the gate at number 1.txt"
    assert documents[1]["meta"] == {"Town": "Upper", "attached_to": "1", "attachment": "1.txt"}
    assert "1 file(s) match no id" in caplog.text and "1-004.txt" in caplog.text
    assert [document["id"] for document in attach(documents, tmp_path)] == ids


@pytest.mark.parametrize(
    ("ids", "name", "owner"),
    [
        (["R-1", "R-1-2"], "R-1-2_b.txt", "R-1-2"),
        (["R-1", "R-3"], "r-1-2.txt", "R-1"),
        (["a", "A", "b", "b"], "A.txt", "A"),
    ],
)
def test_a_file_goes_to_the_id_that_fits_best(tmp_path, ids, name, owner):
    (tmp_path / name).write_text("Mend the gate.")
    assert f"{owner}/{name}" in [document["id"] for document in attach([row(id, "") for id in ids], tmp_path)]


@pytest.mark.parametrize("ids", [["ab", "ab"], ["ab", "c", "ab"], ["Ab", "aB"], ["ab", "ab (row 2)"]])
def test_a_file_that_two_rows_could_own_is_refused(tmp_path, ids):
    (tmp_path / "ab.txt").write_text("Mend the gate.")
    with pytest.raises(InputError, match="2 rows have the id 'ab'"):
        attach([row(id, "") for id in ids], tmp_path)


def test_an_unreadable_attachment_costs_only_itself(tmp_path):
    (tmp_path / "a_1.png").write_bytes(b"\x89PNG")
    (tmp_path / "a_2.txt").write_text("Mend the gate.")
    errors = []
    documents = list(add_attachments([row("a", "See attached.")], tmp_path, errors.append))
    assert [document["id"] for document in documents] == ["a", "a/a_1.png", "a/a_2.txt"]
    assert len(errors) == 1 and failure_of(documents[1]).startswith(f"{tmp_path.name}/a_1.png: not read")


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="--attachments"):
        attach([], tmp_path / "missing")


def test_screening_and_the_view_do_not_import_torch():
    code = "import sys, gmam.screening.flags, gmam.report.view; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
