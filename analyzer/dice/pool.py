"""The exact distribution of hits in a pool of exploding dice."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.errors import InputError

Chances = NDArray[np.float64]

NEGLIGIBLE = 1e-30
"""Explosions have no limit, so a distribution stops where all the rest is this rare."""
MOST_HITS_PER_DIE = 50
MOST_HITS_PER_POOL = 5_000


class Die(NamedTuple):
    """How each die of a pool is read. An `explode_on` of 0 means never."""

    sides: int
    hit_on: int
    explode_on: int
    reroll_first: bool = False
    reroll_extra: bool = False
    reroll_explodes: bool = True

    def faces(self, *, reroll: bool) -> tuple[float, float, float]:
        """The chances that a die, after any re-roll, misses, only hits, or hits and explodes."""
        miss = (self.hit_on - 1) / self.sides
        exploding = self.sides - self.explode_on + 1 if self.explode_on else 0
        plain, explode = (self.sides - self.hit_on + 1 - exploding) / self.sides, exploding / self.sides
        if not reroll:
            return miss, plain, explode
        if self.reroll_explodes:
            return miss * miss, plain * (1 + miss), explode * (1 + miss)
        return miss * miss, plain + miss * (plain + explode), explode

    def mean(self) -> float:
        miss, _, explode = self.faces(reroll=self.reroll_first)
        extra_miss, _, extra_explode = self.faces(reroll=self.reroll_extra)
        return 1 - miss + explode * (1 - extra_miss) / (1 - extra_explode)


def check_size(die: Die, dice: int) -> None:
    """Refuse a pool whose distribution would be too long to work with."""
    mean = die.mean()
    if dice and (mean > MOST_HITS_PER_DIE or mean * dice > MOST_HITS_PER_POOL):
        raise InputError(
            f"a pool of {dice} of these dice averages {mean * dice:,.0f} hits; the limits are {MOST_HITS_PER_DIE} "
            f"for a die and {MOST_HITS_PER_POOL:,} for a pool, so use fewer dice or raise duel.explode_on"
        )


def at_least(chances: Chances) -> Chances:
    """Summed from the rare end, so that small tails keep their digits."""
    return np.minimum(np.cumsum(chances[::-1])[::-1], 1.0)


def _one_die(die: Die) -> Chances:
    miss, plain, explode = die.faces(reroll=die.reroll_first)
    if not explode:
        return np.array([miss, plain])
    extra_miss, extra_plain, again = die.faces(reroll=die.reroll_extra)
    run = explode * again ** np.arange(math.ceil(math.log(NEGLIGIBLE) / math.log(again)) + 1)
    chances = np.zeros(run.size + 2)
    chances[:2] = miss, plain
    chances[1:-1] += run * extra_miss  # A run of explosions ends on a miss...
    chances[2:] += run * extra_plain  # ...or on one more hit.
    return chances


def _finished(chances: Chances) -> Chances:
    chances = chances[at_least(chances) >= NEGLIGIBLE]
    chances /= chances.sum()
    chances.setflags(write=False)
    return chances


@lru_cache(maxsize=2048)
def pool(die: Die, dice: int) -> Chances:
    """Entry k is the chance of exactly k hits."""
    if dice < 2:
        chances = _one_die(die) if dice else np.ones(1)
    else:
        chances = np.convolve(pool(die, dice // 2), pool(die, dice - dice // 2))
    return _finished(chances)


def _by_misses(dice: int, miss: float) -> Chances:
    chances = np.ones(1)
    for _ in range(dice):
        chances = np.convolve(chances, [1 - miss, miss])
    return chances


@lru_cache(maxsize=1024)
def _with_rerolls(die: Die, dice: int, rerolls: int) -> Chances:
    """Summed over the number of dice that miss at first."""
    one = _one_die(die)
    miss = float(one[0])
    having_hit = np.append(0, one[1:]) / (1 - miss)
    rerolled = die if die.reroll_explodes else die._replace(explode_on=0)
    by_misses, total = _by_misses(dice, miss), np.zeros(1)
    from_first_roll = np.ones(1)
    for misses in range(dice, -1, -1):
        weight = by_misses[misses]
        hits = weight * np.convolve(from_first_roll, pool(rerolled, min(misses, rerolls)))
        total = np.pad(total, (0, max(hits.size - total.size, 0)))
        total[: hits.size] += hits
        from_first_roll = _finished(np.convolve(from_first_roll, having_hit))
    return _finished(total)


class Pool(NamedTuple):
    """Some dice. Up to `rerolls` of those that miss are rolled again once, and `cancelled` hits do not count."""

    die: Die
    dice: int
    rerolls: int = 0
    cancelled: int = 0

    def chances(self) -> Chances:
        """Entry k is the chance that exactly k hits count."""
        rolled = _with_rerolls(self.die, self.dice, self.rerolls) if self.rerolls else pool(self.die, self.dice)
        if not self.cancelled:
            return rolled
        return np.append(rolled[: self.cancelled + 1].sum(), rolled[self.cancelled + 1 :])

    @property
    def mean_dice(self) -> float:
        """With the re-rolled and the extra ones."""
        die, miss = self.die, self.die.faces(reroll=False)[0]
        each_extra = (1 + miss * die.reroll_extra) / (1 - die.faces(reroll=die.reroll_extra)[2])
        one = 1 + miss * die.reroll_first + die.faces(reroll=die.reroll_first)[2] * each_extra
        rerolled = float(_by_misses(self.dice, miss) @ np.minimum(np.arange(self.dice + 1), self.rerolls))
        return self.dice * one + rerolled * (one if die.reroll_explodes else 1)

    def roll(self, rng: np.random.Generator) -> "Hits":
        """Roll die by die. `2>6!` is a 2 re-rolled into a 6 that explodes; extra dice start with `+`."""
        die, rerolls = self.die, self.rerolls
        hits, waiting = 0, self.dice
        shown: list[str] = []
        while len(shown) < waiting:
            extra = len(shown) >= self.dice
            face = int(rng.integers(1, die.sides + 1))
            text = f"+{face}" if extra else str(face)
            may_explode = True
            if face < die.hit_on and (die.reroll_extra if extra else die.reroll_first or rerolls > 0):
                rerolls -= 1
                face = int(rng.integers(1, die.sides + 1))
                text, may_explode = f"{text}>{face}", die.reroll_explodes
            if face >= die.hit_on:
                hits += 1
            if may_explode and 0 < die.explode_on <= face:
                waiting += 1
                text += "!"
            shown.append(text)
        return Hits(hits, shown)


class Hits(NamedTuple):
    """A pool rolled for real: its hits before any is cancelled, and each die as text."""

    hits: int
    dice: list[str]

    def __str__(self) -> str:
        return f"[{' '.join(self.dice)}] {words.count(self.hits, 'hit')}"
