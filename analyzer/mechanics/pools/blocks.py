"""Rolls made in large blocks, and dealt out in order. No roll is ever dealt twice."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Integers, Number

Events = Sequence[NDArray[np.bool_]]
"""For each event, the rolls in which it happened."""

_BLOCK = 240_000
"""Few enough rolls to stay in the processor's cache."""
_HANDFUL = 200
"""So few rolls are counted sooner as bytes than by a call to numpy."""


class Rolls:
    """An endless supply of one kind of roll. `roll(size)` makes a block of them, and tells of `events` events."""

    def __init__(self, roll: Callable[[int], Events], events: int) -> None:
        self._roll = roll
        self._none = [0] * events
        self._block: Events = ()
        self._next = self._size = 0

    def deal(self, rolls: Number) -> Sequence[Number]:
        """Use up this many rolls, and count each event in them. An array deals a hand to each of many groups."""
        if not isinstance(rolls, int):
            return self._deal_many(rolls)
        start, stop = self._next, self._next + rolls
        if stop > self._size:
            return self._deal_across_blocks(rolls)
        self._next = stop
        if rolls > _HANDFUL:
            return [int(np.count_nonzero(event[start:stop])) for event in self._block]
        return [event[start:stop].tobytes().count(1) for event in self._block] if rolls else self._none

    def _refill(self, size: int) -> None:
        self._size = 8 * math.ceil(size / 8)  # The samplers are quickest with whole words.
        self._block, self._next = self._roll(self._size), 0

    def _deal_across_blocks(self, rolls: int) -> Sequence[Number]:
        in_hand = self._size - self._next
        counts, owed = self.deal(in_hand), rolls - in_hand
        while owed:
            # Twice the need, since most fights go on; and not much less than last time, since a block has its own cost.
            self._refill(min(_BLOCK, max(2 * rolls, self._size // 4) + 4000))
            some = min(owed, self._size)
            counts = [total + count for total, count in zip(counts, self.deal(some), strict=True)]
            owed -= some
        return counts

    def _deal_many(self, rolls: Integers) -> list[NDArray[np.int64]]:
        """Deal the next rolls to the groups in turn, and count each event in each group's hand."""
        counts = np.zeros((len(self._none), rolls.size), np.int64)
        (dealt,) = rolls.nonzero()
        if dealt.size:
            hands = rolls[dealt]
            ends = np.cumsum(hands)
            starts = (ends - hands).astype(np.intp)  # In a browser it has 32 bits, and reduceat takes no more.
            total = int(ends[-1])
            if total > self._size - self._next:
                self._refill(max(total, min(_BLOCK, 16 * total)))
            for row, event in zip(counts, self._block, strict=True):
                happened = event[self._next : self._next + total].view(np.uint8)
                row[dealt] = np.add.reduceat(happened, starts, dtype=np.int32)
            self._next += total
        return list(counts)
