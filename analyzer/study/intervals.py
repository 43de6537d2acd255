"""From counts to estimates with 95% intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.games.protocol import Game
from analyzer.model.columns import Mean
from analyzer.study.totals import Integers, Totals

Z = 1.959963984540054
_STUDENT = np.array([np.nan, 12.706, 4.303, 3.182, 2.776, 2.571])
"""Student's t by degrees of freedom, where the series below is too coarse."""


class Estimate(NamedTuple):
    """One value with its interval. The interval of an exact value is the value itself."""

    value: float
    low: float
    high: float


class Estimates(NamedTuple):
    """Each has one entry for each matchup."""

    value: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    def at(self, number: int) -> Estimate:
        return Estimate(float(self.value[number]), float(self.low[number]), float(self.high[number]))


def wilson(successes: NDArray[np.int64] | NDArray[np.float64], trials: NDArray[np.int64]) -> Estimates:
    chance, pull = successes / trials, Z * Z / trials
    centre = (chance + pull / 2) / (1 + pull)
    half = np.sqrt(pull * chance * (1 - chance) + pull * pull / 4) / (1 + pull)
    return Estimates(chance, np.where(chance == 0, 0, centre - half), np.where(chance == 1, 1, centre + half))


def mean(total: NDArray[np.int64], squares: NDArray[np.int64], size: NDArray[np.int64]) -> Estimates:
    """NaN where there is nothing to average, and an interval of NaN for a sample of one."""
    average = total / np.where(size > 0, size, np.nan)
    freedom = np.where(size > 1, size - 1, np.nan)
    series = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    factor = np.where(size <= _STUDENT.size, _STUDENT.take(size - 1, mode="clip"), series)
    half = factor * np.sqrt(np.maximum(squares - total * average, 0) / freedom / np.maximum(size, 1))
    return Estimates(average, np.maximum(average - half, 0), average + half)


def _with_room_for_the_unseen(student: Estimates, size: Integers) -> Estimates:
    """Student's interval has no width if every fight was alike, though a rare other one may just not have come up.

    So it is widened as Wilson's is: to hold what a few more fights, each one step away, would make of the mean.
    """
    pull = Z * Z / (2 * np.maximum(size, 1))
    half = pull + np.hypot(student.high - student.value, pull)
    return Estimates(student.value, student.value - half, student.value + half)


def _mean(declared: Mean, number: int, totals: Totals) -> Estimates:
    size = totals.samples[:, number]
    value, low, high = _with_room_for_the_unseen(mean(totals.sums[:, number], totals.squares[:, number], size), size)
    most = totals.most[:, number] if declared.capped else np.inf
    return Estimates(value, np.clip(low, declared.least, most), np.clip(high, declared.least, most))


def estimates(game: Game, totals: Totals) -> dict[str, Estimates]:
    """By column."""
    found = {}
    for number, column in enumerate(game.chance_columns):
        found[column.name] = wilson(totals.events[:, number], totals.trials)
    for number, (name, declared) in enumerate(game.mean_columns.items()):
        found[name] = _mean(declared, number, totals)
    return found
