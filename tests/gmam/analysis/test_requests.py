import pytest

from datasets_scripts.roles import BY_NAME
from gmam.analysis.requests import find_requests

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
    (request,) = find_requests(document, 0, ["policy"])
    assert request.full_text == "The council must not: close the pool"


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
        (parts[3], False),
    ]
    assert len(requests_of(document, ["Premise"])) == 3


def test_a_side_is_worked_out_along_the_chain_and_a_circle_ends(annotate):
    parts = ["Keep it.", "It helps.", "I use it.", "It costs.", "Fuel is dear.", "But it fell."]
    links = [(1, 0, "reason"), (2, 1, "reason"), (3, 0, "objection"), (4, 3, "reason"), (5, 4, "objection")]
    document = annotate(" ".join(parts), zip(parts, ["policy", *["fact"] * 5], strict=True), [*links, (0, 2, "reason")])
    for link, score in zip(document["relations"], [0.4, 0.9, 0.8, 0.7, 0.6, 1], strict=True):
        link["score"] = score
    (request,) = find_requests(document, 0, ["policy"])
    assert {each.text: (each.is_objection, each.score) for each in request.reasons} == {
        "It helps.": (False, 0.4),
        "I use it.": (False, 0.4),
        "It costs.": (True, 0.8),
        "Fuel is dear.": (True, 0.7),
        "But it fell.": (False, 0.6),
    }


@pytest.mark.parametrize(
    ("line", "is_request"),
    [
        ("RE: Proposal to close the ferry.", False),
        ("Recommendations", False),
        ("SUMMARY OF REQUESTS", False),
        ("Comments on the Proposed Rule:", False),
        ("II. Changes to the timetable", False),
        ("2. Proposed Changes", False),
        ("## What we want", False),
        ("Ban cars", True),
        ("Keep the Elmwick Ferry.", True),
        ("I STRONGLY OPPOSE THIS", True),
        ("- Lower Fares", True),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n", "<br/>"])
def test_a_heading_is_no_request(annotate, line, is_request, gap):
    document = annotate(gap.join(["Dear all,", line, "The ferry is full every day."]), [(line, "policy")])
    assert requests_of(document) == [("", line)] * is_request


def test_a_title_is_the_request_of_a_petition_that_states_no_other(annotate):
    parts = [("Save Our Ferry", "policy"), ("It is our only link.", "fact"), ("Fund it.", "policy")]
    text = "Save Our Ferry\n\nIt is our only link. Fund it."
    assert requests_of(annotate(text, parts[:2], [(1, 0, "reason")])) == [("", "Save Our Ferry")]
    assert requests_of(annotate(text, parts, [(1, 0, "reason")])) == [("", "Fund it.")]


def test_the_starters_labels_without_a_policy_give_no_requests(annotate):
    document = annotate("Bad. It is late.", [("Bad.", "value"), ("It is late.", "fact")], [(1, 0, "reason")])
    assert requests_of(document, BY_NAME.request_labels(["value", "fact"])) == []
