import pytest

from gmam.scoring.errors import break_down_errors

POLICY, VALUE, FACT = (0, 10, "policy"), (11, 20, "value"), (21, 30, "fact")
LINK = (1, 0, "reason")


def occurring(counts):
    return {outcome: count for outcome, count in counts.items() if count}


def test_component_outcomes(graph):
    gold = graph([POLICY, VALUE, FACT, (31, 40, "value")])
    predicted = graph([POLICY, (11, 20, "fact"), (21, 27, "fact"), (28, 30, "fact")])
    assert break_down_errors([gold], [predicted])["components"] == {
        "correct": 1,
        "wrong_type": 1,
        "wrong_boundary": 1,
        "missed": 1,
        "spurious": 1,
    }


@pytest.mark.parametrize(
    ("components", "relations", "outcomes"),
    [
        ([POLICY, VALUE], [LINK], {"correct": 1}),
        ([POLICY, VALUE], [(1, 0, "evidence")], {"wrong_label": 1}),
        ([POLICY, (11, 20, "fact")], [LINK], {"wrong_type": 1}),
        ([POLICY, (11, 19, "value")], [LINK], {"wrong_boundary": 1}),
        ([POLICY, VALUE], [(0, 1, "reason")], {"reversed": 1}),
        ([POLICY, VALUE, FACT], [(2, 0, "reason")], {"missed_link": 1, "false_link": 1}),
        ([POLICY], [], {"missed_component": 1}),
        ([POLICY, VALUE], [(1, 0, "evidence"), LINK], {"correct": 1, "false_link": 1}),
    ],
)
def test_relation_outcomes(graph, components, relations, outcomes):
    errors = break_down_errors([graph([POLICY, VALUE], [LINK])], [graph(components, relations)])
    assert occurring(errors["relations"]) == outcomes


def test_a_correct_link_is_not_also_a_reversed_one(graph):
    gold = graph([POLICY, VALUE], [(0, 1, "reason"), LINK])
    errors = break_down_errors([gold], [graph([POLICY, VALUE], [LINK])])
    assert occurring(errors["relations"]) == {"correct": 1, "missed_link": 1}


def test_distance_counts_components_in_text_order(graph):
    spans = [POLICY, FACT, VALUE]
    gold = graph(spans, [(1, 0, "reason"), (2, 0, "reason"), (1, 2, "reason")])
    assert break_down_errors([gold], [graph(spans, [(2, 0, "reason")])])["recall_by_distance"] == {
        "1": {"recall": 50, "correct": 1, "gold": 2},
        "2": {"recall": 0, "correct": 0, "gold": 1},
    }
