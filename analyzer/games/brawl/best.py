"""Best play, by policy iteration in one level of hit points after another.

A state's *lead* is A's chance of victory less B's, and its *delay* is the turns still to come. The lead is settled
first. The delay then decides between the moves that tie on it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import progress
from analyzer.games.brawl.graph import FREE, Graph, Policy, Ranks, explored, trimmed
from analyzer.games.brawl.levels import Blows, Cells, misses, solvable, staged
from analyzer.games.brawl.rules import Fight, uses_best
from analyzer.markov.elimination import Values
from analyzer.markov.policy_iteration import Moves, Objective, PolicyIteration
from analyzer.model.matchups import A, B

_TIE = 1e-9
"""The rules' own: choices this close are equally good."""
_NOISE = 1e-12
_ENDLESS = 1e7
"""The delay of a fight that never ends."""
_LEAD, _DELAY = 0, 1


class BestPlay(NamedTuple):
    graph: Graph
    """Every move, with a policy that leaves no choice open."""
    lead: float
    leads: NDArray[np.float32]
    """By (A's band, B's band, situation), if they were asked for."""


class _Solver:
    def __init__(self, graph: Graph, *, break_ties: bool) -> None:
        graph, stages = staged(graph)
        self.graph = graph
        self._core, self._break_ties, decisions = stages.core, break_ties, misses(graph, stages)
        self._iteration = PolicyIteration(decisions, graph.first_move)
        self._moves = Moves(decisions, graph.first_move, slice(0, graph.size))
        self._signs = np.where(graph.turn[graph.owner] == A, 1.0, -1.0)
        endings = np.zeros((2, 2, max(graph.hp) + 1, 1 + break_ties))
        endings[A, ..., _LEAD], endings[B, ..., _LEAD] = 1, -1
        self._blows = Blows(graph, endings)

        a, b = self._blows.hit_points
        bands = a.possible.searchsorted(np.arange(a.most + 1)), b.possible.searchsorted(np.arange(b.most + 1))
        self.policy = Policy(np.zeros((a.possible.size, b.possible.size, graph.size), np.int8), bands)
        """Unless ties are broken, it is filled in only for the core."""
        self.can_stall, self.lead = False, 0.0

    def _guess(self, cells: Cells) -> Ranks:
        """Each fighter plays as in the nearest solved cell in which he had fewer hit points, or else the foe did."""
        a, b = self.policy.bands_of(*cells)
        lower_a, lower_b = (
            one.possible.searchsorted(one.level(hp) * one.least_loss, side="right") - 1
            for one, hp in zip(self._blows.hit_points, cells, strict=True)
        )
        ranks = self.policy.ranks[..., self._core]
        a_is_weaker = np.where(self.graph.turn[self._core] == A, lower_a[:, None] >= 0, lower_b[:, None] < 0)
        return np.where(a_is_weaker, ranks[lower_a, b], ranks[a, lower_b]).T

    def _solve(self, cells: Cells) -> Values:
        graph, core, first = self.graph, self._core, self._moves.first[:, None]
        gains, planned = self._blows.gains(cells), graph.policy.at(*cells).T
        objective = Objective(self._signs, gains[..., _LEAD] * self._signs[:, None], _NOISE)
        if not graph.policy.ignores_hit_points:
            others = (first + planned)[graph.owner] != np.arange(graph.owner.size)[:, None]
            objective.gains[others & (planned != FREE)[graph.owner]] = -np.inf
        guess = np.where(planned[core] == FREE, self._guess(cells), planned[core])
        leads, taken, stalls = self._iteration.solve(objective, first[core] + np.ascontiguousarray(guess))
        values = leads[..., None]
        if self._break_ties:
            tied = self._moves.good(objective._replace(noise=_TIE), leads)
            turns = np.where(tied, gains[..., _DELAY] + graph.begins_turn[graph.owner, None], np.inf)
            objective = Objective(-np.ones_like(self._signs), -turns, _TIE, 1e-11, _ENDLESS)
            delays, _, _ = self._iteration.solve(objective, taken)
            taken = first + self._moves.good(objective, delays).take(self._moves.by_rank, axis=0).argmax(0)
            values = np.stack([leads, delays], axis=2)
        self._blows.store(cells, values)
        self.policy.ranks[*self.policy.bands_of(*cells), : len(taken)] = (taken - first[: len(taken)]).T
        self.can_stall |= stalls
        self.lead = float(graph.start_chances @ leads[graph.starts, -1])
        return leads

    def levels(self) -> Iterator[tuple[Cells, Values]]:
        """Solve each level, and yield it with its leads by (situation, cell)."""
        with progress.task("Solving best play", self._blows.cells.size) as advance:
            for cells in self._blows.levels():
                yield cells, self._solve(cells)
                advance(cells.size)


def solve(graph: Graph, *, keep_leads: bool = False) -> BestPlay:
    solver = _Solver(graph, break_ties=True)
    leads = np.zeros(solver.policy.ranks.shape if keep_leads else 0, np.float32)
    for cells, found in solver.levels():
        if keep_leads:
            leads[solver.policy.bands_of(*cells)] = found.T
    return BestPlay(replace(solver.graph, policy=solver.policy), solver.lead, leads)


def lead_if_it_ends(graph: Graph) -> float | None:
    """None if the fight might go on for ever. Ties need no breaking for this, which saves half of the work."""
    solver = _Solver(graph, break_ties=False)
    return None if any(solver.can_stall for _ in solver.levels()) else solver.lead


@lru_cache(maxsize=2)
def as_played(fight: Fight) -> Graph:
    """The fight's graph, with no choice left open."""
    return trimmed(fight, solve(solvable(fight)).graph) if uses_best(fight) else explored(fight)
