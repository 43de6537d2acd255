"""What a draw can come to, once its arguments are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.dice.pool import NO_DICE, Chances, Die, Pool
from analyzer.dice.readings import MOST_DICE, Reading, joint
from analyzer.errors import InputError
from analyzer.markov.graph import Numbering
from analyzer.mechanics.steps.program import Draw, How

MOST_SIDES = 1000
_CASES_IN_A_LOOK = 10
"""Looking through so many cases of a distribution that is already known counts for one case of work."""


def pool_of(args: Sequence[int]) -> Pool:
    """Return the pool of the roll that a draw's arguments start with, or refuse one that cannot be made."""
    dice, sides, reroll, explode, compound = args[:5]
    if dice < 1:
        return NO_DICE
    if dice > MOST_DICE:
        raise InputError(f"it rolls over {MOST_DICE:,} dice, which is the limit")
    if not 1 <= sides <= MOST_SIDES:
        raise InputError(f"a die has from 1 to {MOST_SIDES:,} sides, not {sides:,}")
    adds_from = explode or compound
    if adds_from < 0 or adds_from == 1:
        raise InputError("a die explodes on every face")
    reroll = min(max(reroll, 0), sides)
    if adds_from > sides:
        return Pool(Die(sides, reroll), dice)
    return Pool(Die(sides, reroll, adds_from, compounds=bool(compound)), dice)


class Drawable(NamedTuple):
    """The values that a draw can give, in ascending order."""

    values: Wholes
    chances: Chances

    @classmethod
    def certain(cls, value: int) -> "Drawable":
        return cls(np.array([value], np.int64), np.ones(1))


class _Held(NamedTuple):
    pool: Pool
    known: tuple[tuple[Reading, int], ...]
    """What has been read from it so far, with the values."""


class Draws:
    """The chances of draws, for the solver and the simulator.

    Neither keeps the faces of a pool that a name holds. A held pool is a number that stands for its dice and for all
    that has been read from it. Its next reading is drawn from the joint chances of the readings, given those values.
    """

    def __init__(self) -> None:
        self._held = Numbering([_Held(NO_DICE, ())])
        self._asked: set[tuple[Pool, tuple[Reading, ...]]] = set()
        self.work = 0
        """The cases that its distributions took."""

    def outcomes(self, draw: Draw, args: Sequence[int]) -> Drawable:
        """Return what the draw can give, or raise an InputError for a roll that cannot be made."""
        match draw.how:
            case How.FRESH | How.COIN:
                return self._reading(_Held(pool_of(args), ()), Reading(draw.reading, args[-1]))
            case How.HOLD:
                return Drawable.certain(self._held[_Held(pool_of(args), ())])
            case How.READ:
                held, number = args
                return self._reading(self._held.states[held], Reading(draw.reading, number))
            case How.LEARN:
                held, number, value = args
                pool, known = self._held.states[held]
                learnt = {*known, (Reading(draw.reading, number), value)}
                return Drawable.certain(self._held[_Held(pool, tuple(sorted(learnt)))])

    def _reading(self, held: _Held, reading: Reading) -> Drawable:
        known = dict(held.known)
        if reading in known:
            return Drawable.certain(known[reading])
        question = held.pool, (*known, reading)
        together = joint(*question)
        if question not in self._asked:  # It counts even if `joint` had it ready, so that every run counts alike.
            self._asked.add(question)
            self.work += together.work
        self.work += len(together.values) // _CASES_IN_A_LOOK
        fits = (together.values[:, :-1] == list(known.values())).all(axis=1)
        if not fits.any():  # What is known is so rare that the joint chances leave it out.
            return Drawable.certain(0)
        chances = together.chances[fits]
        return Drawable(together.values[fits, -1], chances / chances.sum())
