from collections import Counter

import pytest

from datasets_scripts.corpora import load_aae, read_corpus
from datasets_scripts.corpora.aae import read_aae
from gmam.scoring.scorers import score
from processing.documents import InputError

FILES = {
    "train-test-split.csv": b'"ID";"SET"\r"essay001";"TEST"\r',
    "essay001.txt": b"Ferries\n\nIt is slow. Keep it.\nIt is cheap. I pay little.",
    "essay001.ann": b"T1\tClaim 9 19\tIt is slow\nA1\tStance T1 Against\nT2\tMajorClaim 21 28\tKeep it\n"
    b"T3\tClaim 30 41\tIt is cheap\nA2\tStance T3 For\nT4\tPremise 43 55\tI pay little\n"
    b"R1\tsupports Arg1:T4 Arg2:T3\t\n",
}


def test_a_claim_links_only_to_the_major_claims_of_its_paragraph():
    (essay,) = read_aae(FILES)["test"]
    assert essay["relations"] == [
        {"source": 0, "target": 1, "label": "attacks"},
        {"source": 3, "target": 2, "label": "supports"},
    ]
    assert essay["components"][2]["attributes"] == {"Stance": "For"}


@pytest.mark.parametrize("missing", FILES)
def test_a_missing_file_is_named(missing):
    with pytest.raises(InputError, match=f"{missing} is missing"):
        read_aae({name: content for name, content in FILES.items() if name != missing})


@pytest.fixture(scope="module")
def aae(source_of):
    return read_corpus("aae", source_of("aae"))


def sizes(essays):
    paragraphs = sum(len([line for line in essay["text"].splitlines()[1:] if line.strip()]) for essay in essays)
    components, relations = (sum(len(essay[kind]) for essay in essays) for kind in ("components", "relations"))
    return len(essays), paragraphs, components, relations


def test_published_counts(aae):
    assert sizes(aae["train"] + aae["dev"]) == (322, 1464, 4823, 3356)
    assert sizes(aae["test"]) == (80, 369, 1266, 893)
    types = Counter(component["label"] for essay in aae["test"] for component in essay["components"])
    assert types == {"MajorClaim": 153, "Claim": 304, "Premise": 809}


@pytest.mark.parametrize(("scorer", "count"), [("gmam", 893), ("morio", 809), ("eger", 1266)])
def test_each_scorer_has_its_published_number_of_relations(aae, scorer, count):
    labels = score(aae["test"], aae["test"], scorer)["relation_labels"]
    assert sum(row["correct"] for row in labels.values()) == count


def test_near_copies_do_not_straddle_train_and_dev(aae):
    def trigrams(essay):
        words = essay["text"].lower().split()
        return set(zip(words, words[1:], words[2:], strict=False))

    train, dev = (list(map(trigrams, aae[split])) for split in ("train", "dev"))
    assert max(len(held_out & seen) / len(held_out) for held_out in dev for seen in train) < 0.25


def test_the_dataset_has_an_essay_a_row(source_of):
    assert load_aae(source_of("aae")).num_rows == {"train": 274, "dev": 48, "test": 80}
