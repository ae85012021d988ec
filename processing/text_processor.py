"""The processor's work: documents to arrays, and a decoded graph back to a document. It needs only NumPy."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from .alignment import OVERLAPPING, WORDLESS, place_components, place_labels
from .documents import Document, InputError, check_text
from .places import IN_CONTEXT, UNITS, Place, find_places, split_paragraphs
from .windows import Window, make_windows
from .words import Word, split_words

_SCORE_DIGITS = 4


class TextProcessor:
    """Prepares text for either model.

    Args:
        tokenizer: A fast tokenizer.
        component_types: What each of the model's component labels stands for: a `label`, and any
            `attributes` that were folded into it.
        relation_labels: The model's relation labels, in order.
        unit: What the model reads at once: the whole `document`, or a `paragraph`. With `paragraph-in-context` it
            reads the whole, is told each word's place, and links components only within a paragraph.
        skip_title: With paragraphs, leave out the first one of a text that has several.
        max_length: The longest window, in subwords.
        lower_case: Read every text in lower case, so that the model never sees capitals.
    """

    tokenizer: Any

    def __init__(
        self,
        tokenizer: Any,
        component_types: Sequence[dict[str, Any]] = (),
        relation_labels: Sequence[str] = (),
        unit: str = "document",
        skip_title: bool = False,
        max_length: int = 512,
        lower_case: bool = False,
    ) -> None:
        if unit not in UNITS:
            raise InputError(f"The unit must be one of {', '.join(UNITS)}, not {unit!r}.")
        self._set_tokenizer(tokenizer)
        self.component_types = list(component_types)
        self.relation_labels = list(relation_labels)
        self.unit = unit
        self.skip_title = skip_title
        self.max_length = max_length
        self.lower_case = lower_case
        probe = tokenizer("a", return_special_tokens_mask=True)
        special = probe["special_tokens_mask"]
        self._prefix = probe["input_ids"][: special.index(0)]
        self._suffix = probe["input_ids"][len(special) - special[::-1].index(0) :]

    def encode(self, document: Document, *, given_spans: bool = False) -> list[Window]:
        """A text's windows: none for a blank text. With `given_spans`, they carry its components."""
        words, windows = self._split(document["text"], skip_title=self.skip_title and not given_spans)
        if given_spans:
            for index, problem in place_components(document, words, windows).items():
                if problem in (OVERLAPPING, WORDLESS):
                    raise InputError(f"Component {index} can't be used as a given span: no {problem}.")
        return windows

    def encode_gold(self, document: Document) -> tuple[list[Window], Counter[str]]:
        """Windows for training, and a count of the annotations that they can't express."""
        words, windows = self._split(document["text"], skip_title=self.skip_title)
        problems = Counter(place_components(document, words, windows).values())
        component_ids = [self._type_id(component) for component in document["components"]]
        relation_ids = {label: index for index, label in enumerate(self.relation_labels)}
        return windows, problems + place_labels(document, windows, component_ids, relation_ids)

    def pad(self, windows: Sequence[Window], *, spans: bool = False, labels: bool = False) -> dict[str, np.ndarray]:
        """Pad windows into a batch. Everything but `input_ids` and its mask is padded with -1.

        `word_starts` and `word_ends` are (batch, words). `spans` is (batch, spans, 2), with each span's first
        and last word; `span_labels` is (batch, spans), and `links` (batch, source, target). Where paragraphs are
        read in context, `word_places` is (batch, words, flags), padded with 0.
        """
        batch = {
            "input_ids": _pad([window.input_ids for window in windows], self.tokenizer.pad_token_id or 0),
            "attention_mask": _pad([[1] * len(window.input_ids) for window in windows], 0),
            "word_starts": _pad([window.word_starts for window in windows], -1),
            "word_ends": _pad([window.word_ends for window in windows], -1),
        }
        if self.unit == IN_CONTEXT:
            batch["word_places"] = np.zeros((*batch["word_starts"].shape, len(Place._fields)), dtype=np.int64)
            for row, window in enumerate(windows):
                batch["word_places"][row, : len(window.places)] = window.places or 0
        if spans or labels:
            edges = [_pad([[span[side] for span in window.spans] for window in windows], -1) for side in (0, 1)]
            batch["spans"] = np.stack(edges, axis=-1)
        if labels:
            batch["span_labels"] = _pad([window.span_labels for window in windows], -1)
            batch["links"] = np.full((*batch["span_labels"].shape, batch["spans"].shape[1]), -1, dtype=np.int64)
            for row, window in enumerate(windows):
                for source, target, label in window.links:
                    batch["links"][row, source, target] = label
        return batch

    def make_document(self, document: Document, windows: Sequence[Window], graph: Any) -> Document:
        """`document` with a graph over its characters. A component that it had there keeps its attributes."""
        own = {component["start"]: component.get("attributes", {}) for component in document["components"]}
        result: Document = {key: document[key] for key in ("id", "text") if key in document}
        result["components"] = []
        for span in graph.spans:
            kind = self.component_types[span.label]
            component = {"start": span.first, "end": span.last + 1, "label": kind["label"]}
            component.update(text=document["text"][span.first : span.last + 1], score=round(span.score, _SCORE_DIGITS))
            if attributes := own.get(span.first, {}) | kind.get("attributes", {}):
                component["attributes"] = attributes
            result["components"].append(component)
        result["relations"] = [
            {"source": link.source, "target": link.target, "label": self.relation_labels[link.label]}
            | {"score": round(link.score, _SCORE_DIGITS)}
            for link in graph.links
        ]
        flags = [flag for flag in document.get("flags", []) if flag != "windowed"]
        if any(window.cut_after for window in windows):
            flags.append("windowed")
        if flags:
            result["flags"] = flags
        if "meta" in document:
            result["meta"] = document["meta"]
        return result

    def _set_tokenizer(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer

    def _split(self, text: str, *, skip_title: bool) -> tuple[list[Word], list[Window]]:
        token_ids, words = split_words(
            check_text(text), self.tokenizer, show_breaks=UNITS[self.unit], lower_case=self.lower_case
        )
        units = split_paragraphs(words) if self.unit == "paragraph" else [words]
        places = list(find_places(words)) if self.unit == IN_CONTEXT else []
        if skip_title and len(units) > 1:
            words, units = words[len(units[0]) :], units[1:]
        return words, [
            window
            for unit in units
            for window in make_windows(
                token_ids, unit, prefix=self._prefix, suffix=self._suffix, max_length=self.max_length, places=places
            )
        ]

    def _type_id(self, component: dict[str, Any]) -> int:
        learned = {name for kind in self.component_types for name in kind.get("attributes", {})}
        return self.component_types.index(component_type(component, learned))


def component_type(component: dict[str, Any], learned_attributes: set[str]) -> dict[str, Any]:
    """A component's label, with the attributes to learn folded in."""
    attributes = component.get("attributes", {})
    learned = {name: attributes[name] for name in sorted(learned_attributes & attributes.keys())}
    return {"label": component["label"], **({"attributes": learned} if learned else {})}


def _pad(rows: Sequence[Sequence[int]], value: int) -> np.ndarray:
    width = max(1, *map(len, rows))
    return np.array([[*row, *[value] * (width - len(row))] for row in rows], dtype=np.int64)
