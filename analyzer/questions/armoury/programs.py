"""Many small linear programs at once, by the simplex method on numpy alone, which is all that the lab has.

Each program is a tableau with a row for each limit and a column for each variable. A pivot exchanges a variable that is
0 for one that is not. All the tableaux pivot in step, since one alone would spend its time entering numpy.

A sum that must equal its total starts as a limit, so that x = 0 is a place to start from. The first aim is to raise
those sums, and the program's own gains come second: they choose only among pivots that leave the sums as they are.

Builds that are nearly alike give tiny pivots, which lose digits. So each solution is checked against its own program,
and one that is not good enough is sought again with other tolerances.
"""

import math
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from analyzer.markov import tableaus
from analyzer.markov.graph import Index
from analyzer.study.finding import Values

_NOISE = 1e-11
"""A gain that is smaller counts as none."""
_GOOD_ENOUGH, _WORST_ERROR = 1e-9, 1e-6
_PIVOTS_FOR_EACH_LINE = 5
"""The steepest column is quick but can go round in circles, so after this many pivots Bland's rule takes over."""
_MOST_ENTRIES = 60_000
"""In the tableaux of one batch, so that they stay in the processor's cache."""


class _Tolerances(NamedTuple):
    smallest_pivot: float
    slack: float
    """A pivot may overstep a limit by so much, to avoid a tiny entry."""


_ATTEMPTS = _Tolerances(1e-7, 1e-11), _Tolerances(1e-9, 1e-9), _Tolerances(1e-6, 1e-8), _Tolerances(1e-5, 1e-7)


class Program(NamedTuple):
    """Find the x >= 0 with the greatest `gains @ x`, such that `limited @ x <= limits` and `sums @ x == totals`.

    No limit and no total is negative.
    """

    gains: Values
    limited: Values
    limits: Values
    sums: Values
    totals: Values

    @property
    def shape(self) -> tuple[int, int]:
        return self.limits.size + self.totals.size, self.gains.size


class Solved(NamedTuple):
    x: Values
    duals: Values
    """By limit, what would be gained for each 1 by which it were raised."""
    error: float
    """How far it may be from keeping to the limits, and from being the best."""


def _checked(program: Program, x: Values, duals: Values, duals_of_sums: Values) -> Solved:
    """Return a solution with its error. The duals prove it best if no variable gains more than they charge for it."""
    overstepped = np.max(program.limited @ x - program.limits, initial=0)
    off_the_totals = np.max(np.abs(program.sums @ x - program.totals), initial=0)
    still_to_gain = np.max(program.gains - duals @ program.limited - duals_of_sums @ program.sums)
    gap = abs(duals @ program.limits + duals_of_sums @ program.totals - program.gains @ x)
    return Solved(x, duals, float(np.max([overstepped, off_the_totals, still_to_gain, gap])))


