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
_FIRST_DEPTHS = 300, 1500
"""The fights against the field that each known warband gets, in stages, while it may be part of it."""
_SOLUTIONS_AT_A_DEPTH = 3
_BEATS, _FAR_AHEAD = 0.512, 0.56
"""A reply beats the field if it scores above the first. Above the second, the next field is only a rough one."""
_BOLDEST, _MOST_CAREFUL = 0.7, 0.1
"""The rounds of exploring go from guesses that try new things to those that make the most of what is known."""
_FIRST_FIELD = 4
_NEW_REPLIES, _MOST_KNOWN = 14, 50
_IN_REACH = 0.1
"""The best under a restriction may be part of the next field if it is this near to the best reply."""
_LEAST_SHARE = 0.015
_DOUBT = 2.0
_PRIOR_FIGHTS = 4


class Plan(NamedTuple):
    """How hard a search tries."""

    passes: int
    """The most times that the field is solved."""
    rounds: int
    last_rounds: int
    """Of exploring: against each field, and against the last one if the warbands are too many to list."""
    depths: tuple[int, ...]
    """Those of a field that may be the last."""
    last_heats: tuple[Heat, ...]


THOROUGH = Plan(
    11, 2, 3, (*_FIRST_DEPTHS, 5000, 14_000), (Heat(160, 1, 14), Heat(600, 16, 7), Heat(2000, 8, 4), Heat(6000, 5, 2))
)
ROUGH = Plan(3, 1, 1, (*_FIRST_DEPTHS, 4000), (Heat(500, 1, 4), Heat(1600, 1, 2)))


class Field(NamedTuple):
    bands: Bands
    shares: Values
    """Largest first."""

    def mix(self, arena: Arena) -> Mix:
        return Mix(arena.gangs(self.bands), self.shares)


class Settled(NamedTuple):
    """What a search ends with."""

    restrictions: Restrictions
    field: Field
    replies: Replies

    def best(self) -> dict[int, Index]:
        """Return the best warband under each restriction that any meets.

        A member of the field is taken where there is one, as no warband does better unless the search is unsettled.
        """
        leaders, (scores, _) = self.replies.leaders(), self.replies.estimates()
        by_members = self.restrictions.met(self.restrictions.degrees(self.field.bands))
        best = {}
        for number, (leader, members) in enumerate(zip(leaders, by_members, strict=True)):
            if members.any() and (leader < 0 or scores[leader] < _BEATS):
                best[number] = self.field.bands[members.argmax()]
            elif leader >= 0:
                best[number] = self.replies.bands[leader]
        return best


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
        hopes = self._edges @ self._shares + _DOUBT * np.sqrt(variances @ self._shares**2)
        wanted = np.outer(hopes >= 0, np.ceil(depth * self._shares)).astype(np.intp)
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


class Search:
    def __init__(self, restrictions: Restrictions, arena: Arena, strengths: Strengths, effort: float = 1) -> None:
        """Ten times the `effort` plays about ten times the fights."""
        self._restrictions, self._arena, self._effort = restrictions, arena, effort
        self._strengths = strengths
        self._notable = breeding.cheapest_bands(restrictions.legal)
        """The warbands that the next search for replies begins with."""

    def begin_with(self, bands: Bands) -> None:
        """Have the search try those of these warbands that are legal."""
        self._notable = np.concatenate([self._notable, self._restrictions.legal.of_others(bands)])

    def assorted(self, count: int) -> Bands:
        """Return some warbands of all sorts that spend their points, the likeliest to be good first."""
        guess = self._strengths.bold_guess(self._arena.rng, 0.1)
        bands = breeding.candidates(self._restrictions, guess, self._notable, self._arena.rng)
        one_each = np.ones(len(self._restrictions), np.intp)
        best = np.concatenate(
            breeding.best_under_each(self._restrictions.degrees(bands), guess.log_odds(bands), one_each)
        )
        return self._restrictions.legal.distinct(bands[best])[:count]

    def replies(self, foes: Mix, rounds: int) -> Replies:
        """Return the replies to some foes, after so many rounds of exploring and the first heats."""
        replies = Replies(self._restrictions, self._arena, foes, self._strengths.faded(), self._effort)
        self._explore(replies, rounds)
        return replies

    def _explore(self, replies: Replies, rounds: int) -> None:
        for boldness in np.linspace(_MOST_CAREFUL, _BOLDEST, max(round(rounds * self._effort), 1))[::-1]:
            replies.explore(self._notable, boldness)
        replies.race(_FIRST_HEATS)
        self._strengths = replies.strengths

    def _finds_none_better(self, replies: Replies, plan: Plan) -> bool:
        """Say whether no reply beats the field, even after a longer look and the whole race."""
        if replies.best_score() < _BEATS and self._restrictions.legal.every_band is None:
            self._explore(replies, plan.last_rounds)
        if replies.best_score() < _BEATS:
            replies.race(plan.last_heats)
        return replies.best_score() < _BEATS

    def _first_field(self, earlier: Field | None) -> tuple[Field, bool]:
        """Return a first guess at the field, and whether it is an earlier one that is still legal."""
        legal = self._restrictions.legal
        if earlier and len(legal.of_others(earlier.bands)) == len(earlier.bands):
            return Field(legal.resized(earlier.bands), earlier.shares), True
        first = self.assorted(_FIRST_FIELD)
        return Field(first, np.full(len(first), 1 / len(first))), False

    def field(self, plan: Plan, earlier: Field | None = None) -> Settled:
        """Return the field, and the replies to it. An `earlier` field, at other prices, may save some work."""
        field, may_be_last = self._first_field(earlier)
        known = _Known(self._restrictions.legal, self._arena)
        if earlier:
            known.add(np.concatenate([field.bands, self._restrictions.legal.of_others(earlier.bands)]))
        with progress.task("Searching for the best warbands", plan.passes + 1) as advance:
            for number in range(plan.passes):
                replies = self.replies(field.mix(self._arena), plan.rounds)
                if may_be_last and self._finds_none_better(replies, plan):
                    return Settled(self._restrictions, field, replies)

                known.add(replies.bands[replies.ranked()[:_NEW_REPLIES]])
                known.add(replies.front_runners(1, at_least=replies.best_score() - _IN_REACH))
                may_be_last = replies.best_score() < _FAR_AHEAD or number == plan.passes - 1
                depths = plan.depths if may_be_last else _FIRST_DEPTHS
                field = known.field([round(depth * self._effort**0.5) for depth in depths])
                self._notable = np.concatenate([known.bands, replies.front_runners(5)])
                advance(1)
            replies = self.replies(field.mix(self._arena), plan.last_rounds)
            replies.race(plan.last_heats)
            return Settled(self._restrictions, field, replies)
