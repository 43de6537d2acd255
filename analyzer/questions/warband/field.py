"""The field: the mix of warbands that no legal warband beats.

It is found by double oracle (McMahan, Gordon and Blum, 2003): solve the matrix game of the warbands known so far, add
the best replies to its solution, and stop when none of them beats it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.markov import matrix_games
from analyzer.markov.graph import Index
from analyzer.questions.warband import breeding
from analyzer.questions.warband.arena import Arena, Mix
from analyzer.questions.warband.legal import Bands, Legal
from analyzer.questions.warband.replies import Heat, Replies
from analyzer.questions.warband.restrictions import Restrictions
from analyzer.questions.warband.strength import Strengths
from analyzer.study.finding import Values

_FIRST_HEATS = Heat(160, 60, 5), Heat(600, 20, 0), Heat(2000, 6, 0)
_LAST_HEATS = Heat(160, 1, 14), Heat(600, 16, 7), Heat(2000, 8, 4), Heat(6000, 5, 2)
_ROUGH_DEPTHS, _FINE_DEPTHS = (300, 1500), (300, 1500, 5000, 14_000)
"""The fights against the field that each known warband gets, in stages, while it may be part of it."""
_SOLUTIONS_AT_A_DEPTH = 3
_MOST_PASSES = 7
_BEATS, _FAR_AHEAD = 0.512, 0.56
"""A reply beats the field if it scores above the first. Above the second, the next field is only a rough one."""
_NEW_REPLIES, _MOST_KNOWN = 14, 50
_IN_REACH = 0.1
"""The best under a restriction may be part of the next field if it is this near to the best reply."""
_LEAST_SHARE = 0.015
_DOUBT = 2.0
_PRIOR_FIGHTS = 4


class Field(NamedTuple):
    bands: Bands
    shares: Values
    """Largest first."""

    def mix(self, arena: Arena) -> Mix:
        return Mix(arena.gangs(self.bands), self.shares)


class _Known:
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
        self._lead, self._fights, self._shares = (np.pad(own, more) for own in (self._lead, self._fights, self._shares))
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
        hopes = self._edges @ self._shares + _DOUBT * np.sqrt(variances @ self._shares**2)
        wanted = np.outer(hopes >= 0, np.ceil(depth * self._shares)).astype(np.intp)
        np.fill_diagonal(wanted, 0)
        lacking = np.where(self._fights < 0.7 * wanted, wanted - self._fights, 0)
        # Two that each lack fights with the other have them only once.
        is_the_one = (lacking > lacking.T) | np.triu(lacking == lacking.T)
        return lacking * is_the_one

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


class Search:
    def __init__(self, restrictions: Restrictions, arena: Arena, strengths: Strengths, effort: float = 1) -> None:
        """Ten times the `effort` plays about ten times the fights."""
        self._restrictions, self._arena, self._effort = restrictions, arena, effort
        self.strengths = strengths
        self.notable = breeding.cheapest_bands(restrictions.legal)
        """The warbands that the next search for replies begins with."""

    def assorted(self, count: int) -> Bands:
        """Return some warbands of all sorts that spend their points, the likeliest to be good first."""
        guess = self.strengths.bold_guess(self._arena.rng, 0.1)
        bands = breeding.candidates(self._restrictions, guess, self.notable, self._arena.rng)
        one_each = np.ones(len(self._restrictions), np.intp)
        best = np.concatenate(
            breeding.best_under_each(self._restrictions.degrees(bands), guess.log_odds(bands), one_each)
        )
        return self._restrictions.legal.distinct(bands[best])[:count]

    def replies(self, foes: Mix, rounds: int) -> Replies:
        """Return the replies to some foes, after so many rounds of exploring and the first heats."""
        replies = Replies(self._restrictions, self._arena, foes, self.strengths.faded(), self._effort)
        for _ in range(max(round(rounds * self._effort), 1)):
            replies.explore(self.notable)
        replies.race(_FIRST_HEATS)
        self.strengths = replies.strengths
        return replies

    def finished(self, replies: Replies) -> Replies:
        """Return the replies once the race under every restriction has been run to its end."""
        replies.race(_LAST_HEATS)
        return replies

    def field(self, first: Field, passes: int = _MOST_PASSES) -> tuple[Field, Replies]:
        """Return the field and the replies to it. The search begins with the replies to a `first` guess at it."""
        known, field, is_fine = _Known(self._restrictions.legal, self._arena), first, False
        with progress.task("Searching for the best warbands", passes + 1) as advance:
            for number in range(passes):
                replies = self.replies(field.mix(self._arena), rounds=2)
                if is_fine and replies.best_score() < _BEATS and self.finished(replies).best_score() < _BEATS:
                    return field, replies

                known.add(replies.bands[replies.ranked()[:_NEW_REPLIES]])
                known.add(replies.front_runners(1, at_least=replies.best_score() - _IN_REACH))
                is_fine = replies.best_score() < _FAR_AHEAD or number == passes - 1
                depths = _FINE_DEPTHS if is_fine else _ROUGH_DEPTHS
                field = known.field([round(depth * self._effort**0.5) for depth in depths])
                self.notable = np.concatenate([known.bands, replies.front_runners(5)])
                advance(1)
            return field, self.finished(self.replies(field.mix(self._arena), rounds=1))
