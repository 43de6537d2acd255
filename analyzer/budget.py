"""Counting a solver's work, so that it can stop when a budget is spent.

Work is counted in *cases*. One is a row that a solver takes through its arrays, and some ten million take a second.
A count is the same on every machine, which a time would not be.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from analyzer.errors import TooBig

PYTHON_STEP = 10
"""The cases that one turn of a loop in plain Python counts for."""
ARRAY_CALL = 50
"""The cases that one line of arithmetic on small arrays counts for."""
ENTRIES_IN_A_CASE = 100
"""So many entries of plain arithmetic on whole arrays, with no sorting or looking up, count for one case."""


@dataclass
class _Budget:
    cases: float
    refusal: TooBig
    spent: float = 0


_in_force: ContextVar[tuple[_Budget, ...]] = ContextVar("budgets", default=())


@contextmanager
def limit(cases: float, refusal: TooBig) -> Iterator[None]:
    """Raise the refusal if the work inside comes to more than so many cases. Any outer budget still holds."""
    token = _in_force.set((_Budget(cases, refusal), *_in_force.get()))
    try:
        yield
    finally:
        _in_force.reset(token)


def require(cases: float) -> None:
    """Stop now if this much work, which is still to come, would not fit."""
    for budget in _in_force.get():
        if budget.spent + cases > budget.cases:
            raise budget.refusal


def spend(cases: float) -> None:
    """Count some work. Call it before the work is done, so that no memory is taken for work that does not fit."""
    require(cases)
    for budget in _in_force.get():
        budget.spent += cases
