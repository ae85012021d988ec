import random

from gmam.training.slips import retype
from processing.documents import make_document

TEXT = "Keep the Straße open. Nurses in the U.S. need it, because it is quick. Signed"
PIECES = ["Keep the Straße open.", "Nurses in the U.S. need it,", "because it is quick."]
DOCUMENT = make_document(
    {
        "text": TEXT,
        "components": [{"start": TEXT.index(piece), "end": TEXT.index(piece) + len(piece)} for piece in PIECES],
        "relations": [{"source": 1, "target": 0}, {"source": 2, "target": 1}],
    },
    "the test",
)
VERSIONS = [retype(DOCUMENT, random.Random(seed)) for seed in range(200)]


def test_components_keep_their_words_and_links():
    for version in VERSIONS:
        assert make_document(version, "retyped") == version
        found = [component["text"].casefold().rstrip(".") for component in version["components"]]
        assert found == [piece.casefold().rstrip(".") for piece in PIECES]
        assert version["relations"] == DOCUMENT["relations"]


def test_each_slip_occurs():
    texts = [version["text"] for version in VERSIONS]
    for slip in ("Hi, Keep", "STRASSE", "keep the straße", "open Nurses in the U.S. need", "Signed Thanks"):
        assert any(slip in text for text in texts), slip


def test_a_blank_text_stays_blank():
    blank = make_document({"text": " "}, "the test")
    assert retype(blank, random.Random(0)) == blank
