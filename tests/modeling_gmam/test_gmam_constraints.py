import itertools
import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_gmam.gmam_config import GMAMConfig
from modeling_gmam.gmam_constraints import ConstrainedPointerLogitsProcessor, Guide, proxy_distributions
from modeling_gmam.gmam_positions import RPE_SCHEMES, rpe_position_ids
from modeling_gmam.gmam_tuples import EOS, NONE, PAD, PointerLayout, make_targets, read_graph, split_tuples
from modeling_gmam.graphs import Span

LAYOUT = PointerLayout(type_count=3, relation_count=2)
WORD, TYPE, RELATION = LAYOUT.first_word, LAYOUT.first_type, LAYOUT.first_relation
quick = settings(max_examples=60, derandomize=True, deadline=None)


def allowed(written, words, **options):
    processor = ConstrainedPointerLogitsProcessor(LAYOUT, GMAMConfig(**options), torch.tensor([words]), WORD + words)
    return (
        processor.constrain(torch.tensor([written], dtype=torch.long), torch.tensor([0]))[0][0].nonzero()[:, 0].tolist()
    )


def test_table_1_of_the_paper():
    # The paper counts words from 1: [3, 5, Claim, 10, 14, Premise, Support].
    target = torch.tensor([[WORD + 2, WORD + 4, TYPE + 1, WORD + 9, WORD + 13, TYPE + 2, RELATION]])
    q = proxy_distributions(LAYOUT, target, torch.tensor([15]), WORD + 15, one_word=False)[0].int().tolist()
    rows = [
        " ".join("".join(map(str, part)) for part in (row[WORD:], row[TYPE:RELATION], row[RELATION:WORD])) for row in q
    ]
    assert rows == [
        "111111111111111 000 00",
        "000111111111111 000 00",
        "000000000000000 111 00",
        "110001111111111 000 00",
        "000000000011111 000 00",
        "000000000000000 111 00",
        "000000000000000 000 11",
    ]


@pytest.mark.parametrize(
    ("scheme", "expected"),
    list(
        zip(
            RPE_SCHEMES,
            [
                "0112112211",
                "0112112311",
                "0123456712",
                "0123123312",
                "0123123412",
                "0111111111",
                "0111111122",
                "0123456789",
            ],
            strict=True,
        )
    ),
)
def test_table_5_position_schemes(scheme, expected):
    assert "".join(map(str, rpe_position_ids(torch.arange(10), scheme).tolist())) == expected


@st.composite
def graphs(draw):
    words = draw(st.integers(1, 14))
    cuts = sorted(draw(st.sets(st.integers(0, words), min_size=2)))
    spans = [(low, high - 1) for low, high in itertools.pairwise(cuts) if draw(st.booleans())] or [(0, 0)]
    labels = [draw(st.integers(0, 2)) for _ in spans]
    pairs = itertools.permutations(range(len(spans)), 2)
    links = {pair: draw(st.integers(0, 1)) for pair in pairs if draw(st.integers(0, 5)) == 5}
    return words, spans, labels, links


def targets_of(spans, labels, links, order):
    matrix = torch.full((1, len(spans), len(spans)), -1)
    for (source, target), label in links.items():
        matrix[0, source, target] = label
    return make_targets(LAYOUT, torch.tensor([spans]), torch.tensor([labels]), matrix, order)


@quick
@given(graphs(), st.sampled_from(["source", "text"]))
def test_gold_targets_are_valid_and_read_back(graph, order):
    words, spans, labels, links = graph
    targets = targets_of(spans, labels, links, order)
    q = proxy_distributions(LAYOUT, targets, torch.tensor([words]), WORD + words, one_word=True)
    assert q.gather(2, targets.unsqueeze(2)).all()

    # The cap on tuples follows the text's length, so leave room for dense graphs.
    guide = Guide.from_spans(LAYOUT, torch.tensor([spans]), torch.tensor([labels]), WORD + 99)
    for one in (None, guide):
        processor = ConstrainedPointerLogitsProcessor(
            LAYOUT, GMAMConfig(tuple_order=order), torch.tensor([99]), WORD + 99, one
        )
        for step in range(targets.shape[1]):
            assert processor.constrain(targets[:, :step], torch.tensor([0]))[0][0, targets[0, step]]

    read = read_graph(LAYOUT, targets[0].tolist(), [0.0] * targets.shape[1])
    assert [((span.first, span.last), span.label) for span in read.spans] == list(zip(spans, labels, strict=True))
    assert {(link.source, link.target): link.label for link in read.links} == links


@quick
@given(st.integers(1, 9), st.booleans(), st.randoms(use_true_random=False))
def test_any_walk_under_the_mask_writes_only_valid_tuples(words, one_word, rng):
    config = GMAMConfig(one_word_components=one_word)
    processor = ConstrainedPointerLogitsProcessor(LAYOUT, config, torch.tensor([words]), WORD + words)
    written = []
    while EOS not in written:
        valid, _ = processor.constrain(torch.tensor([written], dtype=torch.long), torch.tensor([0]))
        written.append(rng.choice(valid[0].nonzero()[:, 0].tolist()[::-1]))
    assert len(written) % 7 == 1
    for _, pointers, flaw in split_tuples(LAYOUT, written):
        assert flaw is None
        assert one_word or pointers[0] < pointers[1]


@quick
@given(st.lists(st.integers(0, WORD + 4), max_size=22), st.booleans())
def test_no_prefix_leaves_a_row_fully_masked(written, one_word):
    assert allowed(written, 5, one_word_components=one_word)


def guided(spans, link_logits=None, **options):
    guide = Guide.from_spans(LAYOUT, torch.tensor([spans]), torch.tensor([[0] * len(spans)]), WORD + 99, link_logits)
    return ConstrainedPointerLogitsProcessor(LAYOUT, GMAMConfig(**options), torch.tensor([99]), WORD + 99, guide)


