"""Best play for one game, solved as far as its fights come to need it.

A reader asks for the play at some points. If any is new, all that can follow from it is explored and solved. So a
duel is solved at its first choice, and a gang fight at the first choice of each new pairing.
"""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import grouped
from analyzer.dice.pool import Chances
from analyzer.errors import OverBudget, RulesFail, TooBig, TooManyChoices
from analyzer.markov import best_play
from analyzer.markov.game_graph import GameGraph, Play
from analyzer.markov.graph import Index, Numbering, runs, starts_of
from analyzer.mechanics.parts import Part
from analyzer.mechanics.protocol import Fault
from analyzer.mechanics.stats import Statline
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.choices import sites
from analyzer.mechanics.steps.choices.explore import Explored, Explorer, Known, Named, Rules
from analyzer.mechanics.steps.choices.plans import Plan, code_of
from analyzer.mechanics.steps.choices.points import UNKNOWN, Numbers, hashes_of
from analyzer.mechanics.steps.program import FULL, LASTING_FACTS, OPENING_FACTS, Decide, Mixes, Program, part_name
from analyzer.mechanics.steps.values import Value
from analyzer.model.matchups import A, B

_KEPT_FOR_LATER, _MOST_KEPT = 1_500_000, 3_000_000
"""Past so many points, those that are solved are forgotten: before a fight that shares none of them, and before any."""


def solved(graph: GameGraph) -> Play:
    try:
        return best_play.solve(graph)
    except best_play.NoBestPlay:
        cause = "no best play was found: whatever one fighter does, the other gains by waiting for his moment"
        raise RulesFail(cause, advice="set max_rounds") from None
    except OverBudget:
        raise
    except TooBig as error:  # Its own advice is to simulate, and a simulation needs best play too.
        raise TooManyChoices(error.why) from None


class _Played(NamedTuple):
    """The plans that one side plays with any chance, point after point."""

    first: Index
    counts: Index
    """These two are by point."""
    plans: Index
    chances: Chances

    def with_more(self, counts: Index, plans: Index, chances: Chances) -> "_Played":
        """Add new points, given every plan that is on offer at each."""
        is_played = chances > 0
        counts = np.add.reduceat(is_played.astype(np.intp), starts_of(counts))
        return _Played(
            np.append(self.first, self.plans.size + starts_of(counts)),
            np.append(self.counts, counts),
            np.append(self.plans, plans[is_played]),
            np.append(self.chances, chances[is_played]),
        )


class Policy:
    def __init__(self, program: Program, parts: Sequence[Part], fixed: Mapping[str, int]) -> None:
        """`parts` are all that a fighter may have, and `fixed` the values that are the same in every fight."""
        self._parts, self._fixed = parts, fixed
        self._fighters = Numbering[Statline]()
        self._names: dict[tuple[int, int], str] = {}
        """By side and number, the fighter who last went by it."""
        self.catalogue = Numbering[Plan]([()])
        """Every plan that has been on offer."""
        lasting = frozenset([*program.state, *LASTING_FACTS])
        own_sites = sites.sites_of(program.traits, program.steps, lasting | set(OPENING_FACTS), lasting)
        self._rules = Rules(own_sites, tuple(sorted(lasting)), self._given, self._refuse)
        self._lock = threading.RLock()  # The threads of a cluster's worker share it.
        self._forget()

    def _forget(self) -> None:
        self._numbers: dict[str, Numbers] = defaultdict(Numbers)
        self._values = np.zeros((0, 2))
        nothing = np.zeros(0, np.intp)
        self._played = [_Played(nothing, nothing, nothing, np.zeros(0)) for _ in (A, B)]

    def numbers_of(self, fighters: Sequence[Statline], side: int) -> Index:
        """Return the numbers by which these fighters go in its points, who are about to fight on this side."""
        with self._lock:
            numbers = self._fighters.of(fighters)
            self._names |= {(side, self._fighters[fighter]): fighter.name for fighter in fighters}
            return numbers

    def _given(self, a: Value, b: Value) -> Named:
        given: dict[str, Value] = dict(self._fixed)
        for side, numbers in ((A, a), (B, b)):
            distinct, which = np.unique(values.raw(numbers), return_inverse=True)
            fighters = [self._fighters.states[number] for number in distinct.tolist()]
            amounts = [{**dict(fighter.parts), Part(FULL): fighter.wounds} for fighter in fighters]
            for part in (*self._parts, Part(FULL)):
                by_fighter = values.of(np.array([own.get(part, 0) for own in amounts]))
                given[part_name(side, part)] = values.taken(by_fighter, which)
        return given

    def _refuse(self, fault: Fault, a: int, b: int) -> None:
        raise fault.error(self._names[A, a], self._names[B, b])

    def whole_fight(self, start: Mapping[str, int]) -> Explored:
        """Explore one fight afresh, from the values with which it starts. Its first exchange is node 0."""
        with self._lock:
            explorer = Explorer(self._rules, self.catalogue, Known({}, np.zeros((0, 2))))
            explorer.reach(sites.START, {name: start.get(name, 0) for name in self._rules.sites[sites.START].knows}, 1)
            return explorer.explore()

    def _solve_from(self, site: str, known: Named, rows: int) -> None:
        explorer = Explorer(self._rules, self.catalogue, Known(self._numbers, self._values))
        explorer.reach(site, known, rows)
        explored = explorer.explore()
        graph, play = explored.graph, solved(explored.graph)
        for name, new in explored.numbers.items():
            self._numbers[name].add(new.hashes, len(self._values) + new.numbers)
        self._values = np.concatenate([self._values, play.values])
        self._played[A] = self._played[A].with_more(graph.row_counts, explored.plans[A], play.rows)
        self._played[B] = self._played[B].with_more(graph.column_counts, explored.plans[B], play.columns)

    def _mixes(self, side: int, points: Index) -> Mixes:
        played = self._played[side]
        counts = played.counts.take(points)
        _, places = runs(played.first.take(points), counts)
        plans = played.plans.take(places)
        codes = np.array([code_of(plan) for plan in self.catalogue.states], np.intp)
        return Mixes(counts, plans, codes.take(plans), played.chances.take(places))

    def play(self, decision: Decide, known: Named, rows: int) -> tuple[dict[int, Mixes], Index]:
        """Return best play at the distinct points among some rows, by side, and each row's point among those."""
        with self._lock:
            sample, which = grouped(map(values.raw, known.values()), rows)
            distinct = {name: values.taken(value, sample) for name, value in known.items()}
            hashes = hashes_of(distinct, sample.size)
            points = self._numbers[decision.site].find(hashes)
            if points.min() == UNKNOWN:
                if len(self._values) > (_KEPT_FOR_LATER if points.max() == UNKNOWN else _MOST_KEPT):
                    self._forget()
                self._solve_from(decision.site, distinct, sample.size)
                points = self._numbers[decision.site].find(hashes)
            return {side: self._mixes(side, points) for side in decision.plannings}, which
