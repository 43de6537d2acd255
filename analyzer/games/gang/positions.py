"""Every position that a small gang fight can reach, and the exact chances with which one round leads to the next."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from operator import add
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.pool import Chances
from analyzer.games.gang import rules
from analyzer.games.gang.clusters import OUT, Cluster, Clusters, Line
from analyzer.games.gang.rules import BUSHWHACK_ROUND, Place
from analyzer.games.gang.sides import Fight, gang_rules
from analyzer.games.gang.size import POSITION_STEPS
from analyzer.games.gang.table import OutcomeTable
from analyzer.markov.chain import Chain
from analyzer.markov.graph import Numbering
from analyzer.mechanics.protocol import Fault, Moment, first_round
from analyzer.model.matchups import A, B

_LATER_SHARE = 0.5
"""The first positions have the most fighters in them, so the others are counted at this share of their cost."""


class Position(NamedTuple):
    round: int
    """The one that is about to be fought. Those that are all alike go by the number of the first of them."""
    a: Line
    b: Line


class Ending(NamedTuple):
    winner: int | None
    rout: bool
    standing: tuple[int, int]


class Explored(NamedTuple):
    chain: Chain
    """Each step is a round."""
    states: list[Position | Ending]
    fates: Chances
    """(state, side, falls or knockouts, kind): the mean number in a round that starts there."""
    faults: list[tuple[int, tuple[Fault, int, int], float]]
    """A state, a fault of the mechanic's with the two statuses that meet it, and its chance in a round from there."""


def _orders(left: Counter[Line]) -> Iterator[Line]:
    """Yield every distinct order of some fighters. They are all equally likely."""
    if len(left) == 1:
        yield "".join(left.elements())
        return
    for first in left:
        yield from (first + rest for rest in _orders(left - Counter(first)))


class Rounds:
    """The exact outcomes of whole rounds."""

    def __init__(self, fight: Fight, table: OutcomeTable) -> None:
        self._fight, self._table, self._rules = fight, table, gang_rules(fight.terms)
        self._morale = [rules.morale(side.size, side.nerve, self._rules) for side in (fight.a, fight.b)]
        self._clusters = Clusters(table, self._spend)
        # Each of these is worked out once for each case that comes up.
        self._plan, self._verdicts = cache(self._plan_once), cache(self._verdicts_once)
        self._steps = self._explored = 0
        self._most_positions = 0.0

    def _spend(self, steps: int) -> None:
        """Count some work, and stop if the positions still to come would not fit the budget at the cost so far."""
        budget.spend(steps * budget.PYTHON_STEP)
        self._steps += steps
        mean_cases = self._steps / (self._explored + 1) * budget.PYTHON_STEP
        budget.require((self._most_positions - self._explored) * mean_cases * _LATER_SHARE)

    def _moment(self, number: int, place: Place) -> Moment:
        return self._table.moment(self._fight.terms.start, number, place)

    def _plan_once(self, number: int, standing: tuple[int, int]) -> tuple[int, list[dict[int, Moment]]]:
        """Return the attacking side and, for each defender, where his attackers stand and how each meets him."""
        many = A if number == BUSHWHACK_ROUND or standing[A] >= standing[B] else B
        attackers: list[dict[int, Moment]] = [{} for _ in range(standing[1 - many])]
        for fighters, place in rules.pairings(standing, self._rules, bushwhack=number == BUSHWHACK_ROUND):
            attackers[fighters[1 - many]][fighters[many]] = self._moment(number, place)
        return many, attackers

    def _round(self, position: Position) -> tuple[dict[tuple[Line, Line], float], list[Cluster]]:
        """Return the chances of the two lines after a round, and its clusters. Those share nobody, so they multiply."""
        lines = position.a, position.b
        many, plan = self._plan(position.round, (len(position.a), len(position.b)))
        waves, clusters = len(plan[0]), []
        # The defenders so far, and each wave so far.
        so_far: dict[tuple[Line, ...], float] = {(OUT,) * (1 + waves): 1.0}
        for defender, attackers in zip(lines[1 - many], plan, strict=True):
            men = defender + "".join(lines[many][place] for place in attackers)
            cluster = self._clusters.fought(many, tuple(attackers.values()), men, waves)
            clusters.append(cluster)
            self._spend(len(so_far) * len(cluster.outcomes))
            following: dict[tuple[Line, ...], float] = defaultdict(float)
            for rows, chance in so_far.items():
                for after, share in cluster.outcomes:
                    following[tuple(map(add, rows, after))] += chance * share
            so_far = following

        self._spend(POSITION_STEPS + len(so_far))
        waiting = lines[many][sum(map(len, plan)) :]
        found: dict[tuple[Line, Line], float] = defaultdict(float)
        for (defenders, *by_wave), chance in so_far.items():
            attacking = "".join(by_wave) + waiting
            found[(attacking, defenders) if many == A else (defenders, attacking)] += chance
        return found, clusters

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

    def explore(self, most_positions: float) -> Explored:
        """List every position, of which there are no more than `most_positions`."""
        self._most_positions = most_positions
        opening_round, last_round = first_round(self._fight.terms.start), self._last_distinct_round()
        openings = [Position(opening_round, a, b) for a in self._line_ups(A) for b in self._line_ups(B)]
        found = Numbering[Position | Ending](openings)

        sizes, fates, faults = [], [], []
        targets, chances = array("q"), array("d")  # The edges are packed, since there may be millions.
        for number, state in enumerate(found.states):
            edges: dict[int, float] = defaultdict(float)
            clusters: list[Cluster] = []
            if isinstance(state, Position):
                outcomes, clusters = self._round(state)
                next_round = min(state.round + 1, last_round)
                for (a, b), chance in outcomes.items():
                    for ending, share in self._verdicts(len(a), len(b), state.round):
                        edges[found[ending or Position(next_round, a, b)]] += chance * share
            self._explored += 1
            sizes.append(len(edges))
            targets.extend(edges)
            chances.extend(edges.values())
            fates.append(sum((cluster.fates for cluster in clusters), self._clusters.no_fates))
            faults += [(number, *fault) for cluster in clusters for fault in cluster.faults.items()]

        states = np.arange(len(found))
        chain = Chain(
            source=np.repeat(states, sizes),
            target=np.array(targets, np.intp),
            row=np.arange(len(targets)),
            chances=np.array(chances)[:, None],
            absorbing=np.array([isinstance(state, Ending) for state in found.states]),
            start=(states < len(openings)) / len(openings),
        )
        return Explored(chain, found.states, np.array(fates), faults)
