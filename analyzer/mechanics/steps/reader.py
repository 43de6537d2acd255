"""What the three readers of a program share. Each runs it over many rows at once, and draws in its own way.

Both branches of an `if` are run over all rows, under a mask that says in which of them a branch counts.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from analyzer.errors import Where
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import Fault
from analyzer.mechanics.steps import program, values
from analyzer.mechanics.steps.names import MOST_NUMBER
from analyzer.mechanics.steps.program import (
    Assign,
    Binary,
    Block,
    Choose,
    Decide,
    Draw,
    Event,
    Expression,
    If,
    Mixes,
    Operation,
    While,
)
from analyzer.mechanics.steps.values import Many, Value, apply, choose

MOST_LOOPS = 1000
"""Times round a loop. Those of loops inside each other are multiplied."""
ENDLESS_LOOP = f"it loops over {MOST_LOOPS:,} times, which is the limit"

BestPlay = Callable[[Decide, Mapping[str, Value], int], tuple[Mapping[int, Mixes], Index]]
"""From what is known in some rows: each side's play at their distinct points, and each row's point."""
Fail = Callable[[Fault], None]
"""It raises the error for a fault that a real fight has come to."""
Tests = tuple[Value, ...]
"""Those of the conditional expressions that an expression stands in. It counts only in rows where all of them are 1."""


class Reader(ABC):
    def __init__(self, given: dict[str, Value]) -> None:
        self.values = given
        self._mask = ""
        self._place = Where()
        self.turns_of_loops = 1
        """The turns that the loops around the present operation have come to, multiplied."""

    # What each reader does in its own way

    @abstractmethod
    def draw(self, draw: Draw) -> None:
        """Give the draw's target its value in every active row."""

    @abstractmethod
    def decide(self, decision: Decide) -> None:
        """Give each fighter who decides here his plan, in every active row."""

    @abstractmethod
    def fail(self, rows: Value, fault: Fault) -> None:
        """Deal with the rows, of which there is at least one, in which the rules cannot be followed."""

    @abstractmethod
    def happens(self, event: str, rows: Value) -> None:
        """Take note of the rows that reach an event for the first time in this exchange."""

    def block(self, block: Block) -> None:
        self.run(block.body)

    def get(self, name: str) -> Value:
        return self.values.get(name, 0)

    # Operations

    @property
    def active(self) -> Value:
        """1 in the rows that the present operation counts in."""
        return self.get(self._mask) if self._mask else 1

    def run(self, operations: Sequence[Operation]) -> None:
        for operation in operations:
            self._place = operation.place
            if isinstance(operation, Assign):
                self.store(operation, operation.target, self.value(operation.value))
            elif isinstance(operation, Draw):
                self.draw(operation)
            elif isinstance(operation, If):
                self._if(operation)
            elif isinstance(operation, Block):
                self.block(operation)
            elif isinstance(operation, While):
                self._while(operation)
            elif isinstance(operation, Decide):
                self.decide(operation)
            elif isinstance(operation, Choose):
                self.choose(operation)
            elif isinstance(operation, Event):
                self._event(operation)

    def _event(self, event: Event) -> None:
        is_new = apply("==", self.get(event.target), 0) if event.may_recur else 1
        self.happens(event.target, apply("*", is_new, self.active))
        self.store(event, event.target, 1)

    def _while(self, loop: While) -> None:
        outer = self.turns_of_loops
        for turn in range(1, MOST_LOOPS // outer + 1):
            self.turns_of_loops = outer * turn
            if not self._run_in(self._passing(loop.test), loop.mask, loop.body):
                break
        else:
            self._place = loop.place
            self.refuse(self._passing(loop.test), ENDLESS_LOOP)
        self.turns_of_loops = outer

    def choose(self, choice: Choose) -> None:
        """Take the lowest digit off the plan. It counts the options from the lowest."""
        low, plan = self.value(choice.low), self.get(choice.plan)
        options = apply("+", apply("max", apply("-", self.value(choice.high), low), 0), 1)
        self.store(choice, choice.target, apply("+", low, apply("%", plan, options)))
        self.store(choice, choice.plan, apply("//", plan, options))

    def store(self, operation: Operation, target: str, value: Value) -> None:
        """Set a value in the active rows. It is quicker to set it in all, if the others do not need the old one."""
        self.values[target] = choose(self.active, value, self.get(target)) if target in operation.guarded else value

    def _passing(self, test: Expression) -> Value:
        """Return 1 in the active rows in which the test passes."""
        return apply("*", apply("!=", self.value(test), 0), self.active)

    def _if(self, branch: If) -> None:
        self._run_in(self._passing(branch.test), branch.mask, branch.body)
        if branch.otherwise:
            # The mask is read back by its name, since the exact solver may have split and merged rows in the body.
            active_but_not_passing = apply(">", self.active, self.get(branch.mask))
            self._run_in(active_but_not_passing, branch.mask, branch.otherwise)

    def _run_in(self, rows: Value, mask: str, body: Sequence[Operation]) -> bool:
        """Run the body in these rows, and return whether there were any."""
        if isinstance(rows, Many):
            inside = np.count_nonzero(rows.array)
            if inside in (0, rows.array.size):
                rows = int(inside > 0)
        self.values[mask] = rows
        if isinstance(rows, int) and not rows:
            return False
        outer, self._mask = self._mask, mask
        self.run(body)
        self._mask = outer
        return True

    def refuse(self, rows: Value, cause: str, within: Tests = ()) -> None:
        """Fail in those of the rows in which the present expression counts."""
        for test in (self.active, *within):
            rows = apply("*", rows, test)
        if values.anywhere(rows):
            self.fail(rows, Fault(cause, self._place))

    # Expressions

    def value(self, expression: Expression, within: Tests = ()) -> Value:
        if isinstance(expression, str):
            return self.get(expression)
        if isinstance(expression, int):
            return expression
        if isinstance(expression, Binary):
            return self._binary(expression, within)
        if isinstance(expression, program.Conditional):
            return self._conditional(expression, within)
        if isinstance(expression, program.Lookup):
            return values.entries(expression.chart, self.value(expression.number, within))
        if isinstance(expression, program.Absolute):
            signed = self.value(expression.value, within)
            size = apply("max", signed, apply("-", 0, signed))
            return apply("max", size, 0)  # This changes no row, but tells the bounds that none is negative.
        self.refuse(1, expression.cause, within)
        return 0

    def _binary(self, expression: Binary, within: Tests) -> Value:
        left, right = self.value(expression.left, within), self.value(expression.right, within)
        if expression.op in ("//", "%"):
            is_zero = apply("==", right, 0)
            self.refuse(is_zero, "it divides by zero", within)
            right = apply("+", right, is_zero)
        result = apply(expression.op, left, right)
        low, high = values.bounds(result)
        if low >= -MOST_NUMBER and high <= MOST_NUMBER:
            return result
        too_large = apply("max", apply(">", result, MOST_NUMBER), apply("<", result, -MOST_NUMBER))
        self.refuse(too_large, f"a number passes {MOST_NUMBER:,}, which is the limit", within)
        return values.of(np.where(values.raw(too_large), 0, values.raw(result)))

    def _conditional(self, expression: program.Conditional, within: Tests) -> Value:
        test = apply("!=", self.value(expression.test, within), 0)
        if isinstance(test, int):
            return self.value(expression.if_true if test else expression.if_false, within)
        if_true = self.value(expression.if_true, (*within, test))
        if isinstance(expression.if_false, int):
            return choose(test, if_true, expression.if_false)
        return choose(test, if_true, self.value(expression.if_false, (*within, apply("-", 1, test))))
