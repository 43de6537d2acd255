"""The field among some known warbands: the mix of them that none of them beats."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analyzer.markov import matrix_games
from analyzer.markov.graph import Index
from analyzer.questions.warband.arena import DOUBT, Arena, Mix
from analyzer.questions.warband.legal import Bands, Legal
from analyzer.study.finding import Values

_LEAST_FIGHTS = 30
"""For every two known warbands. A pair that had not met could hide a rout, and the field would be built on it."""
_PRIOR_FIGHTS = 4
_SOLUTIONS_AT_A_DEPTH = 3
_MOST_KNOWN = 40
_LEAST_SHARE = 0.015


class Field(NamedTuple):
    bands: Bands
    shares: Values
    """Largest first."""

    def mix(self, arena: Arena) -> Mix:
        return Mix(arena.gangs(self.bands), self.shares)


class Known:
    """Some warbands, and the fights that they have had with each other."""

    def __init__(self, legal: Legal, arena: Arena) -> None:
        self._legal, self._arena = legal, arena
        self.bands = legal.padded([])
        self._lead, self._fights = np.zeros((0, 0)), np.zeros((0, 0), np.intp)
        """By (warband, foe). Its lead is its points beyond half of the fights."""
        self._shares = np.zeros(0)

    def add(self, bands: Bands) -> None:
        self.bands = self._legal.distinct(np.concatenate([self.bands, bands]))
        more = (0, len(self.bands) - self._shares.size)
        self._lead, self._fights = np.pad(self._lead, more), np.pad(self._fights, more)
        self._shares = np.pad(self._shares, more)
        if not self._shares.any():
            self._shares[0] = 1

    @property
    def _edges(self) -> Values:
        """By (warband, foe), its score less a half. It is 0 for two who have not met."""
        return self._lead / (self._fights + _PRIOR_FIGHTS)

    def _lacking(self, depth: int) -> Index:
        """Return, by (warband, foe), the fights that are wanted to tell whether it does as well as the field."""
        variances = 0.25 / (self._fights + _PRIOR_FIGHTS)
        np.fill_diagonal(variances, 0)
        hopes = self._edges @ self._shares + DOUBT * np.sqrt(variances @ self._shares**2)
        wanted = np.outer(hopes >= 0, np.ceil(depth * self._shares)).astype(np.intp).clip(_LEAST_FIGHTS)
        np.fill_diagonal(wanted, 0)
        lacking = np.where(self._fights < 0.7 * wanted, wanted - self._fights, 0)
        # Two that each lack fights with the other have them only once.
        is_the_one = (lacking > lacking.T) | np.triu(lacking == lacking.T)
        once: Index = lacking * is_the_one
        return once

    def _solve(self) -> None:
        shares = matrix_games.solve(self._edges[None]).rows[0]
        shares[shares < min(_LEAST_SHARE, shares.max())] = 0
        self._shares = shares / shares.sum()

    def field(self, depths: Sequence[int]) -> Field:
        """Return their equilibrium, and forget the warbands that do worst against it."""
        gangs = self._arena.gangs(self.bands)
        for depth in depths:
            for _ in range(_SOLUTIONS_AT_A_DEPTH):
                fights = self._lacking(depth)
                if not fights.any():
                    break
                lead = self._arena.against_each(gangs, gangs, fights) - fights / 2
                self._lead += lead - lead.T
                self._fights += fights + fights.T
                self._solve()

        kept = np.lexsort((-self._edges @ self._shares, -self._shares))[:_MOST_KNOWN]
        self.bands, self._shares = self.bands[kept], self._shares[kept]
        self._lead, self._fights = self._lead[np.ix_(kept, kept)], self._fights[np.ix_(kept, kept)]
        return Field(self.bands[self._shares > 0], self._shares[self._shares > 0])
