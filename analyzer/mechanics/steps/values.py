"""Arithmetic on whole numbers that may differ from row to row. A row is a fight, or a case of the exact solver.

What is the same in every row stays a plain number. An array carries bounds on its values, and has the narrowest type
that holds them: bytes are many times quicker than 64-bit numbers, and the bounds see to it that nothing wraps round.
"""

import math
import operator
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Integers
from analyzer.dice.readings import COMPARISONS
from analyzer.markov.graph import Index
from analyzer.model.charts import Chart

Width = type[np.signedinteger[Any]]


class Many(NamedTuple):
    """One number for each row. The bounds may be wider than need be."""

    array: Integers
    low: int
    high: int


Value = int | Many

_ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
    **COMPARISONS,
}
_ON_ARRAYS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "//": np.floor_divide,
    "%": np.mod,
    "min": np.minimum,
    "max": np.maximum,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
_NEUTRAL = {"+": 0, "-": 0, "*": 1, "//": 1}
"""By operator, the number on its right that changes nothing."""


def narrowest(low: int, high: int) -> Width:
    """Return the smallest type that holds all the numbers between these bounds."""
    size = max(high, -low)
    if size < 1 << 7:
        return np.int8
    if size < 1 << 15:
        return np.int16
    return np.int32 if size < 1 << 31 else np.int64


def of(array: Integers) -> Value:
    """Return the value that has these numbers in its rows."""
    low, high = int(array.min()), int(array.max())
    return low if low == high else Many(array.astype(narrowest(low, high), copy=False), low, high)


def bounded(array: Integers, low: int, high: int) -> Value:
    """Return the same, for an array whose bounds are known without a look at it."""
    return low if low == high else Many(array, low, high)


def bounds(value: Value) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


def raw(value: Value) -> int | Integers:
    """Return the number or the array, for numpy to work with."""
    return value if isinstance(value, int) else value.array


def spread(value: Value, rows: int) -> Integers:
    """Return an array, even if all rows have the same number."""
    return np.full(rows, value) if isinstance(value, int) else value.array


def taken(value: Value, rows: Index) -> Value:
    """Return the value in these rows."""
    return value if isinstance(value, int) else Many(value.array.take(rows), value.low, value.high)


def replaced(value: Value, some_rows: Index, new: Value, rows: int) -> Value:
    """Return the value with a new one in some of its rows."""
    (old_low, old_high), (new_low, new_high) = bounds(value), bounds(new)
    low, high = min(old_low, new_low), max(old_high, new_high)
    array: Integers = np.full(rows, raw(value), narrowest(low, high))
    array[some_rows] = raw(new)
    return bounded(array, low, high)


def anywhere(value: Value) -> bool:
    """Return whether any row is not 0."""
    return bool(value if isinstance(value, int) else value.array.any())


class _Unchanged(Enum):
    """The result of an operator is one of its two operands."""

    LEFT = auto()
    RIGHT = auto()


class _Range(NamedTuple):
    """The result of an operator must be worked out row by row."""

    low: int
    high: int
    width: Width
    """It holds the operands as well as the result."""


def _foreseen_comparison(op: str, x_low: int, x_high: int, y_low: int, y_high: int) -> int | _Unchanged | _Range:
    least, most = x_low - y_high, x_high - y_low
    nearest_to_equal = min(max(least, 0), most)
    results = {_ON_NUMBERS[op](difference, 0) for difference in (least, nearest_to_equal, most)}
    if len(results) == 1:
        return int(results.pop())
    if op == "!=" and (x_low, x_high, y_low, y_high) == (0, 1, 0, 0):
        return _Unchanged.LEFT
    return _Range(0, 1, np.int8)


