import json

import pytest

from datasets_scripts.formats.brat import parse_brat
from datasets_scripts.reading import read_documents
from datasets_scripts.writing import write_documents
from processing.documents import InputError, make_document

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


def aif(*propositions, links):
    """One marked locution, which utters all the propositions but those in brackets."""
    text = "We should roof the market, as it rains."
    nodes, edges = [("L", "L", f"Ann: {text}")], []
    for key, words in enumerate(propositions):
        nodes += [(key, "I", words), (f"Y{key}", "YA", "Asserting")]
        edges += [] if words.startswith("(") else [("L", f"Y{key}"), (f"Y{key}", key)]
    for key, (source, target) in enumerate(links):
        nodes.append((f"R{key}", "RA", "Default Inference"))
        edges += [(source, f"R{key}"), (f"R{key}", target)]
    return {
        "nodes": [dict(zip(("nodeID", "type", "text"), node, strict=True)) for node in nodes],
        "edges": [{"fromID": source, "toID": target} for source, target in edges],
        "text": f'It rains. <span id="nodeL">{text}</span>',
    }


def test_propositions_under_one_locution_get_their_own_words(read):
    (document,) = read(aif("we should roof the market.", "It rains", links=[(1, 0)]))
    assert [component["text"] for component in document["components"]] == ["We should roof the market", "it rains"]
    assert links(document) == [(1, 0, "inference")]


def test_paraphrases_under_one_locution_are_one_component(read, caplog):
    (document,) = read(aif("a roof is needed", "the weather is wet", links=[(1, 0)]))
    assert [component["text"] for component in document["components"]] == ["We should roof the market, as it rains."]
    assert links(document) == []
    assert "read as one component: 1" in caplog.text and "one component, left out: 1" in caplog.text


def test_the_links_of_a_dropped_node_are_counted(read, caplog):
    read(aif("we should roof the market", "it rains", "(rain is bad)", links=[(2, 0), (2, 1), (1, 2)]))
    assert [message.split(", the first")[0].split(", in ")[0] for message in caplog.messages] == [
        "I-nodes that aren't in the text, left out: 1",
        "Links of I-nodes that aren't in the text, left out: 3",
    ]


def test_a_node_of_another_type_is_counted(read, caplog):
    graph = aif("it rains", links=[])
    read({**graph, "nodes": [*graph["nodes"], {"nodeID": "P", "type": "PA", "text": "Default Preference"}]})
    assert "nodes of type 'PA', left out: 1" in caplog.text


def labelled(*labels):
    components = [{"start": 0, "end": 7, "label": labels[0]}, {"start": 8, "end": 17, "label": labels[1]}]
    relations = [{"source": 1, "target": 0, "label": label} for label in labels[2:]]
    return make_document({"id": "a", "text": "Fix it. It leaks.", "components": components, "relations": relations}, "")


def test_ova3_gets_a_place_for_every_node_and_a_line_for_every_edge(tmp_path):
    write_documents([labelled("claim", "fact", "reason", "attack")], tmp_path / "a.xaif", "xaif")
    written = json.loads((tmp_path / "a.xaif").read_text())
    graph, layout = written["AIF"], written["OVA"]
    assert [node["nodeID"] for node in layout["nodes"] if node["visible"]] == [n["nodeID"] for n in graph["nodes"]]
    assert len({(node["x"], node["y"]) for node in layout["nodes"]}) == len(graph["nodes"]) == 8
    assert [(e["fromID"], e["toID"]) for e in layout["edges"]] == [(e["fromID"], e["toID"]) for e in graph["edges"]]


def test_brat_gets_ascii_names_that_read_back_without_notes(tmp_path):
    document = labelled("довод", "вывод", "důvod")
    document["components"][0]["attributes"] = {"váha": "velká"}
    write_documents([document], tmp_path / "out", "brat")
    annotations = (tmp_path / "out/a.ann").read_bytes()
    assert annotations.isascii() and b"#" not in annotations
    assert (tmp_path / "out/annotation.conf").read_bytes().isascii()
    assert " | důvod\n" in (tmp_path / "out/visual.conf").read_text(encoding="utf-8")
    assert list(read_documents(tmp_path / "out")) == [document]


def test_a_brat_type_that_is_not_ascii_is_still_read():
    document = brat('T1\thlavní_důvod 0 7\tFix it.\n#1\tAnnotatorNotes T1\tlabel: "hlavní důvod"\n')
    assert document["components"][0]["label"] == "hlavní důvod"
