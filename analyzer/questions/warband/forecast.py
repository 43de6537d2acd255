"""What the values would be at other prices, going by the guess at each warband's score. No fight is played here."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from analyzer.markov.graph import Mask
from analyzer.model.warbands import FIGHTERS
from analyzer.questions.warband import breeding
from analyzer.questions.warband.legal import ROUNDING, Bands, totals, with_nobody
from analyzer.questions.warband.replies import Replies
from analyzer.questions.warband.restrictions import FREE, LINE, Restrictions, highest
from analyzer.questions.warband.setup import Warbands
from analyzer.questions.warband.strength import chance_of
from analyzer.study.finding import Values

A_VIABLE_SIZE = 0.005
"""One more is worth this much of the worst value."""
_SOFTNESS = 0.012
"""Values that are about this near to the worst one count too, so that each is pulled up."""
_FOR_A_CHANGE = 0.01
"""What it costs to change every price by as much again. Of equally fair prices, the designer's are kept."""
_LEVEL_MAY_MOVE = 0.04
_MORE_POINTS = 1.15
"""Warbands are considered that cost up to so many times the points, as they may become legal."""
_CONSIDERED = 400
"""For each restriction."""
_STEEPER = 1.5
"""In a loose forecast, overspending takes off this many times what the extra points bring."""
_OUT = 50
"""In a strict forecast, any overspending takes this off the log-odds."""
_SWEEPS, _PAIRS_OF_MOVES = 6, 150


def fairness(of_wares: Values, of_sizes: Values) -> float:
    """Return what a fit makes as high as it can: about the worst value of any ware, and a little for each size."""
    values = np.append(of_wares, 0.5)
    worst = values.min() - _SOFTNESS * np.log(np.exp((values.min() - values) / _SOFTNESS).sum())
    viable = chance_of((of_sizes - LINE - _SOFTNESS) / _SOFTNESS)
    return float(worst + A_VIABLE_SIZE * (viable.sum() + of_sizes.sum()))


def level(asked: Warbands, charges: Values) -> float:
    """Return the general level of some prices: the mean of the logarithms of the recruits' prices."""
    prices = asked.recruits.prices(charges)
    return float(np.log(prices).mean()) if prices.min() > 0 else -np.inf


class Forecast:
    """It holds near the prices of `asked`. A `loose` one lets warbands overspend, so that it has no sudden steps."""

    def __init__(
        self, asked: Warbands, usual: Restrictions, replies: Replies, rng: np.random.Generator, *, loose: bool
    ) -> None:
        """The `replies` say how well any warband does."""
        guess = replies.strengths.best_guess
        self._asked, self._replies, self._slope, self._loose = asked, replies, max(guess.slope, 1), loose
        legal, roomy = asked.legal, replace(asked.legal, points=_MORE_POINTS * asked.points)
        found = []
        for own in (legal, roomy):
            parents = np.concatenate([own.of_others(replies.bands), breeding.cheapest_bands(own)])
            restrictions = Restrictions(own, usual.uses, usual.barred, range(own.size.least, own.places + 1))
            found.append(roomy.resized(breeding.candidates(restrictions, guess, parents, rng)))
        bands = roomy.distinct(np.concatenate(found))

        restrictions = Restrictions(legal, usual.uses, usual.barred, range(legal.size.least, roomy.places + 1))
        met, overspent = restrictions.met(restrictions.degrees(bands)), np.log(legal.costs(bands) / legal.points)
        for_its_points = replies.log_odds(bands) - self._slope * np.maximum(overspent, overspent / 2)
        considered = np.array([highest(np.where(own, for_its_points, -np.inf), _CONSIDERED) for own in met])
        kept, numbers = np.unique(considered, return_inverse=True)
        self._bands = bands[kept]
        self._considered = np.where(np.take_along_axis(met, considered, axis=1), numbers.reshape(considered.shape), -1)
        """By restriction, the numbers of some warbands that meet it. Any places left over have -1."""
        self._costs, self._bills = legal.costs(self._bands), totals(with_nobody(asked.recruits.bills), self._bands)
        self.renew()

    def __len__(self) -> int:
        return len(self._considered)

    def renew(self) -> None:
        """Take in the fights that the replies have had since."""
        self._log_odds = self._replies.log_odds(self._bands)

    def _merits(self, charges: Values) -> Values:
        """Return, for each considered warband, its log-odds less a penalty if it costs too much."""
        costs = self._costs + self._bills @ (charges - self._asked.charges)
        overspent = np.log(np.maximum(costs / (self._asked.points + ROUNDING), 1))
        penalty = _STEEPER * self._slope * overspent if self._loose else np.where(overspent > 0, _OUT, 0)
        return np.append(self._log_odds - penalty, -2 * _OUT)[self._considered]

    def log_odds(self, charges: Values) -> Values:
        """Return, by restriction, those of its best warband less those of the best of all."""
        best = self._merits(charges).max(axis=1)
        behind: Values = best - best[FREE]
        return behind

    def front_runners(self, charges: Values, count: int) -> Bands:
        """Return so many of the best warbands under each restriction, and ten times as many with none."""
        merits, counts = self._merits(charges), [10 * count] + [count] * (len(self) - 1)
        best = [
            numbers[highest(own, most)] for numbers, own, most in zip(self._considered, merits, counts, strict=True)
        ]
        return self._bands[np.setdiff1d(np.concatenate(best), -1)]


