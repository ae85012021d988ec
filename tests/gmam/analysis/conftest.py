import pytest

from processing.documents import make_document


@pytest.fixture(scope="session")
def meaning():
    from gmam.analysis.meaning import Meaning

    return Meaning()


@pytest.fixture
def annotate():
    """A document from its text, components as (words, label), and links as (source, target, label)."""

    def annotate(text, components=(), links=(), id="a", **others):
        spans = [
            {"start": text.index(words), "end": text.index(words) + len(words), "label": label}
            for words, label in components
        ]
        relations = [dict(zip(["source", "target", "label"], link, strict=True)) for link in links]
        record = {"id": id, "text": text, "components": spans, "relations": relations, **others}
        return make_document(record, id)

    return annotate
