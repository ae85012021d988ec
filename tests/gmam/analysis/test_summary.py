"""These run the real matcher, embedding and entailment models, on invented, model-labelled comments."""

import pytest

from gmam.analysis.meaning import Meaning
from gmam.analysis.summary import Summary
from gmam.report.as_json import summary_json
from gmam.screening.failures import failed_document
from processing.documents import InputError


@pytest.fixture
def summarise(meaning):
    return lambda documents, **options: summary_json(Summary(documents, meaning, **options))


@pytest.fixture
def groups_of(annotate, summarise):
    def groups_of(texts, **options):
        documents = [annotate(text, [(text, "policy")], id=text) for text in texts]
        return {frozenset(request["documents"]) for request in summarise(documents, **options)["requests"]}

    return groups_of


def test_like_requests_are_grouped_apart_from_opposites_and_from_their_topic(groups_of):
    groups = [
        [
            "Keep the night bus.",
            "Please save the night bus.",
            "The council should keep the night bus running.",
        ],
        ["Don't keep the night bus.", "Scrap the night bus."],
        ["Make the night bus cheaper."],
        ["Ban robocalls.", "Robocalls should be prohibited.", "Robocalls should not be allowed."],
        ["Allow robocalls.", "Do not ban robocalls."],
        ["Raise the parking fee."],
        ["Lower the parking fee.", "The parking fee should be reduced."],
        ["Open the library on Sundays.", "The library should have Sunday hours."],
        ["Open the library on Mondays."],
        ["Repair the footbridge."],
        ["Keep the Elmwick clinic open.", "The Elmwick clinic should stay open."],
        ["Keep the Oakwick clinic open."],
        ["We need the museum open on Sundays from next spring."],
        ["The museum should not open on Sundays this year."],
        ["If nothing else, do not spend money on repairing the footbridge from next spring."],
    ]
    assert groups_of([text for group in groups for text in group]) == set(map(frozenset, groups))


def test_two_demands_in_one_frame_each_keep_their_own_paraphrases(groups_of):
    groups = [
        [
            "No one should be forced to give a fingerprint to ride the bus.",
            "Please don't make passengers scan their fingerprints to get on a bus.",
            "Riding the bus must never require a fingerprint.",
        ],
        [
            "There should be absolutely no photo card requirement for anyone to ride the bus, ever.",
            "Please don't make passengers show a photo card to get on a bus.",
            "Riding the bus must never require a photo card.",
        ],
    ]
    assert groups_of([text for group in groups for text in group]) == set(map(frozenset, groups))


@pytest.mark.parametrize(
    "opposites",
    [
        ("Build the bypass.", "Do not build the bypass."),
        ("Keep the night bus running.", "Don't keep the night bus running!"),
        ("We should keep the night bus running.", "We shouldn't keep the night bus running."),
    ],
)
def test_opposed_requests_name_each_other_and_no_third(annotate, summarise, opposites):
    texts = [*opposites, "Close the library."]
    requests = summarise([annotate(text, [(text, "policy")], id=text) for text in texts])["requests"]
    assert {each["text"]: [requests[other]["text"] for other in each["opposes"]] for each in requests} == {
        texts[0]: [texts[1]],
        texts[1]: [texts[0]],
        texts[2]: [],
    }


def test_opposites_do_not_meet_under_a_request_that_both_imply(groups_of):
    longer, shorter = "Make the library's opening hours longer.", "Make the library's opening hours shorter."
    groups = groups_of([*["Change the library's opening hours."] * 4, longer, shorter])
    assert not any({longer, shorter} <= group for group in groups)


def test_bare_verdicts_are_counted_across_comments(annotate, summarise):
    verdicts = ["I oppose this.", "I support this.", "I OPPOSE THIS!"]
    documents = [annotate(f"{verdict} Day {day}.", [(verdict, "policy")]) for day, verdict in enumerate(verdicts)]
    assert [(each["text"], each["count"]) for each in summarise(documents)["requests"]] == [
        ("I oppose this.", 2),
        ("I support this.", 1),
    ]


