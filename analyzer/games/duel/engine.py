"""The engine of duels, under any mechanic."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import Groups, grouped
from analyzer.games.course import Course
from analyzer.games.duel import course, narrate, simulate, solve
from analyzer.games.duel.rules import fight_of, watched_fight
from analyzer.games.engine import Engine
from analyzer.mechanics.protocol import OUTNUMBER, Mechanic
from analyzer.model.columns import VERDICT, Column, Counts, Histograms
from analyzer.model.matchups import AnyBatch, AnyMatchup

_WORTH_A_CHAIN = 32
"""Listing the states of a long fight takes as long as solving some ten duels over them, so this many go together."""


class DuelEngine(Engine):
    solves_in_batches = True

    def __init__(self, mechanic: Mechanic, columns: Sequence[Column]) -> None:
        self._mechanic = mechanic
        self._column_names = [column.name for column in columns]

    def identity(self, matchup: AnyMatchup) -> str:
        terms, a, b = matchup
        start = f"{terms.start} {terms.rules_in('gang')}" if terms.start == OUTNUMBER else terms.start
        return f"duel {self._mechanic.identity(terms)} {start} {terms.max_rounds} {a} {b}"

    def stream_key(self, matchup: AnyMatchup) -> str:
        fight = fight_of(self._mechanic, matchup)
        return f"duel {fight.start.tolist()} {fight.fingerprint}"

    def same_fights(self, batch: AnyBatch) -> Groups | None:
        kinds = self._mechanic.kinds(batch.terms, batch.sides) if len(batch) > 1 else None
        if kinds is None:
            return None
        kind, twins = kinds
        return grouped([kind[batch.a], kind[batch.b], twins[batch.a], twins[batch.b]], len(batch))

    def solved_at_once(self, batch: AnyBatch) -> int:
        most_wounds: int = max(side.wounds for side in batch.sides)
        wound_pairs = most_wounds**2
        sharing_a_chain = min(_WORTH_A_CHAIN, solve.CELLS_AT_ONCE // wound_pairs)
        return max(self._mechanic.wound_pairs_at_once // wound_pairs, sharing_a_chain, 1)

    def exact(self, batch: AnyBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        names = list(VERDICT) if verdict_only else self._column_names
        return solve.solve(self._mechanic, batch, names, verdict_only=verdict_only)

    def exact_histograms(self, matchup: AnyMatchup) -> Histograms:
        return solve.histograms(fight_of(self._mechanic, matchup))

    def simulate(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Counts:
        return simulate.simulate(fight_of(self._mechanic, matchup), stream, trials)

    def narrate(self, matchup: AnyMatchup, stream: np.random.Generator) -> list[str]:
        return narrate.narrate(fight_of(self._mechanic, matchup), stream)

    def course(self, matchup: AnyMatchup) -> Course:
        return course.solved(watched_fight(self._mechanic, matchup))

    def simulated_course(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Course:
        return course.simulated(watched_fight(self._mechanic, matchup, marking=True), stream, trials)
