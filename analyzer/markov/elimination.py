"""Solving a set of states that can lead to each other, for many such sets at once.

States are eliminated one by one, after Grassmann, Taksar and Heyman, "Regenerative analysis and steady state
distributions for Markov chains" (1985). Nothing is ever subtracted. So what cannot happen keeps a chance of exactly 0,
and a way out that is taken once in a billion steps keeps all its digits.
"""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

_BLOCK = 32
"""So many states are eliminated among themselves, before one matrix product brings all the later ones up to date."""


def _extent(chances: Values) -> int:
    """Return how many rows it takes to hold every chance that is not 0. The rest can be skipped."""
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
        for first in range(0, size, _BLOCK):
            block = slice(first, min(first + _BLOCK, size))
            for state in range(block.start, block.stop):
                self._eliminate(state, block, exits)
            if block.stop < size:
                self._pass_through(block)

    def _eliminate(self, state: int, block: slice, exits: Values) -> None:
        """Send those who would have come to a state straight on to wherever it leads.

        A way between two states that are both past its block is left to `_pass_through`.
        """
        moves, size = self._moves, len(exits)
        later = state + 1
        onward = exits[state] + moves[state, later:].sum(0)
        stuck = onward == 0
        onward = onward + stuck  # A state with no way onward is treated as one that leaves the set.
        self.stuck[state], self._onward[state] = stuck, onward
        if later == size:
            return
        moves[state, later:] /= onward  # Where it leads in the end, however often it first comes back to itself.
        exits[later:] += moves[later:, state] * ((exits[state] + stuck) / onward)

        in_block = slice(later, block.stop)
        if block.stop == size:
            moves[in_block, in_block] += moves[in_block, state, None] * moves[state, in_block]
            return
        targets = slice(later, later + _extent(moves[state, later:]))
        moves[in_block, targets] += moves[in_block, state, None] * moves[state, targets]
        sources = slice(block.stop, block.stop + _extent(moves[block.stop :, state]))
        moves[sources, in_block] += moves[sources, state, None] * moves[state, in_block]

    def _pass_through(self, block: slice) -> None:
        """Add the ways between later states that lead through a block, all of whose states are eliminated."""
        moves, later = self._moves, block.stop
        sources = slice(later, later + _extent(moves[later:, block]))
        targets = slice(later, later + _extent(moves[block, later:].swapaxes(0, 1)))
        # A matrix product wants its rows and columns on the last two axes.
        into, out_of, between = (
            np.moveaxis(part, (0, 1), (-2, -1))
            for part in (moves[sources, block], moves[block, targets], moves[sources, targets])
        )
        between += np.ascontiguousarray(into) @ np.ascontiguousarray(out_of)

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
