"""One gang's line in each of many fights, as an array of (place, fight).

A fighter is one narrow number, his *token*, laid out as `tokens.py` says.
A token of 0 is nobody. Whole rows of tokens are moved by arithmetic, which costs far less than indexing.
"""

import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.unsignedinteger]


class Ranks:
    def __init__(self, line: tuple[int, ...], fresh: Tokens, fights: int, rng: np.random.Generator | None) -> None:
        """`line` is the kind at each place, and `fresh` each kind's first token. An `rng` shuffles each line."""
        self._type, self._counting = fresh.dtype, np.min_scalar_type(len(line))
        if rng and fresh.size > 1:
            self.tokens: Tokens = self._shuffled(line, fresh, fights, rng)
        else:
            self.tokens = np.repeat(fresh.take(line)[:, None], fights, axis=1)
        self.standing = np.full(fights, len(line), np.int16)

    def _shuffled(self, line: tuple[int, ...], fresh: Tokens, fights: int, rng: np.random.Generator) -> Tokens:
        """Shuffle each line. Each place draws a ticket from a hat, in which those left are numbered kind after kind.

        With two of kind 0 and three of kind 1 left, tickets 0 and 1 are kind 0, and tickets 2 to 4 are kind 1.
        """
        tokens = np.empty((len(line), fights), self._type)
        rises = np.diff(fresh)[:, None]  # From each kind's token to the next kind's.
        ends = np.cumsum(np.bincount(line))[:-1].astype(self._counting)
        tickets_up_to = np.repeat(ends[:, None], fights, axis=1)  # By kind and fight: his tickets and all earlier ones.
        for place, row in enumerate(tokens):
            ticket = rng.integers(len(line) - place, size=fights, dtype=np.uint16).astype(self._counting)
            is_this_kind_or_earlier = (ticket < tickets_up_to).view(np.uint8)
            tickets_up_to -= is_this_kind_or_earlier
            np.subtract(fresh[-1], (is_this_kind_or_earlier * rises).sum(axis=0, dtype=self._type), out=row)
        return tokens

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
