"""Finding every point of decision that some fights can come to, and how each leads to the next.

A *site* is a place in the program: the START of an exchange, or where somebody chooses. A *point* is a site with all
the values that are known there, and becomes a *node* of the game's graph. Each player has some *plans* on offer at a
point. A *cell* is one plan of A's with one of B's, and its *edges* lead by chance to other points, or to endings.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import budget
from analyzer.dice.pool import Chances
from analyzer.errors import TooManyChoices, Where
from analyzer.markov.elimination import Values
from analyzer.markov.game_graph import GameGraph
from analyzer.markov.graph import Index, Numbering, runs, starts_of
from analyzer.mechanics.protocol import UNLIKELY, Fault
from analyzer.mechanics.steps import values
from analyzer.mechanics.steps.cases import FAULT, Cases, Ledger, NoRowsLeft
from analyzer.mechanics.steps.choices import plans
from analyzer.mechanics.steps.choices.plans import Offer, Plan
from analyzer.mechanics.steps.choices.points import UNKNOWN, Hashes, Numbers, end_to_end, hashes_of
from analyzer.mechanics.steps.choices.sites import START, Site
from analyzer.mechanics.steps.names import WOUNDS
from analyzer.mechanics.steps.program import FIGHTERS, ROUNDS_LEFT, Decide, designers_name, named
from analyzer.mechanics.steps.reader import ENDLESS_LOOP, MOST_LOOPS
from analyzer.mechanics.steps.values import Value, apply, spread, taken
from analyzer.model.matchups import A, B

MOST_POINTS = 5_000_000
MOST_EDGES = 60_000_000
MOST_VALUES = 200
"""That any one stat but wounds takes from exchange to exchange."""
_CELLS_AT_ONCE = 100_000
"""It bounds the memory."""
_A_WINS, _B_WINS, _NOBODY_WINS = range(3)
_ENDINGS = np.array([[1.0, 0], [-1, 0], [0, 0]])

Named = Mapping[str, Value]


class Rules(NamedTuple):
    """What the explorer needs to know of a game."""

    sites: Mapping[str, Site]
    lasting: tuple[str, ...]
    """The values that go on from one exchange to the next."""
    given: Callable[[Value, Value], Named]
    """From the numbers of A's fighter and of B's, all the values that never change in their fight."""
    refuse: Callable[[Fault, int, int], None]
    """It raises the error for a fault that these two fighters can come to."""


class Known(NamedTuple):
    """The points that are solved already. They are endings of the new graph."""

    numbers: Mapping[str, Numbers]
    """By site."""
    values: Values


class Lot(NamedTuple):
    """Some points of one site."""

    site: str
    nodes: Index
    known: Named


class Explored(NamedTuple):
    graph: GameGraph
    plans: tuple[Index, Index]
    """By side: the plan of each row, or of each column, as its number in the catalogue."""
    lots: list[Lot]
    numbers: Mapping[str, Numbers]
    """By site."""


class _Edges(NamedTuple):
    cell: Index
    target: Index
    """A node, or for ending k the number -1 - k."""
    chance: Chances


class _Expanded(NamedTuple):
    """A lot with its cells."""

    lot: Lot
    offers: tuple[Offer, Offer]
    edge_counts: Index
    target: NDArray[np.int32]
    chance: Chances


def _joined(offers: list[Offer]) -> Offer:
    return Offer(np.concatenate([one.counts for one in offers]), np.concatenate([one.plans for one in offers]))


class _ToTheNextPoint(Cases):
    """It plays on from some cells. Each row stops at its next decision, or at the end of the exchange."""

    def __init__(self, given: Named, cells: int, ledger: Ledger, explorer: "Explorer") -> None:
        super().__init__(given, cells, ledger)
        self._explorer = explorer
        self.edges: list[_Edges] = []

    def _stop_at(self, rows: Index, targets: Index | int) -> None:
        self.edges.append(_Edges(self.origin[rows], np.broadcast_to(targets, rows.size), self.chance[rows]))

    def _values_in(self, names: tuple[str, ...], rows: Index) -> dict[str, Value]:
        return {name: self.in_rows(name, rows) for name in names}

    def _sound(self, rows: Index) -> Index:
        """Return those of the rows that have no fault. One that has is refused, unless it is too rare to matter."""
        faults = spread(self.in_rows(FAULT, rows), rows.size)
        if not faults.any():
            return rows
        failed = rows[faults != 0]
        likeliest = failed[[self.chance[failed].argmax()]]
        if self.chance[likeliest] > UNLIKELY:
            fault, a, b = (int(spread(self.in_rows(name, likeliest), 1)[0]) for name in (FAULT, *FIGHTERS))
            self._explorer.rules.refuse(self.ledger.faults.states[fault], a, b)
        self._stop_at(failed, -1 - _NOBODY_WINS)
        return rows.compress(faults == 0)

    def decide(self, decision: Decide) -> None:
        self.merge(decision.keep)
        rows = self._sound(self.active_rows())
        if rows.size:
            self._stop_at(rows, self._explorer.reach(decision.site, self._values_in(decision.knows, rows), rows.size))
        self.drop_active_rows()

    def end_the_exchange(self) -> None:
        rules = self._explorer.rules
        self.merge(frozenset(rules.lasting))
        rows = self._sound(np.arange(self.rows))
        a_stands, b_stands = (spread(self.in_rows(named(side, WOUNDS), rows), rows.size) > 0 for side in (A, B))
        was_last_round = spread(self.in_rows(ROUNDS_LEFT, rows), rows.size) == 1
        goes_on = a_stands & b_stands & ~was_last_round
        ending = np.select([a_stands == b_stands, a_stands], [_NOBODY_WINS, _A_WINS], _B_WINS)
        self._stop_at(rows[~goes_on], -1 - ending[~goes_on])

        rows = rows[goes_on]
        if rows.size:
            # The facts that hold only in round 1 are 0 from now on.
            state = dict.fromkeys(rules.sites[START].knows, 0) | self._values_in(rules.lasting, rows)
            state[ROUNDS_LEFT] = apply("max", apply("-", state[ROUNDS_LEFT], 1), 0)
            self._stop_at(rows, self._explorer.reach(START, state, rows.size))


class Explorer:
    """It goes breadth first, so that all the new points of a site are played on together."""

    def __init__(self, rules: Rules, catalogue: Numbering[Plan], known: Known) -> None:
        self.rules, self._catalogue, self._known = rules, catalogue, known
        self._ledger = Ledger()
        self._numbers: dict[str, Numbers] = defaultdict(Numbers)
        self._waiting: dict[str, list[Lot]] = defaultdict(list)
        self._lots: list[Lot] = []
        self._nodes = self._decisions = self._edges = 0
        self._values_taken: dict[str, set[int]] = defaultdict(set)

    def reach(self, site: str, known: Named, rows: int) -> Index:
        """Return the target for each of some points of a site. Those that are new are numbered, and wait their turn."""
        hashes, which = np.unique(hashes_of(known, rows), return_inverse=True)
        sample = np.empty(hashes.size, np.intp)
        sample[which] = np.arange(rows)
        targets = self._numbers[site].find(hashes)
        new = np.flatnonzero(targets == UNKNOWN)
        if site in self._known.numbers:
            solved = self._known.numbers[site].find(hashes[new])
            targets[new] = -1 - len(_ENDINGS) - solved
            new = new[solved == UNKNOWN]
        if new.size:
            targets[new] = self._add(site, hashes[new], {name: taken(own, sample[new]) for name, own in known.items()})
        return targets.take(which)

    def _add(self, site: str, hashes: Hashes, known: Named) -> Index:
        lot = Lot(site, np.arange(self._nodes, self._nodes + hashes.size), known)
        self._nodes += hashes.size
        self._numbers[site].add(hashes, lot.nodes)
        self._waiting[site].append(lot)
        self._lots.append(lot)
        budget.spend(hashes.size * budget.PYTHON_STEP)
        if site == START:
            self._refuse_a_growing_stat(lot)
        else:
            self._decisions += hashes.size
        if max(self._decisions, self._nodes - self._decisions) > MOST_POINTS:
            raise self._too_large(f"it has over {MOST_POINTS:,} points of decision")
        return lot.nodes

    def _refuse_a_growing_stat(self, lot: Lot) -> None:
        for name, value in lot.known.items():
            if name not in (*FIGHTERS, ROUNDS_LEFT, named(A, WOUNDS), named(B, WOUNDS)):
                self._values_taken[name].update(np.unique(values.raw(value)).tolist())
                if len(self._values_taken[name]) > MOST_VALUES:
                    raise TooManyChoices(f"{designers_name(name)} takes over {MOST_VALUES:,} values in it")

    def _too_large(self, limit: str) -> TooManyChoices:
        """Return the error for a game that is past a limit. It names the value that varies the most."""
        spans: dict[str, set[int]] = defaultdict(set)
        for lot in self._lots:
            for name, value in lot.known.items():
                if name not in FIGHTERS:
                    spans[designers_name(name)].update(np.unique(values.raw(value)).tolist())
        widest = max(spans, key=lambda name: len(spans[name]))
        return TooManyChoices(f"{limit}, as {widest} takes {len(spans[widest]):,} values or more")

    def _with_the_given(self, known: Named) -> Named:
        return {**self.rules.given(*(known[name] for name in FIGHTERS)), **known}

    def _offers(self, lot: Lot) -> tuple[Offer, Offer]:
        decision, given = self.rules.sites[lot.site].decide, self._with_the_given(lot.known)
        plannings = decision.plannings if decision else {}
        a, b = (plans.offer(plannings.get(side), given, lot.nodes.size, self._catalogue) for side in (A, B))
        return a, b

    def _play(self, site: Site, known: Named, chosen: tuple[Index, Index]) -> tuple[Index, NDArray[np.int32], Chances]:
        """Play on from some cells, in which each side has `chosen` a plan. Return their edges' counts and the edges."""
        given = dict(self._with_the_given(known))
        codes = np.array([plans.code_of(plan) for plan in self._catalogue.states])
        for side, planning in site.decide.plannings.items() if site.decide else ():
            given[planning.name] = values.of(codes[chosen[side]])
        cells = _ToTheNextPoint(given, chosen[A].size, self._ledger, self)
        try:
            cells.run(site.rest)
            cells.end_the_exchange()
        except NoRowsLeft:
            pass
        cell, target, chance = map(np.concatenate, zip(*cells.edges, strict=True))
        self._edges += cell.size
        if self._edges > MOST_EDGES:
            raise self._too_large(f"its points of decision lead to each other in over {MOST_EDGES:,} ways")
        order = np.argsort(cell, kind="stable")
        return np.bincount(cell), target[order].astype(np.int32), chance[order]

    def _expand(self, lot: Lot) -> _Expanded:
        a, b = self._offers(lot)
        cell_counts = a.counts * b.counts
        if self._edges + cell_counts.sum(dtype=np.int64) > MOST_EDGES:
            raise self._too_large(f"its choices can be made in over {MOST_EDGES:,} ways")
        point, place = runs(np.zeros(lot.nodes.size, np.intp), cell_counts)
        row, column = np.divmod(place, b.counts[point])
        a_plans, b_plans = a.plans[starts_of(a.counts)[point] + row], b.plans[starts_of(b.counts)[point] + column]
        parts = []
        for first in range(0, point.size, _CELLS_AT_ONCE):
            some = slice(first, first + _CELLS_AT_ONCE)
            known = {name: taken(value, point[some]) for name, value in lot.known.items()}
            parts.append(self._play(self.rules.sites[lot.site], known, (a_plans[some], b_plans[some])))
        return _Expanded(lot, (a, b), *map(np.concatenate, zip(*parts, strict=True)))

    def _expansions(self) -> Iterator[_Expanded]:
        in_one_exchange = 0
        while self._waiting:
            site = next(iter(self._waiting))
            lots = self._waiting.pop(site)
            known = end_to_end([(lot.known, lot.nodes.size) for lot in lots])
            in_one_exchange = 0 if site == START else in_one_exchange + 1
            if in_one_exchange > MOST_LOOPS + len(self.rules.sites):
                decision = self.rules.sites[site].decide
                a, b = (values.bounds(known[name])[0] for name in FIGHTERS)
                self.rules.refuse(Fault(ENDLESS_LOOP, decision.place if decision else Where()), a, b)
            yield self._expand(Lot(site, np.concatenate([lot.nodes for lot in lots]), known))

    def _targets_and_endings(self, parts: list[_Expanded], renumbered: Index) -> tuple[Index, Values]:
        """Return each edge's target in the graph, and the values of the endings that some edge leads to.

        While exploring, ending k is the target -1 - k. In the graph, the endings are numbered on from the nodes.
        """
        found = np.concatenate([part.target for part in parts])
        is_ending = found < 0
        reached, which_ending = np.unique(-1 - found[is_ending], return_inverse=True)
        target = renumbered.take(found, mode="clip")
        target[is_ending] = self._nodes + which_ending
        return target, np.concatenate([_ENDINGS, self._known.values])[reached]

    def _groups(self, lots: list[Lot]) -> Index:
        """Return each node's group, which is its state: the values that last from one exchange to the next.

        Play seldom comes back to a state that it has left, and the solver is quickest with such groups.
        """
        states = [
            hashes_of({name: lot.known.get(name, 0) for name in self.rules.lasting}, lot.nodes.size) for lot in lots
        ]
        _, group = np.unique(np.concatenate(states), return_inverse=True)
        return group

    def explore(self) -> Explored:
        """Return the graph of every point of a fight that can follow from those reached so far.

        Points are expanded a lot at a time. Each lot gives one part of the graph: the two players' options at its
        points, and the edges that each pair of options leads to.
        """
        parts = list(self._expansions())
        lots = [part.lot for part in parts]

        # The graph has its nodes in the order in which they were expanded, so the points are numbered afresh.
        renumbered = np.argsort(np.concatenate([lot.nodes for lot in lots]))
        for numbers in self._numbers.values():
            numbers.numbers = renumbered[numbers.numbers]
        target, endings = self._targets_and_endings(parts, renumbered)

        # Join the parts. At each point A picks a row, and B a column.
        a = _joined([part.offers[A] for part in parts])
        b = _joined([part.offers[B] for part in parts])
        graph = GameGraph(
            row_counts=a.counts,
            column_counts=b.counts,
            opens_a_round=np.repeat([lot.site == START for lot in lots], [lot.nodes.size for lot in lots]),
            group=self._groups(lots),
            edge_counts=np.concatenate([part.edge_counts for part in parts]),
            target=target,
            chance=np.concatenate([part.chance for part in parts]),
            endings=endings,
        )
        renumbered_lots = [lot._replace(nodes=renumbered[lot.nodes]) for lot in lots]
        return Explored(graph, (a.plans, b.plans), renumbered_lots, self._numbers)
