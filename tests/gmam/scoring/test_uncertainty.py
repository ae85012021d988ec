import pytest

from gmam.scoring.uncertainty import compare, intervals


@pytest.fixture
def run(graph):
    """One component a document, of the right type in the first `right` of them."""
    return lambda right, size: [graph([(0, 5, "value" if index < right else "fact")]) for index in range(size)]


def test_the_interval_is_the_binomial_one(run):
    # 50 ± 1.96 * sqrt(100 * 0.5 * 0.5)
    assert intervals(run(100, 100), run(50, 100))["component_f1"] == pytest.approx([40.2, 59.8], abs=1.5)


def test_the_seed_fixes_the_interval(run):
    first, again, other = (intervals(run(30, 30), run(9, 30), resamples=20, seed=seed) for seed in (0, 0, 1))
    assert first == again != other


def test_given_spans_have_intervals(run):
    assert intervals(run(4, 4), run(4, 4), "given-spans", resamples=10) == {
        "link_f1": [0, 0],
        "type_f1": [100, 100],
        "mean_f1": [50, 50],
    }


def test_documents_with_no_items_have_intervals(graph):
    assert intervals([graph([])], [graph([])], resamples=3)["mean_f1"] == [0, 0]


def test_the_p_value_is_that_of_the_sign_test(run):
    test = compare(run(20, 20), run(13, 20), run(10, 20))["component_f1"]
    assert (test["other"], test["difference"]) == (50, 15)
    # Three documents differ, all one way: 2 of the 8 ways to swap them are as extreme.
    assert test["p_value"] == pytest.approx(0.25, abs=0.04)
    assert test["interval"][0] == 0


def test_a_run_does_not_differ_from_itself(run):
    test = compare(run(9, 9), run(4, 9), run(4, 9), resamples=20)["component_f1"]
    assert (test["difference"], test["interval"], test["p_value"]) == (0, [0, 0], 1)


def test_a_worse_run_has_a_negative_lead(run):
    test = compare(run(40, 40), run(10, 40), run(30, 40), resamples=200)["component_f1"]
    assert test["interval"][0] < -50 < test["interval"][1] < 0
    assert test["p_value"] < 0.01
