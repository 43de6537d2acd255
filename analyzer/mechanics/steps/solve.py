"""The exact reader. Its rows are weighted *cases*: a draw splits each, and those that come to be alike are merged.

Many exchanges are solved at once. Each is an *origin*, such as one state of one pair of fighters, and every row comes
from one origin. The rows of an origin lie together, and their chances add up to 1.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.arrays import Wholes, cases, grouped
from analyzer.dice.pool import NEGLIGIBLE, Chances
from analyzer.dice.totals import TooWide
from analyzer.errors import InputError, TooBig, Where
from analyzer.markov.graph import Index, Numbering, runs
from analyzer.mechanics.protocol import DICE, Fault, Outcomes
from analyzer.mechanics.stats import MOST_WOUNDS
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.draws import Drawable, Draws, pool_of
from analyzer.mechanics.steps.names import WOUNDS
from analyzer.mechanics.steps.program import FULL, Block, Draw, How, Names, Operation, Program, named
from analyzer.mechanics.steps.reader import Reader
from analyzer.mechanics.steps.values import Value, apply, choose, spread, taken
from analyzer.model.matchups import A, B

MOST_CASES = 20_000_000
"""At one time."""
MOST_WORK = 200_000_000
"""The cases of all the draws, in all the states of a fight."""
_WORK_OF_A_SPLIT, _WORK_OF_A_ROLL = 5000, 500
"""What a split of the rows counts for besides its cases, and what looking up the chances of one roll does."""
_FAULT = "fault #"
"""The name of a value that is 0, or in a row where the rules could not be followed, the number of the first fault."""


class _Ledger:
    """What all the cases of one solver share."""

    def __init__(self) -> None:
        self.draws = Draws()
        self.faults = Numbering([Fault("", Where())])
        self._work = 0

    def spend(self, work: int, operation: Operation) -> None:
        self._work += work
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
    dice: Chances
    """By case, the mean dice rolled."""


class _Cases(Reader):
    def __init__(self, given: Mapping[str, Value], origins: int, ledger: _Ledger) -> None:
        """`given` are values by origin. They get a place in the rows only once something changes them."""
        super().__init__({})
        self._given, self._ledger, self.origins = given, ledger, origins
        self.origin, self.chance = np.arange(origins), np.ones(origins)
        """Both are by row."""
        self.dice = np.zeros(origins)
        """By origin, the mean dice rolled."""

    @property
    def rows(self) -> int:
        return self.origin.size

    def get(self, name: str) -> Value:
        return self.values[name] if name in self.values else self.at_the_start(name)

    def at_the_start(self, name: str) -> Value:
        return taken(self._given.get(name, 0), self.origin)

    def mean(self, value: Value) -> Chances:
        """Return the mean of a value, by origin."""
        return np.bincount(self.origin, self.chance * spread(value, self.rows), self.origins).astype(float)

    def fail(self, rows: Value, fault: Fault) -> None:
        self._keep_first_fault(apply("*", rows, self._ledger.faults[fault]))

    def _keep_first_fault(self, fault: Value) -> None:
        earlier = self.get(_FAULT)
        self.values[_FAULT] = choose(apply("==", earlier, 0), fault, earlier)

    def _become(self, rows: Index, chance: Chances) -> None:
        """Replace the rows with copies of these ones, which have these chances."""
        self.values = {name: taken(value, rows) for name, value in self.values.items()}
        self.origin, self.chance = self.origin.take(rows), chance

    def merge(self, keep: Names) -> None:
        """Forget all other values, and join the rows that are then alike."""
        self.values = {name: value for name, value in self.values.items() if name in keep or name == _FAULT}
        if self.rows > self.origins:
            sample, which = grouped([self.origin, *map(values.raw, self.values.values())], self.rows)
            self._become(sample, np.bincount(which, self.chance).astype(float, copy=False))

    def _distinct(self, inputs: Sequence[Value]) -> tuple[Index, Index]:
        """Return one active row for each case of the inputs; and each row's case, or -1 if it is not active."""
        active = np.flatnonzero(spread(self.active, self.rows))
        sample, case_of_active = grouped((values.raw(taken(value, active)) for value in inputs), active.size)
        case = np.full(self.rows, -1)
        case[active] = case_of_active
        return active[sample], case

    def _split(self, operation: Operation, case: Index, split: _Split) -> None:
        """Replace each row with one for each outcome of its case."""
        # One more case, with one certain outcome, is added at the end. It is case -1, of the rows that are not active.
        sizes, chances, dice = np.append(split.sizes, 1), np.append(split.chances, 1), np.append(split.dice, 0)
        outcomes_by_row = sizes[case]
        total = int(outcomes_by_row.sum())
        self._ledger.spend(total + _WORK_OF_A_SPLIT, operation)
        budget.spend(total)
        if dice.any():
            self.dice += np.bincount(self.origin, self.chance * dice[case], self.origins)

        first_outcomes = np.cumsum(sizes) - sizes
        rows, outcome = runs(first_outcomes[case], outcomes_by_row)
        chance = self.chance.take(rows) * chances.take(outcome)
        if chance.min() < NEGLIGIBLE:
            (likely,) = (chance >= NEGLIGIBLE).nonzero()
            rows, outcome, chance = rows[likely], outcome[likely], chance[likely]
        self._become(rows, chance)

        for name, result in split.results.items():
            by_outcome = values.of(np.append(spread(result, split.chances.size), np.intp(0)))
            if name == _FAULT:
                self._keep_first_fault(taken(by_outcome, outcome))
            else:
                self.store(operation, name, taken(by_outcome, outcome))

    def _drawable(self, draw: Draw, args: Sequence[int]) -> tuple[Drawable, float]:
        """Return what a draw can give with these arguments, and the mean dice that it rolls."""
        self._ledger.spend(_WORK_OF_A_ROLL, draw)
        try:
            drawable = self._ledger.draws.outcomes(draw, args)
        except TooWide as error:
            raise TooBig(f"in {draw.place}, {error}") from None
        return drawable, pool_of(args).mean_dice if draw.how in (How.FRESH, How.HOLD) else 0

    def draw(self, draw: Draw) -> None:
        self.merge(draw.keep)
        if not values.anywhere(self.active):  # Its rows were too rare to keep.
            return
        args = [self.value(arg) for arg in draw.args]
        sample, case = self._distinct(args)
        args_by_case = np.array([spread(taken(arg, sample), sample.size) for arg in args]).T.tolist()
        found, dice = [], np.zeros(sample.size)
        for number, own_args in enumerate(args_by_case):
            try:
                drawable, dice[number] = self._drawable(draw, own_args)
            except TooBig:
                raise
            except InputError as error:
                self.refuse(values.of((case == number).view(np.int8)), error.explanation)
                drawable = Drawable.certain(0)
            found.append(drawable)
        sizes = np.array([one.values.size for one in found])
        drawn = values.of(np.concatenate([one.values for one in found]))
        chances = np.concatenate([one.chances for one in found])
        self._split(draw, case, _Split(sizes, {draw.target: drawn}, chances, dice))

    def solved(self, operations: Sequence[Operation], inputs: Names, outputs: Names) -> tuple["_Cases", Index]:
        """Run the operations apart, with one origin for each case of their inputs. Also return each row's case."""
        given = {name: self.get(name) for name in sorted(inputs)}
        sample, case = self._distinct(list(given.values()))
        inner = _Cases({name: taken(value, sample) for name, value in given.items()}, sample.size, self._ledger)
        inner.run(operations)
        inner.merge(outputs)
        return inner, case

    def block(self, block: Block) -> None:
        self.merge(block.keep)
        if not values.anywhere(self.active):
            return
        inner, case = self.solved(block.body, block.inputs, block.outputs)
        results = {name: inner.get(name) for name in (*sorted(block.outputs), _FAULT)}
        self._split(block, case, _Split(np.bincount(inner.origin), results, inner.chance, inner.dice))


