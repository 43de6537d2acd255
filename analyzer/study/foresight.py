"""Saying at once how long very big work will take.

The runner announces long work when it has listed every unit. For millions of them, the list alone takes minutes.
"""

import math
from collections.abc import Sequence

import numpy as np

from analyzer.games.protocol import Game
from analyzer.model.matchups import AnyBatch
from analyzer.study import streams
from analyzer.study.effort import DEFAULT_TRIALS, Effort
from analyzer.study.runner import Runner

_QUICKLY_LISTED = 20_000
_TRIALS_IN_A_UNIT = 1_000_000
_SAMPLE = 200


def foresee(game: Game, batches: Sequence[AnyBatch], runner: Runner, effort: Effort | None = None) -> None:
    """Judge by a sample of the matchups. With no `effort`, they are to be solved exactly."""
    if effort is None or effort.exact:
        trials = 0
    elif effort.precision is None:
        trials = effort.trials
    else:  # Only the first chunk is sure to be needed.
        _, trials = next(streams.chunks(effort.trials, 0, 0))
    sizes = [len(batch) for batch in batches]
    matchups = sum(sizes)
    if matchups * (1 + trials / _TRIALS_IN_A_UNIT) <= _QUICKLY_LISTED:
        return
    starts = np.cumsum([0, *sizes])
    seconds = 0.0
    # At random, as even steps could meet the same value of a grid's axis every time.
    for number in np.random.default_rng(0).integers(matchups, size=_SAMPLE):
        batch = int(np.searchsorted(starts, number, side="right")) - 1
        work = game.work(batches[batch][int(number - starts[batch])])
        if trials or math.isinf(work.exact):  # An answer simulates what can never be solved.
            seconds += work.setup + (trials or DEFAULT_TRIALS) * work.trial
        else:
            seconds += work.exact
    runner.announce(matchups * seconds / _SAMPLE, cache_unseen=True)
