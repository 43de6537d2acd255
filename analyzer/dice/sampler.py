"""Fast draws with no bias.

A short random number picks one of a few equal buckets. Each outcome owns only as many whole buckets as fit inside
its chance. A draw that lands in a spare bucket is settled by a second, full-precision draw over what was left over,
so even the rarest outcome keeps its true chance.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.pool import Chances

Drawn = NDArray[np.signedinteger[Any]]

_MANY = 40_000
"""In a shorter array, the extra calls of `few` cost more than they save."""

# Freeing one large block teaches glibc to keep freed memory. Otherwise it hands the simulators' scratch arrays back
# to the system after each use, and the page faults can double their time. The block is never touched.
np.empty(1 << 24, np.uint8)


def raw(rng: np.random.Generator, size: int, dtype: type[np.unsignedinteger[Any]]) -> NDArray[Any]:
    """The generator's own output, cut into narrow numbers."""
    per_word = 8 // np.dtype(dtype).itemsize
    return rng.bit_generator.random_raw(-(-size // per_word)).view(dtype)[:size]


def few(marked: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The places of a few marks among many. Looking at eight at a time nearly halves the cost of `nonzero`."""
    if marked.size % 8 or marked.size < _MANY:
        return marked.nonzero()[0]
    words = marked.view(np.uint64)
    (holding,) = (words != 0).nonzero()
    (within,) = words.take(holding).view(bool).nonzero()
    places: NDArray[np.intp] = holding.take(within >> 3)
    places <<= 3
    places += within & 7
    return places


def share_out(chances: Chances, buckets: int) -> tuple[NDArray[np.intp], Chances]:
    """The whole buckets of each outcome, and the part of a bucket that is left over for it."""
    scaled = chances * buckets
    whole = np.floor(scaled)
    return whole.astype(np.intp), scaled - whole


class Sampler:
    """Draws k with chance `chances[k]`, from a table of `buckets`."""

    def __init__(self, chances: Chances, buckets: int = 1 << 12) -> None:
        dtype = np.int8 if chances.size <= 128 else np.int32
        whole, left = share_out(chances, buckets)
        self._table = np.repeat(np.arange(chances.size, dtype=dtype), whole)
        self._mask = buckets - 1
        self._left = np.cumsum(left) / (left.sum() or 1)
        self._left[-1] = 1

    def draw(self, rng: np.random.Generator, size: int) -> Drawn:
        buckets = raw(rng, size, np.uint16) & self._mask
        drawn: Drawn = self._table.take(buckets, mode="clip")
        (spare,) = (buckets >= self._table.size).nonzero()
        if spare.size:
            drawn[spare] = self._left.searchsorted(rng.random(spare.size), side="right")
        return drawn


class ByteSampler:
    """The same from one byte a draw. A few comparisons of bytes cost less than one table lookup."""

    def __init__(self, chances: Chances) -> None:
        whole, left = share_out(chances, 256)
        owners = np.flatnonzero(whole)
        self._first, self._owned = int(owners[0]), int(whole.sum())
        self._steps = list(zip(np.cumsum(whole)[owners[:-1]].tolist(), np.diff(owners).tolist(), strict=True))
        # Usually the outcomes start 0, 1, and the first comparison is already the first sum.
        self._first_edge = self._steps.pop(0)[0] if owners[:2].tolist() == [0, 1] else 0
        self._finer = Sampler(left / left.sum() if left.any() else chances)

    def draw(self, rng: np.random.Generator, size: int) -> Drawn:
        buckets = raw(rng, size, np.uint8)
        drawn = (buckets >= self._first_edge).view(np.int8) if self._first_edge else np.full(size, self._first, np.int8)
        beyond = np.empty(size, bool)
        ones = beyond.view(np.int8)
        for edge, step in self._steps:
            np.greater_equal(buckets, edge, out=beyond)
            drawn += ones if step == 1 else ones * step
        spare = few(np.greater_equal(buckets, self._owned, out=beyond))
        drawn[spare] = self._finer.draw(rng, spare.size)
        return drawn


class DieSampler:
    """For one fair die, numbered from 0. A division costs less than either."""

    def __init__(self, sides: int) -> None:
        self._sides = sides

    def draw(self, rng: np.random.Generator, size: int) -> Drawn:
        drawn: Drawn = (raw(rng, size, np.uint16) // ((1 << 16) // self._sides)).astype(np.int8)
        (spare,) = (drawn == self._sides).nonzero()
        if spare.size:
            drawn[spare] = self.draw(rng, spare.size)
        return drawn


AnySampler = Sampler | ByteSampler | DieSampler


def sampler(chances: Chances) -> AnySampler:
    """The fastest for this distribution."""
    if 6 < chances.size < 128 and np.ptp(chances) < 1e-15:
        return DieSampler(chances.size)
    if chances.size <= 128 and np.count_nonzero(chances >= 1 / 256) <= 14:
        return ByteSampler(chances)
    return Sampler(chances, 1 << 16)


class RowSampler:
    """Draws in which each has a distribution of its own: a *row*, with its own run of the table's buckets.

    Rows can be added at any time. What a stream of random numbers draws does not depend on when they were.
    """

    def __init__(self, bits: int, dtype: type[np.integer[Any]]) -> None:
        """A row has 2 ** bits buckets. The values that are drawn have this type, and are never its highest."""
        self._bits, self._spare = bits, np.iinfo(dtype).max
        self.rows = 1
        """Row 0 always draws 0, so that a start of 0 can stand for a row that is missing."""
        self._table = np.zeros(1 << bits, dtype)
        self._values = np.empty(0, dtype)
        self._left = np.empty(0)
        """What is left over for each value, added up so that row r runs from r to r + 1."""

    def add(self, row: NDArray[np.intp], chances: Chances, values: NDArray[Any]) -> NDArray[np.intp]:
        """`row` ascends from 0, and says to which of the new rows each value belongs. It gives where each starts."""
        buckets, lasts = 1 << self._bits, np.flatnonzero(np.diff(row, append=-1))
        scaled = chances / np.bincount(row, chances)[row] * buckets
        whole = np.floor(scaled.round(9)).astype(np.intp)  # Rounded, so that a last bit cannot move a bucket.
        left = np.maximum(scaled - whole, 0)
        left = np.cumsum(left / np.maximum(np.bincount(row, left), 1e-300)[row])
        left -= np.append(0, left[lasts])[row]
        left[lasts] = 1
        self._left = np.append(self._left, np.minimum(left, 1) + (self.rows + row))
        self._values = np.append(self._values, values.astype(self._values.dtype))

        spare = buckets - np.bincount(row, whole).astype(np.intp)
        owners = np.insert(self._values[-row.size :], lasts + 1, self._spare)
        first, self.rows = self.rows, self.rows + lasts.size
        if self._table.size < self.rows * buckets:
            self._table = np.append(self._table, np.empty(self.rows * buckets, self._table.dtype))
        self._table[first * buckets : self.rows * buckets] = np.repeat(owners, np.insert(whole, lasts + 1, spare))
        return np.arange(first, self.rows) << self._bits

    def draw(self, rng: np.random.Generator, starts: NDArray[Any]) -> NDArray[Any]:
        """One draw from the row at each of the `starts`, which are used up."""
        buckets = raw(rng, starts.size, np.uint8 if self._bits <= 8 else np.uint16)
        if self._bits != 8:
            buckets &= (1 << self._bits) - 1
        np.add(starts, buckets, out=starts, casting="unsafe")
        drawn: NDArray[Any] = self._table.take(starts, mode="clip")
        if (spare := few(drawn == self._spare)).size:
            places = (starts.take(spare) >> self._bits) + rng.random(spare.size) * (1 - 1e-9)
            drawn[spare] = self._values.take(self._left.searchsorted(places, side="right"))
        return drawn
