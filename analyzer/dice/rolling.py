"""Real dice for many fights at once. They serve where a table of the chances of their readings would be large."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Integers, Number
from analyzer.dice.pool import Die
from analyzer.dice.readings import BETWEEN, COMPARISONS, HIGHEST, LOWEST, MATCHES, MOST_DICE, SUM, SYMBOL, Reading
from analyzer.dice.sampler import AnySampler, sampler
from analyzer.dice.totals import TooWide

MOST_THROWN = 20 * MOST_DICE
"""The dice of one roll, with those that explosions add."""
_DICE_AT_ONCE = 1 << 23
"""In all the fights together. It bounds the memory."""
_MOST_SWAPPED = 40
"""Up to so many dice are sorted sooner by swaps, in all fights at once, than fight by fight."""


class Rolls(NamedTuple):
    """One `roll` in many fights. It can be made in each of them that has any dice."""

    own: Die | None
    """The die, if it is a designer's own."""
    dice: Number
    sides: Number
    reroll: Number
    explode: Number
    compound: Number

    def of_fights(self, some: slice) -> "Rolls":
        return Rolls(self.own, *(_of_fights(number, some) for number in self[1:]))


def _of_fights(number: Number, some: slice | NDArray[np.intp]) -> Number:
    return number if isinstance(number, int) else number[some]


@lru_cache(maxsize=64)
def _fair(sides: int) -> AnySampler:
    return sampler(np.full(sides, 1 / sides))


def _thrown(own: Die | None, sides: Number, fights: int, rng: np.random.Generator) -> Integers:
    """Return the number on one die in each fight. For a die with symbols, that is the number of its side."""
    if not isinstance(sides, int):
        # A fight with no dice may have any number of sides, so they are cut back to what the type holds.
        share = rng.random(fights)
        share *= np.clip(sides.astype(np.int32), 1, np.iinfo(np.int16).max - 1)
        return share.astype(np.int16) + np.int16(1)
    side = _fair(sides).draw(rng, fights)
    if own and own.numbers:
        return np.array(own.numbers, np.int16).take(side)
    return np.add(side, 1, dtype=np.int8 if sides < np.iinfo(np.int8).max else np.int16)


def _compounded(rolls: Rolls, first: Integers, counts: NDArray[np.bool_], rng: np.random.Generator) -> Integers:
    """Return one die in each fight with all that it adds, where it `counts`."""
    total = first.astype(np.int32)
    (going,) = (counts & (first >= rolls.compound) & (rolls.compound > 0)).nonzero()
    while going.size:
        added = _thrown(rolls.own, _of_fights(rolls.sides, going), going.size, rng)
        total[going] += added
        going = going[added >= _of_fights(rolls.compound, going)]
    return total


def _dice_of(rolls: Rolls, fights: int, rng: np.random.Generator) -> Iterator[tuple[Integers, NDArray[np.bool_]]]:
    """Yield the first die of every fight, then the second and so on. Each comes with the fights that have it."""
    dice = np.full(fights, np.maximum(rolls.dice, 0), np.int16)
    rerolls, explodes, compounds = (np.any(option > 0) for option in (rolls.reroll, rolls.explode, rolls.compound))
    for number in range(MOST_THROWN + 1):
        has_it = dice > number
        if not has_it.any():
            return
        face = _thrown(rolls.own, rolls.sides, fights, rng)
        if rerolls:
            is_rerolled = (face <= rolls.reroll) & (number < rolls.dice)
            face += is_rerolled * (_thrown(rolls.own, rolls.sides, fights, rng) - face)
        if explodes:
            dice += has_it & (face >= rolls.explode) & (rolls.explode > 0)
        yield _compounded(rolls, face, has_it, rng) if compounds else face, has_it
    raise TooWide(f"its dice explode into over {MOST_THROWN:,}, which is the limit")


def _count(marked: NDArray[np.bool_]) -> Integers:
    """Return how many dice are marked in each fight."""
    width = np.int8 if len(marked) <= np.iinfo(np.int8).max else np.int32
    counts: Integers = marked.view(np.int8).sum(axis=0, dtype=width)
    return counts


