import pytest

from gmam.scoring.reliability import reliability
from processing.documents import InputError


def test_worked_example(graph):
    gold = graph([(0, 5, "policy"), (6, 9, "value"), (10, 15, "value")], [(1, 0, "reason"), (2, 0, "reason")])
    predicted = graph(
        [(0, 5, "policy", 1.0), (6, 9, "value", 0.9), (10, 15, "fact", 0.2)],
        [(1, 0, "reason", 0.5), (2, 0, "reason", 0.3)],
    )
    result = reliability([gold], [predicted], thresholds=[0, 0.5, 0.6])
    assert result["components"]["bins"] == [
        {"from": 0.2, "to": 0.3, "count": 1, "mean_score": 0.2, "accuracy": 0},
        {"from": 0.9, "to": 1.0, "count": 2, "mean_score": 0.95, "accuracy": 1},
    ]
    assert result["components"]["expected_calibration_error"] == pytest.approx((0.2 + 2 * 0.05) / 3)
    assert result["relations"]["expected_calibration_error"] == pytest.approx((0.5 + 0.3) / 2)
    assert [(row["precision"], row["recall"]) for row in result["thresholds"]] == [
        (50, 50),
        (100, 50),
        (0, 0),
    ]


def test_no_predictions_give_no_bins(graph):
    result = reliability([graph([(0, 5, "policy")])], [graph([])])
    assert result["components"] == {"expected_calibration_error": 0, "bins": []}


def test_scores_are_required(graph):
    document = graph([(0, 5, "policy")], id="a")
    with pytest.raises(InputError, match="'a' has components without a \"score\""):
        reliability([document], [document])
