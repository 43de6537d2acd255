"""A simulation's counts: packed for the workers and the cache, and added up for each matchup."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from analyzer.games.protocol import Game
from analyzer.model.columns import Counts

Integers = NDArray[np.int64]


def pack(game: Game, counts: Counts) -> Integers:
    """Return one flat array: the events, the length of each histogram, and then the histograms."""
    events = [counts.events[column.name] for column in game.chance_columns]
    histograms = [counts.histograms[name] for name in game.histograms]
    return np.concatenate([[*events, *map(len, histograms)], *histograms], dtype=np.int64)


def unpack(game: Game, packed: Integers) -> Counts:
    names = [column.name for column in game.chance_columns]
    start = len(names) + len(game.histograms)
    head = packed[:start].tolist()
    histograms = {}
    for name, length in zip(game.histograms, head[len(names) :], strict=True):
        histograms[name] = packed[start : start + length]
        start += length
    return Counts(dict(zip(names, head, strict=False)), histograms)


def added(first: Integers, second: Integers) -> Integers:
    """Add two histograms. They may differ in length."""
    total = np.zeros(max(first.size, second.size), np.int64)
    total[: first.size] += first
    total[: second.size] += second
    return total


@dataclass(frozen=True)
class Totals:
    """All that the estimates need. Each array has a row for each matchup."""

    trials: Integers
    events: Integers
    """By chance column. The rest are by mean column."""
    samples: Integers
    sums: Integers
    squares: Integers
    most: Integers
    """The last entry of the column's histograms."""

    @classmethod
    def empty(cls, game: Game, matchups: int) -> "Totals":
        def zeros(*shape: int) -> Integers:
            return np.zeros((matchups, *shape), np.int64)

        chances, means = len(game.chance_columns), len(game.mean_columns)
        return cls(zeros(), zeros(chances), zeros(means), zeros(means), zeros(means), zeros(means))

    def add(self, game: Game, matchup: int, trials: int, counts: Counts) -> None:
        self.trials[matchup] += trials
        self.events[matchup] += [counts.events[column.name] for column in game.chance_columns]
        for number, mean in enumerate(game.mean_columns.values()):
            for name in mean.histograms:
                fights = counts.histograms[name]
                values = np.arange(fights.size)
                self.samples[matchup, number] += fights.sum()
                self.sums[matchup, number] += fights @ values
                self.squares[matchup, number] += fights @ (values * values)
                self.most[matchup, number] = max(self.most[matchup, number], fights.size - 1)

    def rows(self, wanted: slice | NDArray[np.intp]) -> "Totals":
        return Totals(*(getattr(self, field.name)[wanted] for field in fields(self)))
