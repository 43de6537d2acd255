"""The engine of gang fights, under any mechanic."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError
from analyzer.games.course import Course
from analyzer.games.engine import Engine
from analyzer.games.gang import narrate, rules, size, tally
from analyzer.games.gang.sides import Fight, gang_rules
from analyzer.games.gang.solve import Solution
from analyzer.games.gang.table import OutcomeTable
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.columns import VERDICT, Column, Counts, Histograms
from analyzer.model.matchups import AnyBatch


class GangEngine(Engine):
    can_be_slow_to_solve = True

    def __init__(self, mechanic: Mechanic, columns: Sequence[Column]) -> None:
        self._mechanic = mechanic
        self._column_names = [column.name for column in columns]

    def refuse_too_big(self, batch: AnyBatch, *, exact: bool) -> None:
        self._mechanic.check_gangs(batch.terms)
        for fight in batch:
            size.refuse_too_many_kinds(fight)
            if exact:
                size.refuse_too_many_line_ups(fight)

    def _table(self, fight: Fight) -> OutcomeTable:
        self._mechanic.check_gangs(fight.terms)
        return OutcomeTable(self._mechanic, fight.terms, (fight.a.kinds, fight.b.kinds))

    def identity(self, matchup: Fight) -> str:
        terms, schedule = matchup.terms, gang_rules(matchup.terms)
        gangs = [
            (side.kinds, side.line, rules.morale(side.size, side.nerve, schedule)) for side in (matchup.a, matchup.b)
        ]
        return f"gang {self._mechanic.identity(terms)} {schedule} {terms.start} {terms.max_rounds} {gangs}"

    def stream_key(self, matchup: Fight) -> str:
        a, b, exchange = matchup.a, matchup.b, self._table(matchup).exchange
        # These pairs are enough to take in every kind of both gangs.
        pairs = np.arange(max(len(a.kinds), len(b.kinds)))
        fingerprint = exchange.fingerprint(pairs % len(a.kinds), len(a.kinds) + pairs % len(b.kinds))
        return f"gang {a.line} {b.line} {[kind.wounds for kind in (*a.kinds, *b.kinds)]} {fingerprint}"

    def _solution(self, fight: Fight) -> Solution:
        return Solution(fight, self._table(fight))

    def exact(self, batch: AnyBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        names = VERDICT if verdict_only else self._column_names
        rows = (self._solution(fight).columns() for fight in batch)
        return np.array([[row[name] for name in names] for row in rows])

    def exact_histograms(self, matchup: Fight) -> Histograms:
        return self._solution(matchup).histograms()

    def simulate(self, matchup: Fight, stream: np.random.Generator, trials: int) -> Counts:
        return tally.simulate(self._mechanic, matchup, stream, trials, with_fates=True)

    def simulate_without_fates(self, matchup: Fight, stream: np.random.Generator, trials: int) -> Counts:
        return tally.simulate(self._mechanic, matchup, stream, trials, with_fates=False)

    def narrate(self, matchup: Fight, stream: np.random.Generator) -> list[str]:
        return narrate.narrate(matchup, self._table(matchup), stream)

    def course(self, matchup: Fight) -> Course:
        raise InputError("feel is about one fighter against one, so it takes no gang fight")
