"""Best play: the game solved by policy iteration, one rung of hit points at a time.

Each state has a worth (A's chance of victory less B's) and a delay (the turns still to come). Worth is settled first;
delay then decides between the moves that tie on it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analyzer import progress
from analyzer.games.brawl.cycles import Core, Links, Stage, staged, through
from analyzer.games.brawl.graph import BLACKOUT, FREE, Graph, Index, Policy
from analyzer.games.brawl.ladder import Ladder, Values, rungs

Mask = NDArray[np.bool_]

TIE = 1e-9
"""The rules' own: choices this close are equally good."""
_NOISE = 1e-12
_FOR_EVER = 1e7
"""The delay of a fight that never ends."""
_FREELY, _MOST_STEPS = 6, 300


class Solution(NamedTuple):
    graph: Graph
    """Every move, with a policy that leaves no choice open."""
    value: float
    """A's chance of victory less B's."""
    worth: NDArray[np.float32] | None
    """The same by (A's hit points - 1, B's - 1, situation), if it was asked for."""


class _Choices:
    """The moves of one stage, grouped by situation. Arrays are (moves or situations, cells), numbered within it."""

    def __init__(self, graph: Graph, stage: Stage) -> None:
        self.owner = graph.owner[stage.moves] - stage.situations.start
        self.first = graph.first_move[stage.situations] - stage.moves.start
        self.turn = graph.turn[stage.situations]
        self.sign = (1.0 - 2 * self.turn[self.owner])[:, None]
        moves = np.arange(self.owner.size)
        self.rank = (moves - self.first[self.owner]).astype(np.int8)[:, None]
        self._members = sparse.csr_array((np.ones(moves.size, np.float32), (self.owner, moves)))
        # Row r holds each situation's move of rank r, or its last: a reduction over rows is then a plain one.
        last = np.append(self.first[1:], moves.size) - 1
        self._padded = np.minimum(self.first + np.arange(self.rank.max() + 1)[:, None], last)

    def open(self, forced: NDArray[np.int8]) -> Mask:
        mine = forced[self.owner]
        allowed: Mask = (mine == FREE) | (mine == self.rank)
        return allowed

    def any(self, marked: Mask) -> Mask:
        found: Mask = self._members @ marked.astype(np.float32) > 0
        return found

    def first_of(self, marked: Mask) -> Index:
        """The first marked move of each situation."""
        ranks: NDArray[np.int8] = np.where(marked, self.rank, np.int8(127))[self._padded].min(0)
        moves: Index = self.first[:, None] + ranks
        return moves

    def shortfall(self, scores: Values, allowed: Mask) -> Values:
        """How far each move is from the highest score among the allowed moves of its situation."""
        scores = np.where(allowed, scores, -np.inf)
        shortfall: Values = scores[self._padded].max(0)[self.owner] - scores
        return shortfall

    def soonest(self, delays: Values, tied: Mask) -> Mask:
        return self.shortfall(-delays, tied) <= TIE + 1e-11 * delays