def test_a_request_said_again_is_not_its_own_reason(annotate, summarise):
    parts = [("Keep the bus.", "policy"), ("KEEP THE BUS!", "value"), ("It is full.", "fact")]
    document = annotate(" ".join(text for text, _ in parts), parts, [(1, 0, "reason"), (2, 1, "reason")])
    (request,) = summarise([document])["requests"]
    assert [reason["text"] for reason in request["reasons"]] == ["It is full."]


def test_one_persons_filings_count_once_but_no_two_unnamed_ones_do(annotate, summarise):
    senders = [("Ann Lee", ""), (" ann  LEE", ""), ("Ann Lee", "40"), *[(name, "") for name in ["", "Anonymous"] * 2]]
    documents = [
        annotate(f"Keep the bus. Stop {place}.", [("Keep the bus.", "policy")], Name=name, Copies=copies)
        for place, (name, copies) in enumerate(senders)
    ]
    summary = summarise(documents, submitter_column="Name", copies_columns=["Copies"])
    assert (summary["coverage"]["received"], summary["people"], summary["requests"][0]["count"]) == (46, 45, 45)


@pytest.mark.parametrize(
    ("more", "meta", "status"),
    [
        ("", {"Attachment Files": "https://example.org/a_1.pdf"}, "partly_read"),
        ("", {"attachmentCount": 2}, "partly_read"),
        (" Please see the attached letter.", {}, "partly_read"),
        ("", {"Attachment Files": "", "attachmentCount": 0}, "analysed"),
        ("", {"File name": "letter-7.pdf", "Profile": "me.png"}, "analysed"),
    ],
)
def test_a_text_beside_an_unread_file_is_partly_read(annotate, summarise, more, meta, status):
    summary = summarise([annotate(f"Keep the bus.{more}", [("Keep the bus.", "policy")], **meta)])
    assert summary["coverage"][status] == len(summary["requests"]) == 1
    assert summary["partly_read"] == ["a"] * (status == "partly_read")


def test_each_answer_of_a_survey_has_its_own_status(annotate, meaning):
    answers = [("Keep the bus.", []), ("N/A", []), ("Danke sehr.", ["not-english"]), ("See file.", ["attachment-only"])]
    documents = [
        annotate(text, id=f"F1-{place}", flags=flags, respondent="F1", column=f"Q{place}")
        for place, (text, flags) in enumerate(answers)
    ]
    summary = Summary(documents, meaning)
    assert summary.status_of == ["analysed", "empty", "not_english", "attachment_only"]
    assert [row.status for row in summary.submissions] == ["partly_read"]


def test_reasons_are_grouped_under_their_request(annotate, summarise):
    reasons = ["Nurses need it to get home.", "Nurses need the bus to get home.", "Taxis cost too much."]
    documents = [
        annotate(f"Keep the bus. {reason}", [("Keep the bus.", "policy"), (reason, "fact")], [(1, 0, "reason")], id)
        for id, reason in zip("abc", reasons, strict=True)
    ]
    (request,) = summarise(documents)["requests"]
    assert [(reason["count"], reason["documents"]) for reason in request["reasons"]] == [
        (2, ["a", "b"]),
        (1, ["c"]),
    ]


def test_a_person_counts_once_across_answers_and_attachments(annotate, summarise):
    ask = [("Keep the bus.", "policy")]
    documents = [
        annotate("Keep the bus.", ask, id="F1-1", respondent="F1", column="Why?"),
        annotate("Again: Keep the bus.", ask, id="F1-2", respondent="F1", column="Else?"),
        annotate("See attached.", id="F2", flags=["attachment-only"]),
        annotate("Dear all. Keep the bus.", ask, id="F2/a.pdf", attached_to="F2", attachment="a.pdf"),
    ]
    summary = summarise([*documents, failed_document(InputError("a.csv, line 9: a quote is left open."))])
    assert {name: count for name, count in summary["coverage"].items() if count} == {
        "received": 3,
        "analysed": 2,
        "failed": 1,
    }
    assert (summary["requests"][0]["count"], len(summary["requests"][0]["documents"])) == (2, 3)


