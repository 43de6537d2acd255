"""A sweep's results, as named columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.model.matchups import AnyBatch
from analyzer.study import finding
from analyzer.study.effort import EXACT, SIMULATION, Effort
from analyzer.study.finding import Findings
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep


def find(sweep: Sweep, effort: Effort, runner: Runner, *, advise: bool = True) -> Findings:
    """Return the findings in the order of the cells."""
    game, (batches, order) = sweep.book.game, sweep.expanded
    finding.vet(game, batches, exact=effort.method == EXACT, advise=advise)
    found = finding.find(game, batches, effort, runner)
    return found if len(batches) == 1 else found.rows(np.argsort(order))


def _prices(batches: Sequence[AnyBatch]) -> dict[str, NDArray[np.float64]]:
    """Return the prices of the two teams in each matchup."""
    points = [[(matchup.a.price.points, matchup.b.price.points) for matchup in batch] for batch in batches]
    return dict(zip(("a_points", "b_points"), np.concatenate(points, dtype=float).T, strict=True))


def columns_of(sweep: Sweep, found: Findings, effort: Effort) -> dict[str, Any]:
    """Return an array for each column that differs by cell, and one value for each that does not."""
    columns: dict[str, Any] = sweep.varied()
    simulated = found.trials > 0
    for column in found.game.columns:
        value, low, high = found.column(column.name)
        columns[column.name] = value
        if effort.method == SIMULATION or simulated.any():
            columns[f"{column.name}_low"], columns[f"{column.name}_high"] = low, high
    if found.game.member_game:
        columns |= {name: points[np.argsort(sweep.expanded.cells)] for name, points in _prices(sweep.batches).items()}
    if simulated.any():
        method = np.where(simulated, SIMULATION, EXACT), found.trials, effort.seed
        columns["method"], columns["trials"], columns["seed"] = method
    else:
        columns |= {"method": EXACT, "trials": None, "seed": None}
    return columns | {"changed": sweep.changed(), "a": sweep.a.name, "b": sweep.b.name}


def measure(sweep: Sweep, effort: Effort, runner: Runner, *, advise: bool = True) -> dict[str, Any]:
    return columns_of(sweep, find(sweep, effort, runner, advise=advise), effort)
