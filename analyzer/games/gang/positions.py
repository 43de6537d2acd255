"""Every position that a small gang fight can reach, and the ways in which one round leads to the next.

What can happen is listed apart from how likely it is. Many questions solve one fight again and again under slightly
different rules, and those fights mostly share one list.
"""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import add
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.pool import Chances
from analyzer.games.gang import rules, size
from analyzer.games.gang.clusters import OUT, Cluster, Clusters, Line
from analyzer.games.gang.products import NOTHING_YET, Products
from analyzer.games.gang.rules import BUSHWHACK_ROUND, Place
from analyzer.games.gang.sides import Fight, gang_rules
from analyzer.games.gang.table import OutcomeTable
from analyzer.markov.graph import Index, Numbering
from analyzer.mechanics.protocol import Moment, first_round
from analyzer.model.matchups import A, B

_LATER_SHARE = 0.5
"""The first positions have the most fighters in them, so the others are counted at this share of their cost."""
_MOST_EDGES_KEPT = 1_500_000
"""A layout with so many takes about 100 MB."""


class Position(NamedTuple):
    round: int
    """The one that is about to be fought. Those that are all alike go by the number of the first of them."""
    a: Line
    b: Line


class Ending(NamedTuple):
    winner: int | None
    rout: bool
    standing: tuple[int, int]


class Meeting(NamedTuple):
    """Who is in a cluster, and how they meet. These are the arguments of `Clusters.fought`."""

    many: int
    moments: tuple[Moment, ...]
    men: Line
    waves: int


class Layout(NamedTuple):
    """All that can happen in a fight, without the chances of its exchanges."""

    states: list[Position | Ending]
    openings: int
    """How many of them the fight can begin in. They come first, and are equally likely."""
    men: list[tuple[int, int]]
    """The status and the wounds that each character of a line stands for."""
    meetings: list[Meeting]
    """Their outcomes are numbered through, in this order."""
    fought_in: Index
    fought: Index
    """A state and the number of a meeting, for each cluster of each position."""
    products: Products
    source: Index
    target: Index
    way: Index
    share: Chances
    """These four are by edge. Its chance is its share of that of a way, as tests of nerve may part one."""


def _orders(left: Counter[Line]) -> Iterator[Line]:
    """Yield every distinct order of some fighters. They are all equally likely."""
    if len(left) == 1:
        yield "".join(left.elements())
        return
    for first in left:
        yield from (first + rest for rest in _orders(left - Counter(first)))


