"""Arithmetic on whole numbers that may differ from fight to fight.

What is the same in every fight stays a plain number. An array carries bounds on its values, and has the narrowest type
that holds them: bytes are many times quicker than 64-bit numbers, and the bounds see to it that nothing wraps round.
"""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.readings import COMPARISONS


class Many(NamedTuple):
    values: NDArray[Any]
    low: int
    high: int


Value = int | Many

_PLAIN: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
    **COMPARISONS,
}
_ARRAYS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "//": np.floor_divide,
    "%": np.mod,
    "min": np.minimum,
    "max": np.maximum,
}
_IDLE = {"+": 0, "-": 0, "*": 1, "//": 1}
"""The second number that changes nothing."""


def narrowest(low: int, high: int) -> type[np.signedinteger[Any]]:
    size = max(high, -low)
    return np.int8 if size < 1 << 7 else np.int16 if size < 1 << 15 else np.int32 if size < 1 << 31 else np.int64


def of(values: NDArray[Any]) -> Value:
    low, high = int(values.min()), int(values.max())
    return low if low == high else Many(values.astype(narrowest(low, high), copy=False), low, high)


def parts(value: Value) -> tuple[Any, int, int]:
    return (value, value, value) if isinstance(value, int) else value


def taken(value: Value, rows: NDArray[np.intp]) -> Value:
    return value if isinstance(value, int) else Many(value.values.take(rows), value.low, value.high)


def spread(value: Value, size: int) -> NDArray[Any]:
    return np.full(size, value) if isinstance(value, int) else value.values


_FIRST, _SECOND = "first", "second"


@lru_cache(maxsize=1 << 14)
def _foreseen(op: str, x_low: int, x_high: int, y_low: int, y_high: int) -> int | str | tuple[int, int, Any]:
    """What bounds tell of a result: the number itself, which of the two it is, or its own bounds and working type."""
    work = _PLAIN[op]
    if op in COMPARISONS:
        least, most = x_low - y_high, x_high - y_low
        if work(least, 0) == work(most, 0) == work(min(max(least, 0), most), 0):
            return int(work(least, 0))
        return _FIRST if op == "!=" and (x_low, x_high, y_low, y_high) == (0, 1, 0, 0) else (0, 1, None)
    if op in ("min", "max") and (x_high <= y_low or y_high <= x_low):
        return _FIRST if (x_high <= y_low) == (op == "min") else _SECOND
    if y_low == y_high == _IDLE.get(op):
        return _FIRST
    if x_low == x_high == _IDLE.get(op) and op in ("+", "*"):
        return _SECOND
    if op == "%":
        ends = [min(y_low + 1, 0), max(y_high - 1, 0)]
    elif op == "//" and y_low <= 0 <= y_high:
        ends = [x_low, x_high, -x_low, -x_high]
    else:
        ends = [work(x_low, y_low), work(x_low, y_high), work(x_high, y_low), work(x_high, y_high)]
    low, high = min(ends), max(ends)
    return low if low == high else (low, high, narrowest(min(low, x_low, y_low), max(high, x_high, y_high)))


def apply(op: str, x: Value, y: Value) -> Value:
    """A divisor must not be 0."""
    if isinstance(x, int) and isinstance(y, int):
        return int(_PLAIN[op](x, y))
    (first, x_low, x_high), (second, y_low, y_high) = parts(x), parts(y)
    found = _foreseen(op, x_low, x_high, y_low, y_high)
    if not isinstance(found, tuple):
        return found if isinstance(found, int) else x if found is _FIRST else y
    low, high, kind = found
    if kind is None:
        return Many(COMPARISONS[op](first, second).view(np.int8), 0, 1)
    if op in ("min", "max"):  # numpy is ten times as quick at these between two arrays.
        size = np.size(second if isinstance(x, int) else first)
        first, second = (np.full(size, one, kind) if isinstance(one, int) else one for one in (first, second))
    return Many(_ARRAYS[op](first, second, dtype=kind), low, high)


def bounded(values: Any, low: int, high: int) -> Value:
    """`values` are known to lie within these bounds."""
    return low if low == high else values if isinstance(values, int) else Many(values, low, high)


def choose(test: Value, x: Value, y: Value) -> Value:
    """x where the test is 1, and y where it is 0. Arithmetic does that far sooner than `np.where`."""
    if isinstance(test, int) or x is y:
        return x if test else y
    (first, x_low, x_high), (second, y_low, y_high) = parts(x), parts(y)
    low, high = min(x_low, y_low), max(x_high, y_high)
    if y_low == y_high == 0:
        return bounded(parts(apply("*", test, x))[0], low, high)
    kind = narrowest(low, high)
    # The difference may wrap round, but then so does the sum, which comes out right.
    chosen = np.multiply(np.subtract(first, second, dtype=kind), test.values, dtype=kind)
    return bounded(np.add(chosen, second, out=chosen, dtype=kind), low, high)


def coded(values: Sequence[Value]) -> tuple[Value, list[int]]:
    """One number from 0 for each combination of the values, and how many values each may have."""
    code: Value = 0
    sizes = []
    for value in values:
        _, low, high = parts(value)
        sizes.append(high - low + 1)
        if high > low:
            code = apply("+", apply("*", code, sizes[-1]), apply("-", value, low))
    return code, sizes
