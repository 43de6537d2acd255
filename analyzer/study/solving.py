"""Exact odds for many matchups."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError, warn
from analyzer.games import GAMES
from analyzer.games.protocol import Game, column_number
from analyzer.model.columns import VERDICT
from analyzer.model.matchups import AnyBatch, AnyMatchup, AnyTerms, Batch
from analyzer.study import certainty
from analyzer.study.runner import Runner, Unit
from analyzer.study.streams import digest

_MOST_WARNINGS = 5


def vet(game: Game, batches: Iterable[AnyBatch], *, exact: bool, advise: bool = True) -> None:
    """Refuse what is past a limit before any work starts, and pass on the game's warnings."""
    found: dict[str, None] = {}
    for batch in batches:
        game.refuse_too_big(batch, exact=exact)
        if advise and len(found) < _MOST_WARNINGS:
            found.update(dict.fromkeys(game.warnings(batch)))
    for warning in list(found)[:_MOST_WARNINGS]:
        warn(warning)


def can_solve(game: Game, batch: AnyBatch) -> bool:
    try:
        game.refuse_too_big(batch, exact=True)
    except InputError:
        return False
    return True


def _solve(name: str, batch: AnyBatch, verdict_only: bool) -> NDArray[np.float64]:
    return GAMES[name].exact(batch, verdict_only=verdict_only)


def _key(game: Game, batch: AnyBatch, verdict_only: bool) -> str:
    if len(batch) == 1:
        return f"exact {verdict_only} {game.identity(batch[0])}"
    if any(map(callable, batch.terms.rules.fields().values())):
        return ""  # A function's name does not say what it does.
    return f"exact {verdict_only} {batch.terms} {batch.sides} {digest(str([batch.a.tolist(), batch.b.tolist()]))}"


def seconds(game: Game, batch: AnyBatch) -> float:
    sample = range(0, len(batch), -(-len(batch) // 16))
    return 3e-4 + len(batch) * sum(game.work(batch[number]).exact for number in sample) / len(sample)


def solve(
    game: Game, batches: Sequence[AnyBatch], runner: Runner, *, verdict_only: bool = False
) -> NDArray[np.float64]:
    """Shape (matchups, columns), batch after batch."""

    def units() -> Iterator[Unit]:
        offset = 0
        for batch in batches:
            size = game.exact_at_once
            if size > 1:  # Costly matchups go in smaller parts, so that a part takes about a second at most.
                size = max(1, min(size, int(len(batch) / seconds(game, batch))))
            for start in range(0, len(batch), size):
                part = batch.part(start, start + size)
                key = _key(game, part, verdict_only) if runner.caching else ""
                yield Unit(offset + start, key, seconds(game, part), _solve, (game.name, part, verdict_only))
            offset += len(batch)

    table = np.empty((sum(map(len, batches)), len(game.columns)))

    def take(start: int, result: NDArray[np.float64]) -> None:
        rows = result.reshape(-1, len(game.columns))
        table[start : start + len(rows)] = rows

    runner.run("Solving", units, take)
    certainty.settle(game, table)
    return table


def verdicts(game: Game, table: NDArray[np.float64]) -> NDArray[np.float64]:
    """The columns a_victory, b_victory and undecided, as three rows."""
    return table[:, [column_number(game, name) for name in VERDICT]].T


def batched(game: Game, matchups: Iterable[AnyMatchup]) -> tuple[list[AnyBatch], list[int]]:
    """Batches that hold each distinct fight once, and each matchup's number among them."""
    groups: dict[AnyTerms, list[AnyMatchup]] = {}
    places: dict[object, tuple[list[AnyMatchup], int]] = {}
    wanted = []
    for matchup in matchups:
        same = game.identity(matchup) if game.exact_at_once == 1 else matchup
        if same not in places:
            group = groups.setdefault(matchup.terms, [])
            places[same] = group, len(group)
            group.append(matchup)
        wanted.append(places[same])
    batches, offsets, offset = [], {}, 0
    for terms, group in groups.items():
        numbers = 2 * np.arange(len(group))
        batches.append(Batch(terms, [side for matchup in group for side in matchup[1:]], numbers, numbers + 1))
        offsets[id(group)], offset = offset, offset + len(group)
    return batches, [offsets[id(group)] + number for group, number in wanted]


def solve_each(
    game: Game, matchups: Iterable[AnyMatchup], runner: Runner, *, verdict_only: bool = True
) -> NDArray[np.float64]:
    """As `solve`, for loose matchups. Those that come to the same fight are solved once."""
    batches, rows = batched(game, matchups)
    vet(game, batches, exact=True, advise=False)
    return solve(game, batches, runner, verdict_only=verdict_only)[rows]
