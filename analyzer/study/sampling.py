"""Simulated counts for many matchups: a fixed number of trials, or as many as a precision takes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.errors import TooLong, warn
from analyzer.games.protocol import Game
from analyzer.games.teams import FATES
from analyzer.model.matchups import AnyBatch, AnyMatchup
from analyzer.study import streams
from analyzer.study.effort import EVERY_CHANCE, Effort
from analyzer.study.intervals import estimates
from analyzer.study.runner import Runner, Unit
from analyzer.study.totals import Integers, Totals, added, pack, unpack


class _Chunk(NamedTuple):
    cell: int
    number: int
    trials: int


class Simulated(NamedTuple):
    totals: Totals
    histograms: Mapping[str, Integers]
    """They are kept only when there is just one matchup."""
    too_long: NDArray[np.bool_]
    """The matchups that could not be played out. Their totals mean nothing."""


def _simulate(game: Game, matchup: AnyMatchup, seed: int, chunk: int, trials: int, *, skip_fates: bool) -> Integers:
    """Return a chunk's packed counts, or an empty array if the fights are too long."""
    play = game.engine.simulate_without_fates if skip_fates else game.engine.simulate
    stream = streams.stream(seed, game.engine.stream_key(matchup), chunk)
    try:
        return pack(game, play(matchup, stream, trials))
    except TooLong:
        return np.zeros(0, np.int64)


class _Tally:
    """Each matchup's counts so far. To a precision, chunks are added strictly in order, so workers cannot matter."""

    def __init__(self, game: Game, size: int, effort: Effort) -> None:
        self._game, self._effort = game, effort
        self.totals = Totals.empty(game, size)
        self.histograms = {name: np.zeros(0, np.int64) for name in game.histograms} if size == 1 else {}
        self.trials, self.chunks = self.totals.trials, np.zeros(size, np.int64)
        self.shortfall = np.full(size, np.inf)
        """The half-width over the wanted one."""
        self.too_long = np.zeros(size, bool)
        self._early: dict[tuple[int, int], tuple[_Chunk, Integers]] = {}

    def _count(self, chunk: _Chunk, packed: Integers) -> None:
        counts = unpack(self._game, packed)
        self.totals.add(self._game, chunk.cell, chunk.trials, counts)
        self.histograms = {name: added(so_far, counts.histograms[name]) for name, so_far in self.histograms.items()}

    def _half_width(self, cell: int) -> float:
        found, watched = estimates(self._game, self.totals.rows(slice(cell, cell + 1))), [self._effort.show]
        if self._effort.show == EVERY_CHANCE:
            watched = [column.name for column in self._game.chance_columns]
        return max(float(np.nan_to_num(found[name].high[0] - found[name].low[0])) for name in watched) / 2

    def add(self, chunk: _Chunk, packed: Integers) -> None:
        if not packed.size:
            self.too_long[chunk.cell] = True
            return
        if self._effort.precision is None:
            self._count(chunk, packed)
            return
        cell = chunk.cell
        self._early[cell, chunk.number] = chunk, packed
        while ready := self._early.pop((cell, int(self.chunks[cell])), None):
            self.chunks[cell] += 1
            if self.shortfall[cell] > 1:
                self._count(*ready)
                self.shortfall[cell] = self._half_width(cell) / self._effort.precision

    def goals(self) -> NDArray[np.int64]:
        """How far to take each matchup next: a little short of what its interval suggests, and a chunk at least."""
        if self._effort.precision is None:
            return np.full(self.trials.size, self._effort.trials)
        if not self.trials.any():
            _, first_chunk = next(streams.chunks(self._effort.trials))
            return np.full(self.trials.size, first_chunk)
        likely = np.clip(0.97 * self.trials * self.shortfall**2, self.trials + 1, 100 * self.trials)
        goals: NDArray[np.int64] = np.where(self.shortfall > 1, likely, 0).clip(0, self._effort.trials).astype(np.int64)
        return goals


def _units(
    game: Game, batches: Sequence[AnyBatch], effort: Effort, tally: _Tally, goals: Integers, *, caching: bool
) -> Iterator[Unit[_Chunk, np.int64]]:
    """Yield the chunks that take each matchup from the trials that it has now to its goal."""
    skip_fates = not tally.histograms and FATES[0] in game.histograms  # No column reads them.
    job = "simulate without fates" if skip_fates else "simulate"
    progress = zip(tally.chunks.tolist(), tally.trials.tolist(), goals.tolist(), strict=True)
    for cell, (matchup, (first, done, goal)) in enumerate(zip(chain.from_iterable(batches), progress, strict=True)):
        if done >= goal:
            continue
        name = f"{job} {effort.seed} {game.engine.identity(matchup)}" if caching else ""
        for number, size in streams.chunks(effort.trials, first, done):
            if done >= goal or tally.too_long[cell]:
                break
            key = f"{name} {number} {size}" if name else ""
            work = partial(_simulate, game, matchup, effort.seed, number, size, skip_fates=skip_fates)
            yield Unit(_Chunk(cell, number, size), key, size, work, continues=number > first)
            done += size


def simulate(game: Game, batches: Sequence[AnyBatch], effort: Effort, runner: Runner) -> Simulated:
    tally = _Tally(game, sum(map(len, batches)), effort)
    while True:
        goals = tally.goals()
        unfinished = (goals > tally.trials) & ~tally.too_long
        if not unfinished.any():
            break
        runner.run(
            "Narrowing the intervals" if tally.trials.any() else "Simulating",
            _units(game, batches, effort, tally, goals, caching=runner.caching),
            tally.add,
            size=int((goals - tally.trials)[unfinished].sum()),
            setups=int(unfinished.sum()),
            kind=f"simulating {game.name}",
        )

    imprecise = int(((tally.shortfall > 1) & ~tally.too_long).sum())
    if effort.precision is not None and imprecise:
        warn(f"{words.count(imprecise, 'matchup')} hit the cap of {effort.trials:,} trials before the wanted precision")
    return Simulated(tally.totals, tally.histograms, tally.too_long)
