from hypothesis import given, settings
from hypothesis import strategies as st

from gmam.scoring.errors import break_down_errors
from gmam.scoring.overlap import align_components

spans = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 12), st.sampled_from("ab")), max_size=8)


def document(found):
    return {"components": [{"start": start, "end": start + length, "label": label} for start, length, label in found]}


def align_every_pair(gold, predicted, overlap):
    candidates = []
    for predicted_index, (start, length, label) in enumerate(predicted):
        for gold_index, (gold_start, gold_length, gold_label) in enumerate(gold):
            shared = len(set(range(start, start + length)) & set(range(gold_start, gold_start + gold_length)))
            if shared and (share := shared / max(length, gold_length)) >= overlap:
                candidates.append((-share, label != gold_label, predicted_index, gold_index))
    alignment = {}
    for *_, predicted_index, gold_index in sorted(candidates):
        if predicted_index not in alignment and gold_index not in alignment.values():
            alignment[predicted_index] = gold_index
    return alignment


@settings(derandomize=True, deadline=None)
@given(spans, spans, st.sampled_from([0, 0.5, 1]))
def test_the_sweep_aligns_as_comparing_every_pair_does(gold, predicted, overlap):
    assert align_components(document(gold), document(predicted), overlap) == align_every_pair(gold, predicted, overlap)


def test_errors_of_a_text_with_twenty_thousand_components(graph):
    components = [(10 * index, 10 * index + 9, "value") for index in range(20_000)]
    gold = graph(components, [(index + 1, index, "reason") for index in range(19_999)])
    predicted = graph(components, [(index, index + 1, "reason") for index in range(19_999)])
    errors = break_down_errors([gold], [predicted])
    assert (errors["components"]["correct"], errors["relations"]["reversed"]) == (20_000, 19_999)
