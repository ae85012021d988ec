"""Tells the words that carry a subject from those of grammar, in English, German, Spanish and French."""

from collections.abc import Sequence

from gmam.screening.text import split_words

_STEM_LENGTH = 5
_BEFORE_NOUNS = """
a an the this these those my our your their his her its more less fewer many much most some any all no every each
other another such enough several of for in on at by with from about into over under between through against without
toward towards among across around within like than as need needs want wants
"""
_BEFORE_VERBS = """
to will would can cannot could should shall must may might do does did not never please i we you they he she it who
which don't doesn't didn't won't can't wouldn't shouldn't dont also really just only let
"""
_OTHERS = """
and or but nor so if because since while when where why how what whom whose whether although though that then there
here me us them him is are was were be been being am has have had having done doing i'm i've it's that's we're they're
isn't aren't very too even still already again ever always often now yet up down out off away back after before during
until upon per via both either neither few lot lots own same one ones two something anything nothing everything
someone anyone everyone anybody everybody thing things way ways themselves itself ourselves myself however therefore
thus well yes etc get gets got getting make makes made making go goes going think believe especially actually
definitely totally simply
"""
_FOREIGN_BEFORE_NOUNS = """
der die das dem den des ein eine einen einem einer eines kein keine keinen mehr weniger alle allen jede jeder diese
dieser diesen dieses unsere unseren für von vom mit auf aus bei beim im zum zur durch gegen ohne über unter nach um
el la los las un una unos unas del al de en por para con sobre entre su sus este esta estos estas más menos todo
todos toda todas nuestro nuestra le les une du au aux dans sur avec sans pour par ce cet cette ces nos notre leur leurs
"""
_FOREIGN_BEFORE_VERBS = """
zu soll sollen sollte sollten muss müssen kann können nicht ich wir sie es er sich auch nur
se que debe deben debería puede pueden yo me lo ne pas je nous vous il ils elle qui doit doivent faut peut
"""
_FOREIGN_OTHERS = """
und oder aber wenn weil dass daß da als wie ist sind wird werden wurde sein haben gibt sehr noch schon dann immer uns
pero si porque como cuando donde ya muy es ser está están ha han hace hacer tiene tienen sería también así eso esto ni
et ou où mais donc comme quand est sont être ont été fait faire très aussi tout tous toutes c'est qu'il cela ça
"""
BEFORE_NOUNS = frozenset((_BEFORE_NOUNS + _FOREIGN_BEFORE_NOUNS).split())
BEFORE_VERBS = frozenset((_BEFORE_VERBS + _FOREIGN_BEFORE_VERBS).split())
_ENGLISH = frozenset((_BEFORE_NOUNS + _BEFORE_VERBS + _OTHERS).split())
_FOREIGN = frozenset((_FOREIGN_BEFORE_NOUNS + _FOREIGN_BEFORE_VERBS + _FOREIGN_OTHERS).split())
_ALL = _ENGLISH | _FOREIGN


def function_words(words: Sequence[str]) -> frozenset[str]:
    """Those of a text's language, since in English `die`, `UN` and `ER` are subjects."""
    is_foreign = len(words) > 2 and sum((word in _FOREIGN) - (word in _ENGLISH) for word in words) > 0
    return _ALL if is_foreign else _ENGLISH


def _stem(word: str) -> str:
    """Its first letters, which needs no dictionary: "economy" and "economic" are one."""
    return word.removesuffix("'s").removesuffix("s")[:_STEM_LENGTH]


def stems(text: str) -> list[str]:
    grammar = function_words(words := split_words(text))
    return [_stem(word) for word in words if len(word) > 1 and word not in grammar]
