"""The search for whole prices that a forecast finds fair."""

from collections.abc import Callable

import numpy as np

from analyzer.markov.graph import Mask
from analyzer.model.warbands import FIGHTERS
from analyzer.questions.warband.restrictions import LINE
from analyzer.questions.warband.setup import Warbands
from analyzer.questions.warband.strength import chance_of
from analyzer.study.finding import Values

A_VIABLE_SIZE = 0.004
"""One more is worth this much of the worst value."""
_SOFTNESS = 0.012
"""Values that are about this near to the worst one count too, so that each is pulled up."""
_FOR_A_CHANGE = 0.02
"""What it costs to change every price by as much again. Of equally fair prices, the designer's are kept."""
_DOUBT_OF_KIT, _DOUBT_OF_A_STAT = 0.06, 0.15
"""What one move costs if it doubles its buyers' price. They can be built in other ways, which no forecast has seen."""
_LEVEL_MAY_MOVE = 0.04
_MOVES_FOR_A_PRICE, _ENOUGH_MOVES, _FEWEST_FOR_A_PRICE = 140, 1000, 60
_FIRST_HEAT = 0.002
"""At first a move that costs this much fairness is often made, so that the search can cross a dip."""


def fairness(of_wares: Values, of_sizes: Values) -> float:
    """Return what a fit makes as high as it can: about the worst value of any ware, and a little for each size."""
    values = np.append(of_wares, 0.5)
    worst = values.min() - _SOFTNESS * np.log(np.exp((values.min() - values) / _SOFTNESS).sum())
    viable = chance_of((of_sizes - LINE - _SOFTNESS) / _SOFTNESS)
    return float(worst + A_VIABLE_SIZE * (viable.sum() + of_sizes.sum() / 2))


def level(asked: Warbands, charges: Values) -> float:
    """Return the general level of some prices: the mean of the logarithms of the recruits' prices."""
    prices = asked.recruits.prices(charges)
    return float(np.log(prices).mean()) if prices.min() > 0 else -np.inf


class Pricing:
    """A search for whole prices, by simulated annealing."""

    def __init__(self, designers: Warbands, is_free_to_move: Mask) -> None:
        self._designers, self._level = designers, level(designers, designers.charges)
        recruits = designers.recruits
        self._movable = np.flatnonzero(is_free_to_move)
        self._lowest = np.full(designers.charges.size, -np.inf)
        self._lowest[: len(recruits.wares)] = [ware.section == FIGHTERS for ware in recruits.wares]
        paid = np.abs(recruits.bills)
        self._scale = (designers.legal.prices @ (paid > 0)) / paid.sum(axis=0).clip(1e-9)
        """By charge, the change in it that would double the price of those who pay it."""
        self._doubt = np.full(designers.charges.size, _DOUBT_OF_A_STAT)
        self._doubt[: len(recruits.wares)] = [0 if one.section == FIGHTERS else _DOUBT_OF_KIT for one in recruits.wares]
        self._directions = np.eye(designers.charges.size)
        self._base, self._has_stats = len(recruits.wares), bool(recruits.stats)
        for stat, mean in enumerate(recruits.stat_values.mean(axis=0), start=self._base + 1):
            self._directions[stat, self._base] = -mean  # The base makes up for a stat, to leave the level as it is.

    def _drag(self, charges: Values, start: Values) -> float:
        """Return what is taken off the fairness of some prices for lying far from the designer's, or the start."""
        if (charges < self._lowest)[self._movable].any():
            return np.inf
        off_level = max(abs(level(self._designers, charges) - self._level) - _LEVEL_MAY_MOVE, 0)
        changes = np.abs(charges - self._designers.charges)[self._movable] / self._scale[self._movable]
        moves = np.abs(charges - start) / self._scale.clip(1e-9)
        return float(10 * off_level + _FOR_A_CHANGE * changes.mean() + self._doubt @ moves)

    def _move(self, most: Values, rng: np.random.Generator) -> Values:
        """Return a change to one price or a few, which is more often small than large."""
        charges = rng.choice(self._movable, rng.geometric(0.6))
        steps = np.ceil(most[charges] * rng.random(charges.size) ** 2) * np.sign(rng.random(charges.size) - 0.5)
        move: Values = (steps @ self._directions[charges]).round()
        return move

    def best(self, start: Values, merit: Callable[[Values], float], reach: float, rng: np.random.Generator) -> Values:
        """Return the prices of most merit that move no recruit's by much more than the share `reach`."""
        current = start.copy()
        current[self._movable] = np.maximum(current.round(), self._lowest)[self._movable]
        most = np.maximum(reach * self._scale, 1)
        if self._has_stats:  # The base must be free to make up for them.
            most[self._base] = most @ np.abs(self._directions[:, self._base])
        best = current
        current_merit = best_merit = merit(current) - self._drag(current, start)
        prices = self._movable.size
        moves = max(min(_MOVES_FOR_A_PRICE * prices, _ENOUGH_MOVES), _FEWEST_FOR_A_PRICE * prices)
        for heat in np.linspace(_FIRST_HEAT, 0, moves):
            tried = current + self._move(most, rng)
            if (np.abs(tried - start) > most + 0.5).any():
                continue
            needed = current_merit - heat * rng.exponential()
            its_merit = merit(tried)
            if its_merit < needed:
                continue
            its_merit -= self._drag(tried, start)
            if its_merit >= needed:
                current, current_merit = tried, its_merit
            if current_merit > best_merit:
                best, best_merit = current, current_merit
        return best
