"""A pool of the stock duel, whose dice are read as hits."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer import words
from analyzer.dice import totals
from analyzer.dice.pool import Chances, Die
from analyzer.dice.readings import Reading
from analyzer.errors import InputError

MOST_HITS_PER_DIE = 50
MOST_HITS_PER_POOL = 5_000


class Hits(NamedTuple):
    """A pool that was rolled for real: its hits before any is cancelled, and each die as text."""

    hits: int
    dice: list[str]

    def __str__(self) -> str:
        return f"[{' '.join(self.dice)}] {words.count(self.hits, 'hit')}"


@lru_cache(maxsize=256)
def _scores(sides: int, hit_on: int) -> totals.Scores:
    return Reading(">=", hit_on).scores(Die(sides))


@lru_cache(maxsize=256)
def _mean_hits(die: Die, hit_on: int) -> float:
    """Return the mean hits of one die, with those of the dice that it adds."""
    first, added = (np.add(*one.faces())[hit_on:].sum() for one in (die, die.added))
    return float(first + die.mean_added * added)


class HitPool(NamedTuple):
    """Some dice, each of which is a hit if it shows `hit_on` or more."""

    die: Die
    hit_on: int
    dice: int
    rerolls: int = 0
    """Up to so many of its misses are rolled again, once. A die that re-rolls every miss needs none of these."""
    cancelled: int = 0
    """So many of its hits do not count."""

    def check_size(self) -> None:
        """Refuse a pool whose distribution would be too long to work with."""
        mean = _mean_hits(self.die, self.hit_on)
        if self.dice and (mean > MOST_HITS_PER_DIE or mean * self.dice > MOST_HITS_PER_POOL):
            raise InputError(
                f"a pool of {self.dice} of these dice averages {mean * self.dice:,.0f} hits; the limits are "
                f"{MOST_HITS_PER_DIE} for a die and {MOST_HITS_PER_POOL:,} for a pool, so use fewer dice or raise "
                "duel.explode_on"
            )

    @property
    def rerolled_die(self) -> Die:
        """The die that takes the place of a miss, for one of the `rerolls`."""
        return self.die if self.die.reroll_explodes else self.die._replace(explode=0)

    def by_misses(self) -> Chances:
        """Return the chance of each number of misses in the first roll."""
        misses = self.hit_on - 1
        sides = self.die.sides
        by_misses: Chances = totals.binomials(self.dice, misses / sides, (sides - misses) / sides)[-1]
        return by_misses

    def chances(self) -> Chances:
        """Return the chance that exactly k hits count, for each k from 0."""
        uncancelled = self._replace(cancelled=0)
        rolled = _with_rerolls(uncancelled) if self.rerolls else _hits(self.die, self.hit_on, self.dice)
        if not self.cancelled:
            return rolled
        return np.append(rolled[: self.cancelled + 1].sum(), rolled[self.cancelled + 1 :])

    @property
    def mean_dice(self) -> float:
        """The mean number of dice that are thrown, with the re-rolled and the added ones."""
        mean_rerolls = float(self.by_misses() @ np.minimum(np.arange(self.dice + 1), self.rerolls))
        return self.dice * self.die.mean_dice + mean_rerolls * self.rerolled_die.mean_dice

    def roll(self, rng: np.random.Generator) -> Hits:
        """Roll it die by die."""
        hits, texts, rerolls_left = 0, [], self.rerolls
        for _ in range(self.dice):
            faces, (text,), _ = self.die.throw(rng)
            if rerolls_left and faces[0] < self.hit_on:
                rerolls_left -= 1
                faces, (second_text,), _ = self.rerolled_die.throw(rng)
                text = f"{text}>{second_text}"
            hits += sum(face >= self.hit_on for face in faces)
            texts.append(text)
        return Hits(hits, texts)


def _hits(die: Die, hit_on: int, dice: int) -> Chances:
    return totals.of_dice(die, _scores(die.sides, hit_on), dice, from_zero=True).chances


@lru_cache(maxsize=1024)
def _with_rerolls(pool: HitPool) -> Chances:
    """Return the chances of each number of hits, summed over the number of dice that miss at first."""
    one_die = _hits(pool.die, pool.hit_on, 1)
    one_that_hits = np.append(0, one_die[1:]) / one_die[1:].sum()
    by_misses = pool.by_misses()
    total, from_first_roll = np.zeros(1), np.ones(1)
    for misses in range(pool.dice, -1, -1):
        from_rerolls = _hits(pool.rerolled_die, pool.hit_on, min(misses, pool.rerolls))
        total = totals.either(total, by_misses[misses] * np.convolve(from_first_roll, from_rerolls))
        from_first_roll = totals.trimmed(np.convolve(from_first_roll, one_that_hits))
    total = totals.trimmed(total)
    total /= total.sum()
    total.setflags(write=False)
    return total
