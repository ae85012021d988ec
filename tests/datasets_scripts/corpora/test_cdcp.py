from collections import Counter

import pytest

from datasets_scripts.arrow import from_dataset
from datasets_scripts.corpora import load_cdcp, read_corpus
from datasets_scripts.corpora.cdcp import prepare_comment


def prepare(labels, reasons=None, evidences=None):
    offsets = [[10 * index, 10 * index + 10] for index in range(len(labels))]
    annotation = {"prop_labels": labels, "prop_offsets": offsets, "reasons": reasons, "evidences": evidences}
    record = prepare_comment("x" * 10 * len(labels), annotation)
    return [[tuple(item.values()) for item in record[kind]] for kind in ("components", "relations")]


def test_a_range_merges_under_its_first_ranked_label():
    components, relations = prepare(["fact", "testimony", "policy"], [[[0, 1], 2]])
    assert components == [(0, 20, "testimony"), (20, 30, "policy")]
    assert relations == [(0, 1, "reason")]


@pytest.mark.parametrize(("source", "target"), [(3, 1), (1, 3)])
def test_a_range_that_another_link_enters_or_leaves_is_dropped(source, target):
    components, relations = prepare(["value"] * 4, [[[0, 1], 2], [[source, source], target]])
    assert len(components) == 4
    assert relations == [(source, target, "reason")]


def test_a_closing_link_takes_the_label_of_its_last_hop():
    _, relations = prepare(["value"] * 3, reasons=[[[1, 1], 2]], evidences=[[[0, 0], 1]])
    assert relations == [(0, 1, "evidence"), (0, 2, "reason"), (1, 2, "reason")]


@pytest.fixture(scope="module")
def cdcp(source_of):
    return read_corpus("cdcp", source_of("cdcp"))


def labels(documents, kind):
    return Counter(item["label"] for document in documents for item in document[kind])


def test_published_counts(cdcp):
    assert {split: len(documents) for split, documents in cdcp.items()} == {
        "train": 494,
        "dev": 87,
        "test": 150,
    }
    train = cdcp["train"] + cdcp["dev"]
    assert labels(train, "components").total() == 3806
    assert labels(train, "relations") == {"reason": 1042, "evidence": 39}
    assert labels(cdcp["test"], "components") == {
        "value": 491,
        "testimony": 204,
        "policy": 153,
        "fact": 124,
        "reference": 1,
    }
    assert labels(cdcp["test"], "relations") == {"reason": 265, "evidence": 7}


def test_no_text_is_in_both_train_and_dev(cdcp):
    assert {document["text"] for document in cdcp["train"]}.isdisjoint(document["text"] for document in cdcp["dev"])


def test_the_dataset_holds_the_same_documents(cdcp, source_of):
    dataset = load_cdcp(source_of("cdcp"))
    assert list(dataset) == ["train", "dev", "test"]
    assert list(from_dataset(dataset["dev"])) == cdcp["dev"]
