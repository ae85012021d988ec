"""Lenient matching: move predicted spans onto the gold spans that they mostly cover."""

from gmam.scoring.items import Span, span
from processing.documents import Document, InputError


def align_components(gold: Document, predicted: Document, overlap: float) -> dict[int, int]:
    """Map predicted components to gold ones, one to one, the closest first.

    Two spans qualify when they share some characters, and at least `overlap` of the longer span's.
    """
    candidates = [
        (-share, found["label"] != expected["label"], predicted_index, gold_index)
        for predicted_index, found in enumerate(predicted["components"])
        for gold_index, expected in enumerate(gold["components"])
        if (share := _shared(span(found), span(expected))) > 0 and share >= overlap
    ]
    alignment: dict[int, int] = {}
    for *_, predicted_index, gold_index in sorted(candidates):
        if predicted_index not in alignment and gold_index not in alignment.values():
            alignment[predicted_index] = gold_index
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


def _shared(one: Span, other: Span) -> float:
    return (min(one[1], other[1]) - max(one[0], other[0])) / max(one[1] - one[0], other[1] - other[0])
