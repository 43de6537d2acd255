"""What the three readers of a program share. Each runs it over many rows at once, and draws in its own way.

Both branches of an `if` are run over all rows, under a mask that says in which of them a branch counts.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.dice.pool import Chances
from analyzer.dice.readings import Reading, Roll, joint
from analyzer.markov.graph import Numbering
from analyzer.mechanics.steps import numbers
from analyzer.mechanics.steps.numbers import Many, Value, apply, choose, parts
from analyzer.mechanics.steps.program import HOLD, LEARN, READ, Assign, Block, Draw, Expression, If, Operation, While
from analyzer.mechanics.steps.syntax import MOST_NUMBER


class Chart(NamedTuple):
    """Its end entries extend outward."""

    first: int
    entries: tuple[int, ...]

    def __str__(self) -> str:
        return " ".join(f"{number}:{entry}" for number, entry in self.as_table().items())

    def as_table(self) -> dict[int, int]:
        return dict(enumerate(self.entries, start=self.first))

    def at(self, number: Value) -> Value:
        if isinstance(number, int):
            return self.entries[min(max(number - self.first, 0), len(self.entries) - 1)]
        low, high = min(self.entries), max(self.entries)
        places = np.subtract(number.values, self.first, dtype=np.intp)
        return numbers.bounded(
            np.array(self.entries, numbers.narrowest(low, high)).take(places, mode="clip"), low, high
        )


class HeldPools:
    """A pool that a name holds is a number, which stands for its Roll and for all that has been read from it so far.

    Its next reading is drawn from the joint distribution of the readings, given those values.
    """

    def __init__(self) -> None:
        self._pools = Numbering[tuple[Roll, tuple[tuple[Reading, int], ...]]]([(Roll(), ())])
        self._asked: set[object] = set()
        self.work = 0
        """The cases that its distributions took."""

    def outcomes(self, draw: Draw, args: Sequence[int]) -> tuple[Wholes, Chances]:
        """Or an InputError, for a roll that cannot be made."""
        if draw.how not in (READ, LEARN):
            roll, known, reading = Roll.checked(*args[:5]), dict[Reading, int](), Reading(draw.reading, args[-1])
        else:
            roll, told = self._pools.states[args[0]]
            known, reading = dict(told), Reading(draw.reading, args[1])
        if draw.how in (HOLD, LEARN):
            known |= {reading: args[2]} if draw.how == LEARN else {}
            return np.array([self._pools[roll, tuple(sorted(known.items()))]]), np.ones(1)
        if reading in known:
            return np.array([known[reading]]), np.ones(1)
        values, chances, work = joint(*(asked := (roll, (*known, reading))))
        self.work += work * (asked not in self._asked) + len(values) // 10
        self._asked.add(asked)
        fits = (values[:, :-1] == list(known.values())).all(axis=1)
        if not fits.any():  # What is known is so rare that the joint distribution leaves it out.
            return np.zeros(1, np.int64), np.ones(1)
        return values[fits, -1], chances[fits] / chances[fits].sum()


class Reader(ABC):
    def __init__(self, values: dict[str, Value]) -> None:
        self.values = values
        self._mask, self._place = "", ""

    def get(self, name: str) -> Value:
        return self.values.get(name, 0)

    @property
    def active(self) -> Value:
        """1 in the rows that the present operation counts in."""
        return self.get(self._mask) if self._mask else 1

    @abstractmethod
    def draw(self, draw: Draw) -> None: ...

    @abstractmethod
    def fail(self, rows: Value, message: str) -> None:
        """The rules cannot be followed in these rows, of which there is at least one."""

    def block(self, block: Block) -> None:
        self.run(block.body)

    def store(self, operation: Operation, target: str, value: Value) -> None:
        self.values[target] = choose(self.active, value, self.get(target)) if target in operation.guarded else value

    def refuse(self, rows: Value, cause: object, within: Sequence[Value] = ()) -> None:
        for test in (self.active, *within):
            rows = apply("*", rows, test)
        if np.any(parts(rows)[0]):
            self.fail(rows, f"{self._place}: {cause}")

    def _checked(self, value: Value, within: Sequence[Value]) -> Value:
        values, low, high = parts(value)
        if max(high, -low) <= MOST_NUMBER:
            return value
        beyond = apply("+", apply(">", value, MOST_NUMBER), apply("<", value, -MOST_NUMBER))
        self.refuse(apply("!=", beyond, 0), f"a number passes {MOST_NUMBER:,}, which is the limit", within)
        return numbers.of(np.where(parts(beyond)[0], 0, values))

    def value(self, expression: Expression, within: tuple[Value, ...] = ()) -> Value:
        """`within` are the tests of the conditional expressions that it stands in."""
        if type(expression) is not tuple:
            return expression if isinstance(expression, int) else self.get(expression)
        op, first, *rest = expression
        if op == "chart":
            chart: Chart = first
            return chart.at(self.value(rest[0], within))
        if op == "fail":
            self.refuse(1, first, within)
            return 0
        x = self.value(first, within)
        if op == "abs":
            return apply("max", apply("max", x, apply("-", 0, x)), 0)
        if op == "if":
            test = apply("!=", x, 0)
            if isinstance(test, int):
                return self.value(rest[0] if test else rest[1], within)
            one, other = self.value(rest[0], (*within, test)), rest[1]
            return choose(test, one, other if type(other) is int else self.value(other, (*within, apply("-", 1, test))))
        y = self.value(rest[0], within)
        if op in ("//", "%"):
            self.refuse(zero := apply("==", y, 0), "it divides by zero", within)
            y = apply("+", y, zero)
        return self._checked(apply(op, x, y), within)

    def _masked(self, name: str, rows: Value, body: Sequence[Operation]) -> bool:
        """Run the body in these rows, if there are any."""
        if isinstance(rows, Many):
            inside = np.count_nonzero(rows.values)
            rows = rows if 0 < inside < rows.values.size else int(inside > 0)
        self.values[name], outer = rows, self._mask
        if rows:
            self._mask = name
            self.run(body)
            self._mask = outer
        return bool(rows)

    def _where(self, test: Expression) -> Value:
        return apply("*", apply("!=", self.value(test), 0), self.active)

    def run(self, operations: Sequence[Operation]) -> None:
        one: Any
        for one in operations:
            self._place, kind = one.place, type(one)
            if kind is Assign:
                self.store(one, one.target, self.value(one.value))
            elif kind is If:
                self._masked(one.mask, self._where(one.test), one.body)
                if one.otherwise:
                    self._masked(one.mask, apply(">", self.active, self.get(one.mask)), one.otherwise)
            elif kind is While:
                while self._masked(one.mask, self._where(one.test), one.body):
                    pass
            elif kind is Block:
                self.block(one)
            else:
                self.draw(one)
