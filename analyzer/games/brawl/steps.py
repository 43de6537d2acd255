"""What one random draw of the simulator stands for: an action, or as much of a turn as can safely be taken at once."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.games.brawl.graph import BLACKOUT, Graph, Index

_WIDEST = 100
"""A step stops growing once this many partial turns are open."""


class Steps(NamedTuple):
    """Rows of outcomes. A fight stands at a node; under a policy that ignores hit points, node k draws from row k."""

    situation: Index
    """By node."""
    fresh: NDArray[np.bool_]
    """By node: whether a turn is about to start."""
    starts: Index
    node: Index
    """By row: the node that it is drawn from."""
    row: Index
    """By outcome, ascending. The rest are by outcome too."""
    chance: NDArray[np.float64]
    damage: Index
    after: Index
    critical: NDArray[np.bool_]


def actions(graph: Graph) -> Steps:
    """One row a move."""
    nodes = np.arange(graph.size)
    return Steps(
        nodes,
        graph.fresh,
        graph.starts,
        graph.owner,
        graph.move,
        graph.chance,
        graph.damage,
        graph.after,
        graph.critical,
    )


def turns(graph: Graph) -> Steps:
    """Whole turns, for a policy that ignores hit points.

    A first critical that follows other damage counts only if the foe is still up. So the step stops just before it,
    at a node where that critical is due.
    """
    edges, fresh, turn = graph.first_branch.tolist(), graph.fresh.tolist(), graph.turn.tolist()
    fields = (graph.chance, graph.damage, graph.after, graph.critical)
    branches = list(zip(*(field.tolist() for field in fields), strict=True))
    nodes = [(start, False) for start in graph.starts.tolist()]
    numbers = {node: number for number, node in enumerate(nodes)}
    outcomes: dict[tuple[int, int, int, bool], float] = defaultdict(float)

    def stop(row: int, chance: float, damage: int, critical: bool, node: tuple[int, bool]) -> None:
        if node[0] != BLACKOUT and node not in numbers:
            numbers[node] = len(nodes)
            nodes.append(node)
        outcomes[row, damage, numbers.get(node, BLACKOUT), critical] += chance

    for row, (start, critical_due) in enumerate(nodes):
        foe_hp = graph.hp[1 - turn[start]]
        partial = {(start, 0, False): 1.0}
        while partial and len(partial) <= _WIDEST:
            further: dict[tuple[int, int, bool], float] = defaultdict(float)
            for (situation, dealt, landed), weight in partial.items():
                ways = branches[edges[situation] : edges[situation + 1]]
                if critical_due:
                    ways = [way for way in ways if way[3]]
                    weight /= sum(way[0] for way in ways)
                for chance, damage, after, critical in ways:
                    total = min(dealt + damage, foe_hp)
                    if critical and dealt and not landed:
                        stop(row, weight * chance, dealt, False, (situation, True))
                    elif after == BLACKOUT or fresh[after] or total == foe_hp:
                        stop(row, weight * chance, total, landed or critical, (after, False))
                    else:
                        further[after, total, landed or critical] += weight * chance
            partial, critical_due = further, False
        for (situation, dealt, landed), weight in partial.items():
            stop(row, weight, dealt, landed, (situation, False))

    rows, damages, afters, criticals = np.array(list(outcomes), np.intp).T
    situations = np.array([situation for situation, _ in nodes])
    return Steps(
        situations,
        graph.fresh[situations],
        np.array([0, 1]),
        np.arange(len(nodes)),
        rows,
        np.array(list(outcomes.values())),
        damages,
        afters,
        criticals.astype(bool),
    )
