"""What both exact solvers stand on: working upward through the hit points.

A *cell* is one pair of hit points, A's and B's. A *blow* lowers them, so its value is known once the lower cells are
solved. Within a cell the fight goes round while everybody *misses*, or does no damage. A *level* is some cells of
which none can lead to another, so that they are solved together.

A *move* is an action in a situation. Each of its *outcomes* leads to one next situation, and has an *effect*: the
chances of going there with each amount of damage. `graph.chances` is by (effect, damage, whether it is a critical).
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, prod
from typing import NamedTuple

import numpy as np

from analyzer.errors import InputError, TooBig
from analyzer.games.brawl.graph import BLACKOUT, Graph, explored
from analyzer.games.brawl.rules import Fight, uses_best
from analyzer.markov.decisions import Decisions, Stages, stages_of
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Mask, places_among_equals, reachable
from analyzer.model.matchups import A, B

MOST_STATES, MOST_BYTES = 100_000_000, 2_000_000_000
_MOST_QUANTITIES = 9
_FEW = 8
"""So few situations are not worth sorting into stages."""
_ENTRIES, _FEWEST_CELLS = 1_500_000, 16
"""A level is split so that its arrays have about so many entries, and fit in the processor's cache."""


def staged(graph: Graph) -> tuple[Graph, Stages]:
    """Reorder the graph by the stages of its misses. AP only fall, so every cycle passes the start of a turn."""
    if graph.size <= _FEW:
        return graph, Stages(graph.size, [], [])
    missing = graph.chances[graph.effect, 0].any(1)
    sources, targets = graph.owner[graph.move[missing]], graph.after[missing]
    order, stages = _stages_of(graph.begins_turn.tobytes(), sources.tobytes(), targets.tobytes())
    return graph.reordered(order), stages


@lru_cache(maxsize=32)
def _stages_of(begins_turn: bytes, sources: bytes, targets: bytes) -> tuple[Index, Stages]:
    """Return the stages, which fights share if they differ only in their chances. A cache needs arrays as bytes."""
    return stages_of(np.frombuffer(begins_turn, bool), np.frombuffer(sources, np.intp), np.frombuffer(targets, np.intp))


def misses(graph: Graph, stages: Stages, *, until_a_critical_on: int | None = None) -> Decisions:
    """Return the moves within one cell.

    If a victim is given, a critical on him leaves the cell even when it does no damage.
    """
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


def _left_after_blows(most: int, losses: Index) -> Index:
    """Return every number above 0 that some of these losses, one after another, can leave of `most` hit points."""
    every = np.arange(most + 1)
    before, loss = (every[:, None] > losses).nonzero()
    return np.flatnonzero(reachable(every == most, before, before - losses[loss]))


def _highest_of_each_sort(possible: Index) -> Index:
    """Return some of the hit points that a fighter can have left: of those that the same blows put out, the highest.

    If every blow takes 6 or more, it makes no difference whether he has 1 left or 6, and so 6 stands for them all.
    """
    total_losses = possible[-1] - possible[::-1]  # All that he can lose over a fight and still stand, ascending.
    totals_survived = total_losses.searchsorted(possible)
    return possible.compress(np.diff(totals_survived, append=-1) != 0)


class HitPoints:
    """One fighter's: the blows that he can take, and so the numbers that he can have left."""

    def __init__(self, graph: Graph, fighter: int, *, every_number: bool) -> None:
        """Without `every_number`, and unless a plan reads them, numbers that the same blows put out count as one."""
        self.most = graph.hp[fighter]
        harms = (graph.victim == fighter) & graph.chances[:, 1:].any((1, 2))  # By effect.
        self.losses = np.flatnonzero(graph.chances[harms, 1:].any((0, 2))) + 1
        """Every amount that one blow can take from him."""
        survivable = self.losses[self.losses < self.most]
        self.least_loss = int(survivable.min(initial=self.most))
        self.most_loss = int(survivable.max(initial=0))
        self.possible = _left_after_blows(self.most, survivable)
        """The hit points that he can have while he stands."""
        if not every_number and graph.policy.ignores_hit_points:
            self.possible = _highest_of_each_sort(self.possible)
        self.bands = self.possible.searchsorted(np.arange(self.most + 1))
        """By hit points, the place in `possible` of the number that stands for them."""
        self.plain, self.critical = graph.chances[harms][:, self.losses].transpose(2, 0, 1).copy()
        """The chances by (effect, loss), of the effects that can harm him."""

        harmful_outcomes = np.flatnonzero(harms[graph.effect])
        self.landings = np.unique(graph.after[harmful_outcomes])
        """The situations that a blow on him can lead to."""
        self.outcomes = self._in_parts(graph, harmful_outcomes, harms)
        """The harmful outcomes, in parts in which no move stands twice, so that each can be added in one go."""

    def _in_parts(self, graph: Graph, outcomes: Index, harms: Mask) -> list[tuple[Index, Index, Index]]:
        """Return the first of these outcomes of every move, then the second of every move that has two, and so on.

        A part has three arrays by outcome: its move, its effect's row in `plain`, and its place in `landings`.
        """
        moves = graph.move[outcomes]
        row_of_effect = np.cumsum(harms) - 1
        effects = row_of_effect[graph.effect[outcomes]]
        landings = self.landings.searchsorted(graph.after[outcomes])
        place_in_move = places_among_equals(moves)
        parts = (place_in_move == place for place in range(place_in_move.max(initial=-1) + 1))
        return [(moves[part], effects[part], landings[part]) for part in parts]

    def level(self, hp: Index) -> Index:
        """Return the level of some hit points. Any blow leads to a lower one."""
        return (hp - 1) // self.least_loss

    def band_below(self, hp: Index) -> Index:
        """Return the place in `possible` of the most hit points that are on a lower level, or -1."""
        return self.possible.searchsorted(self.level(hp) * self.least_loss, side="right") - 1


