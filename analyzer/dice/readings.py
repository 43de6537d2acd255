"""The exact distribution of what is read from any pool of dice: counts, sums, and the highest or lowest dice."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import NEGLIGIBLE, Chances
from analyzer.errors import InputError

MOST_DICE, MOST_SIDES = 1000, 1000
MOST_TOTALS = 20_000
"""The different values that one reading can have."""
_MOST_CASES = 30_000_000
"""In all, while the dice of a pool are gone through face by face."""

SUM, HIGHEST, LOWEST = "sum", "highest", "lowest"
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class TooWide(InputError):
    """A distribution would take too long to work out."""


class Joint(NamedTuple):
    values: Wholes
    """Those that the readings can have together, shaped (cases, readings) and ascending."""
    chances: Chances
    work: int = 0
    """The cases that it took."""


class Reading(NamedTuple):
    """A sum, the sum of the `number` highest or lowest dice, or a count of those that compare so with `number`."""

    kind: str
    number: int = 0

    @property
    def is_additive(self) -> bool:
        return self.kind not in (HIGHEST, LOWEST)

    def score(self, face: Any) -> Any:
        """What one die adds to an additive reading."""
        return face if self.kind == SUM else COMPARISONS[self.kind](face, self.number) * 1

    def of(self, faces: Sequence[int]) -> int:
        if self.is_additive:
            return sum(map(self.score, faces))
        return sum(sorted(faces, reverse=self.kind == HIGHEST)[: max(self.number, 0)])


class Roll(NamedTuple):
    """Some dice, and what is done with them. An option is off at 0."""

    dice: int = 0
    sides: int = 1
    reroll: int = 0
    explode: int = 0
    compound: int = 0

    @classmethod
    def checked(cls, dice: int, sides: int, reroll: int, explode: int, compound: int) -> "Roll":
        if dice < 1:
            return cls()
        if dice > MOST_DICE:
            raise InputError(f"it rolls over {MOST_DICE:,} dice, which is the limit")
        if not 1 <= sides <= MOST_SIDES:
            raise InputError(f"a die has from 1 to {MOST_SIDES:,} sides, not {sides:,}")
        if min(explode, compound) < 0 or 1 in (explode, compound):
            raise InputError("a die explodes on every face")
        return cls(dice, sides, min(max(reroll, 0), sides), *(face * (face <= sides) for face in (explode, compound)))

    @property
    def again_from(self) -> int:
        """The lowest face that adds a die."""
        return self.explode or self.compound or self.sides + 1

    def faces(self) -> tuple[Chances, Chances]:
        """By face from 0: the chances of one of the first dice after any re-roll, and of an added die."""
        plain = np.append(0, np.full(self.sides, 1 / self.sides))
        return plain * ((np.arange(plain.size) > self.reroll) + self.reroll / self.sides), plain

    @property
    def mean_dice(self) -> float:
        """With the re-rolled and the added ones."""
        first, added = (float(chances[self.again_from :].sum()) for chances in self.faces())
        return self.dice * (1 + self.reroll / self.sides + first / (1 - added))

    def rolled(self, rng: np.random.Generator) -> tuple[list[int], list[str]]:
        """Real dice, and each as text. `2>6!` is a 2 re-rolled into a 6 that explodes, and `6!+3` is one die of 9."""
        faces, texts = [], []
        for _ in range(self.dice):
            run, before = [int(rng.integers(self.sides)) + 1], ""
            if run[0] <= self.reroll:
                run, before = [int(rng.integers(self.sides)) + 1], f"{run[0]}>"
            while run[-1] >= self.again_from:
                run.append(int(rng.integers(self.sides)) + 1)
            faces += [sum(run)] if self.compound else run
            texts.append(before + ("!+" if self.compound else "! +").join(map(str, run)))
        return faces, texts


class _Total(NamedTuple):
    """Entry k is the chance of `least` + k."""

    least: int
    chances: Chances

    def plus(self, other: "_Total") -> "_Total":
        chances = np.convolve(self.chances, other.chances)
        (kept,) = (chances >= NEGLIGIBLE).nonzero()
        return _Total(self.least + other.least + int(kept[0]), _not_too_long(chances[kept[0] : kept[-1] + 1]))

    def times(self, count: int) -> "_Total":
        if count == 1:
            return self
        half = self.times(count // 2)
        return half.plus(half).plus(self) if count % 2 else half.plus(half)


def _not_too_long(chances: Any) -> Chances:
    if chances.size > MOST_TOTALS:
        raise TooWide(f"a roll can come to over {MOST_TOTALS:,} totals, which is the limit")
    return np.asarray(chances)


def _with_added_dice(roll: Roll, reading: Reading) -> Chances:
    """Entry k is the chance that one of the first dice, and all that it adds, score k together."""
    scores, top = reading.score(np.arange(roll.sides + 1)), roll.again_from
    (total, going), (stops, goes_on) = (
        (np.bincount(scores[:top], faces[:top]), np.bincount(scores[top:], faces[top:])) for faces in roll.faces()
    )
    while going.sum() >= NEGLIGIBLE:
        ended, going = np.convolve(going, stops), np.convolve(going, goes_on)
        _not_too_long(ended)
        total = np.pad(total, (0, max(ended.size - total.size, 0)))
        total[: ended.size] += ended
    return total.astype(float)


def _additive(roll: Roll, reading: Reading) -> Joint:
    if roll.explode:
        one = _with_added_dice(roll, reading)
    else:
        values = _with_added_dice(roll, Reading(SUM))
        one = np.bincount(reading.score(np.arange(values.size)), values).astype(float)
    least, chances = _Total(0, one).times(roll.dice)
    (possible,) = chances.nonzero()
    return Joint((least + possible)[:, None].astype(np.int64), chances[possible], chances.size**2 // 100)


def _binomial(most: int, chance: float, miss: float) -> Chances:
    """By (dice, those that show a face). Both chances are given, so that a small one keeps its digits."""
    table = np.zeros((most + 1, most + 1))
    table[0, 0] = 1
    for dice in range(most):
        table[dice + 1] = table[dice] * miss
        table[dice + 1, 1:] += table[dice, :-1] * chance
    return table


def _added_dice(exploding: int, chance: float) -> Iterator[tuple[int, float]]:
    """Each number of added dice that explode in their turn, after this many of the first dice did."""
    share, number = (1 - chance) ** exploding, 0
    while share >= NEGLIGIBLE or number < exploding * chance / (1 - chance):
        if number > MOST_DICE:
            raise TooWide(f"its dice can explode into over {MOST_DICE:,}, which is the limit for this reading")
        yield number, share
        share *= chance * (exploding + number) / (number + 1)
        number += 1


def _sets_of_like_dice(roll: Roll) -> tuple[list[Chances], Wholes, Chances]:
    """The faces of each set; and each way to share the pool's dice among the sets, with its chance."""
    if not roll.explode:
        return [_with_added_dice(roll, Reading(SUM))], np.array([[roll.dice]]), np.ones(1)
    (first, added), high = roll.faces(), np.arange(roll.sides + 1) >= roll.explode
    sets = [first * high, added * high, first * ~high, added * ~high]
    by_first = _binomial(roll.dice, first[high].sum(), first[~high].sum())[-1]
    # Each of the first dice that explodes leads to one added die that does not.
    ways = [
        ((exploding, more, roll.dice - exploding, exploding), by_first[exploding] * share)
        for exploding in np.flatnonzero(by_first >= NEGLIGIBLE).tolist()
        for more, share in _added_dice(exploding, added[high].sum())
    ]
    sizes, chances = np.array([way for way, _ in ways]), np.array([chance for _, chance in ways])
    if roll.reroll:
        return sets, sizes, chances
    return sets[::2], sizes[:, ::2] + sizes[:, 1::2], chances


