"""The exact reader. Its rows are weighted *cases*: a draw splits each, and those that come to be alike are merged.

Many exchanges are solved at once. Each is an *origin*, such as one state of one pair of fighters, and every row comes
from one origin. The rows of an origin lie together, and their chances add up to 1.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.arrays import Integers, grouped
from analyzer.dice.pool import NEGLIGIBLE, Chances
from analyzer.dice.totals import TooWide
from analyzer.errors import InputError, TooBig, Where
from analyzer.markov.graph import Index, Numbering, runs
from analyzer.mechanics.protocol import DICE, Fault
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.draws import Drawable, Draws, mean_dice
from analyzer.mechanics.steps.program import Block, Decide, Draw, Names, Operation
from analyzer.mechanics.steps.reader import BestPlay, Reader
from analyzer.mechanics.steps.values import Value, apply, choose, spread, taken

MOST_CASES = 20_000_000
"""At one time."""
MOST_WORK = 200_000_000
"""The cases of all the draws, in all the states of a fight."""
_WORK_OF_A_SPLIT, _WORK_OF_A_ROLL = 5000, 500
"""What a split of the rows counts for besides its cases, and what looking up the chances of one roll does."""
FAULT = "fault #"
"""The name of a value that is 0, or in a row where the rules could not be followed, the number of the first fault."""
_POINT = "point #"


class NoRowsLeft(Exception):
    """Every row has been dropped, so there is nothing to run the rest of the operations on."""


class Ledger:
    """What all the cases of one solver share."""

    def __init__(self, best_play: BestPlay | None = None) -> None:
        self.best_play = best_play
        self.draws = Draws()
        self.faults = Numbering([Fault("", Where())])
        self._work = 0
        self.most_at_one_time = 0
        """The most cases that any one operation has had."""

    def spend(self, work: int, operation: Operation) -> None:
        self._work += work
        self.most_at_one_time = max(self.most_at_one_time, work)
        if work > MOST_CASES or self._work + self.draws.work > MOST_WORK:
            raise TooBig(f"{str(operation.place) or 'an exchange'} has too many cases")


class _Split(NamedTuple):
    """What an operation comes to, for each distinct case of its inputs. The outcomes of one case follow the last's."""

    sizes: Index
    """By case, its number of outcomes."""
    results: Mapping[str, Value]
    """By name, and then by outcome."""
    chances: Chances
    """By outcome."""
    means: Mapping[str, Chances] = {}
    """As those of `Cases`, by case."""


