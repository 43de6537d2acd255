"""The odds of one matchup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from analyzer.errors import OverBudget, TooBig
from analyzer.questions.endings import Endings
from analyzer.study import finding, grids, streams
from analyzer.study.effort import Effort
from analyzer.study.finding import Findings
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

_STORY_CHUNK = 2**40
"""A chunk number that no simulation reaches."""

Row = Mapping[str, Any]
"""The columns of some odds by name: the figures, their intervals, and the fighters' names and the method."""


@dataclass(frozen=True)
class MatchupOdds:
    row: Row
    endings: Endings
    exact_row: Row | None
    """Beside a simulation, the exact figures, if they were asked for and quick to find."""
    solvable: bool
    """It is false if they were asked for, and the matchup is past the solver's limits."""
    story: Sequence[str]
    """One fight told in full, if that was asked for."""


def _row(sweep: Sweep, found: Findings, effort: Effort) -> Row:
    columns = grids.columns_of(sweep, found, effort)
    return {name: value.item() if isinstance(value, np.ndarray) else value for name, value in columns.items()}


def _endings(sweep: Sweep, found: Findings, row: Row) -> Endings:
    game, matchup, trials = sweep.book.game, sweep.first_matchup, row["trials"]
    left = game.mean_columns.get("a_left")
    simulated = {name: fights / trials for name, fights in found.histograms.items()} if trials else None
    return Endings(
        chances={column.name: row[column.name] for column in game.chance_columns},
        is_exact=not trials,
        unit=left.unit if left else "fighters",
        teams=matchup.sides if game.member_game else (),
        source=partial(game.engine.exact_histograms, matchup) if simulated is None else simulated,
    )


def one_fight(sweep: Sweep, seed: int) -> list[str]:
    """Return one fight, told roll by roll."""
    engine, matchup = sweep.book.game.engine, sweep.first_matchup
    return engine.narrate(matchup, streams.stream(seed, engine.stream_key(matchup), _STORY_CHUNK))


def matchup_odds(
    sweep: Sweep, effort: Effort, runner: Runner, *, explain: bool, beside_exact: bool, cases: float = finding.QUICKLY
) -> MatchupOdds:
    """Find one matchup's odds. Exact figures stand beside the estimates only if they fit a budget of `cases`."""
    found = grids.find(sweep, effort, runner)
    row = _row(sweep, found, effort)
    exact_row, solvable = None, True
    if beside_exact and row["trials"]:
        try:
            solved = finding.solved_within(sweep.book.game, sweep.first_matchup, cases)
            exact_row = _row(sweep, solved, finding.EXACTLY)
        except TooBig as refusal:  # That need not spoil the simulation.
            solvable = isinstance(refusal, OverBudget)
    story = one_fight(sweep, effort.seed) if explain else ()
    return MatchupOdds(row, _endings(sweep, found, row), exact_row, solvable, story)
