"""Whole prices, from 0, that bring the armoury's worst value as near to 50% as a local search can.

1. Measure the armoury. The dual values of its games give the slope of every value in every price, at no further cost.
2. Find the prices, within some *stride* of the present ones, that those slopes say are best.
3. Measure there. If that is better, move and lengthen the stride. If not, shorten it, and add the slopes found there:
   a value that is at 50% has none, so only a step too far shows where it begins to fall.
4. A loose budget has no slopes either. If one is left, and an item is under the line, start again from dearer prices.

Every move away from the designer's own prices has a cost, so a price is moved only as far as that gains something.

Nothing is random, so the same game gives the same prices.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import progress
from analyzer.balance.armoury.market import Duels, Market
from analyzer.balance.armoury.scores import Numbers, Values
from analyzer.balance.armoury.values import EVEN, FAIR, LINE, Measured, as_priced, mean_where_given, measure
from analyzer.model.prices import FORCED, MEASURES
from analyzer.study.runner import Runner

_MOST_TRIES = 40
"""In one climb."""
_MISSES_KEPT = 3
"""After a move. Older slopes were found too far away."""
_MEASUREMENTS_WORTH = 5
"""Roughly what a fit takes, as most of its duels are solved for the first measurement or soon after."""
_FIRST_STRIDE = 0.07
"""As a share of the middle budget."""
_MEAN_WEIGHTS = (0.5, 0.02)
"""One for each climb. The first also minds the mean value, so that a stubborn item does not hold back the rest."""
_COST_OF_A_MOVE = 0.015
"""What the worst value must gain to be worth moving a price by a whole budget."""
_WORTH_A_CHANGE = 0.005
"""If the worst value would gain less, and no more items would pass, the designer's prices stand."""
_WORTH_TRYING = 2e-5
_MOST_REFITS = 4
_TIMES_DEARER = (2, 4)
"""One for each fresh start."""


class Fit(NamedTuple):
    before: Measured
    after: Measured
    hopeless: list[int]
    """The items that are traps even when free."""


class _Trial(NamedTuple):
    """The values that the search minds, at some prices. `slopes` has the shape (values, items)."""

    measured: Measured
    values: Values
    slopes: Values

    @property
    def points(self) -> Values:
        return self.measured.points

    def merit(self, mean_weight: float = _MEAN_WEIGHTS[-1]) -> float:
        return round(float(_merit(self.values, self.points, self.measured.market, mean_weight)), 9)

    @property
    def empty(self) -> int:
        """How many restrictions A cannot afford to meet."""
        return sum(int(np.isnan(self.measured.unbounded(name)).sum()) for name in MEASURES)

    @property
    def gaps(self) -> int:
        """How much of the armoury goes unmeasured. Prices must not hide a fault by emptying or loosening a budget."""
        return self.empty + len(self.measured.loose_budgets) * self.values.size


def _merit(values: Values, points: Values, market: Market, mean_weight: float = _MEAN_WEIGHTS[-1]) -> Values:
    """Of the values and the prices on the last axis."""
    budgets_moved = np.abs(points - _own_prices(market)).sum(-1) / max(market.middle_budget, 1)
    merit: Values = values.min(-1) + mean_weight * values.mean(-1) - _COST_OF_A_MOVE * budgets_moved
    return merit


def _own_prices(market: Market) -> Values:
    """One that is beyond every budget says nothing more than that."""
    return np.minimum(market.points, max(market.shop.budgets))


def _slopes(measured: Measured, name: str) -> Values:
    """Shape (items, items). A dearer item costs each player as much budget as he has of it."""
    carried = measured.market.shop.carried
    slopes, budgets = np.zeros((carried.shape[1], carried.shape[1])), np.zeros(carried.shape[1])
    for restriction, game in measured.games.items():
        if restriction.measure == name:
            slopes[restriction.item] += game.b.cost_of_a_rise(carried) - game.a.cost_of_a_rise(carried)
            budgets[restriction.item] += 1
    return slopes * measured.loss_counts(name) / np.maximum(budgets, 1)[:, None]


