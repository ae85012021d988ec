import pytest
import spacy
from spacy.tokens import Doc, DocBin

import gmam
from tests import tiny
from tests.checks import assert_same_graph

TEXT = "Keep the ferry 😀.  Nurses rely on it,and the town has no other.\nBut it costs too much."
one_kind = pytest.mark.parametrize("kind", ["biaffine"], indirect=True)


@pytest.fixture(scope="module")
def nlp(tiny_folder):
    """Through the entry point alone: nothing here imports the component."""
    nlp = spacy.blank("en")
    nlp.add_pipe("gmam", config={"model": str(tiny_folder), "num_beams": 1})
    return nlp


def links_of(doc, key="gmam", attribute="gmam_links"):
    index = {span.id_: position for position, span in enumerate(doc.spans[key])}
    links = [link for span in doc.spans[key] for link in getattr(span._, attribute)]
    return sorted((index[link.source.id_], index[link.target.id_], link.label, link.score) for link in links)


def test_spans_and_links_are_the_predictors(nlp, tiny_folder):
    expected = gmam.load(tiny_folder, num_beams=1)(TEXT)
    links = sorted(tuple(link.values()) for link in expected["relations"])
    one_token = Doc(nlp.vocab, [TEXT], [False])  # so that every component falls inside a token
    for doc in (nlp(TEXT), nlp(one_token)):
        assert {"text": doc.text, **doc.spans["gmam"].attrs, "predicted_by": expected["predicted_by"]} == expected
        for span, component in zip(doc.spans["gmam"], expected["components"], strict=True):
            assert (span.label_, span._.gmam_score) == (component["label"], component["score"])
            assert span.start_char <= component["start"] < span[0].idx + len(span[0])
            assert span[-1].idx < component["end"] <= span.end_char
        assert links and links_of(doc) == links_of(doc, attribute="gmam_reasons") == links
        assert all(link.source.id_ == span.id_ for span in doc.spans["gmam"] for link in span._.gmam_links)
        assert (doc[:1]._.gmam_score, doc[:1]._.gmam_links) == (None, [])


@one_kind
def test_pipe_batches_and_keeps_order(nlp, monkeypatch):
    texts = ["", "Please see the attached file.", *(document["text"] for document in tiny.corpus()[:8])]
    alone = [nlp(text).spans["gmam"].attrs for text in texts]
    assert alone[1]["flags"] == ["attachment-only"]
    predictor, sizes = nlp.get_pipe("gmam").predictor, []
    score = predictor._score
    monkeypatch.setattr(predictor, "_score", lambda windows, *rest: sizes.append(len(windows)) or score(windows, *rest))
    for processes in (1, 2):
        for doc, expected in zip(nlp.pipe(texts, batch_size=6, n_process=processes), alone, strict=True):
            assert_same_graph(doc.spans["gmam"].attrs, expected)
            assert len(links_of(doc)) == len(expected["relations"])
    assert sizes == [5, 4]


@one_kind
def test_docs_and_pipelines_are_saved_whole(nlp, tiny_folder, tmp_path):
    doc = nlp(TEXT)
    [again] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert links_of(again) == links_of(doc)

    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    loaded.add_pipe("gmam", "strict", config={"model": str(tiny_folder), "spans_key": "sc", "threshold": 1})
    both = loaded(TEXT)
    assert links_of(both) == links_of(doc) and len(both.spans["sc"]) and not links_of(both, "sc")


@one_kind
def test_spans_picked_into_another_group_keep_their_links(nlp):
    doc = nlp(TEXT)
    doc.spans["later"] = list(doc.spans["gmam"])[1:]
    counts = [[len(span._.gmam_reasons) for span in doc.spans[key]] for key in ("gmam", "later")]
    assert counts[0][1:] == counts[1] and any(counts[1])
