"""From counts to estimates with 95% intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.games.protocol import Game, chance_columns, mean_columns
from analyzer.model.columns import WHOLE_FIGHT, Column, Mean
from analyzer.study.totals import Integers, Totals

Z = 1.959963984540054
_STUDENT = np.array([np.nan, 12.706, 4.303, 3.182, 2.776, 2.571])
"""Student's t by degrees of freedom, where the series below is too coarse."""


class Estimates(NamedTuple):
    """Each has one entry for each matchup."""

    value: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]


def wilson(successes: NDArray[np.int64], trials: NDArray[np.int64]) -> Estimates:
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


def _chance(column: Column, count: Integers, totals: Totals) -> Estimates:
    """A fight that was given up could still have ended either way, and the interval covers both."""
    found = wilson(count, totals.trials)
    if column.span != WHOLE_FIGHT or not totals.given_up.any():
        return found
    if column.name == "undecided":
        return found._replace(low=wilson(count - totals.given_up, totals.trials).low)
    return found._replace(high=wilson(np.minimum(count + totals.given_up, totals.trials), totals.trials).high)


def _mean(declared: Mean, number: int, totals: Totals) -> Estimates:
    size = totals.samples[:, number]
    value, low, high = _with_room_for_the_unseen(mean(totals.sums[:, number], totals.squares[:, number], size), size)
    most = totals.most[:, number] if declared.capped else np.inf
    low, high = np.clip(low, declared.least, most), np.clip(high, declared.least, most)
    # The fights that were given up could have come to anything.
    unknown = totals.given_up / np.maximum(size + totals.given_up, 1)
    low = low - unknown * (low - declared.least)
    high = high + unknown * np.where(unknown > 0, most - high, 0)
    return Estimates(value, low, high)


def estimates(game: Game, totals: Totals) -> dict[str, Estimates]:
    """By column."""
    found = {}
    for number, column in enumerate(chance_columns(game)):
        found[column.name] = _chance(column, totals.events[:, number], totals)
    for number, (name, declared) in enumerate(mean_columns(game).items()):
        found[name] = _mean(declared, number, totals)
    return found
