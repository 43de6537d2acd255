"""What is read from a pool of dice (a count, a sum, or the highest or lowest dice), and its exact chances."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.dice import totals
from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import NEGLIGIBLE, Chances, Die, Pool
from analyzer.dice.totals import Scores, TooWide

MOST_DICE = 1000
_MOST_CASES = 30_000_000
"""In all, while the dice of a pool are gone through face by face."""
_PRODUCTS_IN_A_CASE = 100
"""A convolution is plain arithmetic, so this many of its products count for one case of work."""

SUM, HIGHEST, LOWEST = "sum", "highest", "lowest"
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Reading(NamedTuple):
    """A sum, the sum of the `number` highest or lowest dice, or a count of those that compare so with `number`."""

    kind: str
    number: int = 0

    @property
    def is_additive(self) -> bool:
        """Whether each die adds something that does not depend on the others."""
        return self.kind not in (HIGHEST, LOWEST)

    def score(self, face: int) -> int:
        """Return what one die adds to an additive reading."""
        return face if self.kind == SUM else int(COMPARISONS[self.kind](face, self.number))

    def scores(self, sides: int) -> Scores:
        return tuple(self.score(face) for face in range(sides + 1))

    def of(self, faces: Sequence[int]) -> int:
        """Return its value for real dice."""
        if self.is_additive:
            return sum(map(self.score, faces))
        return sum(sorted(faces, reverse=self.kind == HIGHEST)[: max(self.number, 0)])


class Joint(NamedTuple):
    """The values that some readings of one pool can have together."""

    values: Wholes
    """Shape (cases, readings), ascending."""
    chances: Chances
    work: int = 0
    """The cases that it took to work out."""


def _whole_values(die: Die) -> Chances:
    """Return the chance of each value of a die that is read as one, as it does not explode or else compounds."""
    return totals.of_one_die(die, Reading(SUM).scores(die.sides))


def _additive(pool: Pool, reading: Reading) -> Joint:
    """Return the chances of one additive reading, as a sum of those of the dice."""
    die = pool.die
    if die.compounds and reading.kind != SUM:
        # A count sees the value that a die has come to, and not its faces. So each die is a plain success or failure.
        values = _whole_values(die)
        miss, hit = np.bincount(reading.scores(values.size - 1), values, minlength=2)
        least, chances = 0, totals.binomials(pool.dice, hit, miss)[-1]
    else:
        least, chances = totals.of_dice(die, reading.scores(die.sides), pool.dice)
    (possible,) = (chances >= NEGLIGIBLE).nonzero()
    work = int(possible[-1] - possible[0] + 1) ** 2 // _PRODUCTS_IN_A_CASE
    return Joint((least + possible)[:, None].astype(np.int64), chances[possible], work)


class _Sets(NamedTuple):
    """A pool, parted into sets within which all dice have the same chances. Explosions change the sets' sizes."""

    faces: list[Chances]
    """By set, weights for its faces."""
    sizes: Wholes
    """Shape (ways, sets): each way in which the dice can be shared among the sets."""
    chances: Chances
    """By way."""


def _further_explosions(exploding: int, chance: float) -> Iterator[tuple[int, float]]:
    """Yield each number of added dice that explode in their turn, with its chance, after so many first dice did.

    The number has a negative binomial distribution.
    """
    mean = exploding * chance / (1 - chance)
    number, share = 0, (1 - chance) ** exploding
    while share >= NEGLIGIBLE or number < mean:
        if number > MOST_DICE:
            raise TooWide(f"its dice can explode into over {MOST_DICE:,}, which is the limit for this reading")
        yield number, share
        share *= chance * (exploding + number) / (number + 1)
        number += 1


