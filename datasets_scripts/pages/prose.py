"""Pages as one text, in which nothing stands in the middle of a sentence."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from datasets_scripts.pages.fragments import Fragment, Page, Typesetting, measure
from datasets_scripts.pages.furniture import Furniture, find_furniture
from datasets_scripts.pages.order import reading_order

_FINISHED = re.compile(r"[.!?:;。][\"”’')\]]*\s?\d{0,3}$")
_BROKEN_WORD = re.compile(r"(?<!\S)(\S*[^\W\d_])([-\xad\u2010])\n(\w+)")
_NEVER_JOINED = {"self", "well", "non"}
_CONJUNCTIONS = {"and", "or", "und", "oder"}  # as in "pre- and post-war"


def running_text(pages: list[Page]) -> tuple[str, list[int]]:
    """The text, with the notes that would cut a sentence at its end; and the numbers of the pages that have none."""
    typesetting = measure(pages)
    furniture = find_furniture(pages, typesetting)
    bodies = [[fragment for fragment in page.fragments if fragment not in furniture.certain] for page in pages]
    page_of = {fragment: index for index, body in enumerate(bodies) for fragment in reading_order(body, typesetting)}

    cutting = set(_interruptions(page_of, furniture, typesetting))
    running = furniture.suspects - furniture.lone_footers
    proven = {_without_numbers(fragment) for fragment in cutting & running}
    kept = [each for each in page_of if each not in running or _without_numbers(each) not in proven]
    body, notes = ([each for each in kept if (each in cutting) == is_note] for is_note in (False, True))
    text = "\n\n".join(_join(part, page_of, typesetting) for part in (body, notes) if part)
    return _mend_words(text), [number for number, fragments in enumerate(bodies, 1) if not fragments]


def _without_numbers(fragment: Fragment) -> str:
    return re.sub(r"\d+", "", fragment.text)


def _interruptions(page_of: dict[Fragment, int], furniture: Furniture, typesetting: Typesetting) -> Iterator[Fragment]:
    """Notes, captions, stamps and suspected furniture between two halves of a sentence."""

    def is_aside(fragment: Fragment) -> bool:
        return fragment in furniture.suspects or fragment.is_turned or typesetting.is_small(fragment)

    def are_apart(one: Fragment, other: Fragment) -> bool:
        return one.is_turned or other.is_turned or page_of[one] != page_of[other] or typesetting.are_apart(one, other)

    runs = [(aside, list(run)) for aside, run in groupby(page_of, is_aside)]
    for (_, before), (aside, run), (_, after) in zip(runs, runs[1:], runs[2:], strict=False):
        last, first = before[-1], after[0]
        if not aside or _FINISHED.search(last.text) or not (are_apart(last, run[0]) and are_apart(run[-1], first)):
            continue
        if page_of[last] != page_of[run[0]] and run[0].text[0].islower():
            continue  # The sentence itself goes on in smaller type.
        # A capital may open a sentence or only a name, so it is trusted just at the foot of a page.
        is_foot = page_of[last] == page_of[run[-1]] != page_of[first]
        if first.text[0].islower() or (is_foot and last.text.split()[-1].islower()):
            yield from run


def _join(fragments: list[Fragment], page_of: dict[Fragment, int], typesetting: Typesetting) -> str:
    pieces = [fragments[0].text]
    for last, fragment in pairwise(fragments):
        on_one_page = page_of[last] == page_of[fragment]
        runs_on = fragment.text[0].islower() and not _FINISHED.search(last.text)
        if on_one_page and fragment.is_level_with(last) and not last.text.endswith(("-", "\xad")):
            pieces.append(" ")
        elif on_one_page and not runs_on and fragment.y > last.y and typesetting.are_apart(last, fragment):
            pieces.append("\n\n")
        else:
            pieces.append("\n")
        pieces.append(fragment.text)
    return "".join(pieces)


def _mend_words(text: str) -> str:
    """Join the words that a line's end broke. The hyphen stays where the text shows that it belongs."""
    words = set(re.findall(r"\w+(?:-\w+)*", _BROKEN_WORD.sub(" ", text).lower()))

    def mend(match: re.Match[str]) -> str:
        head, hyphen, tail = match.groups()
        if tail in _CONJUNCTIONS and (head + tail).lower() not in words:
            return match[0]
        stem = re.split(r"\W", head)[-1].lower()
        is_compound = (
            f"{stem}-{tail}" in words
            or stem in _NEVER_JOINED
            or (min(len(stem), len(tail)) > 3 and {stem, tail} <= words)
        )
        is_hard = not tail[0].islower() or re.search("[-/]", head) or is_compound
        return head + ("-" if hyphen != "\xad" and is_hard and (stem + tail).lower() not in words else "") + tail

    return _BROKEN_WORD.sub(mend, text)
