"""Fast draws with no bias.

A short random number picks one of a few equal buckets. Each outcome owns only as many whole buckets as fit inside
its chance. A draw that lands in a spare bucket is settled by a second, full-precision draw over what was left over,
so even the rarest outcome keeps its true chance.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.pool import Chances


def raw(rng: np.random.Generator, size: int, dtype: type[np.unsignedinteger[Any]]) -> NDArray[Any]:
    """The generator's own output, cut into narrow numbers."""
    per_word = 8 // np.dtype(dtype).itemsize
    return rng.bit_generator.random_raw(-(-size // per_word)).view(dtype)[:size]


def share_out(chances: Chances, buckets: int) -> tuple[NDArray[np.intp], Chances]:
    """The whole buckets of each outcome, and the part of a bucket that is left over for it."""
    scaled = chances * buckets
    whole = np.floor(scaled)
    return whole.astype(np.intp), scaled - whole


class Sampler:
    """Draws k with chance `chances[k]`."""

    _MOST_COMPARISONS = 14
    """Comparing a byte costs a small part of a table lookup, so short distributions use no table."""

    def __init__(self, chances: Chances) -> None:
        self._dtype = np.int8 if chances.size <= 128 else np.int32
        self._compares = chances.size <= 128 and np.count_nonzero(chances >= 1 / 256) <= self._MOST_COMPARISONS
        whole, left = share_out(chances, 256 if self._compares else 65536)
        self._owned = int(whole.sum())
        self._left = np.cumsum(left) / (left.sum() or 1)
        self._left[-1] = 1
        if self._compares:
            owners = np.flatnonzero(whole)
            self._first = int(owners[0])
            self._steps = list(zip(np.cumsum(whole)[owners[:-1]].tolist(), np.diff(owners).tolist(), strict=True))
        else:
            self._table = np.repeat(np.arange(chances.size, dtype=self._dtype), whole)

    def draw(self, rng: np.random.Generator, size: int) -> NDArray[np.signedinteger[Any]]:
        if self._compares:
            buckets = raw(rng, size, np.uint8)
            drawn = np.full(size, self._first, self._dtype)
            beyond = np.empty(size, bool)
            for edge, step in self._steps:
                ones = np.greater_equal(buckets, edge, out=beyond).view(np.int8)
                drawn += ones if step == 1 else ones * step
        else:
            buckets = raw(rng, size, np.uint16)
            drawn = self._table.take(buckets, mode="clip")
        (spare,) = (buckets >= self._owned).nonzero()
        drawn[spare] = self._left.searchsorted(rng.random(spare.size), side="right")
        return drawn
