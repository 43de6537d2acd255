"""A sweep's results, as named columns."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.games.teams import member_game
from analyzer.model.matchups import AnyBatch
from analyzer.study import sampling, solving
from analyzer.study.effort import Effort
from analyzer.study.foresight import foresee
from analyzer.study.intervals import estimates
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.study.totals import Integers

if TYPE_CHECKING:
    import pandas as pd


class Measured(NamedTuple):
    columns: dict[str, Any]
    """An array for each column that differs by cell, and one value for each that does not."""
    histograms: Mapping[str, Integers]
    """Those of a single matchup that was simulated."""


def _prices(batches: Sequence[AnyBatch]) -> dict[str, NDArray[np.float64]]:
    """Of the two teams in each matchup."""
    points = [[(matchup.a.price.points, matchup.b.price.points) for matchup in batch] for batch in batches]
    return dict(zip(("a_points", "b_points"), np.concatenate(points, dtype=float).T, strict=True))


def measure(sweep: Sweep, effort: Effort, runner: Runner) -> dict[str, Any]:
    return measure_in_full(sweep, effort, runner).columns


def measure_in_full(sweep: Sweep, effort: Effort, runner: Runner, *, advise: bool = True) -> Measured:
    game, (batches, order) = sweep.book.game, sweep.expanded
    foresee(game, batches, runner, effort)
    solving.vet(game, batches, exact=effort.exact, advise=advise)
    row_of = np.empty_like(order)
    row_of[order] = np.arange(order.size)
    figures: dict[str, dict[str, Any]] = {}
    histograms: Mapping[str, Integers] = {}
    if effort.exact:
        table = solving.solve(game, batches, runner)
        for number, column in enumerate(game.columns):
            figures[column.name] = {column.name: table[:, number][row_of]}
        method: dict[str, Any] = {"method": "exact", "trials": None, "seed": None}
    else:
        totals, histograms = sampling.simulate(game, batches, effort, runner)
        totals = totals.rows(row_of)
        for name, found in estimates(game, totals).items():
            figures[name] = {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
        method = {"method": "simulation", "trials": totals.trials, "seed": effort.seed}

    columns: dict[str, Any] = sweep.varied()
    appended: dict[str, Any] = {}
    for column in game.columns:
        (appended if column.appended else columns).update(figures[column.name])
    if member_game(game):
        appended |= {name: points[row_of] for name, points in _prices(batches).items()}
    question = {"changed": sweep.changed(), "a": sweep.a.name, "b": sweep.b.name}
    return Measured(columns | method | question | appended, histograms)


def frame(columns: dict[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    size = np.size(columns["a_victory"])
    whole = {
        name: pd.arrays.IntegerArray(
            np.full(size, 0 if value is None else value, np.int64), np.full(size, value is None)
        )
        for name in ("trials", "seed")
        for value in [columns[name]]
    }
    return pd.DataFrame(columns | whole, index=pd.RangeIndex(size))
