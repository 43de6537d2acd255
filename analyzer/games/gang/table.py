"""The table of an exchange's outcomes, which is all that a gang fight knows of its mechanic.

A *status* is a kind of fighter in one state. His wounds are part of it only if the exchange sees them.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import Chances
from analyzer.errors import TooBig
from analyzer.games.gang.rules import Place
from analyzer.markov.graph import Index, Numbering, runs, starts_of
from analyzer.mechanics.protocol import Armed, Fault, Mechanic, Moment, joined, parted
from analyzer.model.matchups import A, AnyTerms, B

_CASES_AT_ONCE = 50_000
"""States times pairs of kinds, in one call to the mechanic."""
_MOST_LISTED = 60_000
"""Rows, in a table that is to list every one."""

Kinds = tuple[tuple[Armed, ...], tuple[Armed, ...]]
"""The numbers of each kind of fighter in gang A, and in gang B."""


class _Solved(NamedTuple):
    """Outcomes as the mechanic gives them. Each array is by outcome."""

    row: Index
    chance: Chances
    after: Wholes


class Rows(NamedTuple):
    """The outcomes of some pairs of statuses. Their order does not depend on how statuses came to be numbered."""

    row: Index
    """By outcome, ascending. `chance`, `status` and `lost` are by outcome too, the last two after the side."""
    chance: Chances
    status: Index
    lost: Wholes
    faults: dict[Fault, Chances]
    """By row."""


class Outcome(NamedTuple):
    """The first two are by side."""

    statuses: list[int]
    lost: list[int]
    chance: float


class OutcomeTable:
    def __init__(self, mechanic: Mechanic, terms: AnyTerms, kinds: Kinds, *, pooled: bool = False) -> None:
        """A `pooled` table is for many gangs, which all draw on the same kinds and may be either side.

        Its two sides share their statuses, and a kind has none until he is `enlisted`.
        """
        self.exchange = mechanic.exchange(terms, kinds[A] if pooled else [*kinds[A], *kinds[B]])
        self.offsets = 0, 0 if pooled else len(kinds[A])
        """By side, the number in `exchange` of its kind 0."""
        self.starts = [self.exchange.starts(side)[self.offsets[side] :][: len(kinds[side])] for side in (A, B)]
        """By side and kind: his wounds and the rest of his state."""
        self.statuses = [Numbering[tuple[int, ...]]() for _ in (A, B)]
        """By side: kind, wounds and the rest of the state. Unless it is pooled, status k is kind k as he starts."""
        self.stand_ins = self.exchange.stand_ins() if pooled else np.arange(max(map(len, kinds)))
        """By kind, the one whose statuses he has. Only a pooled table, which counts no falls, shares them."""
        if pooled:
            self.statuses[B] = self.statuses[A]
        else:
            for side, starts in enumerate(self.starts):
                self.enlisted(side, np.arange(len(starts)), starts)
        self._as_arrays = [np.array(own.states, np.int64) for own in self.statuses]
        self._listed: dict[tuple[Moment, int, int], list[Outcome]] = {}
        self.faults: dict[tuple[Moment, int, int], tuple[Fault, float]] = {}
        """For the listed rows that have one: the likeliest, and the chance of any."""

    def enlisted(self, side: int, kinds: Index, starts: Wholes) -> Index:
        """Return the statuses of some kinds as a fight begins. `starts` has the state of every kind."""
        return self.statuses[side].of(map(tuple, np.column_stack([self.stand_ins[kinds], starts[kinds]]).tolist()))

    def moment(self, start: str, number: int, place: Place) -> Moment:
        """Return the moment of an exchange in the round of this number, without the facts that change nothing."""
        return self.exchange.simplest(Moment.of(start, number, *place))

    def status_array(self, side: int) -> Wholes:
        """Return a row for each status so far."""
        known, statuses = self._as_arrays[side], self.statuses[side].states
        if len(known) < len(statuses):
            new = np.array(statuses[len(known) :], np.int64)
            self._as_arrays[side] = np.concatenate([known.reshape(-1, new.shape[1]), new])
        return self._as_arrays[side]

    def kind(self, side: int, status: int) -> int:
        return self.statuses[side].states[status][0]

    def status(self, side: int, kind: int, state: list[int]) -> int:
        """Return the status of a fighter whose wounds and other state are these."""
        wounds = state[0] if self.exchange.sees_wounds else int(self.starts[side][kind, 0])
        return self.statuses[side][kind, wounds, *state[1:]]

    def _solved_together(
        self, now: Moment, rows: Index, a: Index, b: Index, states: Wholes, faults: dict[Fault, Chances]
    ) -> _Solved:
        """Solve some rows in one call, which takes each of their distinct states with each distinct pair of kinds."""
        pairs, distinct = grouped([a, b], rows.size), grouped(states.T, rows.size)
        solver = self.exchange.solver(a[pairs.sample], b[pairs.sample])
        found = solver(states[distinct.sample], now, False)
        for fault, chances in found.faults.items():
            faults[fault][rows] = chances[distinct.which, pairs.which]

        sizes = np.bincount(found.source, minlength=distinct.sample.size)
        row, outcome = runs(starts_of(sizes)[distinct.which], sizes[distinct.which])
        chance = found.chance[outcome, pairs.which[row]]
        possible = chance > 0
        return _Solved(rows[row[possible]], chance[possible], found.after[outcome[possible]])

    def _solved(self, now: Moment, before: list[Wholes], faults: dict[Fault, Chances]) -> Iterator[_Solved]:
        """Solve the rows whose statuses are `before`, in parts that are each small enough for one call."""
        a = before[A][:, 0].astype(np.intp)
        b = before[B][:, 0].astype(np.intp) + self.offsets[B]
        states = joined(before[A][:, 1:], before[B][:, 1:])
        for family in grouped(self.exchange.families(a, b), a.size).members():
            pair_count = grouped([a[family], b[family]], family.size).sample.size
            states_at_once = max(_CASES_AT_ONCE // pair_count, 1)
            state_number = grouped(states[family].T, family.size).which
            for part in grouped([state_number // states_at_once], family.size).members():
                rows = family[part]
                yield self._solved_together(now, rows, a[rows], b[rows], states[rows], faults)

    def _following(self, before: Wholes, after: Wholes) -> tuple[Wholes, Wholes]:
        """Return the wounds that one fighter loses in each outcome, and his next status, from his state `after` it."""
        kind, wounds = before[:, 0], before[:, 1]
        lost = np.minimum(wounds - after[:, 0], wounds)
        status = np.column_stack([kind, after])
        if not self.exchange.sees_wounds:
            status[:, 1] = wounds
        # The state of one who is out does not matter, so he keeps his old status and no new one is made.
        return lost, np.where((lost < wounds)[:, None], status, before)

    def _numbered(self, side: int, statuses: Wholes) -> Index:
        distinct = grouped(statuses.T, len(statuses))
        return self.statuses[side].of(map(tuple, statuses[distinct.sample].tolist()))[distinct.which]

    def rows(self, now: Moment, a: Index, b: Index) -> Rows:
        """Work out the outcomes of A's status `a[k]` against B's `b[k]`, for each k."""
        before = [self.status_array(side)[own] for side, own in enumerate((a, b))]
        faults: dict[Fault, Chances] = defaultdict(lambda: np.zeros(a.size))
        row, chance, after = map(np.concatenate, zip(*self._solved(now, before, faults), strict=True))
        a_after, b_after = parted(after)
        a_lost, a_next = self._following(before[A][row], a_after)
        b_lost, b_next = self._following(before[B][row], b_after)

        # Outcomes of one row that come to the same are joined.
        kept, which = grouped([row, a_lost, b_lost, *a_next.T, *b_next.T], row.size)
        statuses = np.array([self._numbered(A, a_next[kept]), self._numbered(B, b_next[kept])])
        lost = np.array([a_lost[kept], b_lost[kept]])
        return Rows(row[kept], np.bincount(which, chance).astype(float), statuses, lost, faults)

    def refuse(self, fault: Fault, a: int, b: int, chance: float) -> None:
        fighters = np.array([self.kind(A, a)]), np.array([self.kind(B, b) + self.offsets[B]])
        self.exchange.refuse(fault, *fighters, np.array([chance]))

    def _list(self, now: Moment, pairs: list[tuple[int, int]]) -> None:
        found = self.rows(now, *np.array(pairs, np.intp).T)
        lists = [self._listed.setdefault((now, *pair), []) for pair in pairs]
        outcomes = map(Outcome, found.status.T.tolist(), found.lost.T.tolist(), found.chance.tolist())
        for row, outcome in zip(found.row.tolist(), outcomes, strict=True):
            lists[row].append(outcome)
        for fault, chances in found.faults.items():
            self.faults |= {(now, *pairs[row]): (fault, chances[row]) for row in np.flatnonzero(chances)}

    def outcomes(self, now: Moment, a: int, b: int) -> list[Outcome]:
        """Return one row, as plain numbers."""
        if (now, a, b) not in self._listed:
            self._list(now, [(a, b)])
        return self._listed[now, a, b]

    def possibilities(self) -> Hashable:
        """Return the outcomes of the rows that are listed so far, without their chances."""
        return tuple(
            (row, tuple((*outcome.statuses, *outcome.lost) for outcome in outcomes))
            for row, outcomes in self._listed.items()
        )

    def every_row(self, moments: Collection[Moment]) -> list[tuple[tuple[int, int], list[Outcome]]]:
        """Return the rows of these moments, for every two statuses that they can lead to, or raise TooBig."""
        while True:
            pairs = [(a, b) for a in range(len(self.statuses[A])) for b in range(len(self.statuses[B]))]
            missing = {now: [pair for pair in pairs if (now, *pair) not in self._listed] for now in moments}
            if not any(missing.values()):
                return [(pair, self._listed[now, *pair]) for now in moments for pair in pairs]
            for now, unlisted in missing.items():
                if unlisted:
                    self._list(now, unlisted)
            if len(self.statuses[A]) * len(self.statuses[B]) * len(moments) > _MOST_LISTED:
                raise TooBig(f"its fighters can meet in over {_MOST_LISTED:,} ways")
