"""The text that int8 reads once, to learn which channels run large. Those depend on the model, hardly on the text."""

from processing.documents import Document

_TEXT = (
    "I think the town should keep the late bus, because many of us work until 11 and can't afford a taxi. "
    'My neighbour was told "use a bike" - really? Last year the fare rose by 20% (see www.example.org), but the '
    "service got worse; it is not fair, and it must change. Why not ask the people who depend on it? Thank you."
)


def probe_document() -> Document:
    """Its sentences are its components, so that any model can read it."""
    stops = [index + 1 for index in range(len(_TEXT)) if _TEXT[index : index + 2] in (". ", "? ")]
    components = [{"start": start, "end": end} for start, end in zip([0, *stops], stops, strict=False)]
    return {"text": _TEXT, "components": components}
