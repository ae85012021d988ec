"""Lays a document's components and relations over its windows, and tells what doesn't fit."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence

from .documents import Document
from .windows import Window
from .words import Word

OVERLAPPING = "components that overlap an earlier or longer one"
WORDLESS = "components with no word of their own"
INSIDE_WORD = "components that start or end inside a word"
CUT = "components that no window holds whole"
LOST_END = "relations of a dropped component"
SELF_LINK = "relations from a component to itself"
SECOND_LABEL = "further relations on one pair"
TOO_FAR = "relations that no window or paragraph holds"

REMEDIES = {
    OVERLAPPING: "dropped",
    WORDLESS: "dropped",
    INSIDE_WORD: "moved to the word's edge",
    CUT: "learned in pieces",
    LOST_END: "dropped",
    SELF_LINK: "dropped",
    SECOND_LABEL: "dropped; the first label is used",
    TOO_FAR: "dropped",
}


def place_components(document: Document, words: list[Word], windows: list[Window]) -> dict[int, str]:
    """Fill in the windows' spans. Returns what went wrong, by component index."""
    components = document["components"]
    problems: dict[int, str] = {}
    placed: list[tuple[int, int, int]] = []
    taken_characters = taken_words = 0
    for index in sorted(range(len(components)), key=lambda i: (components[i]["start"], -components[i]["end"])):
        start, end = components[index]["start"], components[index]["end"]
        first = max(bisect_right(words, start, key=lambda word: word.end), taken_words)
        stop = bisect_left(words, end, key=lambda word: word.start)
        if start < taken_characters or first >= stop:
            problems[index] = OVERLAPPING if start < taken_characters else WORDLESS
            continue
        if (words[first].start, words[stop - 1].end) != (start, end):
            problems[index] = INSIDE_WORD
        placed.append((words[first].start, words[stop - 1].end, index))
        taken_characters, taken_words = end, stop

    whole = set()
    for window in windows:
        low = bisect_right(placed, window.words[0].start, key=lambda span: span[1])
        high = bisect_left(placed, window.words[-1].end, key=lambda span: span[0])
        for start, end, index in placed[low:high]:
            first = bisect_left(window.words, start, key=lambda word: word.start)
            last = bisect_right(window.words, end, key=lambda word: word.end) - 1
            window.spans.append((first, last))
            window.span_components.append(index)
            if (window.words[first].start, window.words[last].end) == (start, end):
                whole.add(index)
    problems.update({index: CUT for _, _, index in placed if index not in whole})
    return problems


def place_labels(
    document: Document, windows: list[Window], component_ids: Sequence[int], relation_ids: Mapping[str, int]
) -> Counter[str]:
    """Fill in the labels and links of windows that have their spans. Counts the relations left out."""
    problems: Counter[str] = Counter()
    placed = {index for window in windows for index in window.span_components}
    targets: dict[int, dict[int, int]] = {}
    for relation in document["relations"]:
        source, target = relation["source"], relation["target"]
        if source == target:
            problems[SELF_LINK] += 1
        elif source not in placed or target not in placed:
            problems[LOST_END] += 1
        elif target in targets.setdefault(source, {}):
            problems[SECOND_LABEL] += 1
        else:
            targets[source][target] = relation_ids[relation["label"]]

    unseen = {(source, target) for source in targets for target in targets[source]}
    for window in windows:
        positions = {index: position for position, index in enumerate(window.span_components)}
        window.span_labels = [component_ids[index] for index in positions]
        for source in positions:
            for target, label in targets.get(source, {}).items():
                if target in positions and window.can_link(positions[source], positions[target]):
                    window.links.append((positions[source], positions[target], label))
                    unseen.discard((source, target))
    problems[TOO_FAR] = len(unseen)
    return +problems
