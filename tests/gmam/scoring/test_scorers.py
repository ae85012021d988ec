import subprocess
import sys

import pytest

from gmam.scoring.scorers import score
from processing.documents import InputError

SPANS = [(0, 10, "policy"), (11, 20, "value"), (21, 30, "fact")]


def test_worked_example(graph):
    gold = graph(SPANS, [(1, 0, "reason"), (2, 0, "evidence")])
    predicted = graph([*SPANS[:2], (21, 29, "fact"), (31, 40, "value")], [(1, 0, "reason")])
    scores = score([gold], [predicted])
    assert scores["component_precision"] == 50
    assert scores["component_recall"] == pytest.approx(200 / 3)
    assert scores["component_f1"] == pytest.approx(400 / 7)
    assert (scores["relation_precision"], scores["relation_recall"]) == (100, 50)
    assert scores["mean_f1"] == pytest.approx((400 / 7 + 200 / 3) / 2)
    assert scores["component_labels"]["value"] == pytest.approx(
        {"precision": 50, "recall": 100, "f1": 200 / 3, "correct": 1, "predicted": 2, "gold": 1}
    )
    assert scores["relation_labels"]["evidence"]["f1"] == 0


def test_links_compare_by_span_not_by_index(graph):
    scores = score([graph(SPANS, [(1, 0, "reason")])], [graph(SPANS[::-1], [(1, 2, "reason")])])
    assert scores["relation_f1"] == 100


@pytest.mark.parametrize("link", [(0, 1, "reason"), (1, 0, "evidence")])
@pytest.mark.parametrize("scorer", ["gmam", "morio"])
def test_direction_and_label_matter(graph, link, scorer):
    assert score([graph(SPANS, [(1, 0, "reason")])], [graph(SPANS, [link])], scorer)["relation_f1"] == 0


def test_only_morio_forgives_a_wrong_type_in_a_link(graph):
    gold = graph(SPANS, [(1, 0, "reason")])
    predicted = graph([SPANS[0], (11, 20, "fact")], [(1, 0, "reason")])
    assert score([gold], [predicted], "gmam")["relation_f1"] == 0
    assert score([gold], [predicted], "morio")["relation_f1"] == 100


def test_a_repeated_prediction_is_false(graph):
    assert score([graph(SPANS[:1])], [graph(SPANS[:1] * 2)])["component_precision"] == 50


def test_nothing_to_find_scores_zero(graph):
    assert score([graph([])], [graph([])])["mean_f1"] == 0


def test_overlap_is_a_share_of_the_longer_span(graph):
    gold = graph(SPANS[:2], [(1, 0, "reason")])
    predicted = graph([(0, 6, "policy"), SPANS[1]], [(1, 0, "reason")])
    assert score([gold], [predicted], overlap=0.6)["relation_f1"] == 100
    assert score([gold], [predicted], overlap=0.7)["relation_f1"] == 0
    assert predicted["components"][0]["end"] == 6


def test_overlap_matches_a_gold_span_once(graph):
    scores = score([graph(SPANS[:1])], [graph([(0, 5, "policy"), (5, 10, "policy")])], overlap=0.5)
    assert (scores["component_precision"], scores["component_recall"]) == (50, 100)


ESSAY = [(0, 10, "MajorClaim"), (11, 20, "Claim"), (21, 30, "Premise"), (31, 40, "Claim")]
ESSAY_LINKS = [(1, 0, "attacks"), (2, 1, "supports")]


@pytest.fixture
def essay(graph):
    """The last claim is in a paragraph of its own, so only its attribute holds its stance."""
    essay = graph(ESSAY, ESSAY_LINKS)
    for index in (1, 3):
        essay["components"][index]["attributes"] = {"Stance": "Against"}
    return essay


def test_morio_splits_claims_by_stance_and_keeps_links_from_premises(essay, graph):
    scores = score([essay], [graph(ESSAY, ESSAY_LINKS)], "morio")
    assert scores["component_labels"]["Claim:Against"]["recall"] == 50
    assert scores["component_labels"]["Claim:For"]["predicted"] == 1
    assert list(scores["relation_labels"]) == ["supports"]


