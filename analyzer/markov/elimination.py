"""Solving a set of states that can lead to each other, for many such sets at once.

States are eliminated one by one, after Grassmann, Taksar and Heyman, "Regenerative analysis and steady state
distributions for Markov chains" (1985). Nothing is ever subtracted. So what cannot happen keeps a chance of exactly 0,
and a way out that is taken once in a billion steps keeps all its digits.
"""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

_SMALL = 32
"""In a bigger set it pays to skip the states that have no edge to or from the one that is eliminated."""


def _extent(chances: Values) -> int:
    """Return how many rows it takes to hold every chance that is not 0."""
    if not len(chances):
        return 0
    used_rows = np.flatnonzero(chances.reshape(len(chances), -1).any(1))
    return int(used_rows.max(initial=-1)) + 1


class Elimination:
    def __init__(self, moves: Values, exits: Values) -> None:
        """`moves[i, j]` is the chance of going from state i to j, and `exits[i]` that of leaving the set.

        Any further axes are the sets. Both arrays are used up.
        """
        size = len(exits)
        self._moves = moves
        self._onward = np.empty_like(exits)
        """By state: the chance of going on to a later state or out of the set, once the earlier ones are eliminated."""
        self.stuck = np.zeros(exits.shape, bool)
        """One state of each group that is never left. Its visits are the chance of being caught in that group."""
        for state in range(size):
            sources = targets = slice(state + 1, None)  # The states that are not yet eliminated.
            onward = exits[state] + moves[state, targets].sum(0)
            stuck = onward == 0
            onward = onward + stuck  # A state with no way onward is treated as one that leaves the set.
            self.stuck[state], self._onward[state] = stuck, onward
            if state == size - 1:
                break
            moves[state, targets] /= onward  # Where it leads in the end, however often it first comes back to itself.
            if size > _SMALL:
                sources = slice(state + 1, state + 1 + _extent(moves[sources, state]))
                targets = slice(state + 1, state + 1 + _extent(moves[state, targets]))
            # Those who would have come to this state now go straight on to wherever it leads.
            coming = moves[sources, state]
            moves[sources, targets] += coming[:, None] * moves[state, targets]
            exits[sources] += coming * ((exits[state] + stuck) / onward)

    def visits(self, arrivals: Values) -> Values:
        """Return the mean number of steps taken from each state, given the chance of entering the set there."""
        moves, found, last = self._moves, arrivals.copy(), len(arrivals) - 1
        for state in range(last):
            found[state + 1 :] += found[state] * moves[state, state + 1 :]
        found[last] /= self._onward[last]
        for state in reversed(range(last)):
            found[state] += (found[state + 1 :] * moves[state + 1 :, state]).sum(0)
            found[state] /= self._onward[state]
        return found

    def values(self, gains: Values) -> Values:
        """Return the mean total gained from each state on, given what one step from it gains.

        The last axis is quantities. A group that is never left gains no more once it has come to its
        `stuck` state.
        """
        moves, found = self._moves[..., None], gains.copy()
        for state in range(len(found)):
            found[state] /= self._onward[state, ..., None]
            found[state + 1 :] += moves[state + 1 :, state] * found[state]
        for state in reversed(range(len(found) - 1)):
            found[state] += (moves[state, state + 1 :] * found[state + 1 :]).sum(0)
        return found