class _Forecast:
    """Each value near the present prices, as the lowest of some planes: one from there, and one from each miss."""

    def __init__(self, present: _Trial, misses: Sequence[_Trial], mean_weight: float) -> None:
        self._points, self._mean_weight = present.points, mean_weight
        self._market = present.measured.market
        self._budget = max(self._market.middle_budget, 1)
        trials = [present, *misses]
        self._slopes = np.array([trial.slopes for trial in trials])
        heights = np.array([trial.values + trial.slopes @ (present.points - trial.points) for trial in trials])
        self._heights = np.maximum(heights, present.values)

    def merit(self, moves: Values) -> Values:
        """Of each row of changes to the prices."""
        planes = self._heights + np.einsum("pvi,mi->mpv", self._slopes, moves)
        return _merit(np.minimum(planes.min(axis=1), EVEN), self._points + moves, self._market, self._mean_weight)

    def _best_in_fractions(self, most_down: Values, most_up: Values) -> Values:
        """A linear program in each value, the worst one, and how far each price is above or below the designer's."""
        from scipy.optimize import linprog

        planes, values, items = self._slopes.shape
        slopes, moved = self._slopes.reshape(-1, items), self._points - _own_prices(self._market)
        under_planes = np.column_stack([-slopes, slopes]) * self._budget
        under_planes = np.column_stack([under_planes, np.tile(np.eye(values), (planes, 1)), np.zeros(len(slopes))])
        worst = np.column_stack([np.zeros((values, 2 * items)), -np.eye(values), np.ones(values)])
        lows, highs = np.r_[moved - most_down, -moved - most_up], np.r_[moved + most_up, most_down - moved]
        result = linprog(
            np.r_[np.full(2 * items, _COST_OF_A_MOVE), np.full(values, -self._mean_weight / values), -1],
            A_ub=np.vstack([under_planes, worst]),
            b_ub=np.r_[self._heights.ravel() - slopes @ moved, np.zeros(values)],
            bounds=[*(np.maximum([lows, highs], 0).T / self._budget), *[(None, EVEN)] * (values + 1)],
        )
        assert result.x is not None, "leaving the prices as they are is always a solution"
        move: Values = (result.x[:items] - result.x[items : 2 * items]) * self._budget - moved
        return move

    def best_points(self, strides: Values, tried: set[bytes]) -> Values | None:
        """Whole prices that are not yet `tried`, or None if none promises anything. An item's stride may be 0."""
        most_down = np.minimum(strides, self._points)
        move = self._best_in_fractions(most_down, strides).round()
        steps = np.vstack([np.zeros(move.size), np.eye(move.size), -np.eye(move.size)])
        best, promise = None, self.merit(np.zeros((1, move.size)))[0] + _WORTH_TRYING
        merit_so_far = -np.inf
        while True:  # Rounding loses something, which steps of one point win back.
            moves = move + steps
            within = ((moves >= -most_down) & (moves <= strides)).all(axis=1)
            untried = np.array([(self._points + one).tobytes() not in tried for one in moves])
            moves = moves[within & untried]
            merits = self.merit(moves)
            if not merits.size or merits.max() <= merit_so_far:
                return best
            move, merit_so_far = moves[merits.argmax()], merits.max()
            if merit_so_far > promise:
                best = self._points + move


class _Search:
    """The `hopeless` items stay free, and their `forced` is not minded."""

    def __init__(self, market: Market, duels: Duels, hopeless: Sequence[int]) -> None:
        self._market, self._duels = market, duels
        counted = np.array([not item.idle for item in market.shop.items])
        self._movable: NDArray[np.bool_] = counted & ~np.isin(np.arange(counted.size), hopeless)
        self._minded = np.concatenate([self._movable if name == FORCED else counted for name in MEASURES])
        self._tried: set[bytes] = set()

    def _trial(self, points: Values, near: Measured) -> _Trial | None:
        self._tried.add(points.tobytes())
        if not self._market.can_buy_anything(points):
            return None
        measured = measure(self._market, points, self._duels, near)
        values = np.concatenate([mean_where_given(measured.unbounded(name)) for name in MEASURES])
        slopes = np.vstack([_slopes(measured, name) for name in MEASURES])
        return _Trial(measured, np.nan_to_num(values[self._minded]), slopes[self._minded])

    def _nudged(self, present: _Trial, misses: Sequence[_Trial]) -> Values | None:
        """Where slopes promise nothing and an item is still under the line: ever further, until that does harm."""
        if present.values.min() >= LINE:
            return None
        which, item = divmod(int(np.flatnonzero(self._minded)[present.values.argmin()]), self._movable.size)
        way = -1 if MEASURES[which] == FORCED else 1
        for doublings in range(int(max(self._market.shop.budgets)).bit_length() + 1):
            points = present.points.copy()
            moved = list(self._market.shop.items[item].twins) if way > 0 else [item]
            points[moved] = np.maximum(points[moved] + way * 2**doublings, 0)
            if any(np.array_equal(miss.points, points) and miss.values.min() < present.values.min() for miss in misses):
                return None
            if self._movable[item] and points.tobytes() not in self._tried:
                return points
        return None

    def _climb(self, present: _Trial, mean_weight: float, advance: progress.Advance) -> _Trial:
        """Steps 2 and 3, until nothing promises more. It returns the trial with the best worst value."""
        best, misses = present, list[_Trial]()
        stride = max(2.0, _FIRST_STRIDE * self._market.middle_budget)
        for _ in range(_MOST_TRIES):
            strides = np.where(self._movable, round(stride), 0.0)
            points = _Forecast(present, misses, mean_weight).best_points(strides, self._tried)
            if points is None and (points := self._nudged(present, misses)) is None:
                break
            trial = self._trial(points, present.measured)
            advance(1)
            if trial is None or trial.gaps > present.gaps:
                stride = max(stride / 2, 1)
                continue
            best = max(best, trial, key=_standing)
            if trial.merit(mean_weight) > present.merit(mean_weight):
                if np.abs(points - present.points).max() >= round(stride):
                    stride *= 1.5
                present, misses = trial, [*misses[-_MISSES_KEPT:], present]
            else:
                stride = max(stride * 0.75, 1)
                misses.append(trial)
        return best

    def _best_from(self, start: _Trial) -> _Trial:
        best = start
        with progress.task("Fitting prices", _MOST_TRIES) as advance:
            for mean_weight in _MEAN_WEIGHTS:
                best = self._climb(best, mean_weight, advance)
        return best

    def run(self, points: Values, near: Measured) -> Measured:
        start = self._trial(points, near)
        assert start is not None, "the lowest budget buys something at the start"
        best = first = self._best_from(start)
        for times in _TIMES_DEARER:
            if best.values.min() >= LINE or not best.measured.loose_budgets:
                break
            dearer = self._trial(np.where(self._movable, times * first.points, first.points), first.measured)
            if dearer is None:
                break
            found = self._best_from(dearer)
            if found.empty <= best.empty and found.gaps <= best.gaps:
                best = max(best, found, key=_standing)
        return best.measured


