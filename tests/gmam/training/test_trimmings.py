import copy
import random
import re
from statistics import fmean

from hypothesis import given, settings
from hypothesis import strategies as st

from gmam.training.trimming_phrases import RULES, generate
from gmam.training.trimmings import dress
from processing.documents import make_document

SENTENCES = ["Keep the ferry.", "It is cheap.", "I ride it daily.", "The bridge is far.", "Add a late boat."]


def comment(texts, gaps, order=None):
    text, components = "", []
    for index, (gap, piece) in enumerate(zip(gaps, texts, strict=False)):
        start = len(text + gap)
        text += gap + piece
        components.append({"start": start, "end": len(text), "label": f"type{index}", "attributes": {"n": index}})
    record = {
        "id": "c1",
        "text": text + gaps[-1],
        "components": [components[index] for index in order or range(len(texts))],
        "relations": [{"source": index, "target": 0, "label": "reason"} for index in range(1, len(texts))],
    }
    return make_document(record, "test")


@st.composite
def comments(draw):
    pieces = st.sampled_from([*SENTENCES, "because it floats", "Straße ﬁrst!", 'He said "no."', ".", "渡轮 🚢."])
    texts = draw(st.lists(pieces, max_size=9))
    gaps = st.sampled_from([" ", " ", " ", "", "  ", "\n\n", " so, "])
    gaps = draw(st.lists(gaps, min_size=len(texts) + 1, max_size=len(texts) + 1))
    return comment(texts, gaps, draw(st.permutations(range(len(texts)))))


@settings(max_examples=300, deadline=None)
@given(comments(), st.integers())
def test_the_graph_survives(document, seed):
    original = copy.deepcopy(document)
    dressed = dress(document, random.Random(seed))
    assert document == original
    assert make_document(dressed, "dressed") == dressed
    assert dressed == dress(document, random.Random(seed))
    if not dressed["components"]:
        assert not dressed["relations"]
        return
    assert dressed["relations"] == document["relations"]
    assert dressed["text"].upper().count(" SO, ") + dressed["text"].upper().startswith("SO, ") >= (
        document["text"].strip().count(" so, ")
    )
    for before, after in zip(document["components"], dressed["components"], strict=True):
        assert (after["label"], after["attributes"]) == (before["label"], before["attributes"])
        assert before["text"].upper() in (after["text"].upper(), after["text"].upper() + ".")
    in_order = sorted(dressed["components"], key=lambda component: component["attributes"]["n"])
    offsets = [component[edge] for component in in_order for edge in ("start", "end")]
    assert offsets == sorted(offsets)


def test_overlapping_components_are_only_wrapped():
    spans = [{"start": 0, "end": 15}, {"start": 5, "end": 28}]
    document = make_document({"text": " ".join(SENTENCES), "components": spans}, "test")
    rng = random.Random(0)
    quoted = {tuple(part["text"] for part in dress(document, rng)["components"]) for _ in range(50)}
    assert quoted - {()} == {("Keep the ferry.", "the ferry. It is cheap.")}


def test_trimmings_are_short_and_varied():
    document, rng = comment(SENTENCES, [""] + [" "] * 4 + [""]), random.Random(0)
    dressed = [dress(document, rng) for _ in range(600)]
    texts = [result["text"] for result in dressed if result["components"]]
    assert 0 < len(dressed) - len(texts) < 40
    assert 18 < fmean(len(text.split()) - len(document["text"].split()) for text in texts) < 30
    assert len(set(texts)) > 0.9 * len(texts)
    layouts = [
        r"\n• It is cheap\n",
        r"\(2\) [A-Z]",
        r":\n+\S+\sKeep",
        r"cheap\.I ",
        r"cheap\.\n\nI ",
        "KEEP THE",
    ]
    assert [layout for layout in layouts if not any(re.search(layout, text) for text in texts)] == []


def test_every_rule_expands_fully():
    rng = random.Random(0)
    phrases = [generate(rule, rng) for rule in RULES for _ in range(60)]
    assert [phrase for phrase in phrases if re.search(r"[\[\]{}#\\]|^\s|\s$|^$", phrase)] == []
