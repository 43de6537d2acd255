"""Whether the simulator agrees with the solver, over the cells of a grid."""

from dataclasses import dataclass, replace

import numpy as np

from analyzer.study import grids
from analyzer.study.effort import EITHER, Effort
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep


@dataclass(frozen=True)
class Agreement:
    cells: int
    trials: int
    seed: int
    chances: int
    """How many were compared. The impossible and the certain are left out."""
    covered: float
    """The share of them whose exact value lies in the simulation's interval."""
    mean_error: float
    worst_error: float


def agreement(sweep: Sweep, simulating: Effort, runner: Runner) -> Agreement | None:
    """Return how the two compare, or None if no chance could be both solved and simulated."""
    solved = grids.find(sweep, replace(simulating, method=EITHER), runner, advise=False)
    rolled = grids.find(sweep, simulating, runner, advise=False)
    done_both_ways = (solved.trials == 0) & (rolled.trials > 0)
    is_chance = np.array([not column.mean for column in sweep.book.game.columns])
    compared = np.outer(done_both_ways, is_chance) & (solved.value > 0) & (solved.value < 1)
    if not compared.any():
        return None
    errors = np.abs(rolled.value - solved.value)[compared]
    covered = (rolled.low <= solved.value) & (solved.value <= rolled.high)
    return Agreement(
        cells=int(done_both_ways.sum()),
        trials=simulating.trials,
        seed=simulating.seed,
        chances=errors.size,
        covered=float(covered[compared].mean()),
        mean_error=float(errors.mean()),
        worst_error=float(errors.max()),
    )
