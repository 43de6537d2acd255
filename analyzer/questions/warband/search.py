"""The search for the field: the mix of warbands that no legal warband beats.

It is a double oracle (McMahan, Gordon and Blum, 2003): solve the matrix game of the warbands known so far, add the
best replies to its solution, and stop when none of them beats it.
"""

from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.markov.graph import Index
from analyzer.questions.warband import breeding
from analyzer.questions.warband.arena import Arena, Mix
from analyzer.questions.warband.field import Field, Known
from analyzer.questions.warband.legal import Bands, Legal
from analyzer.questions.warband.replies import Heat, Replies
from analyzer.questions.warband.restrictions import LINE, Restrictions
from analyzer.questions.warband.strength import Strengths

_FIRST_HEATS = Heat(160, 60, 5), Heat(600, 20, 0), Heat(2000, 6, 0)
_LAST_HEATS = Heat(160, 1, 14), Heat(600, 16, 7), Heat(2000, 8, 4), Heat(6000, 5, 2)
_FIRST_DEPTH = 300
_CLEARLY_BEATS, _NEAR_TIE, _FAR_AHEAD, _ROUTS = 0.512, 0.52, 0.55, 0.7
"""Scores of a reply. After one that is far ahead, the next field is a rough one, and after a rout so is the search."""
_BOLDEST, _MOST_CAREFUL = 0.7, 0.1
"""The rounds of exploring go from guesses that try new things to those that make the most of what is known."""
_NEAR_BELOW, _NEAR_ABOVE = 0.15, 0.05
_FIRST_FIELD, _NEW_REPLIES = 4, 8
_IN_REACH = 0.1
"""The best under a restriction may be part of the next field if it is this near to the best reply."""


class Plan(NamedTuple):
    """How hard a search tries."""

    passes: int
    """The most times that the field is solved."""
    rounds: int
    last_rounds: int
    rounds_near_the_line: int
    """Of exploring: against each field, and then twice more if it may be the last and the warbands are not listed."""
    tries_every_kit: bool
    """Whether it then also races a warband of each kit."""
    depths: tuple[int, ...]
    """The fights against the field that each known warband gets, in stages, while it may be part of the last one."""
    last_heats: tuple[Heat, ...]
    settled_below: float
    """The search ends once no reply scores so much."""


ROUGH = Plan(
    passes=5,
    rounds=1,
    last_rounds=1,
    rounds_near_the_line=0,
    tries_every_kit=False,
    depths=(_FIRST_DEPTH, 1500, 4000),
    last_heats=(Heat(500, 1, 4), Heat(1600, 1, 2)),
    settled_below=0.525,
)


def thorough(legal: Legal) -> Plan:
    """Return the plan for a verdict. Warbands that are too many to list have many near ties, which it leaves be."""
    return Plan(
        passes=24,
        rounds=2,
        last_rounds=3,
        rounds_near_the_line=2,
        tries_every_kit=True,
        depths=(_FIRST_DEPTH, 1500, 5000, 14_000),
        last_heats=_LAST_HEATS,
        settled_below=_NEAR_TIE if legal.every_band is None else _CLEARLY_BEATS,
    )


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
            if members.any() and (leader < 0 or scores[leader] < _CLEARLY_BEATS):
                best[number] = self.field.bands[members.argmax()]
            elif leader >= 0:
                best[number] = self.replies.bands[leader]
        return best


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
        best = breeding.best_under_each(self._restrictions.degrees(bands), guess.log_odds(bands), one_each)
        return self._restrictions.legal.distinct(bands[np.concatenate(best)])[:count]

    def replies(self, foes: Mix, rounds: int) -> Replies:
        """Return the replies to some foes, after so many rounds of exploring and the first heats."""
        replies = Replies(self._restrictions, self._arena, foes, self._strengths, self._effort)
        self._explore(replies, rounds)
        return replies

    def _explore(self, replies: Replies, rounds: int) -> None:
        for boldness in np.linspace(_MOST_CAREFUL, _BOLDEST, max(round(rounds * self._effort), 1))[::-1]:
            replies.explore(self._notable, boldness)
        replies.race(_FIRST_HEATS)
        self._strengths = replies.strengths

    def _look_again_near_the_line(self, replies: Replies, rounds: int) -> None:
        """Explore under just those restrictions where a better warband could change a verdict."""
        for boldness in np.linspace(_BOLDEST, _MOST_CAREFUL, round(rounds * self._effort)):
            values = replies.values()
            is_near = (values > LINE - _NEAR_BELOW) & (values < LINE + _NEAR_ABOVE)
            if is_near.any():
                replies.explore(self._notable, boldness, only=is_near)
                replies.race(_FIRST_HEATS[:1])

    def _race_finds_none_better(self, replies: Replies, plan: Plan) -> bool:
        for heat in plan.last_heats:
            if replies.is_surely_above(plan.settled_below):
                return False
            replies.race([heat])
        return replies.best_score() < plan.settled_below

    def _finds_none_better(self, replies: Replies, plan: Plan) -> bool:
        """Say whether no reply beats the field: first among those that are known, and then after a longer look."""
        if not self._race_finds_none_better(replies, plan):
            return False
        if self._restrictions.legal.every_band is not None:
            return True
        if plan.tries_every_kit:
            replies.try_every_kit()
        self._explore(replies, plan.last_rounds)
        self._look_again_near_the_line(replies, plan.rounds_near_the_line)
        return self._race_finds_none_better(replies, plan)

    def _first_field(self, earlier: Field | None) -> tuple[Field, bool]:
        """Return a first guess at the field, and whether it is an earlier one that is still legal."""
        legal = self._restrictions.legal
        if earlier and len(legal.of_others(earlier.bands)) == len(earlier.bands):
            return Field(legal.resized(earlier.bands), earlier.shares), True
        first = self.assorted(_FIRST_FIELD)
        return Field(first, np.full(len(first), 1 / len(first))), False

    def field(self, plan: Plan, earlier: Field | None = None) -> Settled:
        """Return the field, and the replies to it. An `earlier` field, at other prices, may save some work."""
        legal = self._restrictions.legal
        field, may_be_last = self._first_field(earlier)
        known, once_in_a_field = Known(legal, self._arena), legal.padded([])
        if earlier:
            known.add(np.concatenate([field.bands, legal.of_others(earlier.bands)]))
        best_score = 1.0
        with progress.task("Searching for the best warbands", plan.passes + 1) as advance:
            for number in range(plan.passes):
                replies = self.replies(field.mix(self._arena), plan.rounds if best_score < _ROUTS else 1)
                if may_be_last and self._finds_none_better(replies, plan):
                    return Settled(self._restrictions, field, replies)

                best_score = replies.best_score()
                known.add(replies.bands[replies.ranked()[:_NEW_REPLIES]])
                known.add(replies.front_runners(1, at_least=best_score - _IN_REACH))
                may_be_last = best_score < _FAR_AHEAD or number == plan.passes - 1
                depths = plan.depths if may_be_last else [_FIRST_DEPTH]
                field = known.field([round(depth * self._effort**0.5) for depth in depths])
                once_in_a_field = np.concatenate([once_in_a_field, field.bands])
                self._notable = np.concatenate([once_in_a_field, known.bands, replies.front_runners(3)])
                advance(1)
            replies = self.replies(field.mix(self._arena), plan.rounds)
            replies.race(plan.last_heats)
            return Settled(self._restrictions, field, replies)
