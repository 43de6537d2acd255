"""What a draw can come to, once its arguments are known."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.dice.joint import Joint, joint
from analyzer.dice.pool import Chances, Die, Handful, Pool
from analyzer.dice.readings import MOST_DICE, Reading
from analyzer.errors import InputError
from analyzer.markov.graph import Numbering
from analyzer.mechanics.steps.program import ROLL_ARGUMENTS, Form, How

MOST_SIDES = 1000
Argument = TypeVar("Argument")


def parted(form: Form, args: Sequence[Argument]) -> tuple[list[Sequence[Argument]], Sequence[Argument]]:
    """Return the arguments of each `roll` of a draw, and then those that are left for its reading."""
    end = ROLL_ARGUMENTS * len(form.dice)
    return [args[first : first + ROLL_ARGUMENTS] for first in range(0, end, ROLL_ARGUMENTS)], args[end:]


def _die_of(own: Die | None, sides: int, reroll: int, explode: int, compound: int) -> Die:
    if not 1 <= sides <= MOST_SIDES:
        raise InputError(f"a die has from 1 to {MOST_SIDES:,} sides, not {sides:,}")
    die = own or Die(sides)
    adds_from = explode or compound
    if reroll <= 0 and not adds_from:
        return die
    lowest, highest = (min(die.numbers), max(die.numbers)) if die.numbers else (1, sides)
    if adds_from and adds_from <= lowest:
        raise InputError("a die explodes on every face")
    die = die._replace(reroll=min(max(reroll, 0), highest))
    return die if adds_from > highest else die._replace(explode=adds_from, compounds=bool(compound))


def handful_of(form: Form, args: Sequence[int]) -> Handful:
    """Return the dice that a draw rolls, or refuse a roll that cannot be made."""
    rolls, _ = parted(form, args)
    with_dice = [(own, roll) for own, roll in zip(form.dice, rolls, strict=True) if roll[0] > 0]
    if sum(roll[0] for _, roll in with_dice) > MOST_DICE:
        raise InputError(f"it rolls over {MOST_DICE:,} dice, which is the limit")
    return tuple(Pool(_die_of(own, *options), dice) for own, (dice, *options) in with_dice)


def mean_dice(form: Form, args: Sequence[int]) -> float:
    """Return the mean number of dice that a draw throws. The coin that settles a tie is nobody's die."""
    return 0 if form.how is How.COIN else sum(pool.mean_dice for pool in handful_of(form, args))


def reading_of(form: Form, numbers: Sequence[int]) -> Reading:
    number, up_to, *_ = (*numbers, 0, 0)
    return Reading(form.reading, number, up_to, form.symbol)


class Drawable(NamedTuple):
    """The values that a draw can give, in ascending order."""

    values: Wholes
    chances: Chances

    @classmethod
    def certain(cls, value: int) -> "Drawable":
        return cls(np.array([value], np.int64), np.ones(1))


class _Held(NamedTuple):
    handful: Handful
    known: tuple[tuple[Reading, int], ...]
    """What has been read from it so far, with the values."""


def _rows_that_start(together: Joint, values: Sequence[int]) -> slice:
    """Return the rows whose first readings have these values. They lie together, since the rows ascend."""
    first, end = 0, len(together.values)
    for column, value in enumerate(values):
        before, up_to = together.values[first:end, column].searchsorted((value, value + 1)).tolist()
        first, end = first + before, first + up_to
    return slice(first, end)


class Draws:
    """The chances of draws, for the solver and the simulator.

    It keeps no faces of a pool that a name holds. A held pool is a number that stands for its dice and for all that
    has been read from it. Its next reading is drawn from the joint chances of the readings, given those values.
    """

    def __init__(self) -> None:
        self._held = Numbering([_Held((), ())])
        self._asked: set[tuple[Handful, tuple[Reading, ...]]] = set()
        self.work = 0
        """The cases that its distributions took."""

    def outcomes(self, form: Form, args: Sequence[int]) -> Drawable:
        """Return what a draw can give, or raise an InputError for a roll that cannot be made."""
        match form.how:
            case How.FRESH | How.COIN:
                _, numbers = parted(form, args)
                return self._reading(_Held(handful_of(form, args), ()), reading_of(form, numbers))
            case How.HOLD:
                return Drawable.certain(self._held[_Held(handful_of(form, args), ())])
            case How.READ:
                return self._reading(self._held.states[args[0]], reading_of(form, args[1:]))
            case How.LEARN:
                handful, known = self._held.states[args[0]]
                learnt = {*known, (reading_of(form, args[1:-1]), args[-1])} if handful else set()
                return Drawable.certain(self._held[_Held(handful, tuple(sorted(learnt)))])

    def _reading(self, held: _Held, reading: Reading) -> Drawable:
        known = dict(held.known)
        if reading in known:
            return Drawable.certain(known[reading])
        question = held.handful, (*known, reading)
        together = joint(*question)
        if question not in self._asked:  # It counts even if `joint` had it ready, so that every run counts alike.
            self._asked.add(question)
            self.work += together.work
        fits = _rows_that_start(together, list(known.values()))
        chances = together.chances[fits]
        if not chances.size:  # What is known is so rare that the joint chances leave it out.
            return Drawable.certain(0)
        return Drawable(together.values[fits, -1], chances / chances.sum())