class Cases(Reader):
    def __init__(self, given: Mapping[str, Value], origins: int, ledger: Ledger) -> None:
        """`given` are values by origin. They get a place in the rows only once something changes them."""
        super().__init__({})
        self._given, self.ledger, self.origins = given, ledger, origins
        self.origin, self.chance = np.arange(origins), np.ones(origins)
        """Both are by row."""
        self.means: dict[str, Chances] = {}
        """By origin: under DICE the mean dice rolled, and under an event its chance. What is 0 may be missing."""

    @property
    def rows(self) -> int:
        return self.origin.size

    def get(self, name: str) -> Value:
        return self.values[name] if name in self.values else self.at_the_start(name)

    def at_the_start(self, name: str) -> Value:
        return taken(self._given.get(name, 0), self.origin)

    def in_rows(self, name: str, rows: Index) -> Value:
        if name in self.values:
            return taken(self.values[name], rows)
        given = self._given.get(name, 0)
        return given if isinstance(given, int) else taken(given, self.origin.take(rows))

    def active_rows(self) -> Index:
        return np.flatnonzero(spread(self.active, self.rows))

    def drop_active_rows(self) -> None:
        others = np.flatnonzero(spread(self.active, self.rows) == 0)
        if not others.size:
            raise NoRowsLeft
        self.become(others, self.chance.take(others))

    def mean(self, value: Value) -> Chances:
        """Return the mean of a value, by origin."""
        return np.bincount(self.origin, self.chance * spread(value, self.rows), self.origins).astype(float)

    def _add_to_mean(self, name: str, by_row: Chances | Integers) -> None:
        by_origin = np.bincount(self.origin, self.chance * by_row, self.origins).astype(float, copy=False)
        self.means[name] = self.means.get(name, 0) + by_origin

    def happens(self, event: str, rows: Value) -> None:
        self._add_to_mean(event, spread(rows, self.rows))

    def fail(self, rows: Value, fault: Fault) -> None:
        self._keep_first_fault(apply("*", rows, self.ledger.faults[fault]))

    def _keep_first_fault(self, fault: Value) -> None:
        earlier = self.get(FAULT)
        self.values[FAULT] = choose(apply("==", earlier, 0), fault, earlier)

    def become(self, rows: Index, chance: Chances) -> None:
        """Replace the rows with copies of these ones, which have these chances."""
        self.values = {name: taken(value, rows) for name, value in self.values.items()}
        self.origin, self.chance = self.origin.take(rows), chance

    def merge(self, keep: Names) -> None:
        """Forget all other values, and join the rows that are then alike."""
        self.values = {name: value for name, value in self.values.items() if name in keep or name == FAULT}
        if self.rows > self.origins:
            sample, which = grouped([self.origin, *map(values.raw, self.values.values())], self.rows)
            self.become(sample, np.bincount(which, self.chance).astype(float, copy=False))

    def distinct(self, inputs: Sequence[Value]) -> tuple[Index, Index]:
        """Return one active row for each case of the inputs; and each row's case, or -1 if it is not active."""
        active = self.active_rows()
        sample, case_of_active = grouped((values.raw(taken(value, active)) for value in inputs), active.size)
        case = np.full(self.rows, -1)
        case[active] = case_of_active
        return active[sample], case

    def _split(self, operation: Operation, case: Index, split: _Split) -> None:
        """Replace each row with one for each outcome of its case."""
        # One more case, with one certain outcome, is added at the end. It is case -1, of the rows that are not active.
        sizes, chances = np.append(split.sizes, 1), np.append(split.chances, 1)
        outcomes_by_row = sizes[case]
        total = int(outcomes_by_row.sum())
        self.ledger.spend(total + _WORK_OF_A_SPLIT, operation)
        budget.spend(total)
        for name, by_case in split.means.items():
            if by_case.any():
                self._add_to_mean(name, np.append(by_case, 0)[case])

        first_outcomes = np.cumsum(sizes) - sizes
        rows, outcome = runs(first_outcomes[case], outcomes_by_row)
        chance = self.chance.take(rows) * chances.take(outcome)
        if chance.min() < NEGLIGIBLE:
            (likely,) = (chance >= NEGLIGIBLE).nonzero()
            rows, outcome, chance = rows[likely], outcome[likely], chance[likely]
        self.become(rows, chance)

        for name, result in split.results.items():
            by_outcome = values.of(np.append(spread(result, split.chances.size), np.intp(0)))
            if name == FAULT:
                self._keep_first_fault(taken(by_outcome, outcome))
            else:
                self.store(operation, name, taken(by_outcome, outcome))

    def _drawable(self, draw: Draw, args: Sequence[int]) -> tuple[Drawable, float]:
        """Return what a draw can give with these arguments, and the mean dice that it rolls."""
        draws = self.ledger.draws
        work_before = draws.work
        try:
            drawable = draws.outcomes(draw.form, args)
        except TooWide as error:
            raise TooBig(f"in {draw.place}, {error}") from None
        self.ledger.spend(0, draw)
        budget.spend(draws.work - work_before)
        return drawable, mean_dice(draw.form, args)

    def draw(self, draw: Draw) -> None:
        """Split each row by what the draw can give. That is worked out once for each distinct set of its arguments."""
        self.merge(draw.keep)
        if not values.anywhere(self.active):  # Its rows were too rare to keep.
            return
        args = [self.value(arg) for arg in draw.args]
        sample, case = self.distinct(args)
        self.ledger.spend(sample.size * _WORK_OF_A_ROLL, draw)
        budget.spend(sample.size * _WORK_OF_A_ROLL)
        args_by_case = np.array([spread(taken(arg, sample), sample.size) for arg in args]).T.tolist()
        found, dice = [], np.zeros(sample.size)
        for number, own_args in enumerate(args_by_case):
            try:
                drawable, dice[number] = self._drawable(draw, own_args)
            except TooBig:  # It is an InputError too, but stops the whole solver.
                raise
            except InputError as error:  # A roll that cannot be made is a fault only in the rows that ask for it.
                self.refuse(values.of((case == number).view(np.int8)), error.explanation)
                drawable = Drawable.certain(0)
            found.append(drawable)
        sizes = np.array([one.values.size for one in found])
        drawn = values.of(np.concatenate([one.values for one in found]))
        chances = np.concatenate([one.chances for one in found])
        self._split(draw, case, _Split(sizes, {draw.target: drawn}, chances, {DICE: dice}))

    def decide(self, decision: Decide) -> None:
        assert self.ledger.best_play
        self.merge(decision.keep)
        is_sound = apply("==", self.get(FAULT), 0)
        rows = np.flatnonzero(spread(apply("*", self.active, is_sound), self.rows))
        if not rows.size:
            return
        known = {name: self.in_rows(name, rows) for name in decision.knows}
        mixes, point_of_row = self.ledger.best_play(decision, known, rows.size)
        points = np.full(self.rows, -1)
        points[rows] = point_of_row
        self.values[_POINT] = values.of(points)  # As a value, it follows the rows through the first fighter's split.
        for side, mix in mixes.items():
            plans = {decision.plannings[side].name: values.of(mix.codes)}
            case = spread(self.get(_POINT), self.rows).astype(np.intp)
            self._split(decision, case, _Split(mix.counts, plans, mix.chances))

    def solved(self, operations: Sequence[Operation], inputs: Names, outputs: Names) -> tuple["Cases", Index]:
        """Run the operations apart, with one origin for each case of their inputs. Also return each row's case."""
        given = {name: self.get(name) for name in sorted(inputs)}
        sample, case = self.distinct(list(given.values()))
        inner = Cases({name: taken(value, sample) for name, value in given.items()}, sample.size, self.ledger)
        inner.turns_of_loops = self.turns_of_loops
        inner.run(operations)
        inner.merge(outputs)
        return inner, case

    def block(self, block: Block) -> None:
        self.merge(block.keep)
        if not values.anywhere(self.active):
            return
        inner, case = self.solved(block.body, block.inputs, block.outputs)
        results = {name: inner.get(name) for name in (*sorted(block.outputs), FAULT)}
        self._split(block, case, _Split(np.bincount(inner.origin), results, inner.chance, inner.means))
