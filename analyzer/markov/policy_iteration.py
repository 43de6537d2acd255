"""The best moves of a decision process, for many problems at once: value the moves taken, take better ones, repeat.

Some states may be a maximiser's and the others a minimiser's, which makes it a simple stochastic game (Condon, 1992).

The *problems* share their states and moves, and differ in what the moves gain. The *core* is the states that a cycle
can reach, and comes first. Its first states are the *junctions*, which cut every cycle. The other states are *outer*.
In the core, `taken` is the move by (state, problem), and `good` marks by (move, problem) those that are as good as any.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from analyzer.markov.decisions import Decisions
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Mask

_STEPS_TOGETHER = 6
"""For so many steps both players change their moves at once."""
_MOST_STEPS = 300

Score = TypeVar("Score", np.float64, np.bool_)


class Objective(NamedTuple):
    signs: Values
    """By move: 1 if it is the maximiser's, and -1 if the minimiser's."""
    gains: Values
    """By (move, problem): what it gains at once, times its sign. It is -inf if the move may not be taken."""
    noise: float
    """Totals count as equal if they differ by no more than this, plus `relative_noise` times themselves."""
    relative_noise: float = 0.0
    endless: float = 0.0
    """The total of going round for ever. Unless it is 0, it must be the worst for everybody."""


class Moves:
    """Compares the moves of a run of states. Arrays are by (move or state, problem), numbered within that run."""

    def __init__(self, decisions: Decisions, first_move: Index, states: slice) -> None:
        """State s has the moves from `first_move[s]` up to `first_move[s + 1]`."""
        counts = np.diff(first_move)[states]
        self.states = states
        self.moves = slice(first_move[states.start], first_move[states.stop])
        self.first = first_move[states] - self.moves.start
        """By state, its first move."""
        self.owner = np.repeat(np.arange(counts.size), counts)
        """By move, its state."""
        self.chances = decisions.chances[:, self.moves]
        self.targets = decisions.targets[:, self.moves].copy()
        self.by_rank = self.first + np.minimum(np.arange(counts.max())[:, None], counts - 1)
        """Row r holds each state's r-th move, or else its last."""

    def scores(self, objective: Objective, values: Values) -> Values:
        """Return each move's total, times its sign. `values` are by the states of the whole process."""
        chances = self.chances * objective.signs[self.moves]
        scores: Values = np.einsum("em,emp->mp", chances, values.take(self.targets, axis=0))
        scores += objective.gains[self.moves]
        return scores

    def highest(self, scores: NDArray[Score]) -> NDArray[Score]:
        """Return each state's highest score. If the scores are marks, that says whether it has a marked move."""
        highest: NDArray[Score] = scores.take(self.by_rank, axis=0).max(0)
        return highest

    def good(self, objective: Objective, values: Values) -> Mask:
        """Mark the moves that are as good as any in their state."""
        scores = self.scores(objective, values)
        highest = self.highest(scores)
        good: Mask = scores >= (highest - objective.noise - objective.relative_noise * abs(highest))[self.owner]
        return good

    def changed(self, taken: Index, where: Mask, wanted: Mask) -> Index:
        """Return the moves that are taken, but with the first of the `wanted` ones in some places."""
        states, problems = np.divmod(np.flatnonzero(where), where.shape[1])
        changed = taken.copy()
        changed[states, problems] = self.first[states] + wanted[self.by_rank[:, states], problems].argmax(0)
        return changed


