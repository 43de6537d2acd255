"""Fast draws with no bias.

A short random number picks one of a few equal buckets. Each outcome owns only as many whole buckets as fit inside
its chance. A draw that lands in a spare bucket is settled by a second, full-precision draw over what was left over,
so even the rarest outcome keeps its true chance.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Integers
from analyzer.dice.pool import Chances

Drawn = NDArray[np.signedinteger[Any]]
_Number = TypeVar("_Number", bound=np.generic)

_MANY = 40_000
"""In a shorter array, the extra calls of `few` cost more than they save."""
_MOST_COMPARISONS = 14
"""More comparisons of bytes cost as much as one lookup in a table."""

# Freeing one large block teaches glibc to keep freed memory. Otherwise it hands the simulators' scratch arrays back
# to the system after each use, and the page faults can double their time. The block is never touched.
np.empty(1 << 24, np.uint8)


def raw(rng: np.random.Generator, size: int, dtype: type[_Number]) -> NDArray[_Number]:
    """Return the generator's own output, cut into narrow numbers."""
    per_word = 8 // np.dtype(dtype).itemsize
    return rng.bit_generator.random_raw((size + per_word - 1) // per_word).view(dtype)[:size]


def below(rng: np.random.Generator, highs: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Return a fair number from 0 to below each of the `highs`, which are small. For a high of 0 it is 0.

    It is the top of a random 16-bit number times the high, and the few products that would bias it are drawn again:
    Lemire, "Fast Random Integer Generation in an Interval" (2019).
    """
    products: NDArray[np.uint32] = raw(rng, highs.size, np.uint16) * highs
    (doubtful,) = (products.astype(np.uint16) < highs).nonzero()
    biased = doubtful[products[doubtful] % (1 << 16) < (1 << 16) % highs[doubtful]]
    products >>= 16
    if biased.size:
        products[biased] = below(rng, highs[biased])
    return products


def few(marked: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the places of a few marks among many. Looking at eight at once nearly halves the cost of `nonzero`."""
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
    """Return the whole buckets of each outcome, and the part of a bucket that is left over for it."""
    scaled = chances * buckets
    whole = np.floor(scaled)
    return whole.astype(np.intp), scaled - whole


class Sampler:
    """Draws k with chance `chances[k]`, from a table of `buckets`."""

    def __init__(self, chances: Chances, buckets: int = 1 << 12) -> None:
        dtype = np.int8 if chances.size <= 128 else np.int32
        whole, left = share_out(chances, buckets)
        self._table: Drawn = np.repeat(np.arange(chances.size, dtype=dtype), whole)
        self._mask = buckets - 1
        self._left = np.cumsum(left) / (left.sum() or 1)
        self._left[-1] = 1

    def draw(self, rng: np.random.Generator, size: int) -> Drawn:
        buckets = raw(rng, size, np.uint16) & self._mask
        drawn = self._table.take(buckets, mode="clip")
        (spare,) = (buckets >= self._table.size).nonzero()
        if spare.size:
            drawn[spare] = self._left.searchsorted(rng.random(spare.size), side="right")
        return drawn


class ByteSampler:
    """Draws the same from one byte, and with no table: a few comparisons of bytes cost less than one lookup.

    The outcomes own runs of the 256 buckets, in order. A draw starts as the first outcome, and steps up to the next at
    each edge between two runs that its byte has reached.
    """

    def __init__(self, chances: Chances) -> None:
        whole, left = share_out(chances, 256)
        owners = np.flatnonzero(whole)
        self._first, self._owned = int(owners[0]), int(whole.sum())
        edges, steps_up = np.cumsum(whole)[owners[:-1]], np.diff(owners)
        self._steps = list(zip(edges.tolist(), steps_up.tolist(), strict=True))
        # Usually the outcomes start 0, 1. The first comparison is then the draw so far, which saves an addition.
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
    """Draws one fair die, numbered from 0, by a division. That costs less than a lookup or many comparisons."""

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
    """Return the sampler that is fastest for this distribution."""
    is_fair = np.ptp(chances) < 1e-15
    if is_fair and 6 < chances.size < 128:
        return DieSampler(chances.size)
    comparisons = np.count_nonzero(chances >= 1 / 256)
    if chances.size <= 128 and comparisons <= _MOST_COMPARISONS:
        return ByteSampler(chances)
    return Sampler(chances, 1 << 16)


def _added_up_by_row(weights: Chances, row: NDArray[np.intp], last_of_each_row: NDArray[np.intp]) -> Chances:
    """Return the running sum of the weights within each row, scaled so that every row ends at exactly 1."""
    shares = weights / np.maximum(np.bincount(row, weights), 1e-300)[row]
    running = np.cumsum(shares)
    before_the_row = np.append(0, running[last_of_each_row])[row]
    within_row: Chances = np.minimum(running - before_the_row, 1)
    within_row[last_of_each_row] = 1
    return within_row


def _written(array: NDArray[_Number], start: int, values: NDArray[np.generic]) -> NDArray[_Number]:
    """Return the array with the values written from `start`. If they do not fit, it is a copy with room to spare."""
    end = start + values.size
    if array.size < end:
        longer = np.empty(2 * end, array.dtype)
        longer[:start] = array[:start]
        array = longer
    array[start:end] = values
    return array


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
        self._count = 0
        """How many values there are. The arrays have room for more."""
        self._values = np.empty(0, dtype)
        self._left = np.empty(0)
        """What is left over for each value, added up so that row r runs from r to r + 1."""

    def add(self, row: NDArray[np.intp], chances: Chances, values: Integers) -> NDArray[np.intp]:
        """Add some rows, and return where each starts. `row` ascends from 0, and says to which each value belongs."""
        buckets = 1 << self._bits
        last_of_each_row = np.flatnonzero(np.diff(row, append=-1))
        scaled = chances / np.bincount(row, chances)[row] * buckets
        whole = np.floor(scaled.round(9)).astype(np.intp)  # Rounded, so that a last bit cannot move a bucket.
        left_over = _added_up_by_row(np.maximum(scaled - whole, 0), row, last_of_each_row)
        values = values.astype(self._values.dtype)
        self._left = _written(self._left, self._count, left_over + (self.rows + row))
        self._values = _written(self._values, self._count, values)
        self._count += values.size

        # In the table, each value fills its whole buckets, and the spare ones follow at the end of its row.
        spare = buckets - np.bincount(row, whole).astype(np.intp)
        owners = np.insert(values, last_of_each_row + 1, self._spare)
        owned = np.insert(whole, last_of_each_row + 1, spare)
        first, self.rows = self.rows, self.rows + last_of_each_row.size
        self._table = _written(self._table, first * buckets, np.repeat(owners, owned))
        return np.arange(first, self.rows) << self._bits

    def recode(self, recoded: Callable[[Integers], Integers]) -> None:
        """Replace the values of every row with others, which may be of a wider type."""
        table = self._table[: self.rows << self._bits]
        is_spare = table == self._spare
        self._table, self._values = recoded(table), recoded(self._values[: self._count])
        self._spare = np.iinfo(self._table.dtype).max
        self._table[is_spare] = self._spare

    def draw(self, rng: np.random.Generator, starts: Integers) -> Integers:
        """Return one draw from the row at each of the `starts`. It overwrites them."""
        buckets: Integers = raw(rng, starts.size, np.uint8 if self._bits <= 8 else np.uint16)
        if self._bits != 8:
            buckets &= (1 << self._bits) - 1
        np.add(starts, buckets, out=starts, casting="unsafe")
        drawn: Integers = self._table.take(starts)
        spare = few(drawn == self._spare)
        if spare.size:
            rows = starts.take(spare) >> self._bits
            places = rows + rng.random(spare.size) * (1 - 1e-9)
            drawn[spare] = self._values.take(self._left[: self._count].searchsorted(places, side="right"))
        return drawn
