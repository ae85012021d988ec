"""The best forest in a weighted graph, by Chu-Liu-Edmonds.

Merging a cycle touches only its own links, so a long document costs little more than its windows would apart.
"""

from collections.abc import Mapping

_ROOT = -1


def best_forest(gains: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """Each source's target in the forest with the highest total gain. Edges are `(source, target)`."""
    # A group is a node, or a cycle of groups merged into one. Its options are the edges that leave it.
    options: dict[int, list[tuple[float, int, int]]] = {}
    for (source, target), gain in gains.items():
        if gain > 0:
            options.setdefault(source, [(0.0, source, _ROOT)]).append((gain, source, target))
    groups, nodes = {node: node for node in options}, {node: [node] for node in options}
    chosen: dict[int, tuple[float, int, int]] = {}
    merged_into: dict[int, int] = {}
    waiting = list(options)
    while waiting:
        group = waiting.pop()
        chosen[group] = max(options[group])
        path = [group]
        while (ahead := groups.get(chosen[path[-1]][2], _ROOT)) in chosen and ahead != group:
            path.append(ahead)
        if ahead == group:
            waiting.append(merged := _ROOT - 1 - len(merged_into))
            merged_into.update(dict.fromkeys(path, merged))
            nodes[merged] = [node for part in path for node in nodes.pop(part)]
            groups.update(dict.fromkeys(nodes[merged], merged))
            edges = [(edge[0] - chosen[part][0], *edge[1:]) for part in path for edge in options.pop(part)]
            best = {groups.get(edge[2], _ROOT): edge for edge in sorted(edges)}
            options[merged] = [edge for target, edge in best.items() if target != merged]

    targets = {}
    while chosen:  # outermost first: a group's edge replaces the choices of those around its source
        group, (_, source, target) = chosen.popitem()
        targets[source] = target
        while source != group:
            del chosen[source]
            source = merged_into[source]
    return {source: target for source, target in targets.items() if target != _ROOT}
