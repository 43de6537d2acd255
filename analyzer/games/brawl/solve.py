"""A brawl's exact odds: from the end of the fight back, or else forward, round by round.

A *cell* is one pair of hit points. Going backward, each situation in each cell gets some *quantities*, such as the
chance that A will win by a KO. The cells with the fewest hit points come first, and for each there are two parts:

1. A move's *gain* is what it has from its blows. Those lead to lower cells, whose quantities are known.
2. A miss stays in the cell. So the situations' quantities are the solution of linear equations in the gains.

The last cell is the one in which nobody is hurt, and its quantities are the fight's. levels.py has the parts.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analyzer import budget, progress
from analyzer.games.brawl import best
from analyzer.games.brawl.forward import Forward, chances_of, change
from analyzer.games.brawl.graph import Graph
from analyzer.games.brawl.levels import Blows, Cells, misses, solvable, staged
from analyzer.games.brawl.rules import Fight, uses_best
from analyzer.markov.decisions import Decisions, Stages
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index
from analyzer.model.columns import LONGEST_TABLE, RAREST_ROUND, Histograms
from analyzer.model.matchups import A, B

_LOPSIDED = 1 - 1e-5
"""Past this lead, the loser's chance would drown in the rounding of the winner's."""
_INVERTED = 200
"""A policy that ignores hit points has the same cycles in every cell. Up to this many situations, they are inverted."""
_UNCHANGED = 1e-16
_SETUP_CASES = 20_000
"""What the smallest brawl costs, in its solver's budget."""
_BEST_PLAY_PASSES = 5
"""Policy iteration goes over each state several times."""


class _Sums(NamedTuple):
    """Chances, and then sums over the fights that end, each fight weighted by its chance."""

    a_ko: float
    a_choke: float
    b_ko: float
    b_choke: float
    a_crit: float = np.nan
    b_crit: float = np.nan
    rounds: float = np.nan
    a_left: float = np.nan
    b_left: float = np.nan

    def columns(self, undecided: float) -> dict[str, float]:
        a_victory, b_victory = self.a_ko + self.a_choke, self.b_ko + self.b_choke
        chances = {"a_victory": a_victory, "b_victory": b_victory, "undecided": undecided}
        chances |= {name: getattr(self, name) for name in ("a_ko", "a_choke", "b_ko", "b_choke", "a_crit", "b_crit")}
        columns = {name: min(max(chance, 0.0), 1.0) for name, chance in chances.items()}
        for name, fights in (("rounds", a_victory + b_victory), ("a_left", a_victory), ("b_left", b_victory)):
            columns[name] = getattr(self, name) / fights if fights > 0 else np.nan
        return columns


_ENDINGS, _CRITICALS, _TURNS, _LEFT = 4, (4, 5), 6, (7, 8)
"""Solving backward, each state has the quantities of `_Sums`, with turns for rounds. The first four are endings."""


def _solver_of(graph: Graph, decisions: Decisions) -> Callable[[Index, Values], Values]:
    """Return a function from the moves that are taken, and what they gain at once, to the situations' values."""
    if not graph.policy.ignores_hit_points or graph.size > _INVERTED:
        return lambda taken, gains: decisions.values(taken, gains)[0]
    visits = decisions.values(graph.first_move[:-1, None], np.eye(graph.size)[:, None])[0][:, 0]
    return lambda _, gains: (visits @ gains.reshape(graph.size, -1)).reshape(gains.shape)


def _ending_values(graph: Graph) -> Values:
    """Return the quantities of `_Sums` by (winner, KO or choke, the winner's hit points, quantity)."""
    hit_points = np.arange(max(graph.hp) + 1)
    endings = np.zeros((2, 2, hit_points.size, len(_Sums._fields)))
    endings[..., :_ENDINGS] = np.eye(_ENDINGS).reshape(2, 2, 1, _ENDINGS)
    endings[A, ..., _LEFT[A]] = hit_points
    endings[B, ..., _LEFT[B]] = hit_points
    return endings


def _columns_from_the_start(graph: Graph, by_first_mover: Values) -> dict[str, float]:
    """Return the columns, from the quantities of the fights in which A goes first and of those in which B does."""
    a_first, b_first = (_Sums(*row) for row in by_first_mover.tolist())
    sums = _Sums(*(graph.start_chances @ by_first_mover).tolist())
    # Round r holds turns 2r - 1 and 2r. The turn is odd if the fight ends in the turn of whoever went first.
    ends_in_an_odd_turn = float(graph.start_chances @ [a_first.a_ko + a_first.b_choke, b_first.b_ko + b_first.a_choke])
    undecided = 1 - sum(sums[:_ENDINGS])
    sums = sums._replace(rounds=(sums.rounds + ends_in_an_odd_turn) / 2)
    return sums.columns(undecided if undecided > 1e-12 else 0.0)


class _Verdicts:
    """Works out the chances of the four endings. Each array is by (move or situation, cell, quantity)."""

    quantities = _ENDINGS

    def __init__(self, graph: Graph, stages: Stages) -> None:
        self._graph = graph
        endings = _ending_values(graph)[..., : self.quantities]
        self.blows = Blows(graph, endings, by_hit_points_left=self.quantities > _ENDINGS)
        self._solve = _solver_of(graph, misses(graph, stages))

    def _moves_taken(self, cells: Cells) -> Index:
        """Return the move that is taken, by (situation, cell)."""
        moves: Index = self._graph.first_move[:-1, None] + self._graph.policy.at(*cells).T
        return moves

    def _by_situation(self, by_move: Values, taken: Index) -> Values:
        """Return the gains of the moves that are taken."""
        if len(by_move) == self._graph.size:  # Each situation has just one move.
            return by_move
        return by_move[taken, np.arange(taken.shape[1])]

    def values(self, cells: Cells) -> Values:
        """Return the quantities of some cells, once all the lower ones are stored in `blows`."""
        taken = self._moves_taken(cells)
        return self._solve(taken, self._by_situation(self.blows.gains(cells), taken))


