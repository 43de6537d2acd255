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
from analyzer.markov.graph import Index, Mask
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
        self.graph, self._core, self._break_ties = graph, stages.core, break_ties
        decisions = misses(graph, stages)
        self._iteration = PolicyIteration(decisions, graph.first_move)
        self._moves = Moves(decisions, graph.first_move, slice(0, graph.size))
        self._first_move = self._moves.first[:, None]
        self._signs = np.where(graph.turn[graph.owner] == A, 1.0, -1.0)

        quantities = 2 if break_ties else 1
        endings = np.zeros((2, 2, max(graph.hp) + 1, quantities))
        endings[A, ..., _LEAD], endings[B, ..., _LEAD] = 1, -1
        self._blows = Blows(graph, endings)

        a, b = self._blows.hit_points
        self.policy = Policy(np.zeros((a.possible.size, b.possible.size, graph.size), np.int8), (a.bands, b.bands))
        """Unless ties are broken, it is filled in only for the core."""
        self.can_stall = False
        self.lead = 0.0

    def _guess(self, cells: Cells) -> Ranks:
        """Guess that each plays as in the nearest solved cell in which he had fewer hit points, or else the foe did."""
        band_a, band_b = self.policy.bands_of(*cells)
        a, b = self._blows.hit_points
        lower_a, lower_b = a.band_below(cells.hp_a), b.band_below(cells.hp_b)
        ranks = self.policy.ranks[..., self._core]
        a_moves = self.graph.turn[self._core] == A
        use_lower_a = np.where(a_moves, lower_a[:, None] >= 0, lower_b[:, None] < 0)
        return np.where(use_lower_a, ranks[lower_a, band_b], ranks[band_a, lower_b]).T

    def _lead_objective(self, gains: Values, planned: Ranks) -> Objective:
        """Return the objective of the lead. A fighter who has a plan may take only the moves that it takes."""
        graph = self.graph
        objective = Objective(self._signs, gains[..., _LEAD] * self._signs[:, None], _NOISE)
        if not graph.policy.ignores_hit_points:
            is_another_move = (self._first_move + planned)[graph.owner] != np.arange(graph.owner.size)[:, None]
            objective.gains[is_another_move & (planned != FREE)[graph.owner]] = -np.inf
        return objective

    def _quickest(self, tied: Mask, gains: Values, guess: Index) -> tuple[Values, Index]:
        """Among the moves that tie on the lead, return the least delays and the first moves that have them."""
        turns = np.where(tied, gains[..., _DELAY] + self.graph.begins_turn[self.graph.owner, None], np.inf)
        both_minimise = -np.ones_like(self._signs)
        objective = Objective(both_minimise, -turns, noise=_TIE, relative_noise=1e-11, endless=_ENDLESS)
        delays, _, _ = self._iteration.solve(objective, guess)
        ranks = self._moves.good(objective, delays).take(self._moves.by_rank, axis=0).argmax(0)
        return delays, self._first_move + ranks

    def _solve(self, cells: Cells) -> Values:
        graph, core = self.graph, self._core
        gains, planned = self._blows.gains(cells), graph.policy.at(*cells).T
        objective = self._lead_objective(gains, planned)
        guess = np.where(planned[core] == FREE, self._guess(cells), planned[core])
        leads, taken, stalls = self._iteration.solve(objective, self._first_move[core] + np.ascontiguousarray(guess))

        if self._break_ties:
            tied = self._moves.good(objective._replace(noise=_TIE), leads)
            delays, taken = self._quickest(tied, gains, taken)
            self._blows.store(cells, np.stack([leads, delays], axis=2))
        else:
            self._blows.store(cells, leads[..., None])
        solved = len(taken)
        self.policy.ranks[*self.policy.bands_of(*cells), :solved] = (taken - self._first_move[:solved]).T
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
    """Return the lead, or None if the fight might never end. Ties need no breaking for it, which halves the work."""
    solver = _Solver(graph, break_ties=False)
    return None if any(solver.can_stall for _ in solver.levels()) else solver.lead


@lru_cache(maxsize=2)
def as_played(fight: Fight) -> Graph:
    """Return the fight's graph, with no choice left open."""
    return trimmed(fight, solve(solvable(fight)).graph) if uses_best(fight) else explored(fight)
