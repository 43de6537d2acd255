"""Simulating one matchup of gangs, with all that its odds count: rounds, losses, routs and who felled whom."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.games.gang import kept, rules
from analyzer.games.gang.ranks import Tokens
from analyzer.games.gang.sides import Fight, gang_rules
from analyzer.games.gang.simulate import NOBODY, Fights, Flags, Simulation, most_at_once
from analyzer.games.gang.table import OutcomeTable
from analyzer.games.gang.tokens import Exchanges
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.columns import Counts
from analyzer.model.matchups import A, B


class _Tally:
    def __init__(self, fight: Fight, exchanges: Exchanges, *, with_fates: bool) -> None:
        self._exchanges, self._with_fates = exchanges, with_fates
        self._rounds: list[list[int]] = []
        """By round and winner."""
        self._left = [np.zeros((2, side.size + 1), np.int64) for side in (fight.a, fight.b)]
        """By side, whether it won, and how many of it stood at the end."""
        self._routs = [0, 0]
        self._falls = np.zeros((2, exchanges.room[A] * exchanges.room[B]), np.int64)
        """By the side of the one who fell, and the pair of statuses in that exchange."""

    def exchanges(self, pairs: NDArray[np.unsignedinteger], following: Sequence[Tokens]) -> None:
        if not self._with_fates:
            return
        for falls, tokens in zip(self._falls, following, strict=True):
            np.add.at(falls, pairs.compress(tokens == 0), 1)

    def endings(self, winner: int, ended: Flags, number: int, fights: Fights, *, rout: bool = False) -> None:
        (over,) = ended.nonzero()
        self._rounds += [[0, 0, 0] for _ in range(len(self._rounds), number + 1)]
        self._rounds[number][winner] += over.size
        if rout:
            self._routs[winner] += over.size
        for side, left in enumerate(self._left):
            if rout or side == winner:
                standing = fights.lines[side].standing.take(over)
                left[int(side == winner)] += np.bincount(standing, minlength=left.shape[1])
            else:
                left[0, 0] += over.size

    def counts(self, trials: int) -> Counts:
        rounds, table = np.array(self._rounds, np.int64).T, self._exchanges.table
        falls = self._falls.reshape(2, *self._exchanges.room)
        events = {"undecided": trials - int(rounds[:NOBODY].sum()), "both_fall": int(rounds[NOBODY].sum())}
        histograms = {"both_rounds": rounds[NOBODY]}
        for side, name in enumerate("ab"):
            events[f"{name}_victory"], events[f"{name}_rout"] = int(rounds[side].sum()), self._routs[side]
            histograms[f"{name}_rounds"], histograms[f"{name}_left"] = rounds[side], self._left[side][1]
            histograms[f"{name}_losses"] = self._left[side].sum(0)[::-1]
            kinds = [kind for kind, *_ in table.statuses[side].states][: self._exchanges.room[side]]
            for fate, fallen in (("falls", side), ("knockouts", 1 - side)):
                by_status = falls[fallen].sum(axis=1 - side)[: len(kinds)]
                histograms[f"{name}_{fate}"] = np.bincount(kinds, by_status).astype(np.int64)
        return Counts(events, histograms)


def _counts(fight: Fight, exchanges: Exchanges, rng: np.random.Generator, trials: int, *, with_fates: bool) -> Counts:
    in_play = np.arange(len(fight.a.kinds)), np.arange(len(fight.b.kinds))
    fresh = [exchanges.fresh(side, in_play[side], exchanges.table.starts[side]) for side in (A, B)]
    lines = [fresh[side].take(fight.sides[side].line)[:, None] for side in (A, B)]
    morale = [[rules.morale(gang.size, gang.nerve, gang_rules(fight.terms))] for gang in fight.sides]
    tally = _Tally(fight, exchanges, with_fates=with_fates)
    simulation = Simulation(fight.terms, exchanges, morale, tally, rng)
    at_once = most_at_once(fight.a.size + fight.b.size)
    for done in range(0, trials, at_once):
        fights = simulation.lined_up(lines, in_play, np.array([min(at_once, trials - done)]))
        if simulation.open(fights):
            simulation.finish(fights)
    return tally.counts(trials)


def simulate(mechanic: Mechanic, fight: Fight, rng: np.random.Generator, trials: int, *, with_fates: bool) -> Counts:
    kinds = fight.a.kinds, fight.b.kinds
    exchanges = kept.exchanges((mechanic, fight.terms, kinds), lambda: OutcomeTable(mechanic, fight.terms, kinds))
    return kept.until_it_fits(lambda: _counts(fight, exchanges, rng, trials, with_fates=with_fates), rng)
