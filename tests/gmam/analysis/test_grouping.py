import numpy as np

from gmam.analysis import grouping
from gmam.analysis.matcher import SIDE_WIDTH


class Planted:
    """Wordings such as "3 + 17" are on point 3, on one side."""

    def embed(self, texts):
        vectors = np.eye(32, dtype=np.float32)[[int(text.split()[0]) for text in texts]]
        return vectors + np.random.default_rng(0).normal(0, 0.01, vectors.shape).astype(np.float32)

    def match(self, texts):
        signs = np.array([[1 if "+" in text else -1] for text in texts], np.float32)
        return self.embed(texts), signs.repeat(SIDE_WIDTH, axis=1) / SIDE_WIDTH**0.5


def test_too_many_to_compare_at_once_give_the_same_groups_and_oppositions(monkeypatch):
    wordings = [f"{point} {side} {number}" for number in range(12) for point in range(3) for side in "+-"]

    def found():
        places = grouping.group_statements(wordings, [1] * len(wordings), Planted())
        groups = [[wordings[place] for place in group] for group in places]
        names = [{wording[:3] for wording in group} for group in groups]
        opposed = grouping.find_opposed(groups, Planted())
        return sorted(map(sorted, names)), sorted(sorted(names[a] | names[b]) for a, b in opposed)

    pairs = [[f"{point} +", f"{point} -"] for point in range(3)]
    assert found() == ([[name] for pair in pairs for name in pair], pairs)
    monkeypatch.setattr(grouping, "_MAX_BLOCK", 30)
    assert found() == ([[name] for pair in pairs for name in pair], pairs)
