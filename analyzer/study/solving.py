"""Exact odds for many matchups."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.rounding import ROUNDING, settled
from analyzer.errors import TooBig
from analyzer.games.protocol import Game
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import AnyBatch
from analyzer.study.runner import Runner, Unit
from analyzer.study.streams import digest

Results = NDArray[np.float64]
"""Shape (matchups, columns)."""


def _solve(game: Game, batch: AnyBatch, verdict_only: bool, strict: bool) -> Results:
    """Matchups may be too big only together. If the first is so alone, the others are taken to be like it."""
    try:
        return game.exact(batch, verdict_only=verdict_only)
    except TooBig:
        if len(batch) == 1 and strict:
            raise
    if len(batch) == 1 or np.isnan(first := _solve(game, batch.part(0, 1), verdict_only, strict)).all():
        return np.full((len(batch), len(game.columns)), np.nan)
    middle = (len(batch) + 1) // 2
    halves = (half for half in (batch.part(1, middle), batch.part(middle, len(batch))) if len(half))
    return np.concatenate([first, *(_solve(game, half, verdict_only, strict) for half in halves)])


def _key(game: Game, batch: AnyBatch) -> str:
    if len(batch) == 1:
        return game.identity(batch[0])
    return f"{game.identity(batch[0])} {batch.sides} {digest(str([batch.a.tolist(), batch.b.tolist()]))}"


def seconds(game: Game, batch: AnyBatch) -> float:
    """Roughly, of one core. It is infinite if a matchup is known to be too big."""
    sample = range(0, len(batch), -(-len(batch) // 16))
    return 3e-4 + len(batch) * sum(game.solving_seconds(batch[number]) for number in sample) / len(sample)


def _settle(game: Game, table: Results) -> None:
    """In place, leave a chance of 1 only for what is certain, whatever floating point made of it.

    A small chance keeps its digits where one near 1 loses them. So a chance near 1 is in doubt if a rival has a chance
    too small to show in it. A verdict's rivals are the other verdicts. Any other's may be any column of its span.
    """
    columns = game.chance_columns
    for column in columns:
        number = game.column_number(column.name)
        rows = np.flatnonzero(table[:, number] > 1 - ROUNDING)
        if not rows.size:
            continue
        rivals = VERDICT if column.name in VERDICT else [other.name for other in columns if other.span == column.span]
        chances = table[rows[:, None], [game.column_number(name) for name in rivals]]
        doubtful = ((chances > 0) & (chances < 2 * ROUNDING)).any(axis=1)
        table[rows, number] = settled(table[rows, number], doubtful)


def solve(
    game: Game, batches: Sequence[AnyBatch], runner: Runner, *, verdict_only: bool = False, strict: bool = True
) -> Results:
    """Batch after batch. A matchup that turns out TooBig is an error if it is `strict`, and otherwise a row of NaN."""

    def units() -> Iterator[Unit]:
        offset = 0
        for batch in batches:
            size = game.exact_at_once
            if size > 1:  # Costly matchups go in smaller parts, so that a part takes about a second at most.
                size = max(1, min(size, math.floor(len(batch) / seconds(game, batch))))
            for start in range(0, len(batch), size):
                part = batch.part(start, start + size)
                keep = runner.caching and batch.terms.repeatable
                key = f"exact {verdict_only} {strict} {_key(game, part)}" if keep else ""
                yield Unit(offset + start, key, seconds(game, part), _solve, (game, part, verdict_only, strict))
            offset += len(batch)

    table = np.empty((sum(map(len, batches)), len(game.columns)), order="F")

    def take(start: int, result: Results) -> None:
        rows = result.reshape(-1, len(game.columns))
        table[start : start + len(rows)] = rows

    runner.run("Solving", units, take)
    _settle(game, table)
    return table