class _Table:
    """The dice on the table in some fights. Its arrays are by die, and then by fight."""

    def __init__(self, joined: Sequence[Rolls], fights: int, rng: np.random.Generator) -> None:
        thrown = [(rolls.own, *die) for rolls in joined for die in _dice_of(rolls, fights, rng)]
        if not thrown:
            thrown = [(None, np.zeros(fights, np.int8), np.zeros(fights, bool))]
        self._own = [own for own, _, _ in thrown]
        self._is_there = np.array([has_it for _, _, has_it in thrown])
        self._all_are_there = bool(self._is_there.all())
        self._faces = np.array([face for _, face, _ in thrown]) * self._is_there
        """A die that a fight does not have shows 0."""

    @cached_property
    def _descending(self) -> Integers:
        """The faces of each fight from the highest, and after them the dice that it does not have."""
        faces = self._faces + ~self._is_there * self._faces.dtype.type(np.iinfo(self._faces.dtype).min)
        if len(faces) > _MOST_SWAPPED:
            return np.ascontiguousarray(np.sort(faces.T, kind="stable").T[::-1])
        rows = list(faces)
        for newest in range(1, len(rows)):
            for place in range(newest, 0, -1):
                above, below = rows[place - 1], rows[place]
                rows[place - 1], rows[place] = np.maximum(above, below), np.minimum(above, below)
        return np.array(rows)

    def _sum_of_ranks(self, first: Number, end: Number) -> Integers:
        """Return the sum of the dice from one rank to before another. The highest die has rank 0."""
        total = np.zeros(self._faces.shape[1], np.int32)
        for rank in range(int(np.min(first)), int(np.max(end))):
            total += self._descending[rank] * ((rank >= first) & (rank < end))
        return total

    def _matches(self) -> Integers:
        faces, dice = self._descending, _count(self._is_there)
        run = largest = np.minimum(dice, 1)
        for rank in range(1, len(faces)):
            run = (run * (faces[rank] == faces[rank - 1]) + 1) * (rank < dice)
            largest = np.maximum(largest, run)
        return largest

    def _symbols(self, symbol: str) -> Integers:
        total = np.zeros(self._faces.shape[1], np.int32)
        scores = {own: np.array(Reading(SYMBOL, symbol=symbol).scores(own), np.int8) for own in set(self._own) if own}
        for own, sides in zip(self._own, self._faces, strict=True):
            if own:
                total += scores[own].take(sides)
        return total

    def read(self, kind: str, symbol: str, number: Number = 0, up_to: Number = 0) -> Integers:
        """Return the value of a reading in each fight. The arguments are the parts of a `Reading`."""
        if kind == SYMBOL:
            return self._symbols(symbol)
        if kind == MATCHES:
            return self._matches()
        if kind == SUM:
            total: Integers = self._faces.sum(axis=0, dtype=np.int64)
            return total
        if kind in (HIGHEST, LOWEST):
            dice = _count(self._is_there).astype(np.int32)
            kept = np.clip(number, 0, dice)
            return self._sum_of_ranks(0, kept) if kind == HIGHEST else self._sum_of_ranks(dice - kept, dice)
        if kind == BETWEEN:
            passing = (self._faces >= number) & (self._faces <= up_to)
        else:
            passing = np.asarray(COMPARISONS[kind](self._faces, number))  # type: ignore[arg-type]
        return _count(passing if self._all_are_there else passing & self._is_there)


class RolledDice:
    """One roll in each of many fights, which can be read any number of times.

    If the dice are too many to keep, it keeps their seed, and throws the same ones again for each reading.
    """

    def __init__(self, joined: Sequence[Rolls], fights: int, most_dice: float, rng: np.random.Generator) -> None:
        """`most_dice` is about as many as any one fight throws."""
        self._joined, self._fights = joined, fights
        self._at_once = max(int(_DICE_AT_ONCE / max(most_dice, 1)), 1)
        self._kept = _Table(joined, fights, rng) if fights <= self._at_once else None
        self._seed = int(rng.integers(1 << 63))

    def read(self, kind: str, symbol: str, numbers: Sequence[Number]) -> Integers:
        """Return the value of a reading in each fight."""
        if self._kept:
            return self._kept.read(kind, symbol, *numbers)
        rng, parts = np.random.default_rng(self._seed), []
        for first in range(0, self._fights, self._at_once):
            some = slice(first, min(first + self._at_once, self._fights))
            table = _Table([rolls.of_fights(some) for rolls in self._joined], some.stop - first, rng)
            parts.append(table.read(kind, symbol, *(_of_fights(number, some) for number in numbers)))
        return np.concatenate(parts)