def _face_by_face(roll: Roll, readings: Sequence[Reading]) -> Joint:
    """From the top face down, a binomial says how many of the dice that are left show it, as in icepool (Liu, 2022).

    A case is a row: the dice left in each set, the dice placed so far, and each reading so far.
    """
    sets, left, chances = _sets_of_like_dice(roll)
    cases, placed = np.pad(left, ((0, 0), (0, 1 + len(readings)))), len(sets)
    wanted, work = max((one.number for one in readings if one.kind == HIGHEST), default=0), 0
    for face in range(sets[0].size - 1, 0, -1):
        for own, faces in ((own, faces) for own, faces in enumerate(sets) if faces[face]):
            most, up_to = int(cases[:, own].max()), faces[: face + 1].sum()
            if (work := work + (len(cases) + most) * (most + 1)) > _MOST_CASES:
                raise TooWide("a pool is too large to be read in these ways; roll fewer dice, or read it less")
            split = chances[:, None] * _binomial(most, faces[face] / up_to, faces[:face].sum() / up_to)[cases[:, own]]
            source, showing = (split >= NEGLIGIBLE).nonzero()
            cases, chances = cases[source], split[source, showing]
            cases[:, own] -= showing
            for column, reading in enumerate(readings, start=placed + 1):
                if reading.is_additive:
                    cases[:, column] += showing * reading.score(face)
                else:
                    ahead = cases[:, placed] if reading.kind == HIGHEST else cases[:, :placed].sum(1)
                    cases[:, column] += face * np.clip(reading.number - ahead, 0, showing)
            cases[:, placed] = np.minimum(cases[:, placed] + showing, wanted)
            if all(reading.kind == HIGHEST for reading in readings):
                cases[cases[:, placed] == wanted, :placed] = 0  # The rest of the dice do not matter.
            sample, which = grouped(cases.T, len(cases))
            cases, chances = cases[sample], np.bincount(which, chances).astype(float)
    sample, which = grouped(cases[:, placed + 1 :].T, len(cases))
    return Joint(cases[sample, placed + 1 :], np.bincount(which, chances).astype(float), work)


@lru_cache(maxsize=4096)
def joint(roll: Roll, readings: tuple[Reading, ...]) -> Joint:
    if not roll.dice:
        return Joint(np.zeros((1, len(readings)), np.int64), np.ones(1))
    one_additive = len(readings) == 1 and readings[0].is_additive
    found = _additive(roll, readings[0]) if one_additive else _face_by_face(roll, readings)
    return found._replace(chances=found.chances / math.fsum(found.chances))
