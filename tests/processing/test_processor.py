import os
from pathlib import Path

import pytest
from transformers import AutoTokenizer

from datasets_scripts.corpora import read_corpus
from gmam.scoring.scorers import score
from modeling_gmam.base_config import ArgumentMiningConfig
from modeling_gmam.decoding import decode
from modeling_gmam.gmam_tuples import PointerLayout, as_scores, make_targets, read_graph
from modeling_gmam.graphs import Graph, Link, Span
from processing import alignment
from processing.processor import ArgumentMiningProcessor
from tests import tiny


def through_decoder(processor, document, windows, graphs, **settings):
    scores = as_scores(PointerLayout(len(processor.component_types), len(processor.relation_labels)), graphs).rows()
    locations = [window.locate(own.spans) for window, own in zip(windows, scores, strict=True)]
    graph = decode(ArgumentMiningConfig(**settings), scores, locations)
    return processor.make_document(document | {"components": []}, windows, graph)


def through_tuples(processor, document):
    """Gold to target sequences, and back to a document."""
    layout = PointerLayout(len(processor.component_types), len(processor.relation_labels))
    windows, graphs = processor.encode_gold(document)[0], []
    for window in windows:
        batch = processor.collate([window], labels=True)
        sequence = make_targets(layout, batch["spans"], batch["span_labels"], batch["links"], "source")[0].tolist()
        graphs.append(read_graph(layout, sequence, [0.0] * len(sequence)))
    return through_decoder(processor, document, windows, graphs)


@pytest.mark.parametrize(("name", "settings"), [("cdcp", {}), ("aae", {"unit": "paragraph", "skip_title": True})])
def test_gold_survives_the_trip_through_tuples(name, settings):
    folder = os.environ.get("GMAM_CORPORA")
    if not folder or not any(Path(folder).glob({"cdcp": "cdcp*", "aae": "ArgumentAnnotatedEssays*"}[name])):
        pytest.skip(f"GMAM_CORPORA doesn't hold {name}")
    gold = read_corpus(name)["test"]
    types, relations = (
        sorted({item["label"] for doc in gold for item in doc[key]}) for key in ("components", "relations")
    )
    tokenizer = AutoTokenizer.from_pretrained("facebook/bart-base")
    processor = ArgumentMiningProcessor(tokenizer, [{"label": label} for label in types], relations, **settings)
    scores = score(gold, [through_tuples(processor, document) for document in gold])
    print(name, scores["component_f1"], scores["relation_f1"])
    assert min(scores["component_f1"], scores["relation_f1"]) >= 99
    assert sum(len(processor.encode(document)) for document in gold) >= {"cdcp": 150, "aae": 369}[name]


def test_windows_end_at_sentences_and_their_graphs_join_up():
    parts = [part for claim in tiny.CLAIMS * 8 for part in ((claim, "claim"), " ", (tiny.SUPPORTS[0], "premise"), " ")]
    document = tiny.annotate(*parts, links=[(index + 1, index, "supports") for index in range(0, 64, 2)])
    processor = tiny.processor(max_length=64)
    windows, problems = processor.encode_gold(document)
    assert len(windows) > 5 and not problems
    assert all(len(window.input_ids) <= 64 and document["text"][window.words[-1].end - 1] == "." for window in windows)
    joined = through_tuples(processor, document)
    assert joined["flags"] == ["windowed"]
    assert score([document], [joined])["relation_f1"] == score([document], [joined])["component_f1"] == 100


@pytest.mark.parametrize("text", ["word " * 300, "x" * 2000, "字" * 300, "-" * 900])
def test_windows_cover_a_text_with_no_sentence_break(text):
    windows = tiny.processor().encode({"text": text})
    covered = {offset for window in windows for offset in range(window.words[0].start, window.words[-1].end)}
    assert covered == set(range(len(text.strip())))
    assert all(window.word_ends[-1] == len(window.input_ids) - 2 <= 126 for window in windows)


def test_the_paragraph_unit_ends_at_a_newline_but_not_at_a_wrap():
    text = "A title\n\nKeep the\nferry.\nNurses rely on it."
    windows = tiny.processor(unit="paragraph", skip_title=True).encode({"text": text})
    assert [text[window.words[0].start : window.words[-1].end] for window in windows] == [
        "Keep the\nferry.",
        "Nurses rely on it.",
    ]


def test_what_training_cannot_express_is_counted():
    links = [
        (1, 0, "supports"),
        (1, 0, "attacks"),
        (0, 0, "supports"),
        (2, 0, "supports"),
        (3, 0, "supports"),
    ]
    document = tiny.annotate(
        ("Keep it.", "claim"),
        " ",
        ("We rely", "premise"),
        "ing. " + "Far. " * 60,
        ("So.", "premise"),
        links=links,
    )
    document["components"].append({"start": 5, "end": 11, "label": "premise"})
    kinds = ("SECOND_LABEL", "SELF_LINK", "TOO_FAR", "LOST_END", "OVERLAPPING", "INSIDE_WORD")
    assert tiny.processor().encode_gold(document)[1] == {getattr(alignment, kind): 1 for kind in kinds}


def test_learned_attributes_are_folded_in_and_out():
    types = [{"label": "claim", "attributes": {"Stance": stance}} for stance in ("Against", "For")]
    processor = ArgumentMiningProcessor(tiny.tokenizer(), types, tiny.RELATIONS)
    document = tiny.annotate(("Keep it.", "claim"))
    document["components"][0]["attributes"] = {"Stance": "For", "Note": "not learned"}
    assert through_tuples(processor, document)["components"][0]["attributes"] == {"Stance": "For"}


def test_a_forest_holds_across_windows():
    document = tiny.annotate(*[part for _ in range(12) for part in (("Keep the ferry.", "claim"), " ")])
    processor = tiny.processor(max_length=30)
    windows = processor.encode_gold(document)[0]
    stars = [
        Graph(
            [Span(*span, 0, 1.0, 1.0) for span in window.spans],
            [Link(index, end, 0, 0.9, 0.9) for index in range(len(window.spans)) if index != end],
        )
        for window, end in ((window, (len(window.spans) - 1) * (number % 2)) for number, window in enumerate(windows))
    ]
    for shape in ("free", "forest"):
        links = through_decoder(processor, document, windows, stars, graph_shape=shape)["relations"]
        assert links and (len({link["source"] for link in links}) == len(links)) == (shape == "forest")


def test_in_lower_case_capitals_change_nothing_that_the_model_reads():
    text = "Keep the Straße open. I need it."
    [plain], [shouted] = (tiny.processor(lower_case=True).encode({"text": one}) for one in (text, text.upper()))
    assert (plain.input_ids, plain.word_starts) == (shouted.input_ids, shouted.word_starts)
    assert [text.upper()[word.start : word.end] for word in shouted.words][2:4] == ["STRASSE", "OPEN"]
    assert tiny.processor().encode({"text": text})[0].input_ids != plain.input_ids