def test_a_campaign_is_counted_both_ways_even_where_the_model_missed_a_copy(annotate, summarise):
    letter = "Keep the bus. Our village has no shop, no doctor and no other way to reach the town."
    ask = [("Keep the bus.", "policy")]
    documents = [
        annotate(letter, ask, id="a", Copies="1,200"),
        annotate(f"I am ninety years old. {letter}", id="b", Copies=""),
        annotate("Keep the bus. I like it.", ask, id="c", Copies="0"),
    ]
    summary = summarise(documents, copies_columns=["Copies"])
    assert (summary["requests"][0]["count"], summary["requests"][0]["distinct"]) == (1202, 2)
    assert [summary["coverage"][name] for name in ["received", "analysed", "copies"]] == [1202, 2, 1200]
    assert summary["campaigns"][0]["additions"] == [{"document": "b", "sentences": ["I am ninety years old."]}]


ASK = "The council should close the high street to cars."
LETTER = f"{ASK} It would make the town centre safer for children and better for shops."


@pytest.mark.parametrize(
    ("text", "is_sender"),
    [
        (f"Their letter reads “{LETTER}” What rubbish.", False),
        (f"> {LETTER}\n\nI strongly disagree.", False),
        (f"I cannot agree with this: '{LETTER}'", False),
        (f"&quot;{LETTER}&quot; The high street must stay open to cars.", False),
        (f"The leaflet says: {LETTER} That is a terrible idea.", False),
        (f"They say {LETTER} I disagree.", False),
        (f'The leaflet says: "{LETTER}" I agree with every word.', True),
        (f'"{LETTER}" I have lived there for thirty years.', True),
        (f'"{LETTER}" I am against the bypass too.', True),
        (f"{LETTER} This is madness. I drive there daily.", True),
    ],
)
def test_quoting_a_letter_to_dispute_it_is_not_sending_it(annotate, summarise, text, is_sender):
    summary = summarise([annotate(each, [(ASK, "policy")]) for each in (LETTER, LETTER, text)])
    assert summary["requests"][0]["count"] == summary["campaigns"][0]["count"] == 2 + is_sender


def test_a_request_quoted_to_be_disputed_is_nobodys(annotate, summarise):
    document = annotate(
        f'The mayor wrote "{ASK}" He is wrong. Mend the road.', [(ASK, "policy"), ("Mend the road.", "policy")]
    )
    assert [request["text"] for request in summarise([document])["requests"]] == ["Mend the road."]


@pytest.mark.parametrize("ask", ['Repeal "the new rule on closing the street".', "Sack whoever wrote this silly plan."])
def test_a_request_that_only_mentions_others_words_is_kept(annotate, summarise, ask):
    assert len(summarise([annotate(f"{ask} It is wrong.", [(ask, "policy")])])["requests"]) == 1


def test_a_model_that_cannot_be_loaded_is_one_line(tmp_path):
    with pytest.raises(InputError, match="--embedding-model"):
        Meaning(embedding_model=str(tmp_path)).embed(["Keep the bus."])
    with pytest.raises(InputError, match="--matcher-base"):
        Meaning(matcher_base=str(tmp_path)).match(["Keep the bus."])


def test_a_stray_foreign_request_is_grouped_only_word_for_word(groups_of):
    texts = ["Die Stadt sollte das Hallenbad erhalten.", "Die Stadt sollte das Hallenbad bitte erhalten."]
    assert len(groups_of(texts)) == 1 and len(groups_of(texts, compares_only_english=True)) == 2
