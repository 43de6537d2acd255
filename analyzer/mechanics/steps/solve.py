"""The exact reader. Its rows are weighted cases: a draw splits each, and those that come to be alike are merged."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.arrays import Wholes, cases, grouped
from analyzer.dice.pool import NEGLIGIBLE, Chances
from analyzer.dice.readings import Roll, TooWide
from analyzer.errors import InputError, TooBig
from analyzer.markov.graph import Index, Numbering, runs
from analyzer.mechanics.protocol import DICE, Outcomes
from analyzer.mechanics.stats import MOST_WOUNDS
from analyzer.mechanics.steps import numbers
from analyzer.mechanics.steps.lowering import Program
from analyzer.mechanics.steps.numbers import Value, apply, choose, parts, spread, taken
from analyzer.mechanics.steps.program import FRESH, HOLD, Block, Draw, Names, Operation
from analyzer.mechanics.steps.reader import HeldPools, Reader

MOST_CASES = 20_000_000
"""At one time."""
MOST_WORK = 200_000_000
"""The cases of all the draws, in all the states of a fight. Each draw counts for at least `_LEAST_WORK`."""
_LEAST_WORK = 5000
_FAULT = "fault #"
"""In a row in which the rules could not be followed, the number of the message."""


class _Shared:
    def __init__(self) -> None:
        self.pools, self.messages, self._work = HeldPools(), Numbering([""]), 0

    def spend(self, cases: int, operation: Operation) -> None:
        self._work += cases
        if cases > MOST_CASES or self._work + self.pools.work > MOST_WORK:
            raise TooBig(f"{operation.place or 'an exchange'} has too many cases")


class _Split(NamedTuple):
    """The outcomes of some cases, one case after another."""

    sizes: Index
    values: Mapping[str, Value]
    chances: Chances
    dice: Chances
    """By case, the mean dice rolled."""


class _Cases(Reader):
    """Each row comes from one *origin*. The values that are `given` are by origin, until something changes them."""

    def __init__(self, given: Mapping[str, Value], origins: int, shared: _Shared) -> None:
        super().__init__({})
        self._given, self._shared = given, shared
        self.origin, self.chance, self.dice = np.arange(origins), np.ones(origins), np.zeros(origins)

    def get(self, name: str) -> Value:
        return self.values[name] if name in self.values else taken(self._given.get(name, 0), self.origin)

    def fail(self, rows: Value, message: str) -> None:
        self._first_fault(apply("*", rows, self._shared.messages[message]))

    def _first_fault(self, fault: Value) -> None:
        earlier = self.get(_FAULT)
        self.values[_FAULT] = choose(apply("==", earlier, 0), fault, earlier)

    def _rows(self, rows: Index, chance: Chances) -> None:
        self.values = {name: taken(value, rows) for name, value in self.values.items()}
        self.origin, self.chance = self.origin.take(rows), chance

    def merge(self, keep: Names) -> None:
        self.values = {name: value for name, value in self.values.items() if name in keep or name == _FAULT}
        if self.origin.size > self.dice.size:
            columns = [self.origin, *(parts(value)[0] for value in self.values.values())]
            sample, which = grouped(columns, self.origin.size)
            self._rows(sample, np.bincount(which, self.chance).astype(float, copy=False))

    def _distinct(self, values: Sequence[Value]) -> tuple[Index, Index]:
        """A row for each case of the values among the active rows; and each row's case, or -1 if it is not active."""
        active, which = np.flatnonzero(spread(self.active, self.origin.size)), np.full(self.origin.size, -1)
        sample, which[active] = grouped((parts(taken(value, active))[0] for value in values), active.size)
        return active[sample], which

    def _split(self, operation: Operation, which: Index, split: _Split) -> None:
        sizes, chances = np.append(split.sizes, 1), np.append(split.chances, 1)
        total = int(sizes[which].sum())
        self._shared.spend(total + _LEAST_WORK, operation)
        budget.spend(total)
        if split.dice.any():
            self.dice += np.bincount(self.origin, self.chance * np.append(split.dice, 0)[which], self.dice.size)
        rows, outcome = runs((np.cumsum(sizes) - sizes)[which], sizes[which])
        chance = self.chance.take(rows) * chances.take(outcome)
        if chance.min() < NEGLIGIBLE:
            (likely,) = (chance >= NEGLIGIBLE).nonzero()
            rows, outcome, chance = rows[likely], outcome[likely], chance[likely]
        self._rows(rows, chance)
        for name, by_outcome in split.values.items():
            value = taken(numbers.of(np.append(spread(by_outcome, chances.size - 1), np.intp(0))), outcome)
            if name == _FAULT:
                self._first_fault(value)
            else:
                self.store(operation, name, value)

    def draw(self, draw: Draw) -> None:
        self.merge(draw.keep)
        if not np.any(parts(self.active)[0]):  # Its rows were too rare to keep.
            return
        args = [self.value(arg) for arg in draw.args]
        sample, which = self._distinct(args)
        found, dice = [], np.zeros(sample.size)
        for number, case in enumerate(np.array([spread(taken(arg, sample), sample.size) for arg in args]).T.tolist()):
            try:
                found.append(self._shared.pools.outcomes(draw, case))
                dice[number] = Roll.checked(*case[:5]).mean_dice if draw.how in (FRESH, HOLD) else 0
            except TooWide as error:
                raise TooBig(f"in {draw.place}, {error}") from None
            except InputError as error:
                self.refuse(numbers.of(which == number), error)
                found.append((np.zeros(1, np.int64), np.ones(1)))
            self._shared.spend(_LEAST_WORK // 10, draw)
        values, chances = map(np.concatenate, zip(*found, strict=True))
        sizes = np.array([own.size for own, _ in found])
        self._split(draw, which, _Split(sizes, {draw.target: numbers.of(values)}, chances, dice))

    def solved(self, operations: Sequence[Operation], inputs: Names, outputs: Names) -> tuple["_Cases", Index]:
        """The operations, run once for each case of their inputs; and each row's case."""
        given = {name: self.get(name) for name in sorted(inputs)}
        sample, which = self._distinct(list(given.values()))
        inner = _Cases({name: taken(value, sample) for name, value in given.items()}, sample.size, self._shared)
        inner.run(operations)
        inner.merge(outputs)
        return inner, which

    def block(self, block: Block) -> None:
        self.merge(block.keep)
        if not np.any(parts(self.active)[0]):
            return
        inner, which = self.solved(block.body, block.inputs, block.outputs)
        values = {name: inner.get(name) for name in (*sorted(block.outputs), _FAULT)}
        self._split(block, which, _Split(np.bincount(inner.origin), values, inner.chance, inner.dice))

    def before(self, name: str) -> Value:
        return taken(self._given[name], self.origin)


class Solver:
    """For some pairs of fighters. A row of `states` with one pair is an origin."""

    def __init__(self, fighters: Mapping[str, Value], pairs: int, fed: Mapping[str, str]) -> None:
        """`fighters` has their numbers by pair. `fed` names what the steps get in place of wounds they do not see."""
        self._fighters, self._pairs, self._fed, self._shared = fighters, pairs, fed, _Shared()

    def outcomes(self, program: Program, states: Wholes, facts: Mapping[str, int], with_means: bool) -> Outcomes:
        state, pair = np.divmod(np.arange(len(states) * self._pairs), self._pairs)
        given = {name: taken(value, pair) for name, value in self._fighters.items()} | dict(facts)
        given |= {name: taken(numbers.of(column), state) for name, column in zip(program.state, states.T, strict=True)}
        outer = _Cases(given, state.size, self._shared)
        outer.run(program.traits)
        outer.values |= {name: outer.get(other) for name, other in self._fed.items()}
        inner, which = outer.solved(
            program.steps, program.inputs, frozenset([*program.state, *program.events.values()])
        )
        case_of, size, origins = which.reshape(len(states), -1), inner.origin.size, inner.dice.size

        def mean(value: Value) -> Chances:
            return np.bincount(inner.origin, inner.chance * spread(value, size), origins).astype(float)[case_of]

        faults, sound = {}, spread(outer.get(_FAULT), state.size).reshape(case_of.shape)
        for number, message in enumerate(self._shared.messages.states[1:], start=1):
            faults[message] = np.where(sound == 0, mean(apply("==", inner.get(_FAULT), number)), sound == number)
        means = {column: mean(inner.get(name)) for column, name in program.events.items()}

        # Outcomes are listed as changes, of which there are far fewer than of next states.
        changes = [apply("-", inner.get(name), inner.before(name)) for name in program.state]
        failed = apply("!=", inner.get(_FAULT), 0)
        changes[:2] = (choose(failed, -MOST_WOUNDS, change) for change in changes[:2])  # A fault ends the fight.
        kinds, kind = cases(*(parts(change)[0] for change in changes))
        if len(kinds) * state.size > 2 * MOST_CASES:
            raise TooBig("an exchange has too many outcomes")
        budget.spend(len(kinds) * state.size / 4)  # Most of this table is zeros, which cost little.
        table = np.bincount(inner.origin * len(kinds) + kind, inner.chance, origins * len(kinds))
        table = table.reshape(origins, -1)[case_of]
        source, change = np.nonzero(table.any(axis=1))
        after = states[source] + np.array(kinds, np.int64)[change]
        means |= {DICE: inner.dice[case_of]} if with_means else {}
        return Outcomes(source, after, table[source, :, change].astype(float, copy=False), means, faults)
