"""A local search for whole prices that raise the armoury's worst value.

1. Measure the armoury.
2. Find the prices, within some *stride* of the present ones, that a forecast says are best.
3. Measure there. If that is better, move and lengthen the stride. If not, shorten it, and tell the forecast. Go to 2.
4. If an item is still under the line, start again from dearer prices all round. No slope leads there from a budget that
   buys the best of everything, or from one that a cheap weapon's wielder cannot spend.

Nothing is random, so the same game gives the same prices.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from analyzer import progress
from analyzer.model.prices import BANNED, FORCED, MEASURES
from analyzer.questions.armoury.forecast import Forecast, Goal, Planes, slopes_of
from analyzer.questions.armoury.values import LINE, Measured, Restriction, mean_where_given
from analyzer.study.finding import Values
from analyzer.study.runner import Runner

FIRST_STRIDE = 0.07
"""As a share of the middle budget."""
_LEAST_FIRST_STRIDE = 2.0
"""In points."""
_AFTER_A_GAIN, _AFTER_A_LOSS, _AFTER_A_GAP = 1.5, 0.75, 0.5
"""What the stride is multiplied by. There is a gap if the prices leave more of the armoury unmeasured."""
_MOST_TRIES = 40
"""In one climb."""
_NEARBY_KEPT = 3
"""After a move. Older measurements were made too far away to help the forecast."""
_EARLY_MEAN_WEIGHT, _FINAL_MEAN_WEIGHT = 0.5, 0.02
"""There are two climbs. The first also minds the mean value, so that a stubborn item does not hold back the rest."""
_TIMES_DEARER: Sequence[float] = (1.5,)
_TIMES_DEARER_IF_LOOSE: Sequence[float] = (2, 4)
"""Each has one number for each fresh start."""


class _Trial(NamedTuple):
    """One measurement, and the planes of the values that the climb minds."""

    measured: Measured
    planes: Planes

    @property
    def points(self) -> Values:
        return self.measured.points

    @property
    def worst(self) -> float:
        return float(self.planes.values.min())

    @property
    def empty_values(self) -> int:
        """Return how many restrictions A cannot afford to meet."""
        return sum(int(np.isnan(self.measured.unbounded(measure)).sum()) for measure in MEASURES)

    @property
    def gaps(self) -> int:
        """Return how much goes unmeasured. Prices must not hide a fault by emptying or loosening a budget."""
        return self.empty_values + len(self.measured.loose_budgets) * self.planes.values.size

    def merit(self, goal: Goal) -> float:
        return round(float(goal.merit(self.planes.values, self.points)), 9)


class Climber:
    def __init__(self, own: Measured, runner: Runner, kept_free: Collection[int] = ()) -> None:
        """`own` is at the designer's prices. Items that are `kept_free` do not move, and may stay traps."""
        self._armoury, self._runner = own.armoury, runner
        counting = [item for item, is_idle in enumerate(own.duels.idle.items) if not is_idle]
        movable = [item for item in counting if item not in kept_free]
        self._movable = np.isin(np.arange(own.points.size), movable)
        self._minded = [Restriction(FORCED, item) for item in movable]
        self._minded += [Restriction(BANNED, item) for item in counting]
        own_points = np.minimum(own.points, self._armoury.budgets[-1])  # A price past every budget says only that.
        self._goal = Goal(own_points, max(self._armoury.middle_budget, 1), _FINAL_MEAN_WEIGHT)
        self._tried: set[bytes] = set()

    def _trial(self, points: Values, near: Measured) -> _Trial | None:
        """Measure at these prices. Return None if some budget then buys nothing."""
        self._tried.add(points.tobytes())
        if not self._armoury.can_buy_anything(points):
            return None
        measured = near.again(points)
        values = {measure: np.nan_to_num(mean_where_given(measured.unbounded(measure))) for measure in MEASURES}
        slopes = {measure: slopes_of(measured, measure) for measure in MEASURES}
        minded_values = np.array([values[measure][item] for measure, item in self._minded])
        minded_slopes = np.array([slopes[measure][item] for measure, item in self._minded])
        return _Trial(measured, Planes(points, minded_values, minded_slopes))

    def _rank(self, trial: _Trial) -> tuple[bool, float]:
        """Return a key by which the greater trial is the better. No saving of a move is worth a failure."""
        return trial.worst >= LINE, trial.merit(self._goal)

    def _nudged(self, present: _Trial, nearby: Sequence[_Trial]) -> Values | None:
        """Return prices to try where the forecast promises nothing, though an item is under the line.

        A trap is made cheaper, or a must-have and its twins dearer, by 1, 2, 4 and so on, until that does harm.
        """
        measure, item = self._minded[int(present.planes.values.argmin())]
        if present.worst >= LINE or not self._movable[item]:
            return None
        moved, step = ([item], -1) if measure == FORCED else (list(self._armoury.market.items[item].twins), 1)
        for doublings in range(int(self._armoury.budgets[-1]).bit_length() + 1):
            points = present.points.copy()
            points[moved] = np.maximum(points[moved] + step * 2**doublings, 0)
            if any(np.array_equal(trial.points, points) and trial.worst < present.worst for trial in nearby):
                return None
            if points.tobytes() not in self._tried:
                return points
        return None

    def _climb(self, present: _Trial, goal: Goal, advance: progress.Advance) -> _Trial:
        """Do steps 2 and 3 until nothing promises more, and return the best trial.

        It moves by the merit under this `goal`. The best trial is kept apart, since that is judged by `_rank`.
        """
        best, nearby = present, list[_Trial]()
        stride = max(_LEAST_FIRST_STRIDE, FIRST_STRIDE * self._armoury.middle_budget)
        for _ in range(_MOST_TRIES):
            forecast = Forecast(present.planes, [trial.planes for trial in nearby], goal)
            points = forecast.best_points(np.where(self._movable, round(stride), 0.0), self._tried)
            if points is None:
                points = self._nudged(present, nearby)
            if points is None:
                break
            trial = self._trial(points, present.measured)
            advance(1)
            if trial is None or trial.gaps > present.gaps:
                stride = max(stride * _AFTER_A_GAP, 1)
                continue
            best = max(best, trial, key=self._rank)
            if trial.merit(goal) > present.merit(goal):
                went_a_whole_stride = np.abs(points - present.points).max() >= round(stride)
                if went_a_whole_stride:
                    stride *= _AFTER_A_GAIN
                present, nearby = trial, [*nearby[-_NEARBY_KEPT:], present]
            else:
                stride = max(stride * _AFTER_A_LOSS, 1)
                nearby.append(trial)
        return best

    def _climb_twice(self, start: _Trial, goal: Goal) -> _Trial:
        with self._runner.steps("Fitting prices", _MOST_TRIES) as advance:
            early = self._climb(start, goal._replace(mean_weight=_EARLY_MEAN_WEIGHT), advance)
            return self._climb(early, goal, advance)

    def best_from(self, points: Values, near: Measured) -> Measured:
        """Return the best measurement that is found from these prices."""
        start = self._trial(points, near)
        assert start is not None, "the lowest budget buys something at the start"
        best = first = self._climb_twice(start, self._goal)
        for times in _TIMES_DEARER_IF_LOOSE if first.measured.loose_budgets else _TIMES_DEARER:
            if best.worst >= LINE:
                break
            dearer = self._trial(np.where(self._movable, np.floor(times * first.points), first.points), first.measured)
            if dearer is None:
                break
            # Moves are counted from the new start, or their cost would pull the prices back to where they failed.
            found = self._climb_twice(dearer, self._goal._replace(own_points=dearer.points))
            if found.empty_values <= best.empty_values and found.gaps <= best.gaps:
                best = max(best, found, key=self._rank)
        return best.measured
