"""The words that show where an edit of a form letter is worth a model's look."""

import re
from collections.abc import Iterable

from gmam.screening.text import split_words

_NEGATION = re.compile(r"no|not|never|nor|neither|none|cannot|without|\w+n't|(?:do|does|should|ca|wo)nt")
_SIDE = re.compile(
    "support|oppose|favou?r|against|agree|disagree|approve|reject|adopt|withdraw|allow|ban|prohibit"
    "|keep|stop|end|scrap|open|close|raise|lower|increase|decrease|reduce|more|less|fewer"
)
_EMPTY_WORD = re.compile(
    "a|an|the|this|that|these|those|it|its|they|them|their|there|he|she|him|her|his|we|us|our|you|your|i|my|me"
    "|is|are|be|been|being|was|were|do|does|done|did|have|has|should|must|would|could|can|will|shall|needs?"
    "|ought|to|of|for|in|on|at|by|with|about|as|and|or|if|so|all|any|also|too|really|just|very|something"
    "|anything|same|such|way|practice|things?|made|make|happen|allowed|legal|illegal|stopped|banned|prohibited"
    "|required|changed?|fix|fixed|addressed|considered|case|true|apply|think|believe|exist"
)


def stance_words(words: Iterable[str]) -> list[str]:
    """The negations and side-taking words among `words`, in a form that can be compared."""
    plain = ("not" if _NEGATION.fullmatch(word) else word for word in words)
    return sorted(word for word in plain if word == "not" or _SIDE.fullmatch(word))


def subject_words(text: str) -> set[str]:
    """What a text is about. "This should be stopped" has no such word."""
    return {word for word in split_words(text) if not _EMPTY_WORD.fullmatch(word) and not stance_words([word])}
