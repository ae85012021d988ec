import json
import os
from collections import Counter

import networkx
import pytest

import gmam
from datasets_scripts.corpora import SPLITS, general, read_corpus
from datasets_scripts.corpora.general import SECOND_PASS, read_general, read_labels, text_id
from processing.documents import make_document

LABELS = {split: read_labels(split) for split in (*SPLITS, SECOND_PASS)}
EVERY_TEXT = [record for split in SPLITS for record in LABELS[split]]
needs_pool = pytest.mark.skipif("GMAM_CORPORA" not in os.environ, reason="GMAM_CORPORA is not set")


def test_only_invented_texts_are_held():
    assert all(("text" in record) == (record["meta"]["source"] == "written") for record in EVERY_TEXT)
    assert not any("text" in part for record in EVERY_TEXT for part in record["components"])


def test_every_graph_follows_the_rules():
    for record in (*EVERY_TEXT, *LABELS[SECOND_PASS]):
        document = make_document(record, record["id"], require_text=False)
        components, links = document["components"], document["relations"]
        assert {part["label"] for part in components} <= {"policy", "value", "testimony", "fact", "reference"}
        assert {link["label"] for link in links} <= {"reason", "objection", "evidence"}
        assert all(one["end"] <= other["start"] for one, other in zip(components, components[1:], strict=False))
        assert networkx.is_directed_acyclic_graph(networkx.DiGraph((link["source"], link["target"]) for link in links))


def test_dev_and_test_share_no_text_and_no_docket_or_conversation_with_training():
    assert max(Counter(record["id"] for record in EVERY_TEXT).values()) == 1
    assert max(Counter(record["text"] for record in EVERY_TEXT if "text" in record).values()) == 1
    origins = {
        split: {(each["meta"]["source"], each["meta"].get("subject")) for each in LABELS[split] if "text" not in each}
        for split in SPLITS
    }
    assert origins["train"].isdisjoint(origins["dev"] | origins["test"])


def test_the_second_pass_covers_the_test_set():
    assert [record["id"] for record in LABELS[SECOND_PASS]] == [record["id"] for record in LABELS["test"]]
    assert LABELS[SECOND_PASS] != LABELS["test"]


@pytest.fixture
def small(tmp_path, monkeypatch):
    """A corpus of one text from each kind of source, with its folder of public texts."""
    texts = {"polis": "Keep the ferry.", "austria-climate": "Mehr Züge, bitte.", "decide-madrid": "Más árboles."}
    files = {
        "pool/polis.jsonl": json.dumps({"text": texts["polis"]}),
        "openData/austria-climate.x/comments.csv": f'comment-id,comment-body\n1,"{texts["austria-climate"]} "',
        "decide-madrid-2019-annotations/data/1.jsonl": json.dumps({"text": texts["decide-madrid"]}),
        "labels/dev/public.jsonl": "\n".join(
            json.dumps(
                {
                    "id": text_id(text),
                    "components": [{"start": 0, "end": len(text), "label": "policy"}],
                    "meta": {"source": source, "language": language},
                }
            )
            for (source, text), language in zip(texts.items(), ("en", "de", "es"), strict=True)
        ),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    monkeypatch.setattr(general, "LABELS_FOLDER", tmp_path / "labels")
    return list(texts.values())


def test_labels_are_joined_to_public_texts(small, tmp_path):
    for name, expected in (("general", small[:1]), ("multilingual", small)):
        documents = read_general(name, "dev", tmp_path)
        assert sorted(document["components"][0]["text"] for document in documents) == sorted(expected)


def test_a_changed_or_missing_text_is_refused(small, tmp_path, monkeypatch):
    (tmp_path / "pool/polis.jsonl").write_text(json.dumps({"text": "Sell the ferry."}))
    with pytest.raises(gmam.InputError, match=r"needs 1 public texts .*pool/polis\.jsonl"):
        read_general("general", "dev", tmp_path)
    monkeypatch.delenv("GMAM_CORPORA", raising=False)
    with pytest.raises(gmam.InputError, match="Set GMAM_CORPORA"):
        read_corpus("general")


@needs_pool
def test_the_english_corpus_loads_from_the_pool():
    assert gmam.load_general().num_rows == {"train": 4498, "dev": 375, "test": 302}
