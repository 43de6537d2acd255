"""The exact chances of some readings of one roll, taken together."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice import totals
from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import NEGLIGIBLE, Chances, Die, Handful, Pool
from analyzer.dice.readings import HIGHEST, LOWEST, MATCHES, MOST_DICE, SUM, SYMBOL, Reading
from analyzer.dice.totals import TooWide, Total

MOST_WORK = 30_000_000
"""The cases that one table may take to work out."""
_WORK_OF_A_FACE = 20 * budget.ARRAY_CALL
"""What going on to the next face counts for, besides its cases."""


class Joint(NamedTuple):
    """The values that some readings of one pool can have together."""

    values: Wholes
    """Shape (cases, readings), ascending."""
    chances: Chances
    work: int = 0
    """The cases that it took to work out."""


class _Work:
    """The cases that one table has taken so far."""

    def __init__(self, most: int) -> None:
        self.cases, self._most = 0, most

    def add(self, cases: int) -> None:
        """Count some work before it is done. The caller of `joint` spends it from the budget, so here it must fit."""
        self.cases += cases
        if self.cases > self._most:
            raise TooWide("a pool is too large to be read in these ways; roll fewer dice, or read it less")
        budget.require(self.cases)


def _compounded(die: Die) -> Chances:
    """Return the chance of each value from 0 of a die that compounds."""
    return totals.of_one_die(die, tuple(die.shown))


# Readings to which each die adds its own score


def _total(pool: Pool, reading: Reading) -> Total:
    die = pool.die
    if die.compounds and reading.kind != SUM:
        # A count sees the value that a die has come to, and not its faces. So each die is a plain success or failure.
        values = _compounded(die)
        miss, hit = np.bincount([reading.score(value) for value in range(values.size)], values, minlength=2)
        return Total(0, totals.binomials(pool.dice, hit, miss)[-1])
    scores = reading.scores(die)
    lowest = min(scores)  # It is below 0 only for a die that cannot explode.
    least, chances = totals.of_dice(die, tuple(score - lowest for score in scores), pool.dice)
    return Total(least + lowest * pool.dice, chances)


def _one_additive(handful: Handful, reading: Reading, work: _Work) -> Joint:
    """Return the chances of one additive reading, as a sum of those of the dice."""
    least, chances = _total(handful[0], reading)
    for pool in handful[1:]:
        more = _total(pool, reading)
        least, chances = least + more.least, totals.trimmed(np.convolve(chances, more.chances))
    (possible,) = (chances >= NEGLIGIBLE).nonzero()
    work.add(int(possible[-1] - possible[0] + 1) ** 2 // budget.ENTRIES_IN_A_CASE)
    return Joint((least + possible)[:, None].astype(np.int64), chances[possible])


def _added(one: Joint, other: Joint, work: _Work) -> Joint:
    """Return the chances of some additive readings of two pools together."""
    work.add(one.chances.size * other.chances.size)
    chances = np.outer(one.chances, other.chances)
    of_one, of_other = (chances >= NEGLIGIBLE).nonzero()
    values = one.values[of_one] + other.values[of_other]
    sample, which = grouped(values.T, len(values))
    return Joint(values[sample], np.bincount(which, chances[of_one, of_other]).astype(float))


# Any readings


class _Sets(NamedTuple):
    """Dice, parted into sets within which all have the same chances. Explosions change the sets' sizes."""

    weights: list[dict[int, float]]
    """By set, and then by each face that its dice can show."""
    sizes: Wholes
    """Shape (ways, sets): each way in which the dice can be shared among the sets."""
    chances: Chances
    """By way."""


def _by_face(faces: Sequence[int], chances: Chances) -> dict[int, float]:
    """Return the chance of each face that can come up. Several sides may show the same one."""
    weights: dict[int, float] = {}
    for face, chance in zip(faces, chances.tolist(), strict=True):
        if chance:
            weights[face] = weights.get(face, 0) + chance
    return weights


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


