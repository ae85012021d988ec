import numpy as np
import pytest

from gmam.analysis.codebook import CodebookEntry
from gmam.analysis.theme_passages import find_sentences
from gmam.analysis.theme_words import stems
from gmam.analysis.themes import _merge_namesakes, find_themes

SUBJECTS = {
    "bus": [
        "The bus service stops too early in the evening.",
        "We need a better bus service on Sundays.",
        "Bus fares are too high for such a poor bus service.",
        "My bus is late most mornings.",
        "Run more buses to the hospital.",
        "The bus service to the villages was cut last year.",
    ],
    "library": [
        "Keep the library open on Saturdays.",
        "The library needs new books for children.",
        "Our library has too few quiet desks.",
        "Please don't close the branch library.",
        "Fines at the library put off poor readers.",
        "The library should lend more e-books.",
    ],
    "dog": [
        "Dog owners never clean up after their dogs.",
        "Dogs should be kept on a lead.",
        "A loose dog bit my son last week.",
        "Fine the dog owners who leave a mess.",
        "Barking dogs keep the whole street awake.",
        "Dog owners need a fenced field for their dogs.",
    ],
    "rent": [
        "Landlords raise the rent every year.",
        "High rents are driving young tenants away.",
        "Cap the rent that landlords can charge.",
        "Half my wage goes on rent.",
        "Tenants need protection from bad landlords.",
        "The rent for a small flat has doubled.",
    ],
}
OPENINGS = ["Dear Councillors,", "Hello, my name is Ann Example.", "I am a retired plumber.", "Good afternoon,"]
CLOSINGS = ["Thank you for your time.", "Many thanks for reading this.", "Yours sincerely,\nJo Sample", "Best regards"]
SENTENCES = [(subject, sentence) for subject, own in SUBJECTS.items() for sentence in own]
TEXTS = [
    f"{OPENINGS[number % 4]}\n\n{sentence}\n\n{CLOSINGS[number // 2 % 4]}"
    for number, (_, sentence) in enumerate(SENTENCES)
]
BOTH = "The last bus leaves before six. Also, the library has hardly any books."
STRAY = "Quantum computers will break encryption."
CODEBOOK = [
    CodebookEntry("Public transport", "Buses, routes and fares"),
    CodebookEntry("Libraries"),
    CodebookEntry("Pets", "Dogs and their owners"),
    CodebookEntry("Housing", "Rents, landlords and tenants"),
    CodebookEntry("Flooding", "Rivers, drains and storms"),
]


@pytest.fixture(scope="module")
def themes_of(meaning):
    """`find_themes` on texts, with each vector computed once."""
    known = {}

    class Remembering:
        def embed(self, texts):
            if new := [text for text in texts if text not in known]:
                known.update(zip(new, meaning.embed(new), strict=True))
            return np.stack([known[text] for text in texts])

    return lambda texts, codebook=None: find_themes(
        {index: {"text": text} for index, text in enumerate(texts)}, Remembering(), codebook
    )


def said(theme):
    return {passage.text for passage in theme.passages}


def test_found_themes_keep_subjects_apart_and_leave_out_courtesies_and_strays(themes_of):
    themes = themes_of([*TEXTS, STRAY])
    for theme in themes:
        assert any(said(theme) <= set(own) for own in SUBJECTS.values()), theme
        assert len(theme.name.split()) <= 5
        assert all(part in " ".join(said(theme)).lower() for part in theme.name.lower().split(" and "))
    for subject, own in SUBJECTS.items():
        assert any(subject in theme.name.lower() and len(said(theme) & set(own)) >= 4 for theme in themes), themes
    assert len({theme.name.lower() for theme in themes}) == len(themes)


def test_the_order_of_comments_changes_nothing(themes_of):
    assert [(each.name, said(each)) for each in themes_of(TEXTS)] == [
        (each.name, said(each)) for each in themes_of(TEXTS[::-1])
    ]


def test_a_form_letter_gets_a_theme_and_bends_no_other(themes_of):
    letter = "The airport's night flights must end."
    once, (largest, *others) = themes_of([*TEXTS, letter]), themes_of([*TEXTS, *[letter] * 1000])
    assert (said(largest), len(largest.documents)) == ({letter}, 1000)
    assert [said(each) for each in others] == [said(each) for each in once]


def test_a_codebook_keeps_its_entries_and_a_comment_may_have_several(themes_of):
    texts = [*TEXTS, BOTH, STRAY]
    themes = themes_of(texts, CODEBOOK)
    assert [theme.name for theme in themes] == [entry.name for entry in CODEBOOK]
    assert [theme.documents for theme in themes] == [
        [*range(6), 24],
        [*range(6, 12), 24],
        [*range(12, 18)],
        [*range(18, 24)],
        [],
    ]
    assert all(texts[each.document][each.start : each.end] == each.text for one in themes for each in one.passages)


def test_examples_define_a_theme_whatever_its_name(themes_of):
    (theme,) = themes_of(TEXTS, [CodebookEntry("Item 7", examples=tuple(SUBJECTS["library"][:5]))])
    assert said(theme) == set(SUBJECTS["library"])


def test_one_entry_takes_a_subject_that_all_comments_share(themes_of):
    assert themes_of(SUBJECTS["bus"], CODEBOOK[:1])[0].documents == [*range(6)]


@pytest.mark.parametrize("texts", [[], [""], ["?!", "42"], ["Thank you."], ["The bus is late."], ["It is.", "No."]])
def test_next_to_nothing_has_no_themes(themes_of, texts):
    assert themes_of(texts) == []
    assert [bool(theme.passages) for theme in themes_of(texts, CODEBOOK[:2])] == ["bus" in "".join(texts), False]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "Dr. Doe left the U.S. in May.It cost $2.5m. Why?",
            ["Dr. Doe left the U.S. in May.", "It cost $2.5m.", "Why?"],
        ),
        ("<p>Fish &amp; chips</p><p>A line that was\nwrapped.</p>", ["Fish & chips", "A line that was wrapped."]),
        ("1. More trees.\n2. See https://example.org/a", ["More trees.", "See"]),
        ("公交车太少。图书馆很好。", ["公交车太少。", "图书馆很好。"]),
        ("word " * 150, [" ".join(["word"] * count) for count in (100, 50)]),
    ],
)
def test_sentences(text, sentences):
    assert [wording for *_, wording in find_sentences(text)] == sentences


def test_a_word_is_grammar_only_in_its_own_language():
    assert stems("The right to die at the ER") == ["right", "die", "er"]
    assert stems("Die Stadt soll den Bus erhalten") == ["stadt", "bu", "erhal"]


def test_themes_that_a_reader_could_not_tell_apart_are_one(meaning):
    rows = {"Tech companies": [2, 0], "Bus fares": [1], "Technology companies": [0, 3]}
    merged = _merge_namesakes([((name, ""), np.array(own)) for name, own in rows.items()], meaning)
    assert {name: own.tolist() for (name, _), own in merged} == {"Tech companies": [2, 0, 3], "Bus fares": [1]}
