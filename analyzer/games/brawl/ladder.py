"""Working upward through the hit points.

Damage only lowers hit points, so all fights whose hit points sum to the same number (a rung) depend only on lower
rungs, and on themselves through the harmless branches. Only as many rungs are kept as the hardest blow can span.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analyzer.games.brawl.graph import Graph, Index

Values = NDArray[np.float64]


class Rung(NamedTuple):
    total: int
    hp: tuple[Index, Index]
    """A's and B's hit points in each of the rung's cells."""


def rungs(graph: Graph) -> Iterator[Rung]:
    most_a, most_b = graph.hp
    for total in range(2, most_a + most_b + 1):
        hp_a = np.arange(max(1, total - most_b), min(most_a, total - 1) + 1)
        yield Rung(total, (hp_a, total - hp_a))


class _Blows:
    """One fighter's damaging branches, and the values of where they lead: a ring of rungs by his own hit points."""

    def __init__(self, graph: Graph, striker: int, branches: NDArray[np.bool_], knockout: Sequence[float]) -> None:
        self.striker, self._knockout = striker, knockout
        self._damage = graph.damage[branches]
        self.moves, rows = np.unique(graph.move[branches], return_inverse=True)
        self._landings, self._landing = np.unique(graph.after[branches], return_inverse=True)
        self._depth = int(self._damage.max())
        self._width = min(graph.hp[striker], graph.hp[1 - striker] + self._depth)
        self._ring = np.empty((self._depth, self._landings.size, self._width, len(knockout)))
        self._ring[:] = knockout
        pointers = np.searchsorted(rows, np.arange(self.moves.size + 1))
        shape = self.moves.size, self._depth * self._landings.size
        self._matrix = sparse.csr_array((graph.chance[branches], self._landing.copy(), pointers), shape)

    def gains(self, rung: Rung) -> Values:
        slots = (rung.total - np.arange(self._depth + 1)) % self._depth * self._landings.size
        self._matrix.indices[:] = slots[self._damage] + self._landing
        product: Any = self._matrix @ self._ring.reshape(self._matrix.shape[1], -1)
        gains: Values = product.reshape(self.moves.size, self._width, -1)
        return gains.take(rung.hp[self.striker] % self._width, axis=1)

    def store(self, rung: Rung, values: Values) -> None:
        slot = self._ring[rung.total % self._depth]
        if rung.total + self._depth > self._width and rung.hp[self.striker].min() > 1:
            slot[:] = self._knockout
        slot[:, rung.hp[self.striker] % self._width] = values[self._landings]


class Ladder:
    """Tracks some quantities. `knockouts` are their values when A knocks B out, and when B knocks A out."""

    def __init__(
        self, graph: Graph, knockouts: Sequence[Sequence[float]], ends: Values, followed: NDArray[np.bool_]
    ) -> None:
        """`ends` is what each move gains at once, shape (moves, quantities). Only `followed` branches gain more."""
        self._ends = ends
        blows = [followed & (graph.damage > 0) & (graph.actor == striker) for striker in (0, 1)]
        self._blows = [_Blows(graph, s, blows[s], knockouts[s]) for s in (0, 1) if blows[s].any()]

    def gains(self, rung: Rung) -> Values:
        """Shape (moves, cells, quantities): each move's worth, but for its harmless branches."""
        gains = np.repeat(self._ends[:, None], rung.hp[0].size, axis=1)
        for blows in self._blows:
            gains[blows.moves] += blows.gains(rung)
        return gains

    def store(self, rung: Rung, values: Values) -> None:
        """`values` has the shape (situations, cells, quantities)."""
        for blows in self._blows:
            blows.store(rung, values)


def memory(graph: Graph, quantities: int) -> int:
    """An upper estimate of a ladder's bytes."""
    depth = int(graph.damage.max())
    width = min(max(graph.hp), min(graph.hp) + depth)
    return 8 * quantities * width * (depth * np.unique(graph.after[graph.damage > 0]).size + 3 * graph.owner.size)
