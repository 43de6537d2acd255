"""Exact odds for many matchups."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from analyzer import budget
from analyzer.dice.arrays import Groups
from analyzer.dice.rounding import ROUNDING, settled
from analyzer.errors import OverBudget, TooBig
from analyzer.games.protocol import Game
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import AnyBatch
from analyzer.study.runner import Runner, Unit
from analyzer.study.streams import digest

Results = NDArray[np.float64]
"""Shape (matchups, columns)."""


def column_names(game: Game, *, verdict_only: bool) -> Sequence[str]:
    return VERDICT if verdict_only else [column.name for column in game.columns]


def _solve(game: Game, batch: AnyBatch, *, verdict_only: bool, strict: bool, cases: float) -> Results:
    """Solve a batch, within so many cases for each matchup. Unless it is `strict`, one that is too big gets NaN."""
    try:
        with budget.limit(cases * len(batch), OverBudget()):
            return game.engine.exact(batch, verdict_only=verdict_only)
    except TooBig:
        if len(batch) == 1 and strict:
            raise
    width = len(column_names(game, verdict_only=verdict_only))
    unsolved = np.full((len(batch), width), np.nan)
    if len(batch) == 1:
        return unsolved

    # Matchups may be too big only together. If the first is too big alone, the others are taken to be like it.
    solve_part = partial(_solve, game, verdict_only=verdict_only, strict=strict, cases=cases)
    first = solve_part(batch.part(0, 1))
    if np.isnan(first).all():
        return unsolved
    middle = (len(batch) + 1) // 2
    halves = batch.part(1, middle), batch.part(middle, len(batch))
    return np.concatenate([first, *(solve_part(half) for half in halves if len(half))])


def _identity(game: Game, batch: AnyBatch) -> str:
    if len(batch) == 1:
        return game.engine.identity(batch[0])
    return f"{game.engine.identity(batch[0])} {batch.sides} {digest(str([batch.a.tolist(), batch.b.tolist()]))}"


def _settle(game: Game, names: Sequence[str], table: Results) -> None:
    """In place, leave a chance of 1 only for what is certain, whatever floating point made of it.

    A small chance keeps its digits where one near 1 loses them. So a chance near 1 is in doubt if a rival has a chance
    too small to show in it. A verdict's rivals are the other verdicts. Any other's may be any column of its span.
    """
    columns = [column for column in game.chance_columns if column.name in names]
    for column in columns:
        number = names.index(column.name)
        rows = np.flatnonzero(table[:, number] > 1 - ROUNDING)
        if not rows.size:
            continue
        rivals = VERDICT if column.name in VERDICT else [other.name for other in columns if other.span == column.span]
        chances = table[rows[:, None], [names.index(name) for name in rivals]]
        doubtful = ((chances > 0) & (chances < 2 * ROUNDING)).any(axis=1)
        table[rows, number] = settled(table[rows, number], doubtful)


def _solve_each(
    game: Game, batches: Sequence[AnyBatch], runner: Runner, *, verdict_only: bool, strict: bool, cases: float
) -> Results:
    def units() -> Iterator[Unit[int, np.float64]]:
        first_row = 0
        for batch in batches:
            at_once = game.engine.solved_at_once(batch)
            for start in range(0, len(batch), at_once):
                part = batch.part(start, start + at_once)
                key = ""
                if runner.caching:
                    key = f"exact {verdict_only} {strict} {cases} {_identity(game, part)}"
                work = partial(_solve, game, part, verdict_only=verdict_only, strict=strict, cases=cases)
                yield Unit(first_row + start, key, len(part), work)
            first_row += len(batch)

    names = column_names(game, verdict_only=verdict_only)
    table = np.empty((sum(map(len, batches)), len(names)), order="F")

    def take(first_row: int, result: Results) -> None:
        rows = result.reshape(-1, len(names))
        table[first_row : first_row + len(rows)] = rows

    runner.run("Solving", units(), take, size=len(table), kind=f"solving {game.name}")
    _settle(game, names, table)
    return table


def _one_of_each(batch: AnyBatch, same: Groups | None) -> AnyBatch:
    return batch if same is None else replace(batch, a=batch.a[same.sample], b=batch.b[same.sample])


def solve(
    game: Game,
    batches: Sequence[AnyBatch],
    runner: Runner,
    *,
    verdict_only: bool = False,
    strict: bool = True,
    cases: float = math.inf,
) -> Results:
    """Solve batch after batch, within a budget of `cases` for each matchup. A fight that recurs is solved once.

    A matchup that turns out TooBig is an error if it is `strict`, and otherwise a row of NaN.
    """
    groups = [game.engine.same_fights(batch) for batch in batches]
    distinct = list(map(_one_of_each, batches, groups))
    table = _solve_each(game, distinct, runner, verdict_only=verdict_only, strict=strict, cases=cases)
    if all(same is None for same in groups):
        return table
    rows, first_row = [], 0
    for batch, same in zip(distinct, groups, strict=True):
        rows.append(first_row + (np.arange(len(batch)) if same is None else same.which))
        first_row += len(batch)
    return table[np.concatenate(rows)]