class PolicyIteration:
    def __init__(self, decisions: Decisions, first_move: Index) -> None:
        runs = decisions.stages.core, *decisions.stages.outer
        self._decisions, self._size = decisions, first_move.size - 1
        self._core, *self._outer = (Moves(decisions, first_move, states) for states in runs)

    def _stalling(self, objective: Objective, taken: Index, values: Values, good: Mask) -> Index:
        """Return the moves, changed so that whoever is behind goes round for ever wherever he can.

        That is worth 0. But one step of it leads only to more states in which he is behind, so it looks no better than
        his present move. So look for a set of such states, inside which he can keep the process.
        """
        core, clear_lead = self._core, 100 * objective.noise
        # By state: 1 if the maximiser is ahead, -1 if the minimiser is, and otherwise 0.
        ahead = (values > clear_lead).view(np.int8) - (values < -clear_lead).view(np.int8)
        minimises = objective.signs[core.moves, None] < 0
        mover_is_behind = (ahead > 0) == minimises[core.first]
        never_leaves = self._decisions.leaves[core.moves, None] == 0
        # The minimiser has only to beat the moves that are taken now. The maximiser must allow for any good answer.
        answers = good & minimises
        answers[taken, np.arange(taken.shape[1])] = True

        # Start from every state in which somebody is ahead, and strike out states until the rest hold together.
        # Going round passes a junction, so there is no such set once all the junctions are struck out.
        while ahead[: self._decisions.stages.junctions].any():
            same_leader = ahead.take(core.targets, axis=0) == ahead.take(core.owner, axis=0)
            stays = never_leaves & same_leader.all(0)
            can_stay = core.highest(good & stays)
            can_escape = core.highest(answers & ~stays)
            holds = np.where(mover_is_behind, can_stay, ~can_escape)
            if not (ahead * ~holds).any():
                return core.changed(taken, mover_is_behind & (ahead != 0), good & stays)
            ahead *= holds
        return taken

    def _improved(self, objective: Objective, taken: Index, values: Values, good: Mask, *, in_turn: bool) -> Index:
        """Return the next moves to try, given the core's values under those that are taken.

        At first both players change their moves together, which is quick but can go round in circles. `in_turn`, the
        maximiser changes only once the minimiser has no better answer (Hoffman and Karp, 1966), which is sure to end.
        """
        problems = taken.shape[1]
        is_good = good.take(taken * problems + np.arange(problems))
        improved = self._core.changed(taken, ~is_good, good)
        if not objective.endless and (in_turn or (improved == taken).all()):
            stalling = self._stalling(objective, taken, values, good)
            improved = np.where(stalling == taken, improved, stalling)
        if in_turn:
            maximises = objective.signs[self._core.first, None] > 0
            minimiser_changes = (~maximises & (improved != taken)).any(0)
            improved = np.where(maximises & minimiser_changes, taken, improved)
        return improved

    def solve(self, objective: Objective, taken: Index) -> tuple[Values, Index, bool]:
        """From a guess at the core's moves, return the best totals, the best moves, and whether those can never end."""
        core, problems = self._core, taken.shape[1]
        core_signs = objective.signs[core.first, None]
        values = np.empty((self._size, problems))
        good = np.empty((core.owner.size, problems), bool)
        endless = np.zeros(problems, bool)
        unsettled = every_problem = np.arange(problems)
        for step in range(_MOST_STEPS):
            # 1. Value the moves that are taken. Picking out the unsettled problems pays only if they are few.
            few_are_unsettled = 3 * unsettled.size < 2 * problems
            some = unsettled if few_are_unsettled else slice(None)
            tried = taken[:, some]
            places = tried * problems + every_problem[some]  # In the flattened (move, problem) axes.
            gains = objective.gains.take(places) * core_signs
            totals, endless[some] = self._decisions.values(tried, gains[..., None], objective.endless)
            values[core.states, some] = totals[..., 0]

            # 2. Take better moves wherever there are any.
            good[:, some] = core.good(objective._replace(gains=objective.gains[core.moves, some]), totals[..., 0])
            improved = self._improved(objective, taken, values[core.states], good, in_turn=step >= _STEPS_TOGETHER)
            unsettled = np.flatnonzero((improved != taken).any(0))
            taken = improved
            if not unsettled.size:
                break
        if unsettled.size and not objective.endless:
            raise RuntimeError("policy iteration did not settle; please report this")

        # 3. The outer stages lie on no cycle, so their best moves are simply picked.
        for stage in self._outer:
            stage_signs = objective.signs[stage.moves][stage.first, None]
            values[stage.states] = stage.highest(stage.scores(objective, values)) * stage_signs
        return values, taken, bool(endless.any())
