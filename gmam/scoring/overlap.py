"""Lenient matching: move predicted spans onto the gold spans that they mostly cover."""

from collections.abc import Iterator

from gmam.scoring.items import Span, span
from processing.documents import Document, InputError


def align_components(gold: Document, predicted: Document, overlap: float) -> dict[int, int]:
    """Map predicted components to gold ones, one to one, the closest first.

    Two spans qualify when they share some characters, and at least `overlap` of the longer span's.
    """
    candidates = [
        (-share, found["label"] != expected["label"], predicted_index, gold_index)
        for gold_index, predicted_index in _overlapping(gold, predicted)
        for expected, found in [(gold["components"][gold_index], predicted["components"][predicted_index])]
        if (share := _shared(span(found), span(expected))) >= overlap
    ]
    alignment: dict[int, int] = {}
    taken = set()
    for *_, predicted_index, gold_index in sorted(candidates):
        if predicted_index not in alignment and gold_index not in taken:
            alignment[predicted_index] = gold_index
            taken.add(gold_index)
    return alignment


def snap_to_gold(gold: Document, predicted: Document, overlap: float) -> Document:
    """A copy of `predicted` whose aligned components have gold's offsets, ready for any exact scorer."""
    if not 0 < overlap <= 1:
        raise InputError(f"the overlap must be above 0 and at most 1, not {overlap}.")
    components = list(predicted["components"])
    for predicted_index, gold_index in align_components(gold, predicted, overlap).items():
        start, end = span(gold["components"][gold_index])
        components[predicted_index] = {**components[predicted_index], "start": start, "end": end}
    return {**predicted, "components": components}


def _overlapping(gold: Document, predicted: Document) -> Iterator[tuple[int, int]]:
    """The pairs of a gold and a predicted component that share a character, in one sweep over the text."""
    spans = [
        (*span(component), side, index)
        for side, document in enumerate((gold, predicted))
        for index, component in enumerate(document["components"])
    ]
    open_ends: list[dict[int, int]] = [{}, {}]
    for start, end, side, index in sorted(spans):
        others = open_ends[1 - side] = {other: stop for other, stop in open_ends[1 - side].items() if stop > start}
        yield from ((other, index) if side else (index, other) for other in others)
        open_ends[side][index] = end


def _shared(one: Span, other: Span) -> float:
    return (min(one[1], other[1]) - max(one[0], other[0])) / max(one[1] - one[0], other[1] - other[0])
