"""Zero-sum matrix games, many at once, by the simplex method on numpy alone.

One player picks a row and the other a column, unseen. The entry there is what the row player gains, and the column
player loses. In matching pennies, [[1, -1], [-1, 1]], each does best to pick either half of the time.

The method is that of Ferguson, "Game Theory", part II, section 4.5.
"""

from typing import NamedTuple

import numpy as np

from analyzer.markov import tableaus
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index

_NOISE = 1e-14
"""Payoffs that are this close count as equal."""
_SLACKS = 1e-14, 1e-11, 1e-9, 1e-7
"""A pivot may overstep a limit by so much, to avoid a tiny entry. The larger are for games that are nearly tied."""
_GOOD_ENOUGH = 1e-13
_PIVOTS_FOR_EACH_OPTION = 4
"""The steepest column is quick but can go round in circles, so after this many pivots Bland's rule takes over."""


class Mixes(NamedTuple):
    """Each player's best chances for his options, by (game, option)."""

    rows: Values
    columns: Values


def pure(options: Index, count: int) -> Values:
    """Return the mixes that always take these options, out of so many."""
    return np.eye(count).take(options, axis=0)


def first_best(scores: Values, noise: float = _NOISE) -> Index:
    """Return, for each row of scores, the first place that is as good as any."""
    best: Index = (scores >= scores.max(axis=1, keepdims=True) - noise).argmax(axis=1)
    return best


class _Tableaux:
    """Each game's payoffs, with a last column of ones and a last row of minus ones, as the pivots change them."""

    def __init__(self, payoffs: Values, slack: float) -> None:
        self._slack = slack
        games, self._rows, self._columns = payoffs.shape
        lowest = payoffs.min(axis=(1, 2), keepdims=True)
        span = payoffs.max(axis=(1, 2), keepdims=True) - lowest
        self._table = np.zeros((games, self._rows + 1, self._columns + 1))
        self._table[:, :-1, :-1] = 1 + (payoffs - lowest) / span  # The method needs a value above 0.
        self._table[:, :-1, -1] = 1
        self._table[:, -1, :-1] = -1
        # Each row and column is labelled with an option: the row player's from 0, and then the column player's.
        self._row_labels = np.tile(np.arange(self._rows), (games, 1))
        self._column_labels = np.tile(self._rows + np.arange(self._columns), (games, 1))

    def _pivot(self, games: Index, *, by_label: bool) -> None:
        """Make one pivot in each of these games. `by_label` is Bland's rule: of all that would do, the lowest label."""
        table = self._table[games]  # By (game, row, column).
        each = np.arange(games.size)

        # 1. Take a column whose last entry is negative: the most negative, or that with the lowest label.
        costs = table[:, -1, :-1]
        preference = np.where(costs < -self._slack, self._column_labels[games], np.inf) if by_label else costs
        column = preference.argmin(axis=1)

        # 2. Take a row that limits that column's weight first. A row's room is its last entry.
        entries, room = table[each, :-1, column], table[:, :-1, -1]
        labels = self._row_labels[games] if by_label else None
        row = tableaus.row_to_leave(entries, room, labels, smallest_pivot=_NOISE**2, slack=self._slack)

        # 3. Pivot, and exchange the two labels.
        tableaus.pivot(table, row, column)
        self._table[games] = table
        leaving = self._row_labels[games, row]
        self._row_labels[games, row] = self._column_labels[games, column]
        self._column_labels[games, column] = leaving

    def solved(self) -> Mixes:
        options = self._rows + self._columns
        steepest_pivots = _PIVOTS_FOR_EACH_OPTION * options
        for number in range(10 * steepest_pivots):
            unsolved = np.flatnonzero(self._table[:, -1, :-1].min(axis=1) < -self._slack)
            if not unsolved.size:
                break
            self._pivot(unsolved, by_label=number >= steepest_pivots)

        # An option is played only if its label has crossed to the other edge, where its weight then stands.
        each = np.arange(len(self._table))[:, None]
        along_the_bottom, down_the_side = np.zeros((2, each.size, options))
        along_the_bottom[each, self._column_labels] = self._table[:, -1, :-1].clip(0)
        down_the_side[each, self._row_labels] = self._table[:, :-1, -1].clip(0)
        rows, columns = along_the_bottom[:, : self._rows], down_the_side[:, self._rows :]
        return Mixes(rows / rows.sum(axis=1, keepdims=True), columns / columns.sum(axis=1, keepdims=True))


def gaps(payoffs: Values, mixes: Mixes) -> Values:
    """Return, for each game, what the two players together could gain by best replies. It is 0 for best mixes."""
    most = np.einsum("grc,gc->gr", payoffs, mixes.columns).max(axis=1)
    least = np.einsum("grc,gr->gc", payoffs, mixes.rows).min(axis=1)
    differences: Values = most - least
    return differences


def solve(payoffs: Values) -> Mixes:
    """Return best mixes for games shaped (game, row, column). With no need to mix, each takes his first best."""
    _, row_count, column_count = payoffs.shape
    worst_for_rows, worst_for_columns = payoffs.min(axis=2), payoffs.max(axis=1)
    rows = pure(first_best(worst_for_rows), row_count)
    columns = pure(first_best(-worst_for_columns), column_count)
    gap = worst_for_columns.min(axis=1) - worst_for_rows.max(axis=1)
    unsolved = np.flatnonzero(gap > _NOISE)
    for slack in _SLACKS:
        if not unsolved.size:
            break
        found = _Tableaux(payoffs[unsolved], slack).solved()
        new_gap = gaps(payoffs[unsolved], found)
        is_better = new_gap < gap[unsolved]
        better = unsolved[is_better]
        rows[better], columns[better], gap[better] = found.rows[is_better], found.columns[is_better], new_gap[is_better]
        unsolved = unsolved[gap[unsolved] > max(_GOOD_ENOUGH, 100 * slack)]
    return Mixes(rows, columns)
