"""The best moves of a decision process, for many problems at once: value the moves taken, take better ones, repeat.

Some states may be a maximiser's and the others a minimiser's, which makes it a simple stochastic game (Condon, 1992).
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.markov.decisions import Decisions
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Mask

_STEPS_TOGETHER, _MOST_STEPS = 6, 300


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
        self.states, self.moves = states, slice(first_move[states.start], first_move[states.stop])
        self.first, self.owner = first_move[states] - self.moves.start, np.repeat(np.arange(counts.size), counts)
        self.chances, self.targets = decisions.chances[:, self.moves], decisions.targets[:, self.moves].copy()
        self.by_rank = self.first + np.minimum(np.arange(counts.max())[:, None], counts - 1)
        """Row r holds each state's r-th move, or else its last."""

    def scores(self, objective: Objective, values: Values) -> Values:
        """Each move's total, times its sign. `values` are by the states of the whole process."""
        chances = self.chances * objective.signs[self.moves]
        scores: Values = np.einsum("em,emp->mp", chances, values.take(self.targets, axis=0))
        scores += objective.gains[self.moves]
        return scores

    def highest(self, scores: NDArray[Any]) -> Any:
        """By state. Of marks, whether it has any."""
        return scores.take(self.by_rank, axis=0).max(0)

    def good(self, objective: Objective, values: Values) -> Mask:
        """The moves that are as good as any in their state."""
        scores = self.scores(objective, values)
        highest = self.highest(scores)
        good: Mask = scores >= (highest - objective.noise - objective.relative_noise * abs(highest))[self.owner]
        return good

    def changed(self, taken: Index, where: Mask, wanted: Mask) -> Index:
        """The moves that are taken, but with the first of the `wanted` ones in some places."""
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
        """The moves, changed so that whoever is behind goes round for ever wherever he can.

        That is worth 0. But one step of it leads only to more states in which he is behind, so it looks no better than
        his present move. So look for a set of such states, inside which he can keep the process.
        """
        core, clear = self._core, 100 * objective.noise
        ahead = (values > clear).view(np.int8) - (values < -clear).view(np.int8)
        minimises = objective.signs[core.moves, None] < 0
        behind = (ahead > 0) == minimises[core.first]
        # The minimiser has only to beat the moves that are taken now. The maximiser must allow for any good answer.
        answers, never_leaves = good & minimises, self._decisions.leaves[core.moves, None] == 0
        answers[taken, np.arange(taken.shape[1])] = True

        # Start from every state in which somebody is ahead, and strike out states until the rest hold together.
        while ahead[: self._decisions.stages.junctions].any():
            stays = never_leaves & (ahead.take(core.targets, axis=0) == ahead.take(core.owner, axis=0)).all(0)
            holds = (behind & core.highest(good & stays)) | ~(behind | core.highest(answers & ~stays))
            if not (ahead * ~holds).any():
                return core.changed(taken, behind & (ahead != 0), good & stays)
            ahead *= holds
        return taken

    def solve(self, objective: Objective, taken: Index) -> tuple[Values, Index, bool]:
        """From a guess at the core's moves: the best totals, those moves, and whether they can go round for ever."""
        core, width = self._core, taken.shape[1]
        values, good = np.empty((self._size, width)), np.empty((core.owner.size, width), bool)
        every, endless, signs = np.arange(width), np.zeros(width, bool), objective.signs[core.first, None]
        unsettled = every
        for step in range(_MOST_STEPS):
            some = unsettled if 3 * unsettled.size < 2 * width else slice(None)  # Picking out most costs too much.
            tried, part = taken[:, some], objective._replace(gains=objective.gains[core.moves, some])
            gains = objective.gains.take(tried * width + every[some]) * signs
            totals, endless[some] = self._decisions.values(tried, gains[..., None], objective.endless)
            values[core.states, some], good[:, some] = totals[..., 0], core.good(part, totals[..., 0])

            # At first both change their moves together, which is quick but can go round in circles. After that the
            # maximiser changes only once the minimiser has no better answer (Hoffman and Karp, 1966), which ends.
            improved, in_turn = core.changed(taken, ~good.take(taken * width + every), good), step >= _STEPS_TOGETHER
            if not objective.endless and (in_turn or (improved == taken).all()):
                stalling = self._stalling(objective, taken, values[core.states], good)
                improved = np.where(stalling == taken, improved, stalling)
            if in_turn:
                improved = np.where((signs > 0) & ((signs < 0) & (improved != taken)).any(0), taken, improved)
            taken, unsettled = improved, np.flatnonzero((improved != taken).any(0))
            if not unsettled.size:
                break
        else:
            if not objective.endless:
                raise RuntimeError("policy iteration did not settle; please report this")

        for stage in self._outer:  # These lie on no cycle, so the best move is simply picked.
            signs = objective.signs[stage.moves][stage.first, None]
            values[stage.states] = stage.highest(stage.scores(objective, values)) * signs
        return values, taken, bool(endless.any())