class _Explorer:
    """Lists the positions of one fight."""

    def __init__(self, fight: Fight, table: OutcomeTable) -> None:
        self._fight, self._table, self._rules = fight, table, gang_rules(fight.terms)
        self._morale = [rules.morale(side.size, side.nerve, self._rules) for side in (fight.a, fight.b)]
        self._clusters = Clusters(table, self._spend)
        # Each of these is worked out once for each case that comes up.
        self._plan, self._verdicts = cache(self._plan_once), cache(self._verdicts_once)
        self._meeting = cache(self._meeting_once)

        self._meetings: list[Meeting] = []
        self._outcome_count = 0
        self._products = Products()

        self._most_positions = size.count_positions(fight, table)
        self._explored = 0
        self.cases = self.cases_needed = 0.0
        """The work so far, and the most that it has ever looked like coming to."""

    def _spend(self, steps: int) -> None:
        """Count some work, and stop if the positions still to come would not fit the budget at the cost so far."""
        budget.spend(steps * budget.PYTHON_STEP)
        self.cases += steps * budget.PYTHON_STEP
        mean_cases = self.cases / (self._explored + 1)
        still_to_come = (self._most_positions - self._explored) * mean_cases * _LATER_SHARE
        budget.require(still_to_come)
        self.cases_needed = max(self.cases_needed, self.cases + still_to_come)

    def _moment(self, number: int, place: Place) -> Moment:
        return self._table.moment(self._fight.terms.start, number, place)

    def _plan_once(self, number: int, standing: tuple[int, int]) -> tuple[int, list[dict[int, Moment]]]:
        """Return the attacking side and, for each defender, where his attackers stand and how each meets him."""
        many = A if number == BUSHWHACK_ROUND or standing[A] >= standing[B] else B
        attackers: list[dict[int, Moment]] = [{} for _ in range(standing[1 - many])]
        for fighters, place in rules.pairings(standing, self._rules, bushwhack=number == BUSHWHACK_ROUND):
            attackers[fighters[1 - many]][fighters[many]] = self._moment(number, place)
        return many, attackers

    def _meeting_once(self, meeting: Meeting) -> tuple[int, range, list[tuple[Line, ...]]]:
        """Give a meeting its number. Return that, the numbers of its outcomes, and who is left after each."""
        left = [after for after, _ in self._clusters.fought(*meeting).outcomes]
        first, self._outcome_count = self._outcome_count, self._outcome_count + len(left)
        self._meetings.append(meeting)
        return len(self._meetings) - 1, range(first, self._outcome_count), left

    def _round(self, position: Position) -> tuple[range, list[tuple[Line, Line]], list[int]]:
        """Return the ways that a round can go, the two lines after each, and the numbers of its meetings.

        Its clusters share nobody, so any outcome of one can go with any of another.
        """
        lines = position.a, position.b
        many, plan = self._plan(position.round, (len(position.a), len(position.b)))
        waves, meetings = len(plan[0]), []
        ways = NOTHING_YET
        so_far = [(OUT,) * (1 + waves)]  # By way: the defenders who are left so far, and those of each wave.
        for defender, attackers in zip(lines[1 - many], plan, strict=True):
            men = defender + "".join(lines[many][place] for place in attackers)
            meeting, outcomes, left = self._meeting(Meeting(many, tuple(attackers.values()), men, waves))
            meetings.append(meeting)
            self._spend(len(ways) * len(outcomes))
            first_new, new_ways = self._products.ways, dict[tuple[Line, ...], int]()
            results = [
                new_ways.setdefault(tuple(map(add, rows, after)), first_new + len(new_ways))
                for rows in so_far
                for after in left
            ]
            ways, so_far = self._products.cross(len(meetings), ways, outcomes, results), list(new_ways)

        self._spend(size.POSITION_STEPS + len(ways))
        waiting = lines[many][sum(map(len, plan)) :]
        if many == A:
            return ways, [("".join(by_wave) + waiting, defenders) for defenders, *by_wave in so_far], meetings
        return ways, [(defenders, "".join(by_wave) + waiting) for defenders, *by_wave in so_far], meetings

    def _verdicts_once(self, a: int, b: int, number: int) -> list[tuple[Ending | None, float]]:
        """Return how a fight ends after a round that leaves so many standing. None is for one that goes on."""
        if not a or not b:
            winner = None if a == b else (A if a else B)
            return [(Ending(winner, False, (a, b)), 1.0)]
        fails = (
            morale.fails if standing <= morale.tests_from and number != BUSHWHACK_ROUND else 0.0
            for morale, standing in zip(self._morale, (a, b), strict=True)
        )
        endings = Ending(A, True, (a, b)), Ending(B, True, (a, b)), None
        return [way for way in zip(endings, rules.rout_chances(*fails), strict=True) if way[1]]

    def _line_ups(self, side: int) -> list[Line]:
        wounds = self._table.starts[side][:, 0].tolist()
        line = "".join(self._clusters.man(kind, wounds[kind]) for kind in self._fight.sides[side].line)
        return list(_orders(Counter(line))) if self._rules.order == "random" else [line]

    def _last_distinct_round(self) -> int:
        """Return the number by which all later rounds go: 1 if round 1 is like the rest, and otherwise 2."""
        alike = all(self._moment(1, place) == self._moment(2, place) for place in rules.places(self._fight))
        return 1 if alike else 2

    @property
    def clusters(self) -> list[Cluster]:
        """What can come of each meeting that has been explored."""
        return [self._clusters.fought(*meeting) for meeting in self._meetings]

    def explore(self) -> Layout:
        opening_round, last_round = first_round(self._fight.terms.start), self._last_distinct_round()
        openings = [Position(opening_round, a, b) for a in self._line_ups(A) for b in self._line_ups(B)]
        found = Numbering[Position | Ending](openings)

        @cache
        def following(number: int, lines: tuple[Line, Line]) -> list[tuple[int, float]]:
            """Return the states that can follow a round which leaves these lines. New ones join those to explore."""
            going_on = Position(min(number + 1, last_round), *lines)
            verdicts = self._verdicts(len(going_on.a), len(going_on.b), number)
            return [(found[ending or going_on], share) for ending, share in verdicts]

        # These are packed, since there may be millions of edges.
        fought_in, fought, sources, targets, ways = (array("i") for _ in range(5))
        shares = array("d")
        for source, state in enumerate(found.states):
            self._explored = source
            if isinstance(state, Ending):
                continue
            own_ways, lines_by_way, meetings = self._round(state)
            fought_in.extend([source] * len(meetings))
            fought.extend(meetings)
            for way, lines in zip(own_ways, lines_by_way, strict=True):
                for target, share in following(state.round, lines):
                    targets.append(target)
                    ways.append(way)
                    shares.append(share)
            sources.extend([source] * (len(targets) - len(sources)))

        return Layout(
            states=found.states,
            openings=len(openings),
            men=self._clusters.men.states,
            meetings=self._meetings,
            fought_in=np.array(fought_in, np.intp),
            fought=np.array(fought, np.intp),
            products=self._products,
            source=np.array(sources, np.intp),
            target=np.array(targets, np.intp),
            way=np.array(ways, np.intp),
            share=np.array(shares),
        )