def _changes(program: Program, solved: _Cases) -> tuple[Wholes, Index]:
    """Return each distinct change to the state, and each row's. There are far fewer of these than of next states."""
    changes = [apply("-", solved.get(name), solved.at_the_start(name)) for name in program.state]
    failed = apply("!=", solved.get(_FAULT), 0)
    for side in (A, B):
        changes[side] = choose(failed, -MOST_WOUNDS, changes[side])  # A fault ends the fight.
    distinct, which = cases(*map(values.raw, changes))
    return np.array(distinct, np.int64), np.broadcast_to(which, solved.rows)


class Solver:
    """It gives the outcomes of an exchange for some pairs of fighters, from any states."""

    def __init__(self, fighters: Mapping[str, Value], pairs: int, *, sees_wounds: bool) -> None:
        """`fighters` has their numbers by pair, and `sees_wounds` is that of the steps."""
        self._fighters, self._pairs, self._sees_wounds = fighters, pairs, sees_wounds
        self._ledger = _Ledger()

    def _before_the_steps(self, program: Program, states: Wholes, facts: Mapping[str, int]) -> _Cases:
        """Return one row for each state with each pair, in which the traits that count have been added."""
        state, pair = np.divmod(np.arange(len(states) * self._pairs), self._pairs)
        given = {name: taken(value, pair) for name, value in self._fighters.items()} | dict(facts)
        for name, column in zip(program.state, states.T, strict=True):
            given[name] = taken(values.of(column), state)
        start = _Cases(given, state.size, self._ledger)
        start.run(program.traits)
        if not self._sees_wounds:  # At full wounds, all the states that differ only in wounds become one case.
            for side in (A, B):
                start.values[named(side, WOUNDS)] = start.get(named(side, FULL))
        return start

    def _faults(self, start: _Cases, solved: _Cases, case: Index) -> dict[Fault, Chances]:
        """Return the chance of each fault, by state and pair. One in a trait's `when` comes first, and is certain."""
        in_traits = spread(start.get(_FAULT), start.rows).reshape(case.shape)
        faults = {}
        for number, fault in enumerate(self._ledger.faults.states[1:], start=1):
            in_steps = solved.mean(apply("==", solved.get(_FAULT), number))[case]
            faults[fault] = np.where(in_traits == 0, in_steps, in_traits == number)
        return faults

    def outcomes(self, program: Program, states: Wholes, facts: Mapping[str, int], *, with_means: bool) -> Outcomes:
        start = self._before_the_steps(program, states, facts)
        results = frozenset([*program.state, *program.events.values()])
        solved, case = start.solved(program.steps, program.inputs, results)
        case = case.reshape(len(states), self._pairs)

        changes, change_of_row = _changes(program, solved)
        if len(changes) * start.rows > 2 * MOST_CASES:
            raise TooBig("an exchange has too many outcomes")
        budget.spend(len(changes) * start.rows / 4)  # Most of this table is zeros, which cost little.
        by_case = np.bincount(
            solved.origin * len(changes) + change_of_row, solved.chance, solved.origins * len(changes)
        )
        chances = by_case.reshape(solved.origins, -1)[case]  # By state, pair and change.
        source, change = np.nonzero(chances.any(axis=1))

        means = {column: solved.mean(solved.get(name))[case] for column, name in program.events.items()}
        if with_means:
            means[DICE] = solved.dice[case]
        chance = chances[source, :, change].astype(float, copy=False)
        return Outcomes(source, states[source] + changes[change], chance, means, self._faults(start, solved, case))
