"""One gang's line in each of many fights, as an array of (place, fight).

A fighter is one narrow number, his *token*, laid out as `tokens.py` says.
A token of 0 is nobody. Whole rows of tokens are moved by arithmetic, which costs far less than indexing.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.sampler import below

Tokens = NDArray[np.unsignedinteger]


def _runs_of_equals(lines: Tokens) -> tuple[Tokens, NDArray[np.intp]]:
    """Return the token of each run of equal ones, and the place at which it ends. Both are by (run, line).

    Nobody makes up the last run of every line, which takes no places.
    """
    starts_a_run = np.diff(lines, axis=0, prepend=0) != 0
    run = np.cumsum(starts_a_run, axis=0) - 1
    place, line = lines.nonzero()
    tokens = np.zeros((run[place, line].max() + 2, lines.shape[1]), lines.dtype)
    tokens[run[place, line], line] = lines[place, line]
    lengths = np.zeros(tokens.shape, np.intp)
    np.add.at(lengths, (run[place, line], line), 1)
    return tokens, np.cumsum(lengths, axis=0)


def _shuffled(lines: Tokens, fights: NDArray[np.intp], rng: np.random.Generator) -> Tokens:
    """Shuffle each line. Each place draws a ticket from a hat, in which those left are numbered run after run.

    With two of the first run and three of the second left, tickets 0 and 1 are the first's, and 2 to 4 the second's.
    """
    of_run, ends = _runs_of_equals(lines)
    if len(of_run) == 2:  # All in each line are alike.
        return lines.repeat(fights, axis=1)
    counting = np.min_scalar_type(len(lines))
    drops = (of_run[:-1] - of_run[1:]).repeat(fights, axis=1)  # A run's token is the sum of these from it on.
    tickets_up_to = ends[:-1].astype(counting).repeat(fights, axis=1)  # By run and fight: its own, and all earlier.
    tokens = np.empty((len(lines), fights.sum()), lines.dtype)
    for row in tokens:
        ticket = below(rng, tickets_up_to[-1].astype(np.uint32)).astype(counting)
        is_this_run_or_earlier = (ticket < tickets_up_to).view(np.uint8)
        tickets_up_to -= is_this_run_or_earlier
        (is_this_run_or_earlier * drops).sum(axis=0, dtype=lines.dtype, out=row)
    return tokens


class Ranks:
    def __init__(self, tokens: Tokens, standing: NDArray[np.int16]) -> None:
        self.tokens, self.standing = tokens, standing
        self._counting = np.min_scalar_type(len(tokens))

    @classmethod
    def lined_up(cls, lines: Tokens, fights: NDArray[np.intp], rng: np.random.Generator | None) -> "Ranks":
        """Return each of some lines, which are by (place, line), in so many fights. An `rng` shuffles them."""
        sizes = np.count_nonzero(lines, axis=0).astype(np.int16)
        lines = lines[: sizes.max()]
        tokens = _shuffled(lines, fights, rng) if rng else lines.repeat(fights, axis=1)
        return cls(tokens, sizes.repeat(fights))

    @classmethod
    def side_by_side(cls, parts: Sequence["Ranks"]) -> "Ranks":
        """Return the fights of all the parts."""
        places = max(len(part.tokens) for part in parts)
        tokens = np.hstack([np.pad(part.tokens, ((0, places - len(part.tokens)), (0, 0))) for part in parts])
        return cls(tokens, np.concatenate([part.standing for part in parts]))

    def close_up(self) -> None:
        """Close the ranks. Each who stands moves forward by the number who fell before him."""
        tokens = self.tokens
        stands = (tokens != 0).view(np.uint8)
        distance = np.empty(tokens.shape, self._counting)
        standing = np.zeros(tokens.shape[1], self._counting)
        for place, row in enumerate(stands):
            np.subtract(place, standing, out=distance[place])
            standing += row
        distance *= stands

        # He moves by the binary digits of his distance: by 1 if it is odd, and then by 2, 4 and so on. Nobody then
        # lands on a place that is still taken.
        for bit in range(int(distance.max()).bit_length()):
            stride = 1 << bit
            moves = ((distance[stride:] & stride) != 0).view(np.uint8)
            for values in (tokens, distance):
                moving = values[stride:] * moves
                values[stride:] -= moving
                values[:-stride] += moving
        self.standing = standing.astype(np.int16)
        self.tokens = tokens[: max(int(standing.max()), 1)]

    def empty(self, over: NDArray[np.bool_]) -> None:
        """Empty the line in these fights."""
        self.tokens *= ~over
        self.standing *= ~over

    def keep(self, fights: NDArray[np.intp]) -> None:
        self.standing = self.standing.take(fights)
        self.tokens = self.tokens[: self.standing.max()].take(fights, axis=1)
