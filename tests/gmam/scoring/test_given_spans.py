import pytest

from gmam.scoring.given_spans import score_given_spans
from processing.documents import InputError


def typed(*labels):
    return [(10 * index, 10 * index + 9, label) for index, label in enumerate(labels)]


def test_worked_example(graph):
    gold = graph(
        typed("policy", "value", "value", "reference"),
        [(1, 0, "reason"), (2, 0, "evidence"), (3, 2, "evidence")],
    )
    predicted = graph(
        typed("policy", "value", "fact", "fact"), [(1, 0, "evidence"), (2, 0, "evidence"), (2, 3, "evidence")]
    )
    scores = score_given_spans([gold], [predicted])
    assert scores["link_f1"] == pytest.approx(200 / 3)
    # Gold has no fact, so that type is outside the average.
    assert scores["type_f1"] == pytest.approx((100 + 200 / 3 + 0) / 3)
    assert scores["type_f1_without_reference"] == pytest.approx((100 + 200 / 3) / 2)
    assert scores["mean_f1"] == pytest.approx((scores["link_f1"] + scores["type_f1"]) / 2)
    evidence = scores["link_labels"]["evidence"]
    assert (evidence["correct"], evidence["predicted"], evidence["gold"]) == (1, 2, 1)


def test_other_label_sets_have_no_figure_without_reference(graph):
    document = graph(typed("Claim"))
    assert "type_f1_without_reference" not in score_given_spans([document], [document])


def test_spans_must_be_golds(graph):
    with pytest.raises(InputError, match="0 to 5.*--given-spans"):
        score_given_spans([graph(typed("value"))], [graph([(0, 5, "value")])])