def _sets_of_like_dice(pool: Pool, work: _Work) -> _Sets:
    die = pool.die
    if die.compounds:
        values = _compounded(die)
        return _Sets([_by_face(range(values.size), values)], np.array([[pool.dice]]), np.ones(1))
    first, added = die.faces(), die.added.faces()
    if not die.explode:
        return _Sets([_by_face(die.shown, first.stopping)], np.array([[pool.dice]]), np.ones(1))
    by_exploding = totals.binomials(pool.dice, first.exploding.sum(), first.stopping.sum())[-1]
    ways, chances = [], []
    for exploding in np.flatnonzero(by_exploding >= NEGLIGIBLE).tolist():
        for further, share in _further_explosions(exploding, added.exploding.sum()):
            # Each of the first dice that explodes leads, in the end, to one added die that does not.
            ways.append((exploding, further, pool.dice - exploding, exploding))
            chances.append(by_exploding[exploding] * share)
    work.add(len(ways) * budget.PYTHON_STEP)
    by_set = first.exploding, added.exploding, first.stopping, added.stopping
    return _Sets([_by_face(die.shown, by_side) for by_side in by_set], np.array(ways), np.array(chances))


def _side_by_side(one: _Sets, other: _Sets, work: _Work) -> _Sets:
    """Return the sets of two pools, with each way of the one beside each way of the other."""
    work.add(one.chances.size * other.chances.size)
    chances = np.outer(one.chances, other.chances)
    of_one, of_other = (chances >= NEGLIGIBLE).nonzero()
    sizes = np.hstack([one.sizes[of_one], other.sizes[of_other]])
    return _Sets(one.weights + other.weights, sizes, chances[of_one, of_other])


