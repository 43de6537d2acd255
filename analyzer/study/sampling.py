"""Simulated counts for many matchups: a fixed number of trials, or as many as a precision takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.errors import warn
from analyzer.games import GAMES
from analyzer.games.protocol import GIVE_UP_AFTER, Game, chance_columns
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


def _simulate(name: str, matchup: AnyMatchup, seed: int, chunk: int, trials: int) -> Integers:
    game = GAMES[name]
    return pack(game, game.simulate(matchup, streams.stream(seed, game.identity(matchup), chunk), trials))


class _Tally:
    """Each matchup's counts so far. To a precision, chunks are added strictly in order, so workers cannot matter."""

    def __init__(self, game: Game, size: int, effort: Effort) -> None:
        self._game, self._effort = game, effort
        self.totals = Totals.empty(game, size)
        self.histograms = {name: np.zeros(0, np.int64) for name in game.histograms} if size == 1 else {}
        self.trials, self.chunks = self.totals.trials, np.zeros(size, np.int64)
        self.shortfall = np.full(size, np.inf)
        """The half-width over the wanted one."""
        self._early: dict[tuple[int, int], tuple[_Chunk, Integers]] = {}

    def _count(self, chunk: _Chunk, packed: Integers) -> None:
        counts = unpack(self._game, packed)
        self.totals.add(self._game, chunk.cell, chunk.trials, counts)
        self.histograms = {name: added(so_far, counts.histograms[name]) for name, so_far in self.histograms.items()}

    def _half_width(self, cell: int) -> float:
        """Of the noise alone: no number of trials makes up for fights that are given up."""
        totals = replace(self.totals.rows(slice(cell, cell + 1)), given_up=np.zeros(1, np.int64))
        found, watched = estimates(self._game, totals), [self._effort.show]
        if self._effort.show == EVERY_CHANCE:
            watched = [column.name for column in chance_columns(self._game)]
        return max(float(np.nan_to_num(found[name].high[0] - found[name].low[0])) for name in watched) / 2

    def add(self, chunk: _Chunk, packed: Integers) -> None:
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
            return self.trials + 1
        likely = np.clip(0.97 * self.trials * self.shortfall**2, self.trials + 1, 100 * self.trials)
        goals: NDArray[np.int64] = np.where(self.shortfall > 1, likely, 0).clip(0, self._effort.trials).astype(np.int64)
        return goals


def simulate(game: Game, batches: Sequence[AnyBatch], effort: Effort, runner: Runner) -> Simulated:
    tally = _Tally(game, sum(map(len, batches)), effort)

    def units(firsts: list[int], starts: list[int], goals: list[int]) -> Iterator[Unit]:
        for cell, matchup in enumerate(chain.from_iterable(batches)):
            if (done := starts[cell]) >= goals[cell]:
                continue
            work = game.work(matchup)
            name = f"simulate {effort.seed} {game.identity(matchup)}" if runner.caching else ""
            for chunk, size in streams.chunks(effort.trials, firsts[cell], done):
                seconds = size * work.trial + work.setup * (chunk == firsts[cell])
                arguments = game.name, matchup, effort.seed, chunk, size
                key = name and f"{name} {chunk} {size}"
                yield Unit(_Chunk(cell, chunk, size), key, seconds, _simulate, arguments, work.setup, cell)
                if (done := done + size) >= goals[cell]:
                    break

    while ((goals := tally.goals()) > tally.trials).any():
        label = "Narrowing the intervals" if tally.trials.any() else "Simulating"
        runner.run(label, partial(units, tally.chunks.tolist(), tally.trials.tolist(), goals.tolist()), tally.add)

    if given_up := int(tally.totals.given_up.sum()):
        warn(
            f"gave up {words.count(given_up, 'fight')} after {GIVE_UP_AFTER:,} rounds and counted "
            f"{'it' if given_up == 1 else 'them'} as undecided, so the intervals cover either ending; "
            "the exact answer has no such limit"
        )
    if effort.precision is not None and (short := int((tally.shortfall > 1).sum())):
        warn(f"{words.count(short, 'matchup')} hit the cap of {effort.trials:,} trials before the wanted precision")
    return Simulated(tally.totals, tally.histograms)
