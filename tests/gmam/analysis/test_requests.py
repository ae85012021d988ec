import pytest

from datasets_scripts.roles import BY_NAME
from gmam.analysis.requests import find_requests
from gmam.analysis.wording import core_wording

LEAD_IN = "We urge the agency to:"


def requests_of(document, labels=("policy",)):
    return [(request.lead_in, request.text) for request in find_requests(document, 0, labels)]


@pytest.mark.parametrize(
    "items",
    [
        "\n1. mend the gate;\n2. paint the fence.\nThank you.",
        "\n\n- mend the\n  gate\n- paint the fence.\n\nThank you.",
        " (a) mend the gate, and (b) paint the fence.",
        "<br/>• mend the gate<br/>• paint the fence.<br/>Thank you.",
        "<ul><li>mend the gate</li><li>paint the fence.</li></ul>",
    ],
)
@pytest.mark.parametrize("marked", [LEAD_IN, LEAD_IN[:-1]])
def test_a_lead_in_goes_with_its_items_even_those_that_the_model_missed(annotate, items, marked):
    document = annotate(LEAD_IN + items, [(marked, "policy"), ("paint the fence.", "policy")])
    assert requests_of(document) == [(LEAD_IN, "mend the gate"), (LEAD_IN, "paint the fence.")]


def test_items_without_markers_end_with_their_sentence(annotate):
    parts = [LEAD_IN, "mend the gate;", "paint the fence.", "Buses should run later."]
    document = annotate(" ".join(parts), [(part, "policy") for part in parts])
    assert requests_of(document) == [(LEAD_IN, parts[1]), (LEAD_IN, parts[2]), ("", parts[3])]


def test_a_lead_in_with_no_items_is_no_request(annotate):
    assert requests_of(annotate(LEAD_IN + "\n" * 100, [(LEAD_IN, "policy")])) == []


def test_a_negative_lead_in_is_part_of_what_is_compared(annotate):
    document = annotate("The council must not:\n- close the pool", [("The council must not:", "policy")])
    assert [request.wording for request in find_requests(document, 0, ["policy"])] == ["Do not close the pool."]


@pytest.mark.parametrize(
    ("request_", "rest"),
    [("Keep the bus:", " it is full."), ("Keep the bus for two reasons:", "\n1. it is full.")],
)
def test_a_colon_before_reasons_makes_no_lead_in(annotate, request_, rest):
    document = annotate(request_ + rest, [(request_, "policy"), ("it is full.", "fact")], [(1, 0, "reason")])
    (request,) = find_requests(document, 0, ["policy"])
    assert (request.text, [reason.text for reason in request.reasons]) == (request_, ["it is full."])


def test_with_other_labels_a_request_is_what_is_argued_for(annotate):
    parts = ["Keep the ferry.", "Nurses use it.", "It sails empty.", "Not at night."]
    components = list(zip(parts, ["Claim", "Premise", "Premise", "Premise"], strict=True))
    document = annotate(" ".join(parts), components, [(1, 0, "supports"), (2, 0, "attacks"), (3, 2, "attacks")])
    (request,) = find_requests(document, 0, BY_NAME.request_labels(["Claim", "Premise"]))
    assert request.text == parts[0]
    assert [(each.text, each.is_objection) for each in request.reasons] == [
        (parts[1], False),
        (parts[2], True),
    ]
    assert len(requests_of(document, ["Premise"])) == 3


def test_the_starters_labels_without_a_policy_give_no_requests(annotate):
    document = annotate("Bad. It is late.", [("Bad.", "value"), ("It is late.", "fact")], [(1, 0, "reason")])
    assert requests_of(document, BY_NAME.request_labels(["value", "fact"])) == []


@pytest.mark.parametrize(
    ("text", "core"),
    [
        ("Also, I think that robocalls should be banned!", "Robocalls should be banned."),
        ("We strongly urge the agency to keep the bus", "Keep the bus."),
        ("I urge you not to keep the bus.", "I urge you not to keep the bus."),
        ("I don't think the bus should stay.", "I don't think the bus should stay."),
        ("The council shouldn't cut the bus;", "Do not cut the bus."),
        ("The council should be abolished.", "The council should be abolished."),
        ("First parties should pay.", "First parties should pay."),
        ("DIM THE LAMPS", "Dim the lamps."),
    ],
)
def test_openers_are_dropped_and_negations_kept(text, core):
    assert core_wording(text) == core
