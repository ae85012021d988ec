import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datasets_scripts.arrow import FEATURES, from_dataset, to_dataset
from datasets_scripts.reading import ReadOptions, read_documents
from datasets_scripts.writing import write_documents
from processing.documents import make_document

AWKWARD = [
    "\r\n",
    "\n",
    "\r",
    "\t",
    " ",
    "\u2028",
    "\x85",
    "\ufeff",
    "🌊",
    "e\u0301",
    "<b>",
    "&amp;",
    "\\n",
    '"',
]
texts = st.lists(
    st.sampled_from([*AWKWARD, "word"]) | st.characters(codec="utf-8", exclude_characters="\0"), max_size=30
)
labels = st.sampled_from(["claim", "Major Claim", "stützt", "hlavní důvod", "कारण", "attack", "a:b", "Untyped", ""])


@st.composite
def documents(draw):
    text = "".join(draw(texts))
    offsets = st.integers(0, len(text))
    extents = [(a, b) for a, b in draw(st.lists(st.tuples(offsets, offsets), max_size=8)) if text[a:b].strip()]
    spans = [{"start": start, "end": end, "label": draw(labels)} for start, end in extents]
    document = make_document({"id": "d1", "text": text, "components": spans}, "test")
    document["components"].sort(key=lambda component: (component["start"], component["end"]))
    if spans:
        index = st.integers(0, len(spans) - 1)
        links = draw(st.lists(st.tuples(index, index, labels), max_size=4, unique=True))
        document["relations"] = [dict(zip(("source", "target", "label"), link, strict=True)) for link in links]
    return document


def round_trip(originals, format, name):
    with tempfile.TemporaryDirectory() as folder:
        write_documents(originals, Path(folder, name), format)
        return list(read_documents(Path(folder, name), ReadOptions(require_text=False)))


FORMATS = [
    ("jsonl", "out.jsonl"),
    ("json", "out.json"),
    ("parquet", "out.parquet"),
    ("label-studio", "out.json"),
    ("xaif", "out.json"),
    ("xaif", "out"),
    ("brat", "out"),
]
FULL = {
    "id": "c17",
    "text": "Ban robocalls. They wake my children.",
    "components": [
        {
            "start": 0,
            "end": 14,
            "label": "policy",
            "text": "Ban robocalls.",
            "score": 0.97,
            "attributes": {"Stance": "For"},
        },
        {"start": 15, "end": 37, "label": "testimony", "text": "They wake my children.", "score": 0.81},
    ],
    "relations": [{"source": 1, "target": 0, "label": "reason", "score": 0.66}],
    "meta": {"Town": "Ely", "id": 4, "essay": "Another long piece of prose that is not the text."},
}


@pytest.mark.parametrize(("format", "name"), FORMATS)
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(documents())
def test_text_spans_labels_and_links_survive(format, name, document):
    (result,) = round_trip([document], format, name)
    if format == "label-studio":  # It brings the links of one pair together.
        result["relations"].sort(key=document["relations"].index)
    assert result == document


@pytest.mark.parametrize(("format", "name"), FORMATS[:-1])
def test_scores_attributes_and_meta_survive(format, name):
    originals = [FULL, {**FULL, "id": "c18"}]
    assert round_trip(originals, format, name) == originals


@pytest.mark.parametrize(("format", "name"), FORMATS[:3])
def test_flags_and_results_without_text_survive(format, name):
    result = {
        "id": "1",
        "components": [{"start": 0, "end": 3, "label": "fact"}],
        "relations": [],
        "flags": ["windowed"],
    }
    assert round_trip([result], format, name) == [result]


def test_a_dataset_keeps_everything():
    originals = [FULL, {"id": "empty", "text": "", "components": [], "relations": []}]
    dataset = to_dataset(originals)
    assert dataset.features == FEATURES
    assert list(from_dataset(dataset)) == originals
