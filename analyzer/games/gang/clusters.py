"""The exact outcomes of a *cluster*: one fighter, and all those who attack him in a round."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from analyzer import budget
from analyzer.dice.pool import Chances
from analyzer.games.gang import rules
from analyzer.games.gang.table import OutcomeTable
from analyzer.markov.graph import Numbering
from analyzer.mechanics.protocol import FAIR, Fault, Moment
from analyzer.model.matchups import A, B

Line = str
"""Those of a gang who stand, in order. Each is one character, as text is quick to join and to look up."""
OUT = ""
_FALLS, _KNOCKOUTS = 0, 1
_MOST_TRIED = 300
"""In a search for a way in which one of a cluster can fall. Past it, there is taken to be one."""


class Cluster(NamedTuple):
    """What can come of one fighter and all those who attack him in a round."""

    outcomes: list[tuple[tuple[Line, ...], float]]
    """The defender and then each attacker, with the chance."""
    fates: Chances
    """By (side, falls or knockouts, kind): the mean number."""
    faults: dict[tuple[Fault, int, int], float]
    """The chance of each fault of the mechanic's, with the two statuses that meet it."""


def _spend(steps: int) -> None:
    budget.spend(steps * budget.PYTHON_STEP)


class Clusters:
    def __init__(self, table: OutcomeTable, spend: Callable[[int], None] = _spend) -> None:
        """`spend` is told of each amount of work, in turns of a loop."""
        self._table, self._spend = table, spend
        self.men = Numbering[tuple[int, int]]()
        """The status and the wounds that each character stands for."""
        self._most_kinds = max(map(len, table.starts))
        # Each of these is worked out once for each case that comes up.
        self._exchange, self.fought = cache(self._exchange_once), cache(self._cluster_once)
        self.can_fall = cache(self._can_fall_once)

    def man(self, status: int, wounds: int) -> Line:
        return chr(self.men[status, wounds]) if wounds > 0 else OUT

    def _exchange_once(self, now: Moment, a: Line, b: Line) -> dict[tuple[Line, Line], float]:
        (a_status, a_wounds), (b_status, b_wounds) = self.men.states[ord(a)], self.men.states[ord(b)]
        found: dict[tuple[Line, Line], float] = defaultdict(float)
        for (a_next, b_next), (a_lost, b_lost), chance in self._table.outcomes(now, a_status, b_status):
            found[self.man(a_next, a_wounds - a_lost), self.man(b_next, b_wounds - b_lost)] += chance
        return found

    def _count_falls(self, fates: Chances, statuses: tuple[int, int], after: tuple[Line, Line], chance: float) -> None:
        for side, foe in ((A, B), (B, A)):
            if after[side] == OUT:
                fates[side, _FALLS, self._table.kind(side, statuses[side])] += chance
                fates[foe, _KNOCKOUTS, self._table.kind(foe, statuses[foe])] += chance

    def _cluster_once(self, many: int, moments: tuple[Moment, ...], men: Line, waves: int) -> Cluster:
        """Fight one cluster. `men` is the defender and then his attackers. A wave that does not reach him gets OUT."""
        so_far: dict[tuple[Line, ...], float] = {(men[0],): 1.0}
        fates = np.zeros((2, 2, self._most_kinds))
        faults: dict[tuple[Fault, int, int], float] = defaultdict(float)
        for now, attacker in zip(moments, men[1:], strict=True):
            following: dict[tuple[Line, ...], float] = defaultdict(float)
            for (defender, *earlier), chance in so_far.items():
                if defender == OUT:
                    following[defender, *earlier, attacker] += chance
                    continue
                pair = (attacker, defender) if many == A else (defender, attacker)
                a_status, b_status = (self.men.states[ord(man)][0] for man in pair)
                outcomes = self._exchange(now, *pair)
                self._spend(len(outcomes))
                for after, share in outcomes.items():
                    following[after[1 - many], *earlier, after[many]] += chance * share
                    if OUT in after:
                        self._count_falls(fates, (a_status, b_status), after, chance * share)
                if (now, a_status, b_status) in self._table.faults:
                    fault, share = self._table.faults[now, a_status, b_status]
                    faults[fault, a_status, b_status] += chance * share
            so_far = following
        nobody = (OUT,) * (waves - len(moments))
        return Cluster([(after + nobody, chance) for after, chance in so_far.items()], fates, faults)

    def _can_fall_once(self, many: int, men: Line) -> bool:
        """Say whether the defender or one of his attackers can ever fall, if they go on meeting after round 1."""
        places = rules.places_around(many, len(men) - 1)
        moments, found = tuple(self._table.moment(FAIR, 2, place) for place in places), Numbering([men])
        for state in found.states:
            cluster = self.fought(many, moments, state, len(places))
            if cluster.fates.any() or cluster.faults or len(found) > _MOST_TRIED:
                return True
            found.of("".join(after) for after, _ in cluster.outcomes)
        return False
