import json

import pytest

from datasets_scripts.formats.brat import parse_brat
from datasets_scripts.reading import read_documents
from processing.documents import InputError

SPANS = "T1\tClaim 0 7\tFix it.\nT2\tPremise 8 17\tIt leaks.\n"


def brat(annotations, text="Fix it. It leaks."):
    return parse_brat(text, annotations, "a", "a.ann")


@pytest.fixture
def read(tmp_path):
    def read(value):
        (tmp_path / "a.json").write_text(json.dumps(value))
        return list(read_documents(tmp_path / "a.json"))

    return read


def links(document):
    return [(relation["source"], relation["target"], relation["label"]) for relation in document["relations"]]


def region(id, start, end, *labels):
    return {
        "id": id,
        "type": "labels",
        "to_name": "text",
        "value": {"start": start, "end": end, "labels": labels},
    }


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("🌊\r\n\r\nFix it.", 5),
        ("🌊\r\n\r\nFix it.", 6),
        ("🌊\r\n\r\nFix it.", 3),
        ("🌊\n\nFix it.", 5),
        ("🌊\r\n\r\nFix it.", 7),
    ],
    ids=["code points", "UTF-16", "counted with LF", "counted with CRLF", "UTF-16 and a byte order mark"],
)
def test_offsets_are_found_however_the_tool_counted(text, start):
    (component,) = brat(f"T1\tClaim {start} {start + 7}\tFix it.\n", text)["components"]
    assert text[component["start"] : component["end"]] == "Fix it."


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T3\tClaim 0 6\tMend it", "span T3 quotes 'Mend it', but 0 to 6 holds 'Fix it'"),
        ("T3\tClaim 90 99", "outside the text"),
        ("T1\tClaim 0 3\tFix", "line 3: T1 is defined twice"),
        ("R1\tsupports Arg1:T2 Arg2:T9", "a link names T9"),
        ("T3\tClaim zero 3\tFix", "line 3: .* is not a brat annotation"),
    ],
)
def test_bad_brat_is_refused(line, cause):
    with pytest.raises(InputError, match=f"a.ann.*{cause}"):
        brat(SPANS + line)


def test_a_link_to_a_link_is_left_out_with_a_warning(caplog):
    document = brat(SPANS + "R1\tsupports Arg2:T1 Arg1:T2\nR2\tundercuts Arg1:T1 Arg2:R1\n")
    assert links(document) == [(1, 0, "supports")]
    assert "Links to a link or an event, left out: 1" in caplog.text


def test_a_label_corrected_in_brat_wins_over_the_note():
    document = brat(SPANS + '#1\tAnnotatorNotes T1\tlabel: "Major Claim"\n')
    assert document["components"][0]["label"] == "Claim"


def test_a_loss_is_reported_once_for_a_whole_folder(tmp_path, caplog):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text("Fix it. It leaks.")
        (tmp_path / f"{name}.ann").write_text("T1\tClaim 0 3;11 16\tFix leaks\n")
    assert [d["components"][0]["text"] for d in read_documents(tmp_path)] == ["Fix it. It leaks"] * 3
    (warning,) = caplog.messages
    assert "Discontinuous" in warning and ": 3, the first in" in warning


def test_label_studio_reads_the_correction_and_never_an_unchecked_prediction(read):
    task = {"data": {"text": "Fix it. It leaks."}, "predictions": [{"result": [region("a", 0, 3, "Wrong")]}]}
    both_ways = {"type": "relation", "from_id": "a", "to_id": "b", "direction": "bi"}
    correction = {"result": [region("a", 0, 7, "Claim"), region("b", 8.0, "17", "Premise"), both_ways]}
    (document,) = read([{**task, "annotations": [correction]}, {**task, "annotations": []}])
    assert [component["label"] for component in document["components"]] == ["Claim", "Premise"]
    assert links(document) == [(0, 1, ""), (1, 0, "")]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (
            {"text": "Fix it.", "annotation_id": 1, "annotator": 1, "lead_time": 2},
            "Export the project as JSON",
        ),
        ({"data": {"text": "Fix it."}, "annotations": [{}]}, "isn't valid Label Studio: 'result' is missing"),
        ({"text": "Fix it.", "spans": [{"start": 0}]}, "isn't valid Prodigy: 'end' is missing"),
        ({"text": "Fix it.", "spans": [{"start": 0, "end": 3, "text": "it."}]}, "quotes 'it.'"),
        ({"AIF": {"nodes": [{"type": "I"}], "edges": []}}, "isn't valid xAIF: 'nodeID' is missing"),
    ],
)
def test_bad_json_annotations_are_refused(read, value, cause):
    with pytest.raises(InputError, match=cause):
        read([value])


@pytest.mark.parametrize("text", [None, "Well. Fix it. It leaks."])
def test_aif_without_marked_spans(read, text):
    kinds = [("I", "Fix it."), ("I", "It leaks."), ("RA", "Default Inference")]
    nodes = [{"nodeID": key, "type": type, "text": words} for key, (type, words) in enumerate(kinds)]
    edges = [{"fromID": 1, "toID": 2}, {"fromID": 2, "toID": 0}]
    (document,) = read({"nodes": nodes, "edges": edges, "text": text})
    assert [component["text"] for component in document["components"]] == ["Fix it.", "It leaks."]
    assert links(document) == [(1, 0, "inference")]