class Pricing:
    """A search for whole prices, by single moves and pairs of them."""

    def __init__(self, designers: Warbands, is_free_to_move: Mask) -> None:
        self._designers, self._level = designers, level(designers, designers.charges)
        recruits = designers.recruits
        self._movable = np.flatnonzero(is_free_to_move)
        self._lowest = np.full(designers.charges.size, -np.inf)
        self._lowest[: len(recruits.wares)] = [ware.section == FIGHTERS for ware in recruits.wares]
        paid = np.abs(recruits.bills)
        self._scale = (designers.legal.prices @ (paid > 0)) / paid.sum(axis=0).clip(1e-9)
        """By charge, the change in it that would double the price of those who pay it."""
        self._directions = np.eye(designers.charges.size)
        base = len(recruits.wares)
        for stat, mean in enumerate(recruits.stat_values.mean(axis=0), start=base + 1):
            self._directions[stat, base] = -mean  # A stat's price moves with the base, to leave the level as it is.

    def _drag(self, charges: Values) -> float:
        """Return what is taken off the fairness of some prices for lying far from the designer's."""
        if (charges < self._lowest).any():
            return np.inf
        off_level = max(abs(level(self._designers, charges) - self._level) - _LEVEL_MAY_MOVE, 0)
        changes = np.abs(charges - self._designers.charges)[self._movable] / self._scale[self._movable]
        return float(10 * off_level + _FOR_A_CHANGE * changes.mean())

    def _moves(self, reach: Values, rng: np.random.Generator) -> Iterator[Values]:
        for charge in rng.permutation(self._movable):
            steps = {1, *np.ceil(reach[charge] * np.array([0.25, 0.6])).tolist()}
            yield from (sign * step * self._directions[charge] for step in sorted(steps) for sign in (1, -1))
        for pair in rng.choice(self._movable, (_PAIRS_OF_MOVES, 2)):
            steps = rng.choice([-1, 1], 2) * np.ceil(reach[pair] * rng.random(2) / 3)
            yield steps @ self._directions[pair]

    def best(self, start: Values, merit: Callable[[Values], float], reach: float, rng: np.random.Generator) -> Values:
        """Return the prices of most merit that move no recruit's by much more than the share `reach`."""
        best = start.copy()
        best[self._movable] = np.maximum(best.round(), self._lowest)[self._movable]
        most = np.maximum(reach * self._scale, 1)
        highest_merit = merit(best) - self._drag(best)
        for _ in range(_SWEEPS):
            before = highest_merit
            for move in self._moves(most, rng):
                tried = best + move.round()
                if (np.abs(tried - start) > most + 0.5).any():
                    continue
                its_merit = merit(tried)
                if its_merit > highest_merit and its_merit - self._drag(tried) > highest_merit:
                    best, highest_merit = tried, its_merit - self._drag(tried)
            if highest_merit < before + 1e-4:
                break
        return best