class _Tableaux:
    """Programs padded to one size. The last column has each row's room, and the last two rows have the two aims."""

    def __init__(self, programs: Sequence[Program], tolerances: _Tolerances) -> None:
        self._programs = programs
        self._tiny, self._slack = tolerances
        self._rows, self._columns = np.max([program.shape for program in programs], axis=0).tolist()
        self._table = np.zeros((len(programs), self._rows + 2, self._columns + 1))
        for table, program in zip(self._table, programs, strict=True):
            rows, columns = program.shape
            table[:rows, :columns] = np.vstack([program.limited, program.sums])
            table[:rows, -1] = np.concatenate([program.limits, program.totals])
            table[-2, :columns] = -program.sums.sum(axis=0)
            table[-1, :columns] = -program.gains
        # Each column and row is labelled with its variable: those of x from 0, and then each row's unused room.
        self._column_labels = np.tile(np.arange(self._columns), (len(programs), 1))
        self._row_labels = np.tile(self._columns + np.arange(self._rows), (len(programs), 1))
        self._numbers = np.arange(len(programs))
        """Which program each tableau is of. One that is solved is taken out."""

    def _gains(self) -> Values:
        """Return, by (tableau, column), what a pivot there gains in the first aim that can still gain. It may be 0."""
        of_the_sums, of_its_own = -self._table[:, -2, :-1], -self._table[:, -1, :-1]
        sums_can_rise = (of_the_sums > self._tiny).any(axis=1, keepdims=True)
        gains = np.where(sums_can_rise, of_the_sums, np.where(of_the_sums > -self._tiny, of_its_own, 0))
        has_a_limit = self._table[:, :-2, :-1].max(axis=1) > self._tiny  # Only rounding leaves a gain with none.
        return np.where((gains > _NOISE) & has_a_limit, gains, 0)

    def _columns_to_enter(self, gains: Values, *, by_label: bool) -> Index:
        """Return the column that gains most for its length or, under Bland's rule, that with the lowest label."""
        if by_label:
            preference = np.where(gains > 0, -self._column_labels, -np.inf)
        else:
            entries = self._table[:, :-2, :-1]
            preference = gains**2 / (1 + np.einsum("trc,trc->tc", entries, entries))
        columns: Index = preference.argmax(axis=1)
        return columns

    def _pivot(self, gains: Values, *, by_label: bool) -> None:
        table, each = self._table, np.arange(len(self._table))
        column = self._columns_to_enter(gains, by_label=by_label)
        entries, room = table[each, :-2, column], table[:, :-2, -1]
        labels = self._row_labels if by_label else None
        row = tableaus.row_to_leave(entries, room, labels, smallest_pivot=self._tiny, slack=self._slack)

        table[each, row, -1] = table[each, row, -1].clip(0)  # A limit that was overstepped must not lead backwards.
        tableaus.pivot(table, row, column)
        leaving = self._row_labels[each, row]
        self._row_labels[each, row] = self._column_labels[each, column]
        self._column_labels[each, column] = leaving

    def _solution(self, place: int) -> Solved:
        table, program = self._table[place], self._programs[self._numbers[place]]
        # The sums are priced just high enough that no column would gain by lowering them.
        of_the_sums, of_its_own = table[-2:, :-1]
        lowers_them = of_the_sums >= self._tiny
        price = np.max(-of_its_own[lowers_them] / of_the_sums[lowers_them], initial=0)

        values, duals = np.zeros((2, self._columns + self._rows))
        values[self._row_labels[place]] = table[:-2, -1]
        duals[self._column_labels[place]] = of_its_own + price * np.where(lowers_them, of_the_sums, 0)
        rows, columns = program.shape
        of_limits, of_sums = np.split(duals[self._columns : self._columns + rows], [program.limits.size])
        return _checked(program, values[:columns].clip(0), of_limits.clip(0), of_sums - price)

    def solved(self) -> list[Solved]:
        solutions = {}
        steepest_pivots = _PIVOTS_FOR_EACH_LINE * (self._rows + self._columns)
        for pivots in count():
            gains = self._gains()
            goes_on = gains.any(axis=1) & (pivots < 10 * steepest_pivots)
            if not goes_on.all():
                for place in np.flatnonzero(~goes_on).tolist():
                    solutions[self._numbers[place]] = self._solution(place)
                self._table, self._numbers, gains = self._table[goes_on], self._numbers[goes_on], gains[goes_on]
                self._row_labels, self._column_labels = self._row_labels[goes_on], self._column_labels[goes_on]
            if not goes_on.any():
                break
            self._pivot(gains, by_label=pivots >= steepest_pivots)
        return [solutions[number] for number in range(len(self._programs))]


def _batches(programs: Sequence[Program], numbers: Sequence[int]) -> list[list[int]]:
    """Return these programs' numbers in batches of about one size, so that little of a batch is padding."""
    sizes = {number: math.prod(programs[number].shape) for number in numbers}
    batches: list[list[int]] = []
    for number in sorted(numbers, key=lambda number: sizes[number]):
        if not batches or len(batches[-1]) * sizes[number] > _MOST_ENTRIES:
            batches.append([])
        batches[-1].append(number)
    return batches


def solve_all(programs: Sequence[Program]) -> list[Solved]:
    """Return each program's solution. Each must have one."""
    best = [Solved(np.zeros(0), np.zeros(0), math.inf)] * len(programs)
    for tolerances in _ATTEMPTS:
        unsolved = [number for number, solved in enumerate(best) if solved.error > _GOOD_ENOUGH]
        for batch in _batches(programs, unsolved):
            found = _Tableaux([programs[number] for number in batch], tolerances).solved()
            for number, solved in zip(batch, found, strict=True):
                if solved.error < best[number].error:
                    best[number] = solved
    if any(solved.error > _WORST_ERROR for solved in best):
        raise ArithmeticError("a linear program could not be solved")
    return best


def least(costs: Values, rows: Values, at_least: Values) -> Values:
    """Return the x >= 0 with the least `costs @ x`, such that `rows @ x >= at_least`. No cost is negative.

    It is the dual solution of the program that has the same numbers the other way round.
    """
    no_sums = np.zeros((0, at_least.size))
    (solved,) = solve_all([Program(at_least, rows.T, costs, no_sums, np.zeros(0))])
    return solved.duals