class _CoreSolver:
    def __init__(self, graph: Graph, links: Links) -> None:
        self._links, self.choices = links, _Choices(graph, links.stages[0])
        self._stays = ~links.leaks[links.stages[0].moves, None]

    def _evaluate(self, taken: Index, gains: Values, cells: Index) -> Values:
        return Core(self._links, taken).solve(gains[taken, cells], np.array([0, _FOR_EVER]))

    def _stall(self, player: int, worth: Values, level: Mask, answers: Mask) -> Mask:
        """The moves with which a losing player can hold the fight up for ever, whichever of `answers` his foe picks.

        Stalling is worth 0, but one step of it looks no better than losing, so plain improvement would miss it.
        """
        choices = self.choices
        mine = (choices.turn == player)[:, None]
        inside = worth * (1 - 2 * player) < -TIE / 10
        while True:
            stays = self._stays & (self._links.core @ (~inside).astype(float) == 0)
            found = choices.any(np.where(mine[choices.owner], stays & level, answers & ~stays))
            still = inside & (found == mine)
            if not still.any() or (still == inside).all():
                moves: Mask = (still & mine)[choices.owner] & stays & level
                return moves
            inside = still

    def _improve(self, taken: Index, worth: Values, shortfall: Values, *, freely: bool) -> Index:
        """One step for each cell. At first both sides change at once, which is quick but can go round in circles.

        Later A changes only once B has no better answer (Hoffman and Karp), which always ends.
        """
        choices, cells = self.choices, np.arange(taken.shape[1])
        level = shortfall <= _NOISE
        wrong = ~level[taken, cells]
        improved = taken.copy()
        for player in (1, 0):
            if freely or player == 1:
                change = wrong & (freely | (choices.turn == 1))[:, None]
            else:
                change = wrong & (improved == taken).all(0)
            if change.any() and not (freely and player == 0):
                improved = np.where(change, choices.first_of(shortfall == 0), improved)
            if (idle := np.flatnonzero((improved == taken).all(0))).size:
                played = taken[:, idle][choices.owner] == np.arange(choices.owner.size)[:, None]
                stalls = self._stall(player, worth[:, idle], level[:, idle], played if player else level[:, idle])
                if stalls.any():
                    improved[:, idle] = np.where(choices.any(stalls), choices.first_of(stalls), taken[:, idle])
        return improved

    def solve(self, taken: Index, gains: Values, allowed: Mask) -> tuple[Index, Values]:
        """From a first guess to the best moves, with their worth and delay."""
        choices, matrix = self.choices, self._links.core
        values = np.empty((*taken.shape, 2))
        tied = np.empty(allowed.shape, bool)
        every = cells = np.arange(taken.shape[1])
        for step in range(_MOST_STEPS):
            guess = taken[:, cells]
            values[:, cells] = self._evaluate(guess, gains, cells)
            worth = values[:, cells, 0]
            shortfall = choices.shortfall((gains[:, cells, 0] + matrix @ worth) * choices.sign, allowed[:, cells])
            tied[:, cells] = shortfall <= TIE
            taken[:, cells] = improved = self._improve(guess, worth, shortfall, freely=step < _FREELY)
            if not (cells := cells[(improved != guess).any(0)]).size:
                break
        else:
            raise RuntimeError("best play did not settle; please report this matchup")

        for _ in range(_MOST_STEPS):
            soonest = choices.soonest(gains[..., 1] + matrix @ values[..., 1], tied)
            slow = ~soonest[taken, every]
            if not (cells := np.flatnonzero(slow.any(0))).size:
                break
            taken = np.where(slow, choices.first_of(soonest), taken)
            values[:, cells, 1] = self._evaluate(taken[:, cells], gains, cells)[..., 1]
        return choices.first_of(soonest), values


def solve(graph: Graph, *, keep_worth: bool = False) -> Solution:
    graph, stages = staged(graph)
    every = np.ones(graph.move.size, bool)
    links = Links(graph, stages, every)
    blackout = graph.after == BLACKOUT
    ends = np.zeros((graph.owner.size, 2))
    np.add.at(ends[:, 0], graph.move[blackout], graph.chance[blackout] * (2 * graph.actor[blackout] - 1))
    ends[:, 1] = graph.fresh[graph.owner]
    ladder = Ladder(graph, [[1, 0], [-1, 0]], ends, every)

    core, *outer = stages
    solver = _CoreSolver(graph, links)
    outer_choices = [_Choices(graph, stage) for stage in outer]
    ranks = np.zeros((*graph.hp, graph.size), np.int8)
    worth = np.zeros(ranks.shape, np.float32) if keep_worth else None
    with progress.task("Solving best play", graph.hp[0] * graph.hp[1]) as advance:
        for rung in rungs(graph):
            row, column = rung.hp[0] - 1, rung.hp[1] - 1
            cells, gains, forced = np.arange(row.size), ladder.gains(rung), graph.policy.at(*rung.hp).T
            values, taken = np.zeros((graph.size, cells.size, 2)), np.empty(forced.shape, np.intp)

            # The first guess: each side plays as he would with one hit point less of his own.
            own, choices = forced[core.situations], solver.choices
            weaker_a = ranks[(row - 1).clip(0), np.where(row > 0, column, (column - 1).clip(0)), core.situations].T
            weaker_b = ranks[np.where(column > 0, row, (row - 1).clip(0)), (column - 1).clip(0), core.situations].T
            guess = np.where(own == FREE, np.where(choices.turn[:, None] == 0, weaker_a, weaker_b), own)
            taken[core.situations], values[core.situations] = solver.solve(
                choices.first[:, None] + guess, gains[core.moves], choices.open(own)
            )

            for stage, choices, matrix in zip(outer, outer_choices, links.outer, strict=True):
                scores = gains[stage.moves] + through(matrix, values)
                shortfall = choices.shortfall(scores[..., 0] * choices.sign, choices.open(forced[stage.situations]))
                moves = choices.first_of(choices.soonest(scores[..., 1], shortfall <= TIE))
                values[stage.situations] = scores[moves, cells]
                values[stage.situations, :, 0] += choices.sign[choices.first] * shortfall[moves, cells]
                taken[stage.situations] = moves + stage.moves.start

            ladder.store(rung, values)
            ranks[row, column] = taken.T - graph.first_move[:-1]
            if worth is not None:
                worth[row, column] = values[..., 0].T
            advance(cells.size)

    bands = np.arange(-1, graph.hp[0]).clip(0), np.arange(-1, graph.hp[1]).clip(0)
    value = float(graph.start_chances @ values[graph.starts, 0, 0])
    return Solution(replace(graph, policy=Policy(ranks, bands)), value, worth)
