"""Numbering points of decision, millions at a time.

A point is known by a 64-bit hash of its values. Among five million points, two share one about once in a million games.
"""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from analyzer.markov.graph import Index
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.values import Value

Hashes = NDArray[np.int64]
UNKNOWN = -1


@cache
def _multiplier(name: str) -> int:
    """Return an odd number that looks random, and is the same on every machine."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True) | 1


def hashes_of(named_values: Mapping[str, Value], rows: int) -> Hashes:
    """Return a hash of each row: the sum of its values, each times its name's multiplier. The sum wraps round."""
    fixed = sum(value * _multiplier(name) for name, value in named_values.items() if isinstance(value, int))
    hashes = np.full(rows, fixed % 2**64, np.uint64).view(np.int64)
    for name, value in named_values.items():
        if not isinstance(value, int):
            hashes += np.multiply(value.array, _multiplier(name), dtype=np.int64)
    return hashes


def end_to_end(lots: Sequence[tuple[Mapping[str, Value], int]]) -> dict[str, Value]:
    """Join the values of several lots of rows. Each lot comes with its number of rows."""
    joined = {}
    for name, first in lots[0][0].items():
        is_fixed = all(isinstance(lot[name], int) and lot[name] == first for lot, _ in lots)
        joined[name] = (
            first if is_fixed else values.of(np.concatenate([values.spread(lot[name], rows) for lot, rows in lots]))
        )
    return joined


class Numbers:
    """The numbers of one site's points, by their hashes."""

    def __init__(self) -> None:
        self.hashes: Hashes = np.zeros(0, np.int64)
        """In ascending order."""
        self.numbers: Index = np.zeros(0, np.intp)

    def find(self, hashes: Hashes) -> Index:
        """Return the number of each point, or UNKNOWN."""
        if not self.hashes.size:
            return np.full(hashes.size, UNKNOWN, np.intp)
        places = self.hashes.searchsorted(hashes).clip(max=self.hashes.size - 1)
        return np.where(self.hashes.take(places) == hashes, self.numbers.take(places), UNKNOWN)

    def add(self, hashes: Hashes, numbers: Index) -> None:
        """Add new points, whose hashes ascend."""
        places = self.hashes.searchsorted(hashes)
        self.hashes, self.numbers = np.insert(self.hashes, places, hashes), np.insert(self.numbers, places, numbers)
