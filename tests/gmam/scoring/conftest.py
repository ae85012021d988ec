import pytest


@pytest.fixture
def graph():
    """Build a document from (start, end, label[, score]) and (source, target, label[, score]) tuples."""

    def build(components, relations=(), **keys):
        return {
            "components": [dict(zip(("start", "end", "label", "score"), c, strict=False)) for c in components],
            "relations": [dict(zip(("source", "target", "label", "score"), r, strict=False)) for r in relations],
            **keys,
        }

    return build
