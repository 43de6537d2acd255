"""The table of an exchange's outcomes, which is all that a gang fight knows of its mechanic.

A *status* is a kind of fighter in one state. His wounds are part of it only if the exchange sees them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import Chances
from analyzer.errors import TooBig
from analyzer.markov.graph import Index, Numbering, runs
from analyzer.mechanics.protocol import Mechanic, Situation, joined, parted
from analyzer.model.matchups import A, AnyTerms, B

_CASES_AT_ONCE = 50_000
"""States times pairs of kinds, in one call to the mechanic."""
_MOST_LISTED = 60_000
"""Rows, in a table that is to list every one."""


class Rows(NamedTuple):
    """The outcomes of some pairs of statuses. Their order does not depend on how statuses came to be numbered."""

    row: Index
    """By outcome, ascending. `chance`, `status` and `lost` are by outcome too, the last two after the side."""
    chance: Chances
    status: Index
    lost: Wholes
    faults: dict[str, Chances]
    """By row."""


class Outcome(NamedTuple):
    """The first two are by side."""

    statuses: list[int]
    lost: list[int]
    chance: float


class OutcomeTable:
    def __init__(self, mechanic: Mechanic, terms: AnyTerms, kinds: tuple[tuple[Any, ...], tuple[Any, ...]]) -> None:
        self.exchange = mechanic.exchange(terms, [*kinds[A], *kinds[B]])
        self.offsets = 0, len(kinds[A])
        """By side, the number in `exchange` of its kind 0."""
        self.starts = [self.exchange.starts(side)[self.offsets[side] :][: len(kinds[side])] for side in (A, B)]
        """By side and kind: his wounds and the rest of his state."""
        self.statuses = [Numbering((kind, *start) for kind, start in enumerate(own.tolist())) for own in self.starts]
        """By side: kind, wounds and the rest of the state. Status k is kind k as he starts."""
        self._listed: dict[tuple[Situation, int, int], list[Outcome]] = {}
        self.faults: dict[tuple[Situation, int, int], tuple[str, float]] = {}
        """For the listed rows that have one: the likeliest, and the chance of any."""

    def kind(self, side: int, status: int) -> int:
        return self.statuses[side].states[status][0]

    def status(self, side: int, kind: int, state: list[int]) -> int:
        """Of a fighter whose wounds and other state are these."""
        wounds = state[0] if self.exchange.sees_wounds else int(self.starts[side][kind, 0])
        return self.statuses[side][kind, wounds, *state[1:]]

    def _solved(self, now: Situation, a: Wholes, b: Wholes, faults: dict[str, Chances]) -> Iterator[tuple[Any, ...]]:
        """In parts: each outcome's row, its chance and the state that follows. `a` and `b` are the rows' statuses."""
        fighters, states = (
            (a[:, 0].astype(np.intp), b[:, 0].astype(np.intp) + self.offsets[B]),
            joined(a[:, 1:], b[:, 1:]),
        )
        for family in grouped(self.exchange.families(*fighters), len(a)).members():
            state_of = grouped(states[family].T, family.size).which
            at_once = max(_CASES_AT_ONCE // grouped((own[family] for own in fighters), family.size).sample.size, 1)
            for part in grouped([state_of // at_once], family.size).members():
                rows = family[part]
                pairs, distinct = (
                    grouped((own[rows] for own in fighters), rows.size),
                    grouped([state_of[part]], rows.size),
                )
                solver = self.exchange.solver(*(own[rows[pairs.sample]] for own in fighters))
                found = solver(states[rows[distinct.sample]], now, False)
                sizes = np.bincount(found.source, minlength=distinct.sample.size)
                row, outcome = runs((np.cumsum(sizes) - sizes)[distinct.which], sizes[distinct.which])
                chance = found.chance[outcome, pairs.which[row]]
                for fault, chances in found.faults.items():
                    faults[fault][rows] = chances[distinct.which, pairs.which]
                yield rows[row[chance > 0]], chance[chance > 0], found.after[outcome[chance > 0]]

    def rows(self, now: Situation, a: Index, b: Index) -> Rows:
        before = [np.array(self.statuses[side].states, np.int64)[own] for side, own in enumerate((a, b))]
        faults: dict[str, Chances] = defaultdict(lambda: np.zeros(a.size))
        row, chance, states = map(np.concatenate, zip(*self._solved(now, before[A], before[B], faults), strict=True))
        following, lost = [], []
        for was, after in zip((own[row] for own in before), parted(states), strict=True):
            lost.append(np.minimum(was[:, 1] - after[:, 0], was[:, 1]))
            after[:, 0] = after[:, 0] if self.exchange.sees_wounds else was[:, 1]
            # The state of one who is out does not matter.
            following.append(np.where(lost[-1][:, None] < was[:, 1:2], np.column_stack([was[:, 0], after]), was))
        sample, which = grouped([row, *lost, *following[A].T, *following[B].T], row.size)
        statuses = []
        for numbering, own in zip(self.statuses, following, strict=True):
            distinct = grouped(own[sample].T, sample.size)
            statuses.append(numbering.of(map(tuple, own[sample[distinct.sample]].tolist()))[distinct.which])
        return Rows(
            row[sample], np.bincount(which, chance).astype(float), np.array(statuses), np.array(lost)[:, sample], faults
        )

    def refuse(self, fault: str, a: int, b: int, chance: float) -> None:
        fighters = np.array([self.kind(A, a)]), np.array([self.kind(B, b) + self.offsets[B]])
        self.exchange.refuse(fault, *fighters, np.array([chance]))

    def _list(self, now: Situation, pairs: list[tuple[int, int]]) -> None:
        found = self.rows(now, *np.array(pairs, np.intp).T)
        lists = [self._listed.setdefault((now, *pair), []) for pair in pairs]
        outcomes = map(Outcome, found.status.T.tolist(), found.lost.T.tolist(), found.chance.tolist())
        for row, outcome in zip(found.row.tolist(), outcomes, strict=True):
            lists[row].append(outcome)
        for fault, chances in found.faults.items():
            self.faults |= {(now, *pairs[row]): (fault, chances[row]) for row in np.flatnonzero(chances)}

    def outcomes(self, now: Situation, a: int, b: int) -> list[Outcome]:
        """One row, as plain numbers."""
        if (now, a, b) not in self._listed:
            self._list(now, [(a, b)])
        return self._listed[now, a, b]

    def every_row(self, situations: Collection[Situation]) -> list[tuple[tuple[int, int], list[Outcome]]]:
        """In these situations, for every two statuses that they can lead to. There may be TooBig a number."""
        while True:
            pairs = [(a, b) for a in range(len(self.statuses[A])) for b in range(len(self.statuses[B]))]
            missing = {now: [pair for pair in pairs if (now, *pair) not in self._listed] for now in situations}
            if not any(missing.values()):
                return [(pair, self._listed[now, *pair]) for now in situations for pair in pairs]
            for now in filter(missing.__getitem__, situations):
                self._list(now, missing[now])
            if len(self.statuses[A]) * len(self.statuses[B]) * len(situations) > _MOST_LISTED:
                raise TooBig(f"its fighters can meet in over {_MOST_LISTED:,} ways")
