"""Exports that must be read as what they are, or refused."""

import json
import shutil
from pathlib import Path

import pytest

from datasets_scripts.reading import read_documents
from datasets_scripts.writing import write_documents
from processing.documents import InputError, make_document

FAULTS = Path(__file__).parents[2] / "samples/faults"
TEXT = "Keep the ferry. Nurses need it."
SPANS = [("policy", "Keep the ferry."), ("fact", "Nurses need it.")]


@pytest.fixture
def read(tmp_path):
    def read(*records):
        (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
        return list(read_documents(tmp_path / "a.jsonl"))

    return read


def spans(document):
    return [(component["label"], component["text"]) for component in document["components"]]


def test_doccano_relations():
    (document,) = read_documents(FAULTS / "doccano-relations.jsonl")
    assert (document["id"], spans(document)) == ("1", SPANS)
    assert document["relations"] == [{"source": 1, "target": 0, "label": "reason"}]


@pytest.mark.parametrize(("text_key", "key"), [("text", "label"), ("text", "labels"), ("data", "label")])
def test_doccano_spans(read, text_key, key):
    labelled = {"id": 1, text_key: TEXT, key: [[16, 31, "fact"], [0, 15, "policy"]], "town": "Ely"}
    first, second = read({"id": 0, text_key: "Hello.", key: []}, labelled)
    assert (first["text"], spans(first)) == ("Hello.", [])
    assert (spans(second), second["meta"]) == (SPANS, {"town": "Ely"})


def test_the_first_annotated_row_may_come_late(read):
    rows = [{"id": number, "text": TEXT, "label": []} for number in range(30)]
    assert spans(read(*rows, {"id": 30, "text": TEXT, "label": [[0, 15, "policy"]]})[-1]) == SPANS[:1]


def test_a_class_label_is_no_span(read):
    (document,) = read({"id": 1, "text": TEXT, "label": ["for", "ferry", "night"]})
    assert (spans(document), document["meta"]) == ([], {"label": ["for", "ferry", "night"]})


@pytest.mark.parametrize(("before", "start"), [("🌊🌊 ", 3), ("🌊🌊 ", 5), ("Hi\r\n", 4), ("Hi\r\n", 3)])
def test_doccano_offsets_are_fitted_to_the_words(read, before, start):
    assert spans(*read({"text": before + TEXT, "label": [[start, start + 15, "policy"]]})) == SPANS[:1]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("label-studio-text-by-url.json", "holds a file's address, not its text"),
        ("label-studio-hypertext.json", "HyperText"),
        ("inception-export.xmi", "UIMA XMI.*Export the project as brat"),
    ],
)
def test_refused_alone_and_in_a_folder(tmp_path, name, cause):
    shutil.copy(FAULTS / name, tmp_path)
    for path in (FAULTS / name, tmp_path):
        with pytest.raises(InputError, match=cause):
            list(read_documents(path))


@pytest.mark.parametrize("address", ["https://example.org/a.txt", "s3://letters/May 2/a.txt", "/data/local-files/?d=a"])
def test_label_studio_never_reads_an_address_or_the_title_beside_it(read, address):
    region = {"type": "labels", "to_name": "doc", "value": {"start": 0, "end": 4, "labels": ["policy"]}}
    with pytest.raises(InputError, match="a file's address"):
        read({"data": {"url": address, "title": TEXT * 2}, "annotations": [{"result": [region]}]})


def test_label_studio_s_other_layouts(read):
    result = [{"type": "taxonomy", "value": {"start": 0, "end": 15, "taxonomy": [["claim", "policy"]]}}]
    task = {"id": 1, "data": {"text": TEXT}}
    documents = read({**task, "completions": [{"result": result}]}, {"id": 9, "result": result, "task": task})
    assert [(document["id"], spans(document)) for document in documents] == [("1", SPANS[:1])] * 2


def test_label_studio_gets_one_relation_for_a_pair(tmp_path):
    components = [{"start": 0, "end": 15}, {"start": 16, "end": 31}]
    relations = [{"source": 1, "target": 0, "label": label, "score": score} for label, score in [("a", 1), ("b", 0.5)]]
    document = make_document({"id": "1", "text": TEXT, "components": components, "relations": relations}, "test")
    write_documents([document], tmp_path / "a.json", "label-studio")
    results = json.loads((tmp_path / "a.json").read_text())[0]["predictions"][0]["result"]
    assert [result["labels"] for result in results if result["type"] == "relation"] == [["a", "b"]]
    assert list(read_documents(tmp_path / "a.json")) == [document]


def test_json_that_was_encoded_twice():
    assert [document["text"] for document in read_documents(FAULTS / "twice-encoded.json")] == [
        "The council should keep the night ferry because nurses rely on it.\n"
        "Please lower the fares, since students cannot afford them.",
        "The pier needs better lights, as people have fallen there.",
    ]


def test_lines_and_items_that_were_encoded_twice(read):
    once = json.dumps({"text": TEXT})
    documents = read(once, [once], json.dumps(once), '{"Keep" it}')
    assert [document["text"] for document in documents] == [TEXT, TEXT, TEXT, '{"Keep" it}']


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tei", f"<?xml version='1.0'?>\n<TEI><p>{TEXT}</p></TEI>", "XML"),
        ("a.txt", f"<comments>\n <comment>{TEXT}</comment></comments>", "XML"),
        ("a.tsv", f"#FORMAT=WebAnno TSV 3.3\n\n#Text={TEXT}\n1-1\t0-4\tKeep\t_\n", "WebAnno"),
        ("a.json", json.dumps({"%TYPES": {}, "%FEATURE_STRUCTURES": [{"sofaString": TEXT}]}), "UIMA JSON"),
        ("a.conllu", "# text = Stop\n1\tStop\tstop\tVERB\t_\t_\t0\troot\t_\t_\n", "CoNLL"),
        ("a.txt", "Keep B-policy\nthe I-policy\nferry I-policy\n. O\n\nNurses B-fact\n", "CoNLL"),
        ("a.txt", r"{\rtf1\ansi Keep the ferry.}", "RTF"),
        ("a.txt", "Subject: The\r\n ferry\r\nMIME-Version: 1.0\r\n\r\nKeep the caf=C3=A9.", "an e-mail"),
    ],
)
def test_markup_is_never_taken_for_prose(tmp_path, name, content, cause, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    with pytest.raises(InputError, match=f"it is {cause}"):
        list(read_documents(tmp_path / name))


@pytest.mark.parametrize(
    "text",
    ["<Name> <Street>\nKeep it.", "<p><b>Keep</b> it.</p>", "From: Ann\nSubject: Ferry\n\nKeep it.", "# Keep it"],
)
def test_prose_that_only_looks_like_markup(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert [document["text"] for document in read_documents(tmp_path)] == [text]


def test_an_e_mail_in_a_folder_is_a_failure(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "b.eml").write_text(f"Subject: The ferry\n\n{TEXT}")
    errors = []
    assert len(list(read_documents(tmp_path, on_error=errors.append))) == len(errors) == 1
    assert "b.eml" in str(errors[0])