@dataclass
class _Kept:
    """A place for a layout, with the work that listing it took."""

    layout: Layout | None = None
    cases: float = 0
    cases_needed: float = 0


@lru_cache(maxsize=2)
def _kept(shape: Hashable) -> _Kept:
    return _Kept()


def _shape(fight: Fight, table: OutcomeTable) -> Hashable:
    """Return all that a layout depends on. The table must be filled."""
    start, schedule = fight.terms.start, gang_rules(fight.terms)
    gangs = tuple((gang.line, rules.morale(gang.size, gang.nerve, schedule)) for gang in fight.sides)
    wounds = tuple(tuple(starts[:, 0].tolist()) for starts in table.starts)
    moments = frozenset((now, table.exchange.simplest(now)) for now in rules.moments(fight))
    return start, schedule.order, schedule.most_attackers, gangs, wounds, moments, table.possibilities()


def _fought_again(layout: Layout, table: OutcomeTable) -> list[Cluster]:
    """Return what can come of each meeting of a kept layout. The work was counted when that was listed."""
    clusters = Clusters(table, spend=lambda steps: None)
    clusters.men.of(layout.men)
    return [clusters.fought(*meeting) for meeting in layout.meetings]


def layout_of(fight: Fight, table: OutcomeTable) -> tuple[Layout, list[Cluster]]:
    """Return a fight's layout, and what can come of each of its meetings.

    A layout that was kept counts against the budget as if it were listed afresh.
    """
    explorer = _Explorer(fight, table)
    kept = _kept(_shape(fight, table))
    if kept.layout is not None:
        budget.require(kept.cases_needed)
        budget.spend(kept.cases)
        return kept.layout, _fought_again(kept.layout, table)
    layout = explorer.explore()
    if layout.source.size <= _MOST_EDGES_KEPT:
        kept.layout, kept.cases, kept.cases_needed = layout, explorer.cases, explorer.cases_needed
    return layout, explorer.clusters