def _standing(trial: _Trial) -> tuple[bool, float]:
    """No saving of a move is worth a failure."""
    return bool(trial.values.min() >= LINE), trial.merit()


def _start(before: Measured) -> Values:
    """The designer's prices, made whole. If a budget cannot meet some restriction, the dearest are cut so it can."""
    market = before.market
    idle = np.array([item.idle for item in market.shop.items])
    points = np.where(idle, before.points, np.floor(before.points))
    if any(np.isnan(before.headline(name)[~idle]).any() for name in MEASURES):
        to_spend = min(market.shop.budgets) - market.shop.stat_prices.min()
        points[~idle] = np.minimum(points[~idle], to_spend // 2)
    return points


def _tightened(start: Values, before: Measured, duels: Duels) -> Values:
    """While every budget is loose no price has a slope, so the best list is made dearer than the lowest budget."""
    market, measured, points = before.market, before, start
    budget = min(market.shop.budgets)
    for _ in market.shop.items:
        if len(measured.loose_budgets) < len(market.shop.budgets):
            break
        best = measured.best_lists[budget]
        carried = best.mean(market.shop.carried)
        rise = (1 + _FIRST_STRIDE) * budget - float(best.mean(market.prices(points)))
        dearer = points + np.where(carried > 0, np.ceil(rise / carried.sum()), 0)
        if not market.can_buy_anything(dearer):
            break
        points, measured = dearer, measure(market, dearer, duels, measured)
    return points


def _traps_when_free(measured: Measured, duels: Duels) -> list[int]:
    traps: Numbers = np.flatnonzero(measured.standing(FORCED) < LINE)
    hopeless = []
    for item in traps.tolist():
        points = measured.points.copy()
        points[item] = 0
        when_free = measure(measured.market, points, duels, measured) if measured.points[item] else measured
        if when_free.standing(FORCED)[item] < LINE:
            hopeless.append(item)
    return hopeless


def _fairness(measured: Measured) -> tuple[int, float]:
    return measured.verdicts.count(FAIR), round(measured.worst(), 3)


def _improved(before: Measured, duels: Duels) -> Fit:
    """A hopeless item can drag others under the line with it. So they are fitted again without regard to it."""
    market = before.market
    start = _tightened(_start(before), before, duels)
    after = _Search(market, duels, ()).run(start, before)
    if hopeless := _traps_when_free(after, duels):
        start[hopeless] = 0
        again = _Search(market, duels, hopeless).run(start, before)
        after = max(after, again, key=_fairness)
        kept_free, hopeless = hopeless, _traps_when_free(after, duels)
        if after is again and set(kept_free) - set(hopeless):  # It was a trap only at the others' earlier prices.
            after = max(after, _Search(market, duels, ()).run(after.points, after), key=_fairness)
            hopeless = _traps_when_free(after, duels)
    passing = [one.verdicts.count(FAIR) for one in (before, after)]
    if (
        passing[1] <= passing[0]
        and after.worst() < before.worst() + _WORTH_A_CHANGE
        and len(after.loose_budgets) >= len(before.loose_budgets)
    ):
        return Fit(before, before, _traps_when_free(before, duels))
    return Fit(before, after, hopeless)


def fit(market: Market, runner: Runner) -> Fit:
    """Fitted prices are fitted again as if they were the designer's, so that pasting them in leaves nothing to fit."""
    runner.announce(_MEASUREMENTS_WORTH * market.seconds, pieces=1)
    first, duels = as_priced(market, runner), market.duels(runner)
    found = _improved(first, duels)
    for _ in range(_MOST_REFITS):
        if found.after is found.before:
            break
        found = _improved(measure(market.at(found.after.points), found.after.points, duels), duels)
    return Fit(first, first if found.after is first else replace(found.after, market=market), found.hopeless)
