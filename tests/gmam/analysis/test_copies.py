import json
import random
from pathlib import Path

import pytest

from gmam.analysis import copies
from gmam.analysis.copies import added_sentences
from gmam.analysis.dissent import Dissent

SAMPLE = Path(__file__).parents[2] / "samples" / "form-letters.jsonl"
TEXTS = [json.loads(line)["text"] for line in SAMPLE.read_text().splitlines()]
LETTER = TEXTS[0]


@pytest.fixture
def find_originals(meaning):
    return lambda texts: copies.find_originals(texts, Dissent(meaning).opposes)


def test_the_sample_is_one_letter_sent_five_times_and_a_rebuttal(find_originals):
    assert find_originals(TEXTS) == [0, 0, 0, 0, 0, 5]
    assert [added_sentences(text, LETTER) for text in TEXTS[2:5]] == [
        [],
        ["I have swum there for thirty years."],
        ["Please also fix the showers, because only one of them works."],
    ]


def test_the_letter_is_found_when_edited_copies_come_first(find_originals):
    assert find_originals([TEXTS[4], TEXTS[3], LETTER]) == [2, 2, 2]


def test_small_edits_and_a_long_addition_leave_a_copy(find_originals):
    addition = " ".join(f"On day {day} of my holiday I swam {day * 7} lengths." for day in range(6))
    edited = LETTER.replace("still warm", "warm enough").upper()
    assert find_originals([LETTER, LETTER, edited, f"{addition} {LETTER}"]) == [0, 0, 0, 0]


def test_an_addition_of_a_word_or_two_is_kept():
    assert added_sentences(f"{LETTER} Shame! Thank you. 👎", f"{LETTER} Thank you.") == ["Shame!", "👎"]


def test_the_versions_of_one_campaign_are_one_letter():
    def more(name):
        return f"{LETTER} " + " ".join(f"{name}{place}" for place in range(len(LETTER.split()) * 4 // 5))

    texts = [more("a")] * 3 + [more("b")] * 2 + [LETTER, more("c")]
    assert copies.find_originals(texts, lambda text, letter: False) == [0] * 7


def test_the_letter_with_one_word_reversed_is_not_a_copy(find_originals):
    reversals = [LETTER.replace("Keep", "Don't keep"), LETTER.replace(" would also ", " would never ")]
    assert find_originals([LETTER, LETTER, *reversals]) == [0, 0, 2, 3]


def test_a_few_words_in_common_make_no_campaign(find_originals):
    assert find_originals(["Keep the bus.", "Keep the bus.", "👍", "👎"]) == [0, 1, 2, 3]


def test_a_letter_is_found_among_many_texts_with_one_opening(find_originals):
    rng = random.Random(0)
    opening = "Dear members of the committee, thank you for the chance to comment."
    others = [f"{opening} {' '.join(f'w{rng.randrange(9999)}' for _ in range(20))}" for _ in range(500)]
    texts = [*others, f"{opening} {LETTER}", f"{opening} {TEXTS[4]}"]
    assert find_originals(texts) == [*range(501), 500]


@pytest.mark.parametrize(
    ("old", "new", "is_copy"),
    [
        ("safe", "unsafe", False),
        ("good", "bad", False),
        ("build", "shelve", False),
        ("The council should build the bypass.", "Please cancel this awful bypass.", False),
        ("build", "construct", True),
        ("good", "great", True),
        ("Leeds", "York", True),
        ("nurse", "retired teacher", True),
        ("It matters a great deal to us.", "My dog loves the park.", True),
    ],
)
def test_an_edit_makes_another_letter_only_if_it_changes_sides(find_originals, old, new, is_copy):
    letter = (
        "As a nurse who lives in Leeds I am writing about the plan for the Mill Lane bypass. I think the route is "
        "safe for our children. The council should build the bypass. It would be good for the shops in the old "
        "town and for the people who work in them. It matters a great deal to us."
    )
    assert find_originals([letter, letter, letter.replace(old, new)]) == [0, 0, 0 if is_copy else 2]