class Blows:
    """Carries some quantities from the solved cells to the moves whose blows lead there."""

    def __init__(self, graph: Graph, endings: Values, *, by_hit_points_left: bool = False) -> None:
        """`endings` holds their values by (winner, KO or choke, the winner's hit points, quantity).

        Only if they are `by_hit_points_left` may they differ with the winner's hit points.
        """
        self._moves, self._quantities = graph.owner.size, endings.shape[-1]
        self.hit_points = a, b = [HitPoints(graph, fighter, every_number=by_hit_points_left) for fighter in (A, B)]
        levels = (a.level(a.possible)[:, None] + b.level(b.possible)).ravel()
        order = np.argsort(levels, kind="stable")
        self.cells = Cells(a.possible[order // b.possible.size], b.possible[order % b.possible.size])
        """All that a fight can come to, from the lowest level up. The last is the one that it starts in."""
        self._levels = levels[order]

        ring = self._ring_size()
        self._slots = self._slots_of_cells(ring)
        self._values = self._tables(ring, endings)
        """For each victim, by (slot, landing, quantity)."""

    def _slots_of_cells(self, ring: int) -> Index:
        """Return where each cell's values are kept, by (A's hit points, B's).

        The first slots are a ring, in which each cell takes over from one that no blow can reach any more. A cell in
        which somebody is out has a slot after the ring, by the winner's hit points.
        """
        a, b = self.hit_points
        by_bands = np.empty((a.possible.size, b.possible.size), np.intp)
        by_bands[a.bands[self.cells.hp_a], b.bands[self.cells.hp_b]] = np.arange(self.cells.size) % ring
        slots = by_bands[np.ix_(a.bands, b.bands)]
        slots[:, 0] = ring + np.arange(a.most + 1)
        slots[0, :] = ring + np.arange(b.most + 1)
        return slots

    def _tables(self, ring: int, endings: Values) -> list[Values]:
        """Return each victim's table of values, with the endings filled in. Refuse tables that are too big."""

        shapes = [(ring + endings.shape[2], his.landings.size, self._quantities) for his in self.hit_points]
        size = np.dtype(float).itemsize * sum(map(prod, shapes))
        if size > MOST_BYTES:
            raise TooBig(f"its tables take {size / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:.0f} GB")
        tables = [np.zeros(shape) for shape in shapes]
        for victim, his in enumerate(self.hit_points):
            by_choke = (his.landings == BLACKOUT).astype(np.intp)
            tables[victim][ring:] = endings[1 - victim, by_choke].swapaxes(0, 1)
        return tables

    def _ring_size(self) -> int:
        """Count the cells that must be remembered at once: those that the hardest blow can still reach."""
        most_levels_down = max(ceil(his.most_loss / his.least_loss) for his in self.hit_points)
        earliest_reached = self._levels.searchsorted(self._levels - most_levels_down)
        return int((np.arange(self._levels.size) - earliest_reached).max()) + 1

    def levels(self) -> Iterator[Cells]:
        entries = self._moves + sum(his.losses.size * his.landings.size for his in self.hit_points)
        widest = max(_FEWEST_CELLS, _ENTRIES // (entries * self._quantities))
        start = 0
        while start < self.cells.size:
            stop = min(int(self._levels.searchsorted(self._levels[start] + 1)), start + widest)
            yield Cells(self.cells.hp_a[start:stop], self.cells.hp_b[start:stop])
            start = stop

    def gains(self, cells: Cells, without_criticals: tuple[int, ...] = ()) -> Values:
        """Return what each move has from its blows, by (move, cell, quantity).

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
    """Return its graph, unless that is too big to solve, for its odds or for best play."""
    graph = explored(fight)
    try:
        states = graph.size * fight.a.hp * fight.b.hp
        if states > MOST_STATES:
            raise TooBig(f"its situations times both fighters' hit points pass the limit of {MOST_STATES:,} states")
        if 2 * 8 * _MOST_QUANTITIES * states > MOST_BYTES:
            endings = np.zeros((2, 2, max(graph.hp) + 1, _MOST_QUANTITIES))
            Blows(graph, endings, by_hit_points_left=True)  # It refuses tables that are too big.
    except TooBig as problem:
        if not uses_best(fight):
            raise
        raise InputError(
            f"this brawl is too big to solve: {problem}. "
            "Use fewer hit points or AP, or give both sides a fixed plan and simulate"
        ) from None
    return graph
