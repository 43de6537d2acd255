"""The engine of brawls."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from analyzer.games.brawl import best, course, levels, narrate, rules, solve
from analyzer.games.brawl.graph import MOST_SITUATIONS
from analyzer.games.brawl.rules import BrawlBatch, Fight
from analyzer.games.brawl.simulate import Simulator
from analyzer.games.course import Course
from analyzer.games.engine import Engine
from analyzer.model.columns import VERDICT, Counts, Histograms


@lru_cache(maxsize=2)
def _simulator(fight: Fight) -> Simulator:
    return Simulator(best.as_played(fight), fight.terms.max_rounds)


class BrawlEngine(Engine):
    def refuse_too_big(self, batch: BrawlBatch, *, exact: bool) -> None:
        """Try the limits on the brawl with the most hit points, of those that will be solved."""
        hit_points = np.array([side.hp for side in batch.sides])
        is_solved = np.array([exact or side.plan is None for side in batch.sides])
        cells = hit_points[batch.a] * hit_points[batch.b] * (is_solved[batch.a] | is_solved[batch.b])
        if cells.size and cells.max() * MOST_SITUATIONS > levels.MOST_STATES:
            levels.solvable(batch[int(cells.argmax())])

    def identity(self, matchup: Fight) -> str:
        """Return all that the rules read. Initiative counts only through the chance of going first."""
        sides = [replace(side, initiative=0) for side in rules.as_they_meet(matchup)]
        return f"brawl {sides} {rules.chance_a_is_first(matchup)} {matchup.terms.rules} {matchup.terms.max_rounds}"

    def exact(self, batch: BrawlBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        names = VERDICT if verdict_only else [column.name for column in rules.COLUMNS]
        rows = (solve.columns(fight, verdict_only=verdict_only) for fight in batch)
        return np.array([[row.get(name, np.nan) for name in names] for row in rows])

    def exact_histograms(self, matchup: Fight) -> Histograms:
        return solve.histograms(matchup)

    def simulate(self, matchup: Fight, stream: np.random.Generator, trials: int) -> Counts:
        return _simulator(matchup).run(stream, trials)

    def narrate(self, matchup: Fight, stream: np.random.Generator) -> list[str]:
        return narrate.narrate(matchup, best.as_played(matchup), stream)

    def course(self, matchup: Fight) -> Course:
        return course.solved(matchup)
