"""From counts to estimates with 95% intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.games.protocol import Game, column_number

Z = 1.959963984540054
_STUDENT = np.array([np.nan, 12.706, 4.303, 3.182, 2.776, 2.571])
"""Student's t by degrees of freedom, where the series below is too coarse."""


class Estimates(NamedTuple):
    """Each is shaped (matchups, columns)."""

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


def estimates(game: Game, counts: NDArray[np.int64], trials: NDArray[np.int64]) -> Estimates:
    """`counts` has one row of a game's Counts for each matchup."""
    undecided = counts[:, column_number(game, "undecided")]
    parts = zip(
        wilson(counts[:, :-3], trials[:, None]), mean(counts[:, -3], counts[:, -2], trials - undecided), strict=True
    )
    return Estimates(*(np.column_stack(pair) for pair in parts))