class _FaceByFace:
    """Any readings of one roll, worked out from the top face down, as in icepool (Liu, 2022).

    For each face, a binomial says how many of the dice that are left show it. Each case is a row of four tables.
    """

    def __init__(self, handful: Handful, readings: Sequence[Reading], work: _Work) -> None:
        self._readings, self._work = readings, work
        self._die = handful[0].die
        """Dice with symbols are worked out a pool at a time, so this die has the symbols of all."""
        by_pool = [_sets_of_like_dice(pool, work) for pool in handful]
        sets = reduce(lambda one, other: _side_by_side(one, other, work), by_pool)
        self._faces = sorted({face for weights in sets.weights for face in weights})
        self._weights = np.array([[weights.get(face, 0) for face in self._faces] for weights in sets.weights])
        """By set, and then by a face's place in `_faces`."""
        if all(reading.is_additive for reading in readings):
            self._join_like_faces()
        self._chances, self._left = sets.chances, sets.sizes
        """The dice of each set that have no face yet."""
        self._placed = np.zeros(len(self._left), np.int64)
        """The dice that have one. They are counted only as far as some reading of the highest needs."""
        self._showing = np.zeros(len(self._left), np.int64)
        """The dice that show the present face, in the sets that have been gone through."""
        self._values = np.zeros((len(self._left), len(readings)), np.int64)
        self._highest_wanted = max([0, *(one.number for one in readings if one.kind == HIGHEST)])

    def _score(self, reading: Reading, face: int) -> int:
        return self._die.symbols[face - 1].count(reading.symbol) if reading.kind == SYMBOL else reading.score(face)

    def _join_like_faces(self) -> None:
        """Let one face stand for all those that add the same to every reading."""
        places_by_scores: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for place, face in enumerate(self._faces):
            places_by_scores[tuple(self._score(reading, face) for reading in self._readings)].append(place)
        self._faces = [self._faces[places[0]] for places in places_by_scores.values()]
        self._weights = np.column_stack([self._weights[:, places].sum(axis=1) for places in places_by_scores.values()])

    def _keep(self, rows: Wholes, chances: Chances) -> None:
        self._left, self._values, self._chances = self._left[rows], self._values[rows], chances
        self._placed, self._showing = self._placed[rows], self._showing[rows]

    def _merge(self, columns: Sequence[Wholes]) -> None:
        """Join the cases that agree in these columns."""
        sample, which = grouped(columns, self._chances.size)
        self._keep(sample, np.bincount(which, self._chances).astype(float))

    def _merge_alike(self) -> None:
        self._merge([*self._left.T, self._placed, self._showing, *self._values.T])

    def _join_like_sets(self, place: int) -> None:
        """Make one set of those whose dice have the same chances from this face down, as a d8 and a d6 do from 6."""
        (showing_it,) = self._weights[:, place].nonzero()
        first_by_shape: dict[bytes, int] = {}
        for of_set in showing_it.tolist():
            weights = self._weights[of_set, : place + 1]
            first = first_by_shape.setdefault((weights / weights[place]).tobytes(), of_set)
            if first != of_set:
                self._left[:, first] += self._left[:, of_set]
                self._left[:, of_set] = self._weights[of_set] = 0
        if len(first_by_shape) < showing_it.size:
            self._merge_alike()

    def _split(self, place: int, of_set: int) -> None:
        """Split each case by how many of one set's dice show a face."""
        weights, left = self._weights[of_set], self._left[:, of_set]
        most = int(left.max())
        self._work.add((left.size + most) * (most + 1) + _WORK_OF_A_FACE)
        up_to_face = weights[: place + 1].sum()
        by_showing = totals.binomials(most, weights[place] / up_to_face, weights[:place].sum() / up_to_face)
        chances = self._chances[:, None] * by_showing[left]
        rows, showing = (chances >= NEGLIGIBLE).nonzero()
        self._keep(rows, chances[rows, showing])
        self._left[:, of_set] -= showing
        self._showing += showing

    def _read(self, face: int) -> None:
        """Add the dice that show the face to each reading."""
        showing = self._showing
        for values, reading in zip(self._values.T, self._readings, strict=True):
            if reading.kind == MATCHES:
                np.maximum(values, showing, out=values)
            elif reading.kind in (HIGHEST, LOWEST):
                ahead_of_them = self._placed if reading.kind == HIGHEST else self._left.sum(axis=1)
                values += face * np.clip(reading.number - ahead_of_them, 0, showing)
            else:
                values += showing * self._score(reading, face)
        self._placed = np.minimum(self._placed + showing, self._highest_wanted)
        self._showing = np.zeros_like(showing)
        if all(reading.kind == HIGHEST for reading in self._readings):
            self._left[self._placed == self._highest_wanted] = 0  # The rest of the dice do not matter.

    def joint(self) -> Joint:
        for place, face in reversed(list(enumerate(self._faces))):
            self._join_like_sets(place)
            *earlier, last = np.flatnonzero(self._weights[:, place]).tolist()
            for of_set in earlier:
                self._split(place, of_set)
                self._merge_alike()
            self._split(place, last)
            self._read(face)
            self._merge_alike()
        self._merge(list(self._values.T))
        return Joint(self._values, self._chances)


@lru_cache(maxsize=4096)
def joint(handful: Handful, readings: tuple[Reading, ...], most_work: int = MOST_WORK) -> Joint:
    """Return the exact chances of some readings of one roll, or raise TooWide if they take more cases of work."""
    if not handful:
        return Joint(np.zeros((1, len(readings)), np.int64), np.ones(1))
    work = _Work(most_work)
    if not all(reading.is_additive for reading in readings):
        found = _FaceByFace(handful, readings, work).joint()
    elif len(readings) == 1:
        found = _one_additive(handful, readings[0], work)
    else:
        by_pool = [_FaceByFace((pool,), readings, work).joint() for pool in handful]
        found = reduce(lambda one, other: _added(one, other, work), by_pool)
    return Joint(found.values, found.chances / math.fsum(found.chances), work.cases)
