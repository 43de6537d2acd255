"""A sweep's results, as named columns."""

from typing import TYPE_CHECKING, Any

import numpy as np

from analyzer.study import sampling, solving
from analyzer.study.effort import Effort
from analyzer.study.intervals import estimates
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

if TYPE_CHECKING:
    import pandas as pd


def measure(sweep: Sweep, effort: Effort, runner: Runner, *, advise: bool = True) -> dict[str, Any]:
    """An array for each column that differs by cell, and one value for each that does not."""
    game, (batches, order) = sweep.book.game, sweep.expanded
    solving.vet(game, batches, exact=effort.exact, advise=advise)
    row_of = np.empty_like(order)
    row_of[order] = np.arange(order.size)
    columns: dict[str, Any] = sweep.varied()
    if effort.exact:
        table = solving.solve(game, batches, runner)
        columns |= {column.name: table[:, number][row_of] for number, column in enumerate(game.columns)}
        columns |= {"method": "exact", "trials": None, "seed": None}
    else:
        counts, trials = sampling.simulate(game, batches, effort, runner)
        found = estimates(game, counts[row_of], trials[row_of])
        for number, column in enumerate(game.columns):
            for suffix, values in zip(("", "_low", "_high"), found, strict=True):
                columns[column.name + suffix] = values[:, number]
        columns |= {"method": "simulation", "trials": trials[row_of], "seed": effort.seed}
    return columns | {"changed": sweep.changed(), "a": sweep.a.name, "b": sweep.b.name}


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
