"""Simulated counts for many matchups: a fixed number of trials, or as many as a precision takes."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.errors import warn
from analyzer.games import GAMES
from analyzer.games.protocol import GIVE_UP_AFTER, AnyBatch, AnyMatchup, Counts, Game, column_number
from analyzer.study import streams
from analyzer.study.effort import Effort
from analyzer.study.intervals import estimates
from analyzer.study.runner import Runner, Unit


def _simulate(name: str, matchup: AnyMatchup, seed: int, chunk: int, trials: int) -> Counts:
    game = GAMES[name]
    return game.simulate(matchup, streams.stream(seed, game.identity(matchup), chunk), trials)


class _Tally:
    """Each matchup's counts so far. To a precision, chunks are added strictly in order, so workers cannot matter."""

    def __init__(self, game: Game, size: int, effort: Effort) -> None:
        self._game, self._effort = game, effort
        self.counts = np.zeros((size, len(game.columns) + 2), np.int64)
        self.trials, self.chunks = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self.shortfall = np.full(size, np.inf)
        """The half-width over the wanted one."""
        self._early: dict[tuple[int, int], tuple[int, Counts]] = {}
        self._shown = column_number(game, effort.show)

    def add(self, tag: tuple[int, int, int], counts: Counts) -> None:
        cell, chunk, trials = tag
        if self._effort.precision is None:
            self.counts[cell] += counts
            self.trials[cell] += trials
            return
        self._early[cell, chunk] = trials, counts
        while ready := self._early.pop((cell, int(self.chunks[cell])), None):
            self.chunks[cell] += 1
            if self.shortfall[cell] > 1:
                self.trials[cell] += ready[0]
                self.counts[cell] += ready[1]
                _, low, high = estimates(self._game, self.counts[cell : cell + 1], self.trials[cell : cell + 1])
                half_width = (high - low)[0, self._shown] / 2
                self.shortfall[cell] = np.nan_to_num(half_width) / self._effort.precision

    def goals(self) -> NDArray[np.int64]:
        """How far to take each matchup next: a little short of what its interval suggests, and a chunk at least."""
        if self._effort.precision is None:
            return np.full(self.trials.size, self._effort.trials)
        if not self.trials.any():
            return self.trials + 1
        likely = np.clip(0.97 * self.trials * self.shortfall**2, self.trials + 1, 100 * self.trials)
        goals: NDArray[np.int64] = np.where(self.shortfall > 1, likely, 0).clip(0, self._effort.trials).astype(np.int64)
        return goals


def simulate(
    game: Game, batches: Sequence[AnyBatch], effort: Effort, runner: Runner
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each matchup's counts, and the trials that they come from."""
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
                yield Unit((cell, chunk, size), key, seconds, _simulate, arguments, work.setup, cell)
                if (done := done + size) >= goals[cell]:
                    break

    while ((goals := tally.goals()) > tally.trials).any():
        label = "Narrowing the intervals" if tally.trials.any() else "Simulating"
        runner.run(label, partial(units, tally.chunks.tolist(), tally.trials.tolist(), goals.tolist()), tally.add)

    if given_up := int(tally.counts[:, -1].sum()):
        warn(
            f"gave up {words.count(given_up, 'fight')} after {GIVE_UP_AFTER:,} rounds and counted "
            f"{'it' if given_up == 1 else 'them'} as undecided; the exact answer has no such limit"
        )
    if effort.precision is not None and (short := int((tally.shortfall > 1).sum())):
        warn(f"{words.count(short, 'matchup')} hit the cap of {effort.trials:,} trials before the wanted precision")
    return tally.counts, tally.trials
