"""What a corpus's labels mean to a summary: which components are requests."""

from collections.abc import Collection, Sequence

from processing.documents import Document, InputError

_CDCP_LABELS = {"policy", "value", "fact", "testimony", "reference"}


def choose_request_labels(documents: Sequence[Document], named: Collection[str] = ()) -> frozenset[str]:
    """The labels that mark a request. None at all means: whatever another component argues for."""
    present = {component["label"] for document in documents for component in document["components"]}
    if unknown := set(named) - present:
        raise InputError(f"no component is labelled {min(unknown)!r}. Give --request-label one of {sorted(present)}.")
    if named:
        return frozenset(named)
    return frozenset(["policy"] if "policy" in present or present <= _CDCP_LABELS else [])
