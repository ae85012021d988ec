import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processing.words import split_words
from tests import tiny


def words_of(text):
    return [text[word.start : word.end] for word in split_words(text, tiny.tokenizer())[1]]


def model_reads(text):
    return tiny.tokenizer().decode(split_words(text, tiny.tokenizer())[0])[1:]


def test_punctuation_is_a_word_unless_it_shares_a_subword():
    assert words_of("Yes, it's (so).") == ["Yes", ",", "it", "'s", "(", "so", ")."]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("a   b\t\u00a0c", "a b c"),
        ("It&#39;s dry &amp; warm&nbsp;now", "It's dry & warm now"),
        ("Go<br/>Stop", "Go\nStop"),
        ('<span class="x"></span>Go <b>now</b>.', "Go now."),
        ("boats <5 m, and those >12 m. R&D &notable;", "boats <5 m, and those >12 m. R&D &notable;"),
        ("Stop &lt;b&gt;this&lt;/b&gt;", "Stop <b>this</b>"),
        ("See https://example.org/a?b=1&c. Then", "See __URL__. Then"),
        ("don’t “do” it", 'don\'t "do" it'),
        ("\ufeffsoft\u00adhyphen", "softhyphen"),
        (unicodedata.normalize("NFD", "café"), "café"),
        ("Dear council,\n\nKeep it\n- one\n- two", "Dear council,\nKeep it\n- one\n- two"),
        ("请看https://a.com/x我反对，太贵。", "请看__URL__我反对，太贵。"),
        (
            "Die Stadt muss den späten\nBus behalten, weil viele\nMenschen ihn brauchen.",
            "Die Stadt muss den späten Bus behalten, weil viele Menschen ihn brauchen.",
        ),
        ("Dear members of the council,\nKeep it.", "Dear members of the council,\nKeep it."),
        ("Buses\nThe late one should stay, as we need it.", "Buses\nThe late one should stay, as we need it."),
        ("Yours,\r\nThe secretary", "Yours,\nThe secretary"),
    ],
)
def test_what_the_model_reads(text, read):
    assert model_reads(text) == read


@pytest.mark.parametrize("newline", ["\n", "\r\n", " \n  "])
@pytest.mark.parametrize("width", [30, 41, 57, 72])
def test_a_line_wrap_is_a_space(width, newline):
    text = (
        "The ferry from North Quay should run until ten, because I and many Harbour Hospital nurses finish late. "
        "It carried 400 people a night in May, and on Fridays it was full."
    )
    assert model_reads(newline.join(textwrap.wrap(text, width))) == text


def test_special_tokens_in_a_text_stay_text():
    assert not {0, 1, 2} & set(split_words("End </s> here <s> and <pad>.", tiny.tokenizer())[0])
    assert model_reads("End </s> here") == "End </s> here"


def test_no_word_starts_or_ends_inside_an_entity_an_emoji_or_an_accent():
    assert words_of("a &amp; 👨‍👩‍👧 🇩🇪 e\u0301 你好") == ["a", "&amp;", "👨‍👩‍👧", "🇩🇪", "e\u0301", "你", "好"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text() | st.text(alphabet="ab. \n\r\x1c<>/&;#1'é\u0301\u200d\ud800"))
def test_words_are_ordered_in_the_text_and_in_the_subwords(text):
    ids, words = split_words(text, tiny.tokenizer())
    end, last_token = 0, -1
    for word in words:
        assert end <= word.start < word.end <= len(text)
        assert last_token < word.first_token <= word.last_token < len(ids)
        assert text[word.start : word.end] == text[word.start : word.end].strip()
        end, last_token = word.end, word.last_token
