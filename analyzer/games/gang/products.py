"""The chance of each way that a round can go, written down as a formula in the chances of its clusters' outcomes.

A *way* is what has come of a round's first few clusters. Its chance is a sum of terms. Each term is the chance of a way
with one cluster fewer, times that of an outcome of the next cluster. With the formulas, a fight that differs only in
its chances is solved without listing its positions again.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analyzer.dice.pool import Chances
from analyzer.markov.graph import Index, runs

NOTHING_YET = range(1)
"""The one way with no clusters. It is certain."""


class _Terms(NamedTuple):
    """Each array is by term."""

    way: Index
    """The way to whose chance it is added."""
    earlier_way: Index
    outcome: Index


class Products:
    def __init__(self) -> None:
        self.ways = len(NOTHING_YET)
        self._crossings: dict[int, list[tuple[int, int, int, int]]] = defaultdict(list)
        """By the number of clusters: the first of some ways, how many they are, and the same of some outcomes."""
        self._results: dict[int, array[int]] = defaultdict(lambda: array("i"))
        """By the number of clusters: the way that each of those ways leads to with each of those outcomes."""

    def cross(self, clusters: int, ways: range, outcomes: range, results: Sequence[int]) -> range:
        """Write down that each of some ways goes on with each outcome of a cluster, and return the new ways.

        `clusters` counts the new one. `results` has the number of a new way for each pair, with the outcome changing
        fastest. The new numbers go on from `self.ways`.
        """
        self._crossings[clusters].append((ways.start, len(ways), outcomes.start, len(outcomes)))
        self._results[clusters].extend(results)
        first, self.ways = self.ways, max(results) + 1
        return range(first, self.ways)

    @cached_property
    def _terms(self) -> list[_Terms]:
        """By the number of clusters, from the fewest."""
        found = []
        for clusters in sorted(self._crossings):
            first_way, ways, first_outcome, outcomes = np.array(self._crossings[clusters], np.intp).T
            crossing, pair = runs(np.zeros_like(ways), ways * outcomes)
            way, outcome = np.divmod(pair, outcomes[crossing])
            results = np.asarray(self._results[clusters])
            found.append(_Terms(results, first_way[crossing] + way, first_outcome[crossing] + outcome))
        return found

    def chances(self, of_outcomes: Chances) -> Chances:
        """Return the chance of each way, once all are written down."""
        of_ways = np.zeros(self.ways)
        of_ways[NOTHING_YET] = 1
        for way, earlier_way, outcome in self._terms:
            of_ways += np.bincount(way, of_ways.take(earlier_way) * of_outcomes.take(outcome), self.ways)
        return of_ways