def test_eger_has_one_item_for_each_component(essay, graph):
    predicted = graph(ESSAY, [(1, 0, "attacks", 0.9), (2, 3, "supports", 0.2), (2, 1, "supports", 0.8)])
    labels = score([essay], [predicted], "eger")["relation_labels"]
    assert {label: (row["correct"], row["predicted"], row["gold"]) for label, row in labels.items()} == {
        "root": (1, 1, 1),
        "Against": (1, 1, 2),
        "For": (0, 1, 0),
        "supports": (1, 1, 1),
    }


def test_a_predicted_stance_outranks_the_link(essay):
    predicted = {**essay, "relations": [{"source": 1, "target": 0, "label": "supports"}]}
    assert score([essay], [predicted], "morio")["component_f1"] == 100


@pytest.mark.parametrize(
    ("options", "message"),
    [({"scorer": "eger"}, "is for AAE"), ({"scorer": "f1"}, "no scorer"), ({"overlap": 0}, "above 0")],
)
def test_bad_options(graph, options, message):
    with pytest.raises(InputError, match=message):
        score([graph(SPANS)], [graph(SPANS)], **options)


def test_documents_match_by_id(graph):
    gold = [graph(SPANS[:1], id="a", text="x" * 30), graph(SPANS[1:], id="b")]
    assert score(iter(gold), [gold[1], graph(SPANS[:1], id="a")])["component_f1"] == 100


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        ([], [], "no gold documents"),
        ([{"id": "a"}, {"id": "b"}, {"id": "c"}], [{"id": "a"}], "predictions lack document 'b' and 1 more"),
        ([{"id": "a"}], [{"id": "a"}, {"id": "b"}], "gold lacks the predicted document 'b'"),
        ([{"id": "a"}], [{"id": "a"}, {"id": "a"}], "two predicted documents have the id 'a'"),
        ([{"id": "a"}], [{}], "predicted document 1 has no id"),
        ([{}, {}], [{}], "2 gold documents and 1 predicted"),
        ([{"id": "a", "text": "Yes."}], [{"id": "a", "text": "No."}], "one text in gold and another"),
    ],
)
def test_documents_that_do_not_pair_up(gold, predicted, message):
    with pytest.raises(InputError, match=message):
        score(gold, predicted)


def test_scoring_and_corpora_import_no_torch():
    code = "import sys, gmam.cli.evaluate; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_sides_ignores_names_and_forgives_edges(graph):
    gold = graph([(0, 10, "Claim"), (11, 20, "Premise"), (21, 30, "Premise")], [(1, 0, "supports"), (2, 0, "attacks")])
    spans = [(0, 8, "policy"), (13, 20, "value"), (21, 30, "fact")]
    scores = score([gold], [graph(spans, [(1, 0, "evidence"), (2, 0, "reason")])], "sides")
    assert (scores["component_f1"], scores["relation_f1"], scores["overlap"]) == (100, 50, 0.5)
    assert {
        side: (row["correct"], row["predicted"], row["gold"]) for side, row in scores["relation_labels"].items()
    } == {
        "for": (1, 2, 1),
        "against": (0, 0, 1),
    }
    right = graph(spans, [(1, 0, "reason"), (2, 0, "objection")])
    assert score([gold], [right], "sides")["relation_f1"] == 100
    assert score([gold], [right], "sides", overlap=1)["relation_f1"] == 0


def test_sides_needs_the_direction_and_half_of_each_end(graph):
    gold = graph(SPANS, [(1, 0, "supports")])
    assert score([gold], [graph(SPANS, [(0, 1, "reason")])], "sides")["relation_f1"] == 0
    assert score([gold], [graph([(0, 4, "policy"), *SPANS[1:]], [(1, 0, "reason")])], "sides")["relation_f1"] == 0


@pytest.mark.parametrize("label", ["attacks", "Partial-Attack", "refutes", "undermines", "rebuts", "reb", "Conflict"])
def test_sides_knows_the_names_of_objections(graph, label):
    assert score([graph(SPANS, [(1, 0, label)])], [graph(SPANS, [(1, 0, "objection")])], "sides")["relation_f1"] == 100
