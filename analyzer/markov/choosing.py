"""What the players choose at the nodes of one stage, and how they change that. Payoffs are by (node, row, column)."""

from abc import ABC, abstractmethod

import numpy as np

from analyzer.markov import matrix_games
from analyzer.markov.elimination import Values
from analyzer.markov.graph import Index, Mask
from analyzer.markov.matrix_games import Mixes, first_best, pure

_NOISE = 1e-14
"""A choice is changed only for one that is better by more than this."""
_TIE = 1e-11
"""Options this close are equally good."""
_LEAST_SHARE = 1e-7
"""A smaller share of a mix comes from the solver's chance of stopping, or from rounding."""


def _quickest(good: Mask, delays: Values) -> Index:
    """Return, for each node, the first of the quickest good options."""
    return first_best(np.where(good, -np.log1p(delays), -np.inf), _TIE)


class Choices(ABC):
    """Its methods replace its arrays and never write into them, so that a shallow copy keeps the present play."""

    has_ties = False
    """Whether somebody has another option that he could always take at no loss, once `mark_ties` has looked."""

    @abstractmethod
    def mixes(self) -> Mixes: ...

    @abstractmethod
    def mean(self, cells: Values) -> Values:
        """Return what the play comes to at each node, from quantities by (node, row, column, quantity)."""

    @abstractmethod
    def both_choose(self, payoffs: Values) -> None: ...

    @abstractmethod
    def a_replies(self, payoffs: Values) -> None: ...

    @abstractmethod
    def b_replies(self, payoffs: Values) -> None: ...

    @abstractmethod
    def mark_ties(self, leads: Values) -> None: ...

    @abstractmethod
    def take_the_quickest(self, delays: Values) -> None:
        """Choose among the options that `mark_ties` found to be good."""

    def drop_tiny_shares(self) -> None:
        return


class OpenChoices(Choices):
    """One player chooses at each node, or nobody does."""

    def __init__(self, nodes: int, rows: int, columns: int) -> None:
        self._a_chooses, self._options = columns == 1, rows * columns
        self._first_cell = np.arange(nodes) * self._options
        self._taken = self._first_cell
        """By node, its cell."""
        self._good = np.zeros((nodes, self._options), bool)

    def mixes(self) -> Mixes:
        chooser, other = pure(self._taken - self._first_cell, self._options), np.ones((self._taken.size, 1))
        return Mixes(chooser, other) if self._a_chooses else Mixes(other, chooser)

    def mean(self, cells: Values) -> Values:
        return cells.reshape(-1, cells.shape[-1]).take(self._taken, axis=0)

    def _scores(self, payoffs: Values) -> Values:
        """Return the payoffs as the one who chooses sees them, by (node, option)."""
        return payoffs.reshape(-1, self._options) * (1 if self._a_chooses else -1)

    def both_choose(self, payoffs: Values) -> None:
        if self._options > 1:
            scores = self._scores(payoffs)
            best = self._first_cell + scores.argmax(axis=1)
            self._taken = np.where(scores.take(best) - scores.take(self._taken) > _NOISE, best, self._taken)

    def a_replies(self, payoffs: Values) -> None:
        if self._a_chooses:
            self.both_choose(payoffs)

    def b_replies(self, payoffs: Values) -> None:
        if not self._a_chooses:
            self.both_choose(payoffs)

    def mark_ties(self, leads: Values) -> None:
        scores = self._scores(leads)
        self._good = scores >= scores.take(self._taken)[:, None] - _TIE
        self.has_ties = int(np.count_nonzero(self._good)) > self._taken.size

    def take_the_quickest(self, delays: Values) -> None:
        if self.has_ties:
            self._taken = self._first_cell + _quickest(self._good, delays.reshape(-1, self._options))


class SecretChoices(Choices):
    """Both players choose at each node, and may have to mix their options."""

    def __init__(self, nodes: int, rows: int, columns: int) -> None:
        first = np.zeros(nodes, np.intp)
        self._rows, self._columns = pure(first, rows), pure(first, columns)
        self._good_rows, self._good_columns = self._rows > 0, self._columns > 0

    def mixes(self) -> Mixes:
        return Mixes(self._rows, self._columns)

    def mean(self, cells: Values) -> Values:
        means: Values = np.einsum("nr,nc,nrcq->nq", self._rows, self._columns, cells)
        return means

    def _by_row(self, payoffs: Values) -> Values:
        by_row: Values = np.einsum("nrc,nc->nr", payoffs, self._columns)
        return by_row

    def _by_column(self, payoffs: Values) -> Values:
        by_column: Values = np.einsum("nrc,nr->nc", payoffs, self._rows)
        return by_column

    def both_choose(self, payoffs: Values) -> None:
        can_be_beaten = matrix_games.gaps(payoffs, self.mixes()) > _NOISE
        if can_be_beaten.any():
            self._rows, self._columns = self._rows.copy(), self._columns.copy()
            self._rows[can_be_beaten], self._columns[can_be_beaten] = matrix_games.solve(payoffs[can_be_beaten])

    def a_replies(self, payoffs: Values) -> None:
        self._rows = _best_unless_as_good(self._rows, self._by_row(payoffs))

    def b_replies(self, payoffs: Values) -> None:
        self._columns = _best_unless_as_good(self._columns, -self._by_column(payoffs))

    def drop_tiny_shares(self) -> None:
        rows, columns = (mix * (mix >= _LEAST_SHARE) for mix in self.mixes())
        self._rows, self._columns = (mix / mix.sum(axis=1, keepdims=True) for mix in (rows, columns))

    def mark_ties(self, leads: Values) -> None:
        value = self.mean(leads[..., None])
        self._good_rows = leads.min(axis=2) >= value - _TIE
        self._good_columns = leads.max(axis=1) <= value + _TIE
        a_has_another = (self._good_rows & (self._rows < 1)).any()
        b_has_another = (self._good_columns & (self._columns < 1)).any()
        self.has_ties = bool(a_has_another or b_has_another)

    def take_the_quickest(self, delays: Values) -> None:
        self._rows = _quickest_or_the_mix(self._rows, self._good_rows, self._by_row(delays))
        self._columns = _quickest_or_the_mix(self._columns, self._good_columns, self._by_column(delays))


def _best_unless_as_good(mix: Values, scores: Values) -> Values:
    """Return, for each node, the best option, or the same mix if that is as good."""
    is_worse = (mix * scores).sum(axis=1) < scores.max(axis=1) - _NOISE
    return np.where(is_worse[:, None], pure(scores.argmax(axis=1), scores.shape[1]), mix)


def _quickest_or_the_mix(mix: Values, good: Mask, delays: Values) -> Values:
    """Return, for each node, the quickest good option. A player who has none keeps his mix."""
    return np.where(good.any(axis=1, keepdims=True), pure(_quickest(good, delays), good.shape[1]), mix)


def first_choices(nodes: int, rows: int, columns: int) -> Choices:
    """Return the play in which each takes his first option."""
    return (SecretChoices if rows > 1 and columns > 1 else OpenChoices)(nodes, rows, columns)