@quick
@given(graphs(), st.randoms(use_true_random=False))
def test_a_walk_in_text_order_never_writes_a_link_twice(graph, rng):
    processor, written = guided(graph[1], tuple_order="text"), []
    while EOS not in written:
        valid, _ = processor.constrain(torch.tensor([written], dtype=torch.long), torch.tensor([0]))
        written.append(rng.choice(valid[0].nonzero()[:, 0].tolist()))
    tuples = [tuple(pointers) for _, pointers, _ in split_tuples(LAYOUT, written)]
    assert len(set(tuples)) == len(tuples)
    assert {pointers[0] - WORD for pointers in tuples} == {first for first, _ in graph[1]}


@pytest.mark.parametrize(("tagger", "expected"), [(True, [TYPE]), (False, [TYPE, TYPE + 1, TYPE + 2])])
@pytest.mark.parametrize("written", [[WORD, WORD], [WORD, WORD, TYPE, WORD + 1, WORD + 2]])
def test_only_a_tagger_fixes_the_types_of_a_guide(written, tagger, expected):
    valid, _ = guided([(0, 0), (1, 2)], tagger=tagger).constrain(torch.tensor([written]), torch.tensor([0]))
    assert valid[0].nonzero()[:, 0].tolist() == expected


def test_a_given_span_takes_its_surest_written_type_or_keeps_its_own():
    given = [Span(0, 0, 0, 1.0, 0.9), Span(1, 2, 0, 1.0, 0.8), Span(3, 3, 1, 1.0, 0.7)]
    link = [WORD, WORD, TYPE + 1, WORD + 1, WORD + 2, TYPE + 2, RELATION]
    alone = [WORD, WORD, TYPE + 2, NONE, NONE, NONE, NONE]
    sequence, log_probs = [*link, *alone, EOS], [math.log(0.5)] * 7 + [math.log(0.25)] * 8
    assert read_graph(LAYOUT, sequence, log_probs, given).spans == given
    retyped = read_graph(LAYOUT, sequence, log_probs, given, retype=True).spans
    assert retyped == [Span(0, 0, 1, 1.0, 0.5), Span(1, 2, 2, 1.0, 0.5), given[2]]


@pytest.mark.parametrize(("prior", "expected"), [(-5.0, -2.0), (4.0, 3.0)])
def test_the_prior_of_the_sources_left_weighs_a_return_to_the_target(prior, expected):
    link_logits = torch.full((1, 3, 3), 9.0)
    link_logits[0, 2, 0] = prior
    processor = guided([(0, 0), (1, 1), (2, 2)], link_logits, tuple_order="text", none_penalty=3.0)
    written = [WORD, WORD, TYPE, WORD + 1, WORD + 1, TYPE, RELATION]
    valid, bias = processor.constrain(torch.tensor([written]), torch.tensor([0]))
    assert valid[0].nonzero()[:, 0].tolist() == [WORD, WORD + 1]
    assert bias[valid].tolist() == [expected, 0.0]


@quick
@given(graphs(), st.sampled_from(["source", "text"]))
def test_rows_of_several_lengths_are_each_constrained_as_if_alone(graph, order):
    _, spans, labels, links = graph
    priors = torch.arange(len(spans) ** 2).view(1, len(spans), -1).sin()
    processor = guided(spans, priors, tuple_order=order, none_penalty=1.0)
    targets = targets_of(spans, [0] * len(labels), links, order)[:, :30]
    steps = torch.arange(targets.shape[1])
    together = processor.constrain(targets.where(steps < steps.unsqueeze(1), PAD), torch.zeros_like(steps))
    for step in steps.tolist():
        alone = processor.constrain(targets[:, :step], torch.tensor([0]))
        assert all(torch.equal(rows[step], row[0]) for rows, row in zip(together, alone, strict=True))


def test_a_start_without_an_end_is_closed_under_the_papers_rule():
    assert allowed([WORD + 2, WORD + 3, TYPE], 5, one_word_components=False) == [NONE, WORD]
    assert allowed([WORD + 2, WORD + 3, TYPE], 5) == [NONE, WORD, WORD + 1, WORD + 4]


def test_a_loop_ends_after_two_repeats():
    alone = [WORD, WORD + 1, TYPE, NONE, NONE, NONE, NONE]
    assert WORD in allowed(alone * 2, 9)
    assert allowed(alone * 3, 9) == [EOS]


def test_flawed_tuples_are_named_and_dropped():
    good = [WORD, WORD + 1, TYPE, WORD + 2, WORD + 3, TYPE, RELATION]
    short, backwards = good[1:], [WORD + 1, WORD, *good[2:]]
    overlapping = [*good[:3], WORD + 1, *good[4:]]
    sequence = [*short, *backwards, *overlapping, *good, *good, EOS]
    assert [flaw for _, _, flaw in split_tuples(LAYOUT, sequence)] == [
        "length",
        "order",
        "overlap",
        None,
        None,
    ]
    assert len(read_graph(LAYOUT, sequence, [0.0] * len(sequence)).links) == 1


def test_links_follow_the_better_of_two_disagreeing_spans():
    weak = [WORD, WORD + 1, TYPE, WORD + 4, WORD + 5, TYPE, RELATION]
    strong = [WORD, WORD + 2, TYPE + 1, NONE, NONE, NONE, NONE]
    graph = read_graph(LAYOUT, [*weak, *strong, EOS], [-1.0] * 7 + [-0.1] * 8)
    assert [span[:3] for span in graph.spans] == [(0, 2, 1), (4, 5, 0)]
    assert [link[:3] for link in graph.links] == [(1, 0, 0)]
