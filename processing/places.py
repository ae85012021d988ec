"""Where each word stands in its paragraph and its text. In an essay, that says much about a component's role."""

from collections.abc import Iterator
from typing import NamedTuple

from .words import Breaks, Word

IN_CONTEXT = "paragraph-in-context"
# What a model may read at once, and which line breaks it is shown there.
UNITS: dict[str, Breaks] = {"document": "unpunctuated", "paragraph": "none", IN_CONTEXT: "all"}


class Place(NamedTuple):
    opens_paragraph: bool  # first, since a model counts paragraphs by it
    in_first_sentence: bool
    in_last_sentence: bool
    in_first_paragraph: bool
    in_second_paragraph: bool  # under a title, the introduction
    in_last_paragraph: bool


def split_paragraphs(words: list[Word]) -> list[list[Word]]:
    paragraphs: list[list[Word]] = []
    for word in words:
        if word.starts_paragraph or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(word)
    return paragraphs


def find_places(words: list[Word]) -> Iterator[Place]:
    paragraphs = split_paragraphs(words)
    for number, paragraph in enumerate(paragraphs):
        breaks = [index for index, word in enumerate(paragraph) if index and word.starts_sentence]
        second, last = (breaks[0], breaks[-1]) if breaks else (len(paragraph), 0)
        for index in range(len(paragraph)):
            yield Place(
                index == 0, index < second, index >= last, number == 0, number == 1, paragraph is paragraphs[-1]
            )
