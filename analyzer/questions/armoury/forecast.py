"""A forecast of the armoury's values at other prices, and the whole prices that it says are best.

The dual values of a solved game give the slope of its value in every price, at no further cost. So each measurement is
a plane for each value. The forecast of a value is the lowest of its planes from the present prices and from some that
were tried nearby: a value that is at 50% has no slope, so only a step too far shows where it begins to fall.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from analyzer.questions.armoury import programs
from analyzer.questions.armoury.values import EVEN, Measured, loss_weight
from analyzer.study.finding import Values

_COST_OF_A_MOVE = 0.015
"""What the worst value must gain to be worth moving a price by a whole budget."""
_WORTH_TRYING = 2e-5


def slopes_of(measured: Measured, measure: str) -> Values:
    """Return, by (item, other item), how much the item's value rises for each point on the other's price."""
    carried, items = measured.armoury.market.carried, measured.points.size
    slopes, budgets = np.zeros((items, items)), np.zeros(items)
    for (restriction, _), game in measured.games.items():
        if restriction.measure == measure:
            slopes[restriction.subject] += game.b.cost_of_a_rise(carried) - game.a.cost_of_a_rise(carried)
            budgets[restriction.subject] += 1
    return slopes * loss_weight(measure) / np.maximum(budgets, 1)[:, None]


class Planes(NamedTuple):
    """Some values as they were measured at some prices."""

    points: Values
    values: Values
    slopes: Values
    """By (value, item)."""


class Goal(NamedTuple):
    """What a fit tries to raise: the worst value, plus a part of the mean, less a cost for moving prices."""

    own_points: Values
    budget: float
    mean_weight: float

    def merit(self, values: Values, points: Values) -> Values:
        """Return the merit of these values at these prices. Both are on the last axis."""
        budgets_moved = np.abs(points - self.own_points).sum(axis=-1) / self.budget
        fairness = values.min(axis=-1) + self.mean_weight * values.mean(axis=-1)
        merit: Values = fairness - _COST_OF_A_MOVE * budgets_moved
        return merit


class Forecast:
    def __init__(self, present: Planes, nearby: Sequence[Planes], goal: Goal) -> None:
        self._points, self._goal = present.points, goal
        measurements = [present, *nearby]
        self._slopes = np.array([one.slopes for one in measurements])
        """By (measurement, value, item)."""
        heights = np.array([one.values + one.slopes @ (present.points - one.points) for one in measurements])
        self._heights = np.maximum(heights, present.values)
        """By (measurement, value), each plane at the present prices, where it may not be under the known value."""

    def _merit_of(self, moves: Values) -> Values:
        """Return the forecast merit of each row of changes to the prices."""
        planes = self._heights + np.einsum("pvi,mi->mpv", self._slopes, moves)
        values = np.minimum(planes.min(axis=1), EVEN)
        return self._goal.merit(values, self._points + moves)

    def _best_move_in_fractions(self, most_down: Values, most_up: Values) -> Values:
        """Return the best changes to the prices, by a linear program.

        Its variables are how far each price is above the designer's and how far below, in budgets; then how far each
        value falls short of 50%; and last how far the worst one does.
        """
        goal = self._goal
        measurements, values, items = self._slopes.shape
        slopes = self._slopes.reshape(-1, items)
        moved = self._points - goal.own_points  # By item: how far its price is from the designer's already.

        # There are two sets of limits. Each value is under each of its planes, and the worst is under each value.
        by_price = slopes * goal.budget
        which_value = np.tile(np.eye(values), (measurements, 1))
        value_under_plane = np.column_stack([by_price, -by_price, which_value, np.zeros(len(slopes))])
        shortfalls_at_own_prices = EVEN - (self._heights.ravel() - slopes @ moved)
        worst_under_value = np.column_stack([np.zeros((values, 2 * items)), -np.eye(values), np.ones(values)])
        each_price = np.column_stack([np.eye(items), -np.eye(items), np.zeros((items, values + 1))])
        lowest, highest = (moved - most_down) / goal.budget, (moved + most_up) / goal.budget

        # The solver minimises, so these are the goal's merit with its sign turned, variable by variable.
        costs = [np.full(2 * items, _COST_OF_A_MOVE), np.full(values, goal.mean_weight / values), np.ones(1)]
        best = programs.least(
            np.concatenate(costs),
            rows=np.vstack([value_under_plane, worst_under_value, each_price, -each_price]),
            at_least=np.concatenate([shortfalls_at_own_prices, np.zeros(values), lowest, -highest]),
        )
        above, below = best[:items], best[items : 2 * items]
        move: Values = (above - below) * goal.budget - moved
        return move

    def best_points(self, strides: Values, tried: Collection[bytes]) -> Values | None:
        """Return whole prices that are not yet `tried`, each within its stride, or None if none promises anything."""
        items = strides.size
        most_down = np.minimum(strides, self._points)
        move = self._best_move_in_fractions(most_down, strides).round()

        # Rounding loses something, which steps of one point win back.
        steps = np.vstack([np.zeros(items), np.eye(items), -np.eye(items)])
        merit = -np.inf
        while True:
            moves = move + steps
            within = ((moves >= -most_down) & (moves <= strides)).all(axis=1)
            untried = np.array([(self._points + one).tobytes() not in tried for one in moves])
            moves = moves[within & untried]
            merits = self._merit_of(moves)
            if not merits.size or merits.max() <= merit:
                break
            move, merit = moves[merits.argmax()], merits.max()

        merit_of_staying = self._merit_of(np.zeros((1, items)))[0]
        return self._points + move if merit > merit_of_staying + _WORTH_TRYING else None
