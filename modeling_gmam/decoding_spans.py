"""From a segmenter's scores to spans.

A text of n words has n + 1 gaps, and each takes one of five moves between outside a span (O) and inside (B or I).
No move goes from O to I, so every path is a well-formed tagging.
"""

import numpy as np

SKIP, BEGIN, END, CONTINUE, SPLIT = MOVES = range(5)  # O-O, O-B, I-O, I-I, I-B
OUTSIDE, INSIDE = 0, 1


def find_spans(moves: np.ndarray, word_counts: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """The spans of each best path, (batch, spans, 2) padded with -1, and their marginal probabilities.

    `moves` is (batch, gaps, 5). Each span costs its path `penalty`.
    """
    moves = moves.astype(np.float64)
    moves[..., [BEGIN, SPLIT]] -= penalty
    rows = [row[: count + 1] for row, count in zip(moves, word_counts, strict=True)]
    found = [_best_path(row) for row in rows]
    spans = np.full((len(rows), max(1, *map(len, found)), 2), -1, dtype=np.int64)
    chances = np.zeros(spans.shape[:2], dtype=np.float32)
    for index, (row, own) in enumerate(zip(rows, found, strict=True)):
        spans[index, : len(own)], chances[index, : len(own)] = own, _marginals(row, *own.T)
    return spans, chances


def _best_path(moves: np.ndarray) -> np.ndarray:
    inside = np.add(*_both_ways(moves, np.maximum)).argmax(axis=1) == INSIDE
    is_edge = ~(inside[:-1] & inside[1:]) | (moves[:, SPLIT] >= moves[:, CONTINUE])
    return np.stack([np.flatnonzero(is_edge & inside[1:]), np.flatnonzero(is_edge & inside[:-1]) - 1], axis=1)


def _marginals(moves: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    forward, backward = _both_ways(moves, np.logaddexp)
    opening = np.logaddexp(*(forward[first] + moves[first][:, [BEGIN, SPLIT]]).T)
    closing = np.logaddexp(*(moves[last + 1][:, [END, SPLIT]] + backward[last + 2]).T)
    run = moves[:, CONTINUE].cumsum()
    return np.exp(opening + run[last] - run[first] + closing - backward[0, OUTSIDE]).clip(max=1)


def _both_ways(moves: np.ndarray, add: np.ufunc) -> tuple[np.ndarray, np.ndarray]:
    """The scores of the paths up to each state and of those from it on, each (gaps + 1, 2), combined by `add`."""
    steps = np.column_stack([moves[:, :CONTINUE], add(moves[:, CONTINUE], moves[:, SPLIT])]).reshape(-1, 2, 2)
    products, reach = np.stack([steps, steps[::-1].swapaxes(1, 2)], axis=1), 1
    while reach < len(steps):  # running matrix products, whose length doubles in each round
        paths = products[:-reach, ..., None] + products[reach:, :, None]
        products[reach:] = add(paths[..., OUTSIDE, :], paths[..., INSIDE, :])
        reach *= 2
    scores = np.concatenate([[[[0, -np.inf]] * 2], products[:, :, OUTSIDE]])
    return scores[:, 0], scores[::-1, 1]
