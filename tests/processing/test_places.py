import pytest

import gmam
from processing import alignment
from processing.pipeline import ArgumentMiningPipeline
from processing.places import IN_CONTEXT
from tests import tiny
from tests.checks import assert_same_graph

ESSAY = tiny.annotate(
    "Ferries\n\n",
    ("Keep the ferry.", "claim"),
    " ",
    ("Nurses rely on it.", "premise"),
    "\n",
    ("Plant more trees.", "claim"),
    " Hello. ",
    ("The town has no other.", "premise"),
    links=[(1, 0, "supports"), (3, 2, "supports"), (2, 0, "supports")],
)


def in_context():
    model = tiny.model("biaffine", paragraphs_in_context=True)
    return ArgumentMiningPipeline(model=model, processor=tiny.processor(unit=IN_CONTEXT), device="cpu")


def test_each_word_is_told_its_place_and_the_encoder_sees_the_breaks():
    processor = tiny.processor(unit=IN_CONTEXT)
    batch = processor("Ferries\n\nKeep it. Do.\nYes. No. So.")
    assert processor.tokenizer.decode(batch["input_ids"][0, 1:-1]).strip() == "Ferries\nKeep it. Do.\nYes. No. So."
    assert ["".join(map(str, flag)) for flag in batch["word_places"][0].T.tolist()] == [
        "110000100000",
        "111100110000",
        "100011000011",
        "100000000000",
        "011111000000",
        "000000111111",
    ]


def test_a_window_knows_its_place_in_the_whole_text():
    text = "\n".join(["Keep the ferry. Nurses rely on it."] * 9)
    [whole], windows = (tiny.processor(unit=IN_CONTEXT, max_length=n).encode({"text": text}) for n in (128, 32))
    places = {word.start: place for word, place in zip(whole.words, whole.places, strict=True)}
    assert len(windows) > 2
    assert all(window.places == [places[word.start] for word in window.words] for window in windows)


def test_a_link_between_paragraphs_is_counted_and_never_predicted():
    [window], problems = tiny.processor(unit=IN_CONTEXT).encode_gold(ESSAY)
    assert problems == {alignment.TOO_FAR: 1}
    assert [link[:2] for link in window.links] == [(1, 0), (3, 2)]
    predicted = in_context()(ESSAY, given_spans=True, threshold=0)["relations"]
    assert [(link["source"], link["target"]) for link in predicted] == [(0, 1), (1, 0), (2, 3), (3, 2)]


def test_a_graph_in_context_does_not_depend_on_its_batch():
    pipeline, texts = in_context(), [ESSAY["text"], "Keep the ferry. Do.", "Keep the ferry.\nDo."]
    for text, together in zip(texts, pipeline(texts), strict=True):
        assert_same_graph(together, pipeline(text))


def test_the_unit_is_trained_and_saved_with_the_biaffine_parser_alone(tiny_bases, tmp_path):
    settings = {"train_data": [ESSAY] * 3, "processor": {"unit": IN_CONTEXT}, "max_steps": 2, "bf16": False}
    with pytest.raises(gmam.InputError, match="Only the biaffine parser"):
        gmam.train(**settings, model_type="gmam", base_model=tiny_bases["gmam"], output_dir=tmp_path)
    with pytest.raises(gmam.InputError, match="set trimmings to 0"):
        gmam.train(**settings, base_model=tiny_bases["biaffine"], output_dir=tmp_path, trimmings=0.2)
    gmam.train(**settings, base_model=tiny_bases["biaffine"], output_dir=tmp_path)
    assert len(gmam.load(tmp_path)(ESSAY, given_spans=True, threshold=0)["relations"]) == 4
