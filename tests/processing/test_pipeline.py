import itertools

import pytest

from datasets_scripts.arrow import to_dataset
from processing.documents import InputError
from tests import tiny
from tests.checks import assert_same_graph, assert_sound

PLAIN = "Keep the ferry. Nurses rely on it, and the town has no other."
GIVEN = {
    "text": PLAIN,
    "components": [{"start": start, "end": end} for start, end in ((0, 15), (16, 34), (35, 43), (44, 61))],
}
HARD = [
    "",
    " \n\t ",
    "No",
    "🎉👍🏽",
    "请保留渡轮。护士需要它。",
    "Stop </s> it. <s>",
    "Keep the\nferry, for\r\nus.",
    "\x00\u200b",
]


@pytest.fixture(scope="module")
def pipeline(kind):
    built = tiny.pipeline(kind, none_penalty=3.0) if kind == "gmam" else tiny.pipeline(kind)
    if built.model.can_generate():
        built.model.generation_config.num_beams = 1
    return built


def test_hard_texts_give_sound_documents_and_leave_their_neighbours_alone(pipeline):
    texts = [PLAIN, *HARD, "Mend the old bridge now. " * 40, PLAIN]
    together = pipeline(texts)
    for text, document in zip(texts, together, strict=True):
        assert_sound(document, text)
        assert_same_graph(document, pipeline(text))
    assert together[0]["relations"] and together[1]["components"] == together[2]["components"] == []
    assert [document.get("flags") for document in together[-2:]] == [["windowed"], None]


def test_the_shape_of_the_input_is_the_shape_of_the_output(pipeline):
    assert pipeline([]) == []
    record = {"id": 7, "text": PLAIN, "town": "Quay", "flags": ["not-english"]}
    document = pipeline(record)
    assert (document["id"], document["meta"], document["flags"]) == ("7", {"town": "Quay"}, ["not-english"])
    assert pipeline(to_dataset([document])) == [document]
    endless = (PLAIN for _ in itertools.count())
    assert_same_graph(next(pipeline(endless)), document)


def test_a_threshold_drops_exactly_the_weaker_links(pipeline):
    links = pipeline(GIVEN, given_spans=True)["relations"]
    scores = sorted({link["score"] for link in links})
    threshold = (scores[-2] + scores[-1]) / 2
    assert pipeline(GIVEN, given_spans=True, threshold=threshold)["relations"] == [
        link for link in links if link["score"] > threshold
    ]


def test_a_component_threshold_drops_weaker_components_with_their_links_but_no_given_ones(kind):
    def items(document):
        spans = [(one["start"], one["score"]) for one in document["components"]]
        return spans, [(spans[link["source"]], spans[link["target"]], link["score"]) for link in document["relations"]]

    text, settings = " ".join(tiny.CLAIMS + tiny.SUPPORTS), {"none_penalty": 9.0} if kind == "gmam" else {}
    spans, links = items(tiny.pipeline(kind, **settings)(text))
    least = sum(sorted({span[1] for link in links for span in link[:2]})[1:3]) / 2
    strict = tiny.pipeline(kind, component_threshold=least, **settings)
    kept = [span for span in spans if span[1] > least]
    assert items(strict(text)) == (kept, [link for link in links if link[0] in kept and link[1] in kept])
    assert 0 < len(items(strict(text))[1]) < len(links)
    strict.model.config.component_threshold = 1.0
    assert len(strict(GIVEN, given_spans=True)["components"]) == len(GIVEN["components"])


def test_a_span_penalty_finds_fewer_components_but_keeps_given_ones(kind):
    text = " ".join(tiny.CLAIMS + tiny.SUPPORTS)
    eager, wary = (tiny.pipeline(kind, span_penalty=penalty) for penalty in (-20.0, 20.0))
    assert len(wary(text)["components"]) < len(eager(text)["components"])
    assert wary(GIVEN, given_spans=True) == eager(GIVEN, given_spans=True)


def test_given_spans_come_back_exactly_with_types_and_links(pipeline):
    text = "Keep the ferry. Nurses rely on it. " + "Far away. " * 40
    spans = [
        {"start": 16, "end": 32, "attributes": {"by": "us"}},
        {"start": 0, "end": 15},
        {"start": 35, "end": 434},
    ]
    document = pipeline({"text": text, "components": spans}, given_spans=True)
    assert_sound(document, text)
    assert [(part["start"], part["end"]) for part in document["components"]] == [(0, 15), (16, 32), (35, 434)]
    assert {part["label"] for part in document["components"]} <= set(tiny.TYPES)
    assert document["components"][1]["attributes"] == {"by": "us"} and document["relations"]
    assert pipeline({"text": PLAIN, "components": []}, given_spans=True)["components"] == []


def test_a_forest_gives_each_component_one_target(kind):
    settings = {"none_penalty": 30.0} if kind == "gmam" else {}
    for shape in ("free", "forest"):
        document = tiny.pipeline(kind, graph_shape=shape, **settings)(GIVEN, given_spans=True)
        sources = [link["source"] for link in document["relations"]]
        assert sources and (len(sources) == len(set(sources)) < 4) == (shape == "forest")


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ([PLAIN, 3], {}, 'input 1: "text" must be a string'),
        (None, {}, "Expected a string"),
        ({"id": [1], "text": [PLAIN, PLAIN]}, {}, "equally long"),
        ("x" * 1_000_001, {}, "over the limit"),
        (PLAIN, {"threshold": 50}, "between 0 and 1"),
        (PLAIN, {"given_spans": True}, "need a document"),
        (
            {"text": "Short.", "components": [{"start": 0, "end": 9}]},
            {"given_spans": True},
            "outside the text",
        ),
        (
            {"text": PLAIN, "components": [{"start": 0, "end": 9}, {"start": 5, "end": 14}]},
            {"given_spans": True},
            "overlap",
        ),
    ],
    ids=range(8),
)
def test_bad_input_is_named(pipeline, inputs, options, message):
    with pytest.raises(InputError, match=message):
        pipeline(inputs, **options)
