"""Finding the distinct cases in some arrays of whole numbers, so that each is worked out only once."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Wholes = NDArray[np.int64]
Integers = NDArray[np.integer[Any]]
"""Whole numbers of any width."""
Number = int | Integers
"""A whole number that is the same in many fights, or an array with one for each of them."""
Truth = bool | NDArray[np.bool_]
Chance = float | NDArray[np.float64]
"""Both are likewise for one fight or for many."""

_Index = NDArray[np.intp]
_WIDEST_CODE = 1 << 62
_MOST_PAIRED = 181
"""The pairs of so many codes can be numbered in 16 bits."""
_WORTH_PAIRING = 80_000
"""Fewer codes are counted sooner one at a time."""
_SMALL = 64
"""Remembered keeps the results for numbers below it."""


class Groups(NamedTuple):
    """The distinct rows of some columns, in ascending order."""

    sample: _Index
    """For each group, one of its rows."""
    which: _Index
    """For each row, its group."""

    def members(self) -> list[_Index]:
        """Return all the rows of each group."""
        if self.sample.size == 1:
            return [np.arange(self.which.size)]
        rows_by_group = np.argsort(self.which, kind="stable")
        return np.split(rows_by_group, np.cumsum(np.bincount(self.which))[:-1])


class Cases(NamedTuple):
    values: list[tuple[int, ...]]
    which: Number
    """For each fight, the number of its case."""


def _numbered(codes: Integers, span: int) -> tuple[int, _Index]:
    """Return how many distinct codes there are, and which of them each one is. All lie from 0 to below `span`."""
    if span > 16 * codes.size + 4096:
        distinct, which = np.unique(codes, return_inverse=True)
        return distinct.size, which
    # With so few possible codes, marking them off costs far less than sorting.
    present = np.zeros(span, bool)
    present[codes] = True
    marked = np.flatnonzero(present)
    numbers = np.empty(span, np.intp)
    numbers[marked] = np.arange(marked.size)
    return marked.size, numbers.take(codes)


def occurrences(codes: Integers, span: int) -> _Index:
    """Return how often each code occurs, up to the highest at least. All lie from 0 to below `span`.

    Counting costs many times what arithmetic does, so small codes are counted two at a time.
    """
    if span > _MOST_PAIRED or codes.size < _WORTH_PAIRING:
        return np.bincount(codes)
    half = codes.size // 2
    firsts, seconds, odd_one = codes[:half], codes[half : 2 * half], codes[2 * half :]
    pairs = np.multiply(firsts, span, dtype=np.int16)
    pairs += seconds
    by_pair = np.bincount(pairs, minlength=span * span).reshape(span, span)
    counts: _Index = by_pair.sum(axis=0) + by_pair.sum(axis=1) + np.bincount(odd_one, minlength=span)
    return counts


def _arrays(columns: Iterable[Number | Truth]) -> list[NDArray[Any]]:
    """Return the columns that have an entry for each row."""
    return [column for column in columns if isinstance(column, np.ndarray) and column.ndim > 0]


def grouped(columns: Iterable[Number | Truth], rows: int) -> Groups:
    """Return the groups of rows that agree in all the columns.

    Each row is coded as one number, with a digit for each column. If two columns each run from 0 to 9, the row (3, 7)
    has the code 37. The codes lie from 0 to below `span`.
    """
    codes: Integers | None = None
    span = 1
    for column in _arrays(columns):
        low = int(column.min())
        width = int(column.max()) - low + 1
        if width == 1:  # It tells no rows apart.
            continue
        digits = np.subtract(column, low, dtype=np.int64)
        if codes is None:
            codes, span = digits, width
            continue
        if span * width >= _WIDEST_CODE:  # Another digit would overflow, so first close the gaps between the codes.
            span, codes = _numbered(codes, span)
        codes = np.multiply(codes, width, dtype=np.int64) + digits
        span *= width
    if codes is None:
        return Groups(np.zeros(1, np.intp), np.zeros(rows, np.intp))
    groups, which = _numbered(codes, span)
    sample = np.empty(groups, np.intp)
    sample[which] = np.arange(rows)
    return Groups(sample, which)


def cases(*columns: Number | Truth) -> Cases:
    """Return the distinct combinations of the columns' values."""
    arrays = _arrays(columns)
    if not arrays:
        return Cases([tuple(map(int, columns))], 0)
    sample, which = grouped(arrays, arrays[0].size)
    by_column = []
    for column in columns:
        if isinstance(column, np.ndarray) and column.ndim > 0:
            by_column.append(column.take(sample).astype(int).tolist())
        else:
            by_column.append([int(column)] * sample.size)
    return Cases(list(zip(*by_column, strict=True)), which if sample.size > 1 else 0)


def each(function: Callable[..., Chance], *columns: Number | Truth) -> Chance:
    """Apply a function of whole numbers to each fight. If it gives a row of values, the fights are the last axis."""
    values, which = cases(*columns)
    if len(values) == 1:
        return function(*values[0])
    results: Chance = np.array([function(*case) for case in values]).T.take(which, axis=-1)
    return results


class Remembered:
    """`each` for one function of two numbers. It keeps what it has worked out, to look that up next time."""

    def __init__(self, function: Callable[[int, int], float]) -> None:
        self._function = function
        self._known = np.full((_SMALL, _SMALL), np.nan)

    def __call__(self, first: Number, second: Number) -> Chance:
        # All the numbers are from 0 to below a power of two just if the `or` of all their bits is.
        all_bits = np.bitwise_or.reduce(first | second, axis=None)
        if not 0 <= all_bits < _SMALL:
            return each(self._function, first, second)
        known = self._known.take(first * _SMALL + second)
        if not np.isnan(known.sum()):
            return known
        found = self._known[first, second] = each(self._function, first, second)
        return found
