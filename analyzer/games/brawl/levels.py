"""What both exact solvers stand on: working upward through the hit points.

A *cell* is one pair of hit points, A's and B's. A *blow* lowers them, so its value is known once the lower cells are
solved. Within a cell the fight goes round while everybody *misses*, or does no damage. A *level* is some cells of
which none can lead to another, so that they are solved together.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from analyzer.errors import InputError, TooBig
from analyzer.games.brawl.graph import BLACKOUT, Graph, explored
from analyzer.games.brawl.rules import Fight, uses_best
from analyzer.markov.decisions import Decisions, Stages, stages_of
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, places_among_equals, reachable
from analyzer.model.matchups import A, B

MOST_STATES, MOST_BYTES = 100_000_000, 2_000_000_000
_MOST_QUANTITIES = 9
_FEW = 8
"""So few situations are not worth sorting into stages."""
_ENTRIES, _FEWEST_CELLS = 1_500_000, 16
"""A level is split so that its arrays have about so many entries, and fit in the processor's cache."""


def staged(graph: Graph) -> tuple[Graph, Stages]:
    """The graph reordered by the stages of its misses. AP only fall, so every cycle passes the start of a turn."""
    if graph.size <= _FEW:
        return graph, Stages(graph.size, [], [])
    missing = graph.chances[graph.effect, 0].any(1)
    order, stages = stages_of(graph.begins_turn, graph.owner[graph.move[missing]], graph.after[missing])
    return graph.reordered(order), stages


def misses(graph: Graph, stages: Stages, *, until_a_critical_on: int | None = None) -> Decisions:
    """If a victim is given, a critical on him leaves the cell even when it does no damage."""
    plain, critical = graph.chances[:, 0].T
    counted = graph.victim == until_a_critical_on
    staying = (plain + critical * ~counted)[graph.effect]
    leaving = graph.by_move(graph.chances[:, 1:].sum((1, 2)) + critical * counted)
    return Decisions(stages, graph.move[staying > 0], graph.after[staying > 0], staying[staying > 0], leaving)


class Cells(NamedTuple):
    hp_a: Index
    hp_b: Index

    @property
    def size(self) -> int:
        return self.hp_a.size


class HitPoints:
    """One fighter's: the blows that he can take, and so the numbers that he can have left."""

    def __init__(self, graph: Graph, fighter: int) -> None:
        harms = (graph.victim == fighter) & graph.chances[:, 1:].any((1, 2))
        self.most, self.losses = graph.hp[fighter], np.flatnonzero(graph.chances[harms, 1:].any((0, 2))) + 1
        survivable = self.losses[self.losses < self.most]
        self.least_loss, self.most_loss = int(survivable.min(initial=self.most)), int(survivable.max(initial=0))
        before, loss = (np.arange(self.most + 1)[:, None] > survivable).nonzero()
        self.possible = np.flatnonzero(
            reachable(np.arange(self.most + 1) == self.most, before, before - survivable[loss])
        )

        self.plain, self.critical = graph.chances[harms][:, self.losses].transpose(2, 0, 1).copy()
        """The chances by (effect, loss), of the effects that can harm him."""
        (outcomes,) = harms[graph.effect].nonzero()
        self.landings = np.flatnonzero(np.bincount(graph.after[outcomes] - BLACKOUT)) + BLACKOUT
        """The situations that those lead to."""
        moves, effects = graph.move[outcomes], (np.cumsum(harms) - 1)[graph.effect[outcomes]]
        landings, place = self.landings.searchsorted(graph.after[outcomes]), places_among_equals(moves)
        parts = (place == number for number in range(place.max(initial=-1) + 1))
        self.outcomes = [(moves[part], effects[part], landings[part]) for part in parts]
        """In parts in which no move stands twice, so that each can be added in one go."""

    def level(self, hp: Index) -> Index:
        """Any blow leads to a lower one."""
        return (hp - 1) // self.least_loss


