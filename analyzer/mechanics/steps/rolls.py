"""When the simulator rolls real dice, and how it keeps them.

A table of chances gives a reading for one draw, however many dice there are. But the table of many readings together
can take minutes to work out. Real dice cost a little in every fight, and nothing beforehand.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Integers, cases
from analyzer.dice.joint import Joint, joint
from analyzer.dice.pool import Handful
from analyzer.dice.readings import BETWEEN, HIGHEST, LOWEST, Reading
from analyzer.dice.rolling import RolledDice, Rolls
from analyzer.dice.totals import TooWide
from analyzer.errors import InputError
from analyzer.markov.graph import Index
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.draws import handful_of, parted, reading_of
from analyzer.mechanics.steps.program import Foreseen, Form
from analyzer.mechanics.steps.values import Value

MOST_WORK = 3_000_000
"""The cases of one table, or of all those of a held pool. In that time, real dice play about a million fights."""
WORK_OF_A_ROW = 500
"""What it counts for to make one distribution ready to draw from."""
_MOST_COMBINATIONS = 200
"""Of the arguments of a held pool that is drawn from tables."""
_SELDOM_PASSED = 4
"""Few fights throw more than this many times the mean of the dice that explosions add."""

Bounds = tuple[tuple[int, int], ...]
"""Of each argument of a draw."""


@lru_cache(maxsize=4096)
def small_joint(handful: Handful, readings: tuple[Reading, ...]) -> Joint | None:
    """Return the table of some readings, or None if it takes too much work."""
    try:
        return joint(handful, readings, MOST_WORK)
    except TooWide:
        return None


def _typical(handful: Handful, foreseen: Foreseen, place: int) -> tuple[Reading, int]:
    """Return a reading like the foreseen one, and how many it may be. Each `place` gives a count of other faces."""
    written = [number for number in foreseen.numbers if isinstance(number, int)]
    if len(written) == len(foreseen.numbers):
        return reading_of(foreseen.form, written), 1
    if foreseen.form.reading in (HIGHEST, LOWEST):
        dice = sum(pool.dice for pool in handful)
        return reading_of(foreseen.form, [max(dice - place - 1, 1)]), dice
    faces = sorted({face for pool in handful for face in pool.die.shown[1:]})
    face = faces[(len(faces) // 2 + place) % len(faces)]
    return Reading(BETWEEN, face, face), len(faces) ** (len(foreseen.numbers) - len(written))


def _work_of_tables(handful: Handful, foreseen: Sequence[Foreseen]) -> float:
    """Return about how many cases the tables take that all the readings of one held pool need."""
    readings: list[Reading] = []
    work, rows, variants = 0, 1, 1
    for place, one in enumerate(foreseen):
        reading, its_variants = _typical(handful, one, place)
        if reading in readings and its_variants == 1:
            continue
        readings.append(reading)
        table = small_joint(handful, tuple(readings))
        if table is None:
            return math.inf
        # The numbers of readings are most often stats, which are the same in all the fights. So few variants come up.
        variants *= its_variants
        work += (table.work + 2 * rows * WORK_OF_A_ROW) * max(variants // 4, 1)
        if work > MOST_WORK:
            return math.inf
        rows = table.chances.size
    return work


@lru_cache(maxsize=1024)
def suits_tables(form: Form, bounds: Bounds, foreseen: tuple[Foreseen, ...]) -> bool:
    """Return whether the tables are small for a pool that is to be held, and whose arguments have these bounds."""
    combinations = math.prod(high - low + 1 for low, high in bounds)
    if combinations > _MOST_COMBINATIONS or any(one.repeats for one in foreseen):
        return False
    corners = list(product(*({low, high} for low, high in bounds)))
    work = 0.0
    for args in corners:
        try:
            handful = handful_of(form, args)
        except InputError:  # Perhaps no fight comes to these arguments, but then the largest that do are unknown.
            return False
        work += _work_of_tables(handful, foreseen) if handful else 0
        if work * combinations / len(corners) > MOST_WORK:
            return False
    return True


class RealRoll(NamedTuple):
    """The dice of one draw, in the fights that made it."""

    dice: RolledDice
    rows: Index | None
    """Those fights, or None if all did."""
    fights: int

    @classmethod
    def of(cls, form: Form, args: Sequence[Value], active: Value, fights: int, rng: np.random.Generator) -> "RealRoll":
        """Roll in the active fights, or raise an InputError if one of them cannot."""
        rows = None if isinstance(active, int) else np.flatnonzero(active.array)
        rolls, _ = parted(form, [_in_rows(arg, rows) for arg in args])
        most_dice = 0.0
        for own_args in cases(*(arg for roll in rolls for arg in roll)).values:
            pools = handful_of(form, own_args)
            most_dice = max(most_dice, sum(pool.dice * (1 + _SELDOM_PASSED * pool.die.mean_added) for pool in pools))
        joined = [Rolls(own, *roll) for own, roll in zip(form.dice, rolls, strict=True)]
        return cls(RolledDice(joined, fights if rows is None else rows.size, most_dice, rng), rows, fights)

    def read(self, form: Form, numbers: Sequence[Value]) -> Value:
        """Return a reading in every fight. It is 0 in those that did not roll."""
        found = self.dice.read(form.reading, form.symbol, [_in_rows(number, self.rows) for number in numbers])
        if self.rows is None:
            return values.of(found)
        in_all = np.zeros(self.fights, found.dtype)
        in_all[self.rows] = found
        return values.of(in_all)


def _in_rows(value: Value, rows: Index | None) -> int | Integers:
    return values.raw(value if rows is None else values.taken(value, rows))
