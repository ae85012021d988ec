"""The flags that a document gets once it has its graph."""

from collections.abc import Collection

from gmam.screening.language import ENGLISH, is_foreign
from gmam.screening.pointers import only_points_to_files
from gmam.screening.text import is_blank
from processing.documents import Document

ATTACHMENT_ONLY = "attachment-only"
NOT_ENGLISH = "not-english"
OTHER_LANGUAGE = "other-language"  # in its place, from a model that knows more than English, or no English
LANGUAGE_FLAGS = {NOT_ENGLISH, OTHER_LANGUAGE}


def flag(document: Document, languages: Collection[str] | None = ENGLISH) -> Document:
    """The document with the flags that it deserves now, from a model that knows `languages`. None is all of them."""
    if is_blank(document["text"]):
        points = ATTACHMENT_ONLY in document.get("flags", ()) or only_points_to_files(document)
        return with_flags(document, [ATTACHMENT_ONLY] * points)
    if only_points_to_files(document):
        return with_flags(document, [ATTACHMENT_ONLY])
    if languages and is_foreign(document["text"], languages):
        return with_flags(document, [NOT_ENGLISH if set(languages) == ENGLISH else OTHER_LANGUAGE])
    return with_flags(document, [])


def with_flags(document: Document, ours: list[str]) -> Document:
    flags = [each for each in document.get("flags", ()) if each not in (ATTACHMENT_ONLY, *LANGUAGE_FLAGS)] + ours
    return {key: value for key, value in {**document, "flags": flags}.items() if key != "flags" or flags}
