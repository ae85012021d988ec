"""The words of a request that matter when it is compared with another."""

import re
from collections.abc import Iterable

from gmam.screening.text import split_words

_OPENERS = re.compile(
    r"(?:\W*(?:"
    r"(?:and|but|so|also|or|plus|yes|please|because|since|therefore|thus|however|finally|lastly|firstly"
    r"|secondly|thirdly|additionally|furthermore|moreover|personally|honestly|again|that said|in addition"
    r"|above all|if nothing else|at (?:a minimum|the very least)|in short|in other words"
    r"|in my (?:opinion|view)|for (?:this|these) reasons?)(?=[ ,])"
    r"|(?:first|second|third|last),"
    r"|(?:i|we) (?:\w+ly |also |do |would )*(?:think|believe|feel|agree|suggest|recommend|propose)"
    r"(?: that\b|(?= (?!with|to|about|against)))"
    r"|(?:i|we) (?:\w+ly |also |would )*(?:urge|ask|implore|encourage|call (?:up)?on)"
    r" (?:(?!not |never )\w+ ){1,4}?to\b"
    r"|\(?(?:\d{1,2}|[a-z])[.)](?= )"
    r"))*[ ,:;.*•–—-]*",
    re.IGNORECASE,
)
_ADDRESSEE = re.compile(
    r"(?:the (?:council|agency|department|government|commission|committee|board|(?-i:[A-Z]{3,5}))|you)"
    r" (?:should|must|ought to|needs? to)(?P<negation> not|n['’]t)? (?!(?:not )?(?:be|have)\b|not\b)",
    re.IGNORECASE,
)
_CLOSERS = re.compile(r"(?:[;,] (?:and|or|please))?[ .,;:!?]{0,20}$", re.IGNORECASE)
_BACK_REFERENCE = re.compile(
    r"^(?:this|that|these|those|it) (?:type|kind|sort|practice|should|must|needs?|has|is|would)\b"
    r"(?! be \w+ (?:to|for|that)\b)"
    r"|^the same\b|\b(?:this|that|these) (?:issues?|problems?|practices?|matters?|things)\b"
    r"|\b(?:this|that|so)\.$",
    re.IGNORECASE,
)
_OPEN_ENDED = re.compile(
    r"\b(?:chang|alter|adjust|amend|revis|review|reform|updat|rethink|reconsider|address|decid|look|differ"
    r"|something)",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"no|not|never|nor|neither|none|cannot|without|\w+n't|(?:do|does|should|ca|wo)nt")
_SIDE = re.compile(
    "support|oppose|favou?r|against|agree|disagree|approve|reject|adopt|withdraw|allow|ban|prohibit"
    "|keep|stop|end|scrap|open|close|raise|lower|increase|decrease|reduce|more|less|fewer"
)
_DENIED_VERB = re.compile(r"(?:\bnot|n['’]t|\bnever) (?:(?:be|to|have|able|ever|\w+ly) )*(\w+)", re.IGNORECASE)
_FORBIDS = re.compile(r"\b(?:ban|bar|prohibit|forbid|illegal|outlaw|prevent|stop|end\b)", re.IGNORECASE)
_NAME = re.compile(r"(?<=\w )[A-Z][a-z]+\b(?!['’])")
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\b\d+\b")
_EMPTY_WORD = re.compile(
    "a|an|the|this|that|these|those|it|its|they|them|their|there|he|she|him|her|his|we|us|our|you|your|i|my|me"
    "|is|are|be|been|being|was|were|do|does|done|did|have|has|should|must|would|could|can|will|shall|needs?"
    "|ought|to|of|for|in|on|at|by|with|about|as|and|or|if|so|all|any|also|too|really|just|very|something"
    "|anything|same|such|way|practice|things?|made|make|happen|allowed|legal|illegal|stopped|banned|prohibited"
    "|required|changed?|fix|fixed|addressed|considered|case|true|apply|think|believe|exist"
)


def core_wording(text: str) -> str:
    """`text` as a plain sentence, without "Also, I think that", "We urge you to" or "The council should"."""
    core = _OPENERS.sub("", text, count=1)
    if addressee := _ADDRESSEE.match(core):
        core = ("Do not " if addressee["negation"] else "") + core[addressee.end() :]
    core = _CLOSERS.sub("", core, count=1) or text
    core = core.lower() if core.isupper() else core
    return f"{core[:1].upper()}{core[1:]}."


def stance_words(words: Iterable[str]) -> list[str]:
    """The negations and side-taking words among `words`, in a form that can be compared."""
    plain = ("not" if _NEGATION.fullmatch(word) else word for word in words)
    return sorted(word for word in plain if word == "not" or _SIDE.fullmatch(word))


def is_negated(text: str) -> bool:
    return any(map(_NEGATION.fullmatch, split_words(text)))


def plainly_differ(first: str, second: str) -> bool:
    """Differences that the entailment model overlooks: one denies the other's verb, or each has its own name
    or number, as in "Close Elm School" and "Close Oak School"."""
    ours, theirs = _found(_WORD, first), _found(_WORD, second)
    for pattern in (_NAME, _NUMBER):
        if _found(pattern, first) - theirs and _found(pattern, second) - ours:
            return True
    return any(
        _found(_DENIED_VERB, denial) & words and not is_negated(other) and not _FORBIDS.search(other)
        for denial, other, words in [(first, second, theirs), (second, first, ours)]
    )


def _found(pattern: re.Pattern[str], text: str) -> set[str]:
    return {word.casefold().removesuffix("s") for word in pattern.findall(text)}


def is_open_ended(wording: str) -> bool:
    """True for "Change the hours", which opposite requests both imply."""
    return bool(_OPEN_ENDED.search(wording))


def refers_back(wording: str) -> bool:
    """True for "The same should apply to landlords", which any request about landlords seems to imply."""
    return bool(_BACK_REFERENCE.search(wording))


def subject_words(text: str) -> set[str]:
    """What a text is about. "This should be stopped" has no such word, and means something else in every comment."""
    return {word for word in split_words(text) if not _EMPTY_WORD.fullmatch(word) and not stance_words([word])}
