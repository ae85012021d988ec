"""`nlp.add_pipe("gmam")`. spaCy imports this for every pipeline, so the model's libraries wait until it is added."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from gmam.hub.starters import DEFAULT_STARTER
from processing.documents import Document


class Link(NamedTuple):
    """From a reason to what it argues for or against."""

    source: Span
    target: Span
    label: str
    score: float


class GraphComponent:
    """Keeps the graph as plain data in its span group's `attrs`, so that it is saved and sent with the `Doc`."""

    def __init__(self, predictor: Any, spans_key: str) -> None:
        self.predictor, self.spans_key = predictor, spans_key
        self._process = os.getpid()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        if os.getpid() != self._process and (torch := sys.modules.get("torch")):
            torch.set_num_threads(1)  # `n_process` forks, and torch would wait for threads that weren't copied
        for batch in minibatch(docs, batch_size):
            yield from map(self._annotate, batch, self.predictor([doc.text for doc in batch]))

    def _annotate(self, doc: Doc, document: Document) -> Doc:
        spans = [
            doc.char_span(
                each["start"], each["end"], each["label"], alignment_mode="expand", span_id=f"{self.spans_key}:{index}"
            )
            for index, each in enumerate(document["components"])
        ]
        graph: Document = {"flags": []} | {key: value for key, value in document.items() if key != "text"}
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs=graph, spans=spans)  # type: ignore[arg-type]
        return doc


@Language.factory(
    "gmam",
    assigns=["doc.spans", "span._.gmam_score", "span._.gmam_links", "span._.gmam_reasons"],
    default_config={
        "model": DEFAULT_STARTER,  # by name, so that a saved pipeline outlasts a change of default
        "spans_key": "gmam",
        "threshold": None,
        "num_beams": None,
        "precision": "float32",
        "device": None,
        "any_language": False,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    spans_key: str,
    threshold: float | None,
    num_beams: int | None,
    precision: str,
    device: str | None,
    any_language: bool,
) -> GraphComponent:
    from gmam.prediction.predictor import load

    options: dict[str, Any] = {"threshold": threshold, "num_beams": num_beams}
    return GraphComponent(
        load(model, device=device, precision=precision, any_language=any_language, **options), spans_key
    )


def _find(span: Span) -> tuple[SpanGroup, int] | None:
    """The group of a span that is a component, and the component's index. Its id holds both."""
    key, _, index = span.id_.rpartition(":")
    group = span.doc.spans.get(key)
    return (group, int(index)) if group is not None and "relations" in group.attrs else None


def _score(span: Span) -> float | None:
    found = _find(span)
    return found[0].attrs["components"][found[1]]["score"] if found else None


def _links(span: Span, end: str) -> list[Link]:
    """Those whose `end` is the span, unless the other end has been taken out of the group."""
    if not (found := _find(span)):
        return []
    group, index = found
    spans = {place[1]: each for each in group if (place := _find(each))}
    return [
        Link(spans[link["source"]], spans[link["target"]], link["label"], link["score"])
        for link in group.attrs["relations"]
        if link[end] == index and link["source"] in spans and link["target"] in spans
    ]


Span.set_extension("gmam_score", getter=_score, force=True)
Span.set_extension("gmam_links", getter=lambda span: _links(span, "source"), force=True)
Span.set_extension("gmam_reasons", getter=lambda span: _links(span, "target"), force=True)