class Blows:
    """Carries some quantities from the solved cells to the moves whose blows lead there."""

    def __init__(self, graph: Graph, endings: Values) -> None:
        """`endings` holds their values by (winner, KO or choke, the winner's hit points, quantity)."""
        self._moves, self._quantities = graph.owner.size, endings.shape[-1]
        self.hit_points = a, b = HitPoints(graph, A), HitPoints(graph, B)
        levels = (a.level(a.possible)[:, None] + b.level(b.possible)).ravel()
        order = np.argsort(levels, kind="stable")
        self.cells = Cells(a.possible[order // b.possible.size], b.possible[order % b.possible.size])
        """All that a fight can come to, from the lowest level up. The last is the one that it starts in."""
        self._levels = levels = levels[order]

        # A cell's values go in a slot of a ring, and are forgotten once the hardest blow can no longer reach them.
        deepest = max(-(-one.most_loss // one.least_loss) for one in (a, b))
        ring = int((np.arange(levels.size) - levels.searchsorted(levels - deepest)).max()) + 1
        self._slots = np.zeros(np.add(graph.hp, 1), np.intp)
        self._slots[self.cells] = np.arange(levels.size) % ring
        self._slots[:, 0], self._slots[0] = (ring + np.arange(hp + 1) for hp in graph.hp)
        shapes = [(ring + endings.shape[2], one.landings.size, self._quantities) for one in (a, b)]
        if (size := 8 * sum(map(prod, shapes))) > MOST_BYTES:
            raise TooBig(f"its tables take {size / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:.0f} GB")
        self._values = [np.zeros(shape) for shape in shapes]
        """For each victim, by (slot, landing, quantity). The endings follow the ring."""
        for victim, one in enumerate((a, b)):
            self._values[victim][ring:] = endings[1 - victim, (one.landings == BLACKOUT) * 1].swapaxes(0, 1)

    def levels(self) -> Iterator[Cells]:
        entries = self._moves + sum(his.losses.size * his.landings.size for his in self.hit_points)
        start, widest = 0, max(_FEWEST_CELLS, _ENTRIES // (entries * self._quantities))
        while start < self.cells.size:
            stop = min(int(self._levels.searchsorted(self._levels[start] + 1)), start + widest)
            yield Cells(self.cells.hp_a[start:stop], self.cells.hp_b[start:stop])
            start = stop

    def gains(self, cells: Cells, without_criticals: tuple[int, ...] = ()) -> Values:
        """Shape (moves, cells, quantities): what each move has from its blows.

        `without_criticals` are the two quantities, if any, that are not carried through A's criticals, and B's.
        """
        gains = np.zeros((self._moves, cells.size, self._quantities))
        for victim, his in enumerate(self.hit_points):
            hp, shape = list(cells), (cells.size, his.landings.size, self._quantities)
            hp[victim] = np.maximum(hp[victim] - his.losses[:, None], 0)
            landed = self._values[victim].take(self._slots[hp[A], hp[B]], axis=0).reshape(len(his.losses), prod(shape))
            means = (his.plain + his.critical) @ landed
            if without_criticals:
                columns = slice(without_criticals[1 - victim], None, self._quantities)
                means[:, columns] = his.plain @ landed[:, columns]
            for moves, effects, landings in his.outcomes:
                gains[moves] += means.reshape(-1, *shape)[effects, :, landings]
        return gains

    def store(self, cells: Cells, values: Values) -> None:
        """`values` has the shape (situations, cells, quantities)."""
        for kept, his in zip(self._values, self.hit_points, strict=True):
            kept[self._slots[cells]] = values[his.landings].swapaxes(0, 1)


def solvable(fight: Fight) -> Graph:
    """Its graph, unless that is too big to solve, for its odds or for best play."""
    graph = explored(fight)
    try:
        if (states := graph.size * fight.a.hp * fight.b.hp) > MOST_STATES:
            raise TooBig(f"its situations times both fighters' hit points pass the limit of {MOST_STATES:,} states")
        if 2 * 8 * _MOST_QUANTITIES * states > MOST_BYTES:
            Blows(graph, np.zeros((2, 2, max(graph.hp) + 1, _MOST_QUANTITIES)))  # It refuses tables that are too big.
    except TooBig as problem:
        if not uses_best(fight):
            raise
        raise InputError(
            f"this brawl is too big to solve: {problem}. "
            "Use fewer hit points or AP, or give both sides a fixed plan and simulate"
        ) from None
    return graph
