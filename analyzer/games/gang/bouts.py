"""The scores of many different gangs against each other, from one run of the simulator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Wholes
from analyzer.games.gang import kept, rules
from analyzer.games.gang.ranks import Tokens
from analyzer.games.gang.sides import gang_rules
from analyzer.games.gang.simulate import Fights, Flags, Simulation
from analyzer.games.gang.table import OutcomeTable
from analyzer.games.gang.tokens import Exchanges
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import FAIR, Armed, Mechanic
from analyzer.model.matchups import A, AnyTerms, B

EMPTY = -1
"""In a line, a place beyond its last fighter."""


@dataclass(frozen=True, eq=False)
class Pool:
    """Every kind of fighter that some gangs may have, and the terms on which they fight. Their start does not count."""

    mechanic: Mechanic
    terms: AnyTerms
    kinds: tuple[Armed, ...]
    _starts: dict[str, list[Wholes]] = field(default_factory=dict, repr=False)

    @cached_property
    def identity(self) -> str:
        """Two pools with the same identity give the same fights."""
        terms = self.terms
        return f"bouts {self.mechanic.identity(terms)} {gang_rules(terms)} {terms.max_rounds} {self.kinds}"

    def on(self, start: str) -> AnyTerms:
        return replace(self.terms, start=start)

    def starts(self, start: str) -> list[Wholes]:
        """Return, by side and kind, his state as a fight with this start begins."""
        if start not in self._starts:
            exchange = self.mechanic.exchange(self.on(start), self.kinds)
            self._starts[start] = [exchange.starts(side) for side in (A, B)]
        return self._starts[start]

    def new_table(self) -> OutcomeTable:
        return OutcomeTable(self.mechanic, self.on(FAIR), (self.kinds, self.kinds), pooled=True)


class Gangs(NamedTuple):
    """One side of each of some bouts."""

    lines: Index
    """By (bout, place), the kind who stands there, or EMPTY."""
    nerve: Index

    def only(self, bouts: Index | slice) -> "Gangs":
        return Gangs(self.lines[bouts], self.nerve[bouts])

    @property
    def sizes(self) -> Index:
        sizes: Index = np.count_nonzero(self.lines != EMPTY, axis=1)
        return sizes


class Opening(NamedTuple):
    """How a bout's fight begins."""

    start: str
    turned: bool = False
    """Whether the second gang is A."""


class _Victories:
    """By winner (A, B or nobody) and bout."""

    def __init__(self, bouts: int) -> None:
        self.counts = np.zeros((3, bouts), np.int64)

    def exchanges(self, pairs: NDArray[np.unsignedinteger], following: Sequence[Tokens]) -> None:
        return

    def endings(self, winner: int, ended: Flags, number: int, fights: Fights, *, rout: bool = False) -> None:
        self.counts[winner] += np.bincount(fights.bout[ended], minlength=self.counts.shape[1])


class _Run:
    """Fights of any opening differ only until round 1 is over. After it they are played together."""

    def __init__(self, pool: Pool, exchanges: Exchanges, gangs: Sequence[Gangs], rng: np.random.Generator) -> None:
        self._pool, self._exchanges, self._gangs, self._rng = pool, exchanges, gangs, rng
        schedule = gang_rules(pool.terms)
        self._morale = [
            [
                rules.morale(size, nerve, schedule)
                for size, nerve in zip(own.sizes.tolist(), own.nerve.tolist(), strict=True)
            ]
            for own in gangs
        ]
        self._tallies = {turned: _Victories(len(gangs[0].lines)) for turned in (False, True)}

    def _simulation(self, opening: Opening) -> Simulation:
        morale = self._morale[::-1] if opening.turned else self._morale
        return Simulation(
            self._pool.on(opening.start), self._exchanges, morale, self._tallies[opening.turned], self._rng
        )

    def _first_tokens(self, side: int, lines: Index, kinds: Index, start: str) -> Tokens:
        """Return the tokens by (place, bout). A kind who is not among the `kinds` gets none."""
        fresh = self._exchanges.fresh(side, kinds, self._pool.starts(start)[side])
        by_kind = np.zeros(len(self._pool.kinds) + 1, fresh.dtype)  # The last is for EMPTY.
        by_kind[kinds] = fresh
        return by_kind[lines.T]

    def _opened(self, opening: Opening, sizes: Index) -> Fights | None:
        """Play the first rounds of so many fights of each bout, and return the fights unless all are over."""
        a, b = self._gangs[::-1] if opening.turned else self._gangs
        a_kinds, b_kinds = (np.setdiff1d(own.lines[sizes > 0], EMPTY) for own in (a, b))
        lines = [
            self._first_tokens(A, a.lines, a_kinds, opening.start),
            self._first_tokens(B, b.lines, b_kinds, opening.start),
        ]
        simulation = self._simulation(opening)
        fights = simulation.lined_up(lines, (a_kinds, b_kinds), sizes)
        return fights if simulation.open(fights) else None

    def victories(self, fights: Mapping[Opening, Index]) -> Wholes:
        sides_are_alike = self._pool.mechanic.even_handed(self._pool.on(FAIR))
        going_on: dict[bool, list[Fights]] = {}
        for opening, sizes in fights.items():
            opened = self._opened(opening, sizes) if sizes.any() else None
            if opened is None:
                continue
            turned = opening.turned
            if turned and sides_are_alike:  # With the first gang as A again, they need no rows of their own.
                opened.lines, opened.in_play, turned = opened.lines[::-1], opened.in_play[::-1], False
            going_on.setdefault(turned, []).append(opened)
        for turned, parts in going_on.items():
            self._simulation(Opening(FAIR, turned)).finish(Fights.side_by_side(parts))
        victories: Wholes = self._tallies[False].counts[[A, B]] + self._tallies[True].counts[[B, A]]
        return victories


def victories(pool: Pool, gangs: Sequence[Gangs], fights: Mapping[Opening, Index], rng: np.random.Generator) -> Wholes:
    """Return the victories of the first gang and of the second, by bout. `fights` has how many each bout gets."""
    exchanges = kept.exchanges(pool.identity, pool.new_table)
    return kept.until_it_fits(lambda: _Run(pool, exchanges, gangs, rng).victories(fights), rng)
