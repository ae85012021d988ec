"""What a column's name says of its cells."""

import re
from itertools import pairwise

_JUDGED_LENGTH = 1_000
_TEXT_WORDS = {
    *("text", "body", "comment", "response", "answer", "feedback", "message", "content", "review", "essay", "view"),
    *("submission", "remark", "opinion", "argument", "statement", "suggestion", "thought", "idea"),
    *("kommentar", "stellungnahme", "meinung", "commentaire", "avi", "comentario", "opinión"),
}
_TEXT_QUALIFIERS = {"full", "free", "public", "your", "user", "general", "raw", "additional", "any", "other"}
_ID_WORDS = {"id", "uuid", "guid", "identifier", "ref", "reference", "key", "no", "nr", "number", "#"}
# What an id may number. Whatever else is numbered may be a person: a student, a passport, a mobile.
_RECORD_WORDS = _TEXT_WORDS | {
    *("respondent", "entry", "record", "row", "item", "document", "doc", "case", "form", "survey", "letter"),
    *("post", "tweet", "proposal", "petition", "contribution", "representation", "rep", "ticket", "object"),
    *("tracking", "receipt", "serial", "unique", "internal", "our", "participant", "sample", "article", "file"),
}
_TITLE_WORDS = {"title", "subject", "agent"}  # A browser's user agent is as wordy as a title.
_LABEL_WORDS = _TITLE_WORDS | {
    *("url", "link", "file", "attachment", "date", "timestamp", "status", "category"),
    *("name", "surname", "author", "email", "phone", "age", "gender", "occupation", "job", "role"),
    *("organization", "organisation", "company", "employer"),
    *("address", "street", "ward", "town", "city", "county", "country", "postcode", "location"),
}
_FILLERS = {"what", "is", "s", "your", "the", "of", "please", "enter", "optional", "if", "any", "applicable"}
_STAFF_WORDS = {"official", "officer", "staff", "admin", "moderator", "moderation", "analyst", "internal", "our"}
_DERIVED_WORDS = {"translation", "translated", "summary", "note", "reply"}
_LANGUAGE = re.compile(r"(?:[/_.]| \()(?:en|es|ca|eu|gl|fr|de|it|pt|nl|sv|fi|pl|cy)\)?$", re.IGNORECASE)
_COLUMN_NUMBER = re.compile(r" \(column \d+\)$")
_ABOUT_THE_WRITER = re.compile(r"\b(?:how did you (?:hear|find out|learn)|where do you (?:live|work))\b", re.IGNORECASE)
_PROMPT = re.compile(
    r"[?？]|:\s*$|^\W*(?:\w?\d\S*\s+)?(?:"
    r"(?:(?:what|which|why|how)(?: \w+){0,2} (?:do|does|should|would|could|is your|are your)|do you)\b[^.!]*$"
    r"|(?:if .{0,80} please |please )?(?:tell us|explain|describe|specify|say (?:what|why|how))\b"
    r"|(?:if .{0,80} please |please )?(?:give|provide|share|add|enter|use)\b.{0,80}\b(?:your|any|below)\b)",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(r"\bwhy\b|\bwhat\b.*\b(?:should|would|want|think|change)\b", re.IGNORECASE)
_TOPIC_WORDS = {"on", "about", "regarding", "for", "to", "of", "and", "or", "zu", "zum", "zur", "sur", "sobre"}


def name_words(name: str) -> list[str]:
    """The words of a name, in lower case and singular. `attributes.commentTexts` gives comment and text."""
    name = without_language(_COLUMN_NUMBER.sub("", name[:_JUDGED_LENGTH].strip()))
    if " " not in name:
        name = name.rstrip(".").rpartition(".")[2]
    words = re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return [re.sub(r"(?<=\w[^su])s$", "", word) for word in words]


def without_language(name: str) -> str:
    return _LANGUAGE.sub("", name)


def names_text(name: str) -> bool:
    """Such as `Comment` or `Your feedback`, and nothing more."""
    words = set(name_words(name)) - _TEXT_QUALIFIERS
    return bool(words) and words <= _TEXT_WORDS


def heads_text(name: str) -> bool:
    """Such as `Your views on the plan`, but not `Your idea is bad`."""
    words = [*name_words(name), "on"][:5]
    return any(word in _TEXT_WORDS | {"reason"} and following in _TOPIC_WORDS for word, following in pairwise(words))


def invites_text(name: str) -> bool:
    """A heading for texts, or an open question."""
    return heads_text(name) or (asks(name) and bool(_OPEN_QUESTION.search(name[:_JUDGED_LENGTH])))


def asks(name: str) -> bool:
    """A question or an instruction."""
    return bool(_PROMPT.search(name[:_JUDGED_LENGTH]))


def names_number(name: str) -> bool:
    words = name_words(name)
    return 0 < len(words) <= 4 and (words[-1] in _ID_WORDS or words[0] == "id")


def names_id(name: str) -> bool:
    return names_number(name) and set(name_words(name)) <= _ID_WORDS | _RECORD_WORDS


def names_label(name: str) -> bool:
    """Whether the cells say who wrote or what about: `Title`, `What is your name?`, but not `Issue to address`."""
    words = [word for word in name_words(name.rpartition(" - ")[2]) if word not in _FILLERS]
    is_label = 0 < len(words) <= 2 and (words[-1] in _LABEL_WORDS or words[0] == "name")
    return is_label or bool(_ABOUT_THE_WRITER.search(name))


def names_wordy_label(name: str) -> bool:
    """Whether a label's cells may read like prose, and still be no answers."""
    return bool(_ABOUT_THE_WRITER.search(name) or _TITLE_WORDS.intersection(name_words(name)))


def names_other_writer(name: str) -> bool:
    """Whether the cells may be a translator's or an official's words, not the respondent's."""
    words = name_words(name)
    is_response_of = len(words) == 2 and words[1] == "response" and words[0] not in _TEXT_QUALIFIERS | _TEXT_WORDS
    return is_response_of or (
        len(words) <= 4 and not asks(name) and not (_STAFF_WORDS | _DERIVED_WORDS).isdisjoint(words)
    )
