"""The exact chances of the total score of a pool, in which each face scores some whole number from 0."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.dice.pool import NEGLIGIBLE, Chances, Die, at_least
from analyzer.errors import InputError

MOST_TOTALS = 20_000
"""The different values that one total can have."""

Scores = tuple[int, ...]
"""Entry k is what face k scores."""


class TooWide(InputError):
    """A distribution would take too long to work out."""


class Total(NamedTuple):
    """Entry k of `chances` is the chance of a total of `least` + k."""

    least: int
    chances: Chances


def trimmed(chances: Chances) -> Chances:
    """Return the chances without a tail that is negligible in all."""
    kept: Chances = chances[at_least(chances) >= NEGLIGIBLE]
    if kept.size > MOST_TOTALS:
        raise TooWide(f"a roll can come to over {MOST_TOTALS:,} totals, which is the limit")
    return kept


def either(one: Chances, other: Chances) -> Chances:
    """Return the sum of the chances of two cases that exclude each other. Their lengths may differ."""
    total = np.zeros(max(one.size, other.size))
    total[: one.size] = one
    total[: other.size] += other
    return total


def binomials(most: int, chance: float, miss: float) -> Chances:
    """Return the chance that k of n dice succeed, at [n, k]. `miss` is given too, as it may be tiny."""
    table = np.zeros((most + 1, most + 1))
    table[0, 0] = 1
    for dice in range(most):
        table[dice + 1] = table[dice] * miss
        table[dice + 1, 1:] += table[dice, :-1] * chance
    return table


def _any_number_of(explosion: Chances) -> Chances:
    """Return the chances of each score for a run of no explosion, of one, of two and so on, added together.

    Each pass doubles the longest run, since a run of under 2n is a run of under n, with or without one of just n.
    """
    runs = np.ones(1)
    while explosion.sum() >= NEGLIGIBLE:
        explosion = trimmed(explosion)
        runs = trimmed(either(runs, np.convolve(runs, explosion)))
        explosion = np.convolve(explosion, explosion)
    return runs


@lru_cache(maxsize=1024)
def of_one_die(die: Die, scores: Scores) -> Chances:
    """Return the chance of each score from 0, for a die and all that it adds. Each added die scores on its own."""
    stops, explodes = (np.bincount(scores, faces).astype(float) for faces in die.faces())
    if not explodes.any():
        return trimmed(stops)
    added_stops, added_explodes = (np.bincount(scores, faces).astype(float) for faces in die.added.faces())
    all_added = np.convolve(_any_number_of(added_explodes), added_stops)
    return trimmed(either(stops, np.convolve(explodes, all_added)))


@lru_cache(maxsize=2048)
def of_dice(die: Die, scores: Scores, dice: int, *, from_zero: bool = False) -> Total:
    """Return the total of so many dice. With `from_zero`, the lowest totals are kept however rare they are."""
    if dice == 0:
        return Total(0, np.ones(1))
    if dice == 1:
        least, chances = 0, of_one_die(die, scores)
    else:
        half, rest = (of_dice(die, scores, some, from_zero=from_zero) for some in (dice // 2, dice - dice // 2))
        least, chances = half.least + rest.least, np.convolve(half.chances, rest.chances)
    too_rare = 0 if from_zero else int(np.argmax(chances >= NEGLIGIBLE))
    chances = trimmed(chances[too_rare:])
    chances /= chances.sum()
    chances.setflags(write=False)
    return Total(least + too_rare, chances)