class _Everything(_Verdicts):
    """Works out all the quantities of `_Sums`."""

    quantities = len(_Sums._fields)

    def __init__(self, graph: Graph, stages: Stages) -> None:
        super().__init__(graph, stages)
        self._lands_critical: list[Values] = []
        """By striker, and then by move."""
        self._own_solvers = {}
        """By quantity. A critical that does no damage stays in its cell, though it is no miss to this quantity."""
        for striker in (A, B):
            by_damage = graph.criticals(striker)
            self._lands_critical.append(graph.by_move(by_damage.sum(axis=1)))
            if by_damage[:, 0].any():
                until_he_lands_one = misses(graph, stages, until_a_critical_on=1 - striker)
                self._own_solvers[_CRITICALS[striker]] = _solver_of(graph, until_he_lands_one)

    def values(self, cells: Cells) -> Values:
        # A fighter's first critical gains 1, and nothing that follows it counts.
        by_move = self.blows.gains(cells, without_criticals=_CRITICALS)
        for striker in (A, B):
            by_move[..., _CRITICALS[striker]] += self._lands_critical[striker][:, None]

        taken = self._moves_taken(cells)
        gains = self._by_situation(by_move, taken)
        values = self._solve(taken, gains)
        for quantity, solve in self._own_solvers.items():
            values[..., [quantity]] = solve(taken, gains[..., [quantity]])

        # Each turn that is begun counts in so far as the fight will end.
        will_end = values[..., :_ENDINGS] @ np.ones((_ENDINGS, 1))
        turns_begun = self._graph.begins_turn[:, None, None] * will_end
        values[..., [_TURNS]] += self._solve(taken, turns_begun)
        return values


def _backward(graph: Graph, *, verdict_only: bool) -> dict[str, float]:
    """Return the columns of a fight with no round limit."""
    graph, stages = staged(graph)
    solver = _Verdicts(graph, stages) if verdict_only else _Everything(graph, stages)
    with progress.task("Working out the odds", solver.blows.cells.size) as advance:
        for cells in solver.blows.levels():
            values = solver.values(cells)
            solver.blows.store(cells, values)
            advance(cells.size)
    with_nobody_hurt = values[:, -1]
    return _columns_from_the_start(graph, with_nobody_hurt[graph.starts])


def _played(forward: Forward, most_rounds: int, enough: float = np.inf) -> Forward:
    """Play rounds until nothing changes any more, or the chance that the fight is over is `enough`."""
    for before in forward.rounds(most_rounds):
        if change(before, forward.going) < _UNCHANGED or forward.ended[:, 0].sum() >= enough:
            break
    return forward


def _histograms(forward: Forward) -> Histograms:
    (a_rounds, b_rounds), (a_won, b_won) = np.transpose(forward.victories), forward.ended[:, 0]
    return {"a_rounds": a_rounds, "b_rounds": b_rounds, "a_left": a_won.sum(1), "b_left": b_won.sum(0)}


def _up_to(graph: Graph, max_rounds: int, *, verdict_only: bool) -> dict[str, float]:
    """Return the columns of a fight with a round limit."""
    # For each fighter, a layer holds the fights in which he has landed no critical yet.
    strikers = () if verdict_only else (A, B)
    layers = [graph.chances[..., 0] + graph.criticals(1 - striker) for striker in strikers]
    forward = _played(Forward(graph, layers), max_rounds)
    criticals = [float(forward.taken[:, 1 + one] @ graph.by_move(graph.criticals(one).sum(1))) for one in strikers]

    a_won, b_won = forward.ended[:, 0]
    sums = _Sums(a_won[:, 0].sum(), a_won[:, 1:].sum(), b_won[0].sum(), b_won[1:].sum(), *criticals)
    a_rounds, b_rounds, a_left, b_left = (float(one @ np.arange(one.size)) for one in _histograms(forward).values())
    sums = sums._replace(rounds=a_rounds + b_rounds, a_left=a_left, b_left=b_left)
    return sums.columns(chances_of(forward.going)[0])


def columns(fight: Fight, *, verdict_only: bool) -> dict[str, float]:
    """Return the fight's columns. With `verdict_only`, some may be missing."""
    graph = solvable(fight)
    states = graph.size * fight.a.hp * fight.b.hp
    budget.spend(_SETUP_CASES + states * (_BEST_PLAY_PASSES if uses_best(fight) else 1))
    if fight.terms.max_rounds:
        return _up_to(best.as_played(fight), fight.terms.max_rounds, verdict_only=verdict_only)
    if verdict_only and uses_best(fight):
        lead = best.lead_if_it_ends(graph)
        if lead is not None and abs(lead) < _LOPSIDED:
            return {"a_victory": (1 + lead) / 2, "b_victory": (1 - lead) / 2, "undecided": 0.0}
    return _backward(best.as_played(fight), verdict_only=verdict_only)


def histograms(fight: Fight) -> Histograms:
    solvable(fight)
    graph = best.as_played(fight)
    if fight.terms.max_rounds:
        return _histograms(_played(Forward(graph, []), fight.terms.max_rounds))
    whole = _backward(graph, verdict_only=True)
    enough = (1 - RAREST_ROUND) * (whole["a_victory"] + whole["b_victory"])
    return _histograms(_played(Forward(graph, []), LONGEST_TABLE, enough))
