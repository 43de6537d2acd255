"""Working out a value once for each distinct case in some arrays of whole numbers."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Number = Any
"""A whole number, or an array of them with one for each of many fights."""


Wholes = NDArray[np.int64]
_SMALL = 64


class Groups(NamedTuple):
    """The distinct rows of some columns, in ascending order."""

    sample: NDArray[np.intp]
    """For each group, one of its rows."""
    which: NDArray[np.intp]
    """For each row, its group."""

    def members(self) -> list[NDArray[np.intp]]:
        """For each group, all of its rows."""
        if self.sample.size == 1:
            return [np.arange(self.which.size)]
        return np.split(np.argsort(self.which, kind="stable"), np.cumsum(np.bincount(self.which))[:-1])


class Cases(NamedTuple):
    values: list[tuple[int, ...]]
    which: Number
    """For each fight, the number of its case."""


def _numbered(codes: NDArray[np.int64], span: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The distinct codes, and which of them each one is. Marking them off costs far less than sorting."""
    if span > 16 * codes.size + 4096:
        return np.unique(codes, return_inverse=True)
    present = np.zeros(span, bool)
    present[codes] = True
    distinct = np.flatnonzero(present)
    numbers = np.empty(span, np.intp)
    numbers[distinct] = np.arange(distinct.size)
    return distinct, numbers.take(codes)


def _is_many(column: Number) -> bool:
    return isinstance(column, np.ndarray) and column.ndim > 0


def grouped(columns: Iterable[Number], rows: int) -> Groups:
    codes: Any = None
    span = 1
    for column in filter(_is_many, columns):
        low = int(column.min())
        if (width := int(column.max()) - low + 1) == 1:
            continue
        if span * width >= 1 << 62:
            distinct, codes = _numbered(codes, span)
            span = distinct.size
        digits = np.subtract(column, low, dtype=np.int64)
        codes, span = digits if codes is None else np.multiply(codes, width, dtype=np.int64) + digits, span * width
    if codes is None:
        return Groups(np.zeros(1, np.intp), np.zeros(rows, np.intp))
    distinct, which = _numbered(codes, span)
    sample = np.empty(distinct.size, np.intp)
    sample[which] = np.arange(rows)
    return Groups(sample, which)


def cases(*columns: Number) -> Cases:
    """The distinct combinations of the columns' values."""
    many = list(filter(_is_many, columns))
    if not many:
        return Cases([tuple(map(int, columns))], 0)
    sample, which = grouped(many, many[0].size)
    values = (one.take(sample).astype(int).tolist() if _is_many(one) else [int(one)] * sample.size for one in columns)
    return Cases(list(zip(*values, strict=True)), which if sample.size > 1 else 0)


def each(function: Callable[..., Any], *columns: Number) -> Any:
    """A function of whole numbers, applied to each fight. If it gives a row of values, the fights are the last axis."""
    values, which = cases(*columns)
    if len(values) == 1:
        return function(*values[0])
    return np.array([function(*case) for case in values]).T.take(which, axis=-1)


class Remembered:
    """`each` for one function of two numbers from 0. It keeps what it has worked out, to look that up next time."""

    def __init__(self, function: Callable[[int, int], float]) -> None:
        self._function, self._known = function, np.full((_SMALL, _SMALL), np.nan)

    def __call__(self, first: Number, second: Number) -> Any:
        if not 0 <= np.bitwise_or.reduce(first | second, axis=None) < _SMALL:
            return each(self._function, first, second)
        found = self._known.take(first * _SMALL + second)
        if np.isnan(found.sum()):
            found = self._known[first, second] = each(self._function, first, second)
        return found