def _sets_of_like_dice(pool: Pool) -> _Sets:
    die = pool.die
    if not die.explode or die.compounds:
        return _Sets([_whole_values(die)], np.array([[pool.dice]]), np.ones(1))
    first, added = die.faces(), die.added.faces()
    by_exploding = totals.binomials(pool.dice, first.exploding.sum(), first.stopping.sum())[-1]
    ways, chances = [], []
    for exploding in np.flatnonzero(by_exploding >= NEGLIGIBLE).tolist():
        for further, share in _further_explosions(exploding, added.exploding.sum()):
            # Each of the first dice that explodes leads, in the end, to one added die that does not.
            ways.append((exploding, further, pool.dice - exploding, exploding))
            chances.append(by_exploding[exploding] * share)
    sizes = np.array(ways)
    if die != die.added:
        return _Sets([first.exploding, added.exploding, first.stopping, added.stopping], sizes, np.array(chances))
    return _Sets([first.exploding, first.stopping], sizes[:, ::2] + sizes[:, 1::2], np.array(chances))


class _FaceByFace:
    """Any readings of one pool, worked out from the top face down, as in icepool (Liu, 2022).

    For each face, a binomial says how many of the dice that are left show it. Each case is a row of three tables.
    """

    def __init__(self, pool: Pool, readings: Sequence[Reading]) -> None:
        self._readings = readings
        self._faces, self._left, self._chances = _sets_of_like_dice(pool)
        """`_left` has the dice of each set that have no face yet."""
        self._placed = np.zeros(len(self._left), np.int64)
        """The dice that have one. They are counted only as far as some reading of the highest needs."""
        self._values = np.zeros((len(self._left), len(readings)), np.int64)
        self._highest_wanted = max((one.number for one in readings if one.kind == HIGHEST), default=0)
        self._work = 0

    def _keep(self, rows: Wholes, chances: Chances) -> None:
        self._left, self._placed, self._values = self._left[rows], self._placed[rows], self._values[rows]
        self._chances = chances

    def _split(self, face: int, of_set: int) -> Wholes:
        """Split each case by how many of one set's dice show the face, and return those numbers."""
        weights, left = self._faces[of_set], self._left[:, of_set]
        most = int(left.max())
        self._work += (left.size + most) * (most + 1)
        if self._work > _MOST_CASES:
            raise TooWide("a pool is too large to be read in these ways; roll fewer dice, or read it less")
        up_to_face = weights[: face + 1].sum()
        by_showing = totals.binomials(most, weights[face] / up_to_face, weights[:face].sum() / up_to_face)
        chances = self._chances[:, None] * by_showing[left]
        rows, showing = (chances >= NEGLIGIBLE).nonzero()
        self._keep(rows, chances[rows, showing])
        self._left[:, of_set] -= showing
        return showing

    def _read(self, face: int, showing: Wholes) -> None:
        """Add the dice that show the face to each reading."""
        for column, reading in enumerate(self._readings):
            if reading.is_additive:
                self._values[:, column] += showing * reading.score(face)
            else:
                ahead_of_them = self._placed if reading.kind == HIGHEST else self._left.sum(axis=1)
                self._values[:, column] += face * np.clip(reading.number - ahead_of_them, 0, showing)
        self._placed = np.minimum(self._placed + showing, self._highest_wanted)
        if all(reading.kind == HIGHEST for reading in self._readings):
            self._left[self._placed == self._highest_wanted] = 0  # The rest of the dice do not matter.

    def _merge(self, columns: Sequence[Wholes]) -> None:
        """Join the cases that agree in these columns."""
        sample, which = grouped(columns, self._chances.size)
        self._keep(sample, np.bincount(which, self._chances).astype(float))

    def joint(self) -> Joint:
        for face in range(self._faces[0].size - 1, 0, -1):
            for of_set, weights in enumerate(self._faces):
                if weights[face]:
                    self._read(face, self._split(face, of_set))
                    self._merge([*self._left.T, self._placed, *self._values.T])
        self._merge(list(self._values.T))
        return Joint(self._values, self._chances, self._work)


@lru_cache(maxsize=4096)
def joint(pool: Pool, readings: tuple[Reading, ...]) -> Joint:
    """Return the exact chances of some readings of one roll of the pool."""
    if not pool.dice:
        return Joint(np.zeros((1, len(readings)), np.int64), np.ones(1))
    if len(readings) == 1 and readings[0].is_additive:
        found = _additive(pool, readings[0])
    else:
        found = _FaceByFace(pool, readings).joint()
    return found._replace(chances=found.chances / math.fsum(found.chances))
