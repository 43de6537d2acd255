"""Solving many small linear programs in one call. Alone, each would spend most of its time entering the solver."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from analyzer.study.finding import Values

if TYPE_CHECKING:
    from scipy.sparse import coo_array


class Program(NamedTuple):
    """Find the x >= 0 with the greatest `gains @ x`, such that `at_most_0 @ x <= 0` and `sums @ x == totals`."""

    gains: Values
    at_most_0: Values
    sums: Values
    totals: Values


class Solved(NamedTuple):
    x: Values
    duals: Values
    """By row of `at_most_0`, what would be gained for each 1 by which its limit were raised."""


def _along_the_diagonal(blocks: Sequence[Values]) -> "coo_array":
    from scipy.sparse import coo_array

    entries, rows, columns = [], [], []
    top = left = 0
    for block in blocks:
        own_rows, own_columns = np.nonzero(block)
        entries.append(block[own_rows, own_columns])
        rows.append(own_rows + top)
        columns.append(own_columns + left)
        top, left = top + block.shape[0], left + block.shape[1]
    places = np.concatenate(rows).astype(np.int32), np.concatenate(columns).astype(np.int32)
    return coo_array((np.concatenate(entries), places), shape=(top, left))


def solve_all(programs: Sequence[Program]) -> list[Solved]:
    """Return each one's solution. They share no variable, so the best of their sum is the best of each."""
    from scipy.optimize import linprog

    at_most_0 = _along_the_diagonal([program.at_most_0 for program in programs])
    result = linprog(  # type: ignore[call-overload]  # The stubs lack the sparse arrays that it takes.
        -np.concatenate([program.gains for program in programs]),
        A_ub=at_most_0,
        b_ub=np.zeros(at_most_0.shape[0]),
        A_eq=_along_the_diagonal([program.sums for program in programs]),
        b_eq=np.concatenate([program.totals for program in programs]),
        method="highs-ds",
        options={"presolve": False},
    )
    if result.x is None or not result.success:
        raise ArithmeticError(f"a linear program could not be solved: {result.message}")
    row_ends, column_ends = np.cumsum([program.at_most_0.shape for program in programs], axis=0).T
    each_x = np.split(np.maximum(result.x, 0), column_ends[:-1])
    each_duals = np.split(np.maximum(-result.ineqlin.marginals, 0), row_ends[:-1])
    return [Solved(x, duals) for x, duals in zip(each_x, each_duals, strict=True)]
