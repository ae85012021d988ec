"""The pipeline's work, whatever runs the network: strings or documents in, documents out. It needs no torch."""

from array import array
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .batching import batches_by_length
from .documents import Document, InputError, make_document
from .tables import is_table, read_column, read_row, read_table, with_graphs
from .windows import Window

# Bounds on memory: what is read ahead to sort by length, and the scores kept for exact copies.
_LOOK_AHEAD_TOKENS = 16_384
_LOOK_AHEAD_TEXTS = 1024
_CACHED_WINDOWS = 4096

_OPTIONS_BY_STEP = ("given_spans", "num_beams", "threshold")  # of preprocess, forward and postprocess


@dataclass
class Encoded:
    """A document on its way: `preprocess` gives it windows, and `forward` the model's scores for each."""

    document: Document
    windows: list[Window]
    given_spans: bool
    scores: list[Any] = field(default_factory=list)


class Miner:
    """A string or a document gives a document; a list of them gives a list; a generator gives a generator.

    A batch of columns or a DataFrame comes back with the columns `components`, `relations` and `flags`.

    Keyword arguments, here or in a call:
        threshold: Drop links that score below this, in place of the model's own threshold.
        given_spans: Keep each document's own components, and only type and link them.
        num_beams: The beam width of a model that generates.
        batch_size: The most windows in a batch. By default batches are sized by their subwords.
    """

    processor: Any
    model: Any
    # The options that it was made with, under the names that a pipeline of transformers gives them.
    _batch_size: int | None
    _preprocess_params: dict[str, Any]
    _forward_params: dict[str, Any]
    _postprocess_params: dict[str, Any]

    def __call__(self, inputs: Any, **options: Any) -> Any:
        if is_table(inputs):
            return with_graphs(inputs, list(self.stream(read_table(inputs), **options)))
        if isinstance(inputs, Mapping):
            return next(self.stream([inputs], **options))
        if isinstance(inputs, str):  # always the same keys, as `Dataset.map` takes its columns from the first row's
            document = next(self.stream([inputs], **options))
            return document | {"flags": document.get("flags", [])}
        if not isinstance(inputs, Iterable) or isinstance(inputs, bytes):
            raise InputError(f"Expected a string, a document or a list of them, not {type(inputs).__name__}.")
        if isinstance(inputs, Iterator):
            return self.stream(inputs, **options)
        items = map(read_row, inputs) if hasattr(inputs, "column_names") else read_column(inputs)
        return list(self.stream(items, **options))

    def stream(
        self,
        inputs: Iterable[str | Mapping[str, Any]],
        *,
        batch_size: int | None = None,
        on_error: Callable[[InputError], None] | None = None,
        **options: Any,
    ) -> Iterator[Document]:
        """Predict lazily, in input order and bounded memory. With `on_error`, a bad input costs only itself."""
        before, during, after = self._sanitize_parameters(**options)
        self._check_given_spans(**before)
        cache: OrderedDict[Any, Any] = OrderedDict()
        for chunk in _look_ahead(self._encode_all(inputs, on_error, **before)):
            for scored in self._score_once_each(chunk, cache, batch_size, **during):
                yield self.postprocess(scored, **after)

    def _sanitize_parameters(self, **options: Any) -> Any:
        if unknown := options.keys() - _OPTIONS_BY_STEP:
            raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}.")
        options = {name: value for name, value in options.items() if value is not None}
        if not 0 <= options.get("threshold", 0) <= 1:
            raise InputError(f"The threshold must lie between 0 and 1, not {options['threshold']}.")
        if options.get("num_beams", 1) < 1:
            raise InputError(f"The number of beams must be 1 or more, not {options['num_beams']}.")
        return tuple({name: options[name]} if name in options else {} for name in _OPTIONS_BY_STEP)

    def preprocess(self, item: Any, place: str = "input", given_spans: bool | None = None) -> Encoded:
        given_spans = self._check_given_spans(given_spans)
        record = dict(item) if isinstance(item, Mapping) else {"text": item}
        if record.get("id") is not None:
            place = f"document {record['id']}"
        if given_spans and "components" not in record:
            raise InputError(f'{place}: given spans need a document with "components".')
        if not given_spans:
            record.update(components=[], relations=[])
        document = make_document(record, place)
        try:
            return Encoded(document, self.processor.encode(document, given_spans=given_spans), given_spans)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None

    def postprocess(self, scored: Encoded, threshold: float | None = None) -> Document:
        if threshold is None:
            threshold = self._postprocess_params.get("threshold")
        locations = [
            window.locate(scores.spans.tolist(), scored.document["components"])
            for window, scores in zip(scored.windows, scored.scores, strict=True)
        ]
        graph = self.model.decode(scored.scores, locations, given_spans=scored.given_spans, threshold=threshold)
        return self.processor.make_document(scored.document, scored.windows, graph)

    def _score(self, windows: list[Window], given_spans: bool, num_beams: int | None) -> list[Any]:
        """The network's scores for each window of a batch."""
        raise NotImplementedError

    def _batch_tokens(self) -> tuple[int, int]:
        """The most subwords in a batch, and the most with its padding."""
        raise NotImplementedError

    def _check_given_spans(self, given_spans: bool | None = None) -> bool:
        if given_spans is None:
            given_spans = self._preprocess_params.get("given_spans", False)
        if not (given_spans or self.model.config.finds_spans):
            raise InputError("This model finds no spans. Give it components, with the option for given spans.")
        return given_spans

    def _encode_all(
        self, inputs: Iterable[Any], on_error: Callable[[InputError], None] | None, given_spans: bool | None = None
    ) -> Iterator[Encoded]:
        for index, item in enumerate(inputs):
            try:
                yield self.preprocess(item, f"input {index}", given_spans)
            except InputError as error:
                if on_error is None:
                    raise
                on_error(error)

    def _score_once_each(
        self, chunk: list[Encoded], cache: OrderedDict[Any, Any], batch_size: int | None, num_beams: int | None = None
    ) -> list[Encoded]:
        windows = [window for encoded in chunk for window in encoded.windows]
        keys = [(array("I", w.input_ids + w.word_starts).tobytes(), tuple(w.spans), *w.places) for w in windows]
        unseen = list({key: window for key, window in zip(keys, windows, strict=True) if key not in cache}.items())
        lengths = [len(window.input_ids) for _, window in unseen]
        num_beams = num_beams or self._forward_params.get("num_beams")
        for batch in batches_by_length(lengths, *self._batch_tokens()):
            step = batch_size or self._batch_size or len(batch)
            for part in (batch[start : start + step] for start in range(0, len(batch), step)):
                found = self._score([unseen[index][1] for index in part], chunk[0].given_spans, num_beams)
                cache.update(zip((unseen[index][0] for index in part), found, strict=True))
        scores = iter([cache[key] for key in keys])
        for key in keys:
            cache.move_to_end(key)
        while len(cache) > _CACHED_WINDOWS:
            cache.popitem(last=False)
        return [replace(encoded, scores=[next(scores) for _ in encoded.windows]) for encoded in chunk]


def _look_ahead(documents: Iterator[Encoded]) -> Iterator[list[Encoded]]:
    chunk: list[Encoded] = []
    tokens = 0
    for encoded in documents:
        chunk.append(encoded)
        tokens += sum(len(window.input_ids) for window in encoded.windows)
        if tokens >= _LOOK_AHEAD_TOKENS or len(chunk) >= _LOOK_AHEAD_TEXTS:
            yield chunk
            chunk, tokens = [], 0
    if chunk:
        yield chunk
