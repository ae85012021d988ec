import torch

from datasets_scripts.corpora.statements import Debate, Statement, read_written
from gmam.analysis.matcher import Matcher
from gmam.training.matcher import new_matcher, train_matcher
from tests import tiny


def test_a_matcher_learns_sides_and_is_saved_as_it_was(tiny_bases, tmp_path):
    sides = {1: tiny.SUPPORTS, -1: tiny.ATTACKS}
    statements = [Statement(text, frozenset("a"), side) for side, texts in sides.items() for text in texts]
    matcher = new_matcher(str(tiny_bases["biaffine"]))
    train_matcher(matcher, [Debate("ferry", statements, has_one_question=True)], epochs=150)
    texts, gold = [each.text for each in statements], torch.tensor([each.side for each in statements])
    points, found = matcher(texts)
    assert torch.equal((found @ found.T).sign().long(), gold[:, None] * gold)

    matcher.save(tmp_path)
    torch.testing.assert_close(Matcher.load(tmp_path)(texts), (points, found), atol=0.01, rtol=0)


def test_the_held_out_statements_are_not_learned():
    def texts(*names):
        return {each.text for name in names for debate in read_written(name) for each in debate.statements}

    assert texts("held-out") and not texts("held-out") & texts("frames", "sides")
