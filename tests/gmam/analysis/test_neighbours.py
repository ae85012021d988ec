import numpy as np

from gmam.analysis.neighbours import Neighbours


def test_the_cells_find_nearly_all_that_a_full_search_finds():
    rng = np.random.default_rng(0)
    vectors = np.tile(rng.normal(size=(2500, 64)), (2, 1)) + 0.4 * rng.normal(size=(5000, 64))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    neighbours = Neighbours(vectors)
    for index in range(2500):
        neighbours.add(index)
    queries = range(2500, 2800)
    expected = (vectors[queries] @ vectors[:2500].T).argmax(1)
    found = [[other for _, other in neighbours.nearest(index, 0.6)][:1] for index in queries]
    assert np.mean([ours == [theirs] for ours, theirs in zip(found, expected, strict=True)]) > 0.95