@lru_cache(maxsize=1 << 14)
def _foreseen(op: str, x_low: int, x_high: int, y_low: int, y_high: int) -> int | _Unchanged | _Range:
    """Return what the bounds of x and y tell of `x op y`. Often that is all of it, and no array need be touched."""
    if op in COMPARISONS:
        return _foreseen_comparison(op, x_low, x_high, y_low, y_high)
    if op in ("min", "max") and (x_high <= y_low or y_high <= x_low):
        x_is_less = x_high <= y_low
        return _Unchanged.LEFT if x_is_less == (op == "min") else _Unchanged.RIGHT
    if y_low == y_high == _NEUTRAL.get(op):
        return _Unchanged.LEFT
    if x_low == x_high == _NEUTRAL.get(op) and op in ("+", "*"):
        return _Unchanged.RIGHT
    if op == "%":  # A remainder has the sign of its divisor, and is nearer to 0.
        extremes = [min(y_low + 1, 0), max(y_high - 1, 0)]
    elif op == "//" and y_low <= 0 <= y_high:  # The divisor may be 1 or -1, and those give the largest results.
        extremes = [x_low, x_high, -x_low, -x_high]
    else:  # The result is at its least and its most where each operand is at one of its bounds.
        extremes = [_ON_NUMBERS[op](x, y) for x in (x_low, x_high) for y in (y_low, y_high)]
    low, high = min(extremes), max(extremes)
    if low == high:
        return low
    return _Range(low, high, narrowest(min(low, x_low, y_low), max(high, x_high, y_high)))


def apply(op: str, x: Value, y: Value) -> Value:
    """Return `x op y`, for an operator, a comparison, `min` or `max`. A divisor must not be 0."""
    if isinstance(x, int) and isinstance(y, int):
        return int(_ON_NUMBERS[op](x, y))
    left, x_low, x_high = (x, x, x) if isinstance(x, int) else x
    right, y_low, y_high = (y, y, y) if isinstance(y, int) else y
    result = _foreseen(op, x_low, x_high, y_low, y_high)
    if isinstance(result, int):
        return result
    if not isinstance(result, _Range):
        return x if result is _Unchanged.LEFT else y
    if op in COMPARISONS:
        return Many(_ON_ARRAYS[op](left, right).view(np.int8), 0, 1)
    if op in ("min", "max"):  # numpy is ten times as quick at these between two arrays.
        if isinstance(left, int):
            left = np.full(np.size(right), left, result.width)
        elif isinstance(right, int):
            right = np.full(left.size, right, result.width)
    return Many(_ON_ARRAYS[op](left, right, dtype=result.width), result.low, result.high)


def choose(test: Value, x: Value, y: Value) -> Value:
    """Return x where the test is 1, and y where it is 0. Arithmetic does that far sooner than `np.where`."""
    if isinstance(test, int) or x is y:
        return x if test else y
    (x_low, x_high), (y_low, y_high) = bounds(x), bounds(y)
    if y_low == y_high == 0:
        return apply("*", test, x)
    low, high = min(x_low, y_low), max(x_high, y_high)
    width = narrowest(low, high)
    # The difference may wrap round, but then so does the sum, which comes out right.
    chosen = np.multiply(np.subtract(raw(x), raw(y), dtype=width), test.array, dtype=width)
    return bounded(np.add(chosen, raw(y), out=chosen, dtype=width), low, high)


def entries(chart: Chart[int], number: Value) -> Value:
    """Return the chart's entry for the number in each row."""
    if isinstance(number, int):
        return chart.entry(number)
    low, high = min(chart.entries), max(chart.entries)
    places = np.subtract(number.array, chart.first, dtype=np.intp)
    return bounded(np.array(chart.entries, narrowest(low, high)).take(places, mode="clip"), low, high)


def spans(values: Sequence[Value]) -> list[int]:
    """Return how many different numbers each value may have."""
    return [1 if isinstance(value, int) else value.high - value.low + 1 for value in values]


def combinations(values: Sequence[Value]) -> int:
    return math.prod(spans(values))


def coded(values: Sequence[Value]) -> Value:
    """Return one number from 0 for each combination of the values, counting up with the last value changing first."""
    code: Value = 0
    for value in values:
        if isinstance(value, Many):
            code = apply("+", apply("*", code, value.high - value.low + 1), apply("-", value, value.low))
    return code
