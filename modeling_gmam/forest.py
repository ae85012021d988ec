"""The best forest in a weighted graph, by Chu-Liu-Edmonds."""

from collections.abc import Mapping

_ROOT = -1
Edge = tuple[int, int]


def best_forest(gains: Mapping[Edge, float]) -> dict[int, int]:
    """Each source's target in the forest with the highest total gain. Edges are `(source, target)`."""
    nodes = {node for edge in gains for node in edge}
    edges = {
        **{edge: gain for edge, gain in gains.items() if gain > 0},
        **{(node, _ROOT): 0.0 for node in nodes},
    }

    contractions = []
    while cycle := _find_cycle(targets := _best_targets(edges)):
        merged = max(targets) + 1
        origins: dict[Edge, Edge] = {}
        smaller: dict[Edge, float] = {}
        for (source, target), gain in edges.items():
            edge = (merged if source in cycle else source, merged if target in cycle else target)
            if source in cycle:
                gain -= edges[source, targets[source]]
            if edge[0] != edge[1] and (edge not in smaller or gain > smaller[edge]):
                smaller[edge], origins[edge] = gain, (source, target)
        contractions.append(({node: targets[node] for node in cycle}, origins))
        edges = smaller

    for inside_cycle, origins in reversed(contractions):
        targets = inside_cycle | dict(origins[edge] for edge in targets.items())
    return {source: target for source, target in targets.items() if target != _ROOT}


def _best_targets(edges: Mapping[Edge, float]) -> dict[int, int]:
    return dict(sorted(edges, key=edges.__getitem__))


def _find_cycle(targets: Mapping[int, int]) -> set[int]:
    finished = {_ROOT}
    for node in targets:
        path: list[int] = []
        while node not in finished:
            finished.add(node)
            path.append(node)
            node = targets[node]
        if node in path:
            return set(path[path.index(node) :])
    return set()
