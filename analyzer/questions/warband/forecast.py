"""What the values would be at other prices, going by the guess at each warband's score. No fight is played here."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from analyzer.markov.graph import Mask
from analyzer.model.warbands import FIGHTERS
from analyzer.questions.warband import breeding
from analyzer.questions.warband.legal import ROUNDING, Bands, totals, with_nobody
from analyzer.questions.warband.replies import Replies
from analyzer.questions.warband.restrictions import FORCED_SHARE, FREE, LINE, Restrictions, highest
from analyzer.questions.warband.setup import Warbands
from analyzer.questions.warband.strength import chance_of
from analyzer.questions.warband.styles import Styles
from analyzer.study.finding import Values

A_VIABLE_SIZE = 0.002
"""One more is worth this much of the worst value."""
_SOFTNESS = 0.012
"""Values that are about this near to the worst one count too, so that each is pulled up."""
_FOR_A_CHANGE = 0.02
"""What it costs to change every price by as much again. Of equally fair prices, the designer's are kept."""
_SHORTER_REACH, _FOR_A_DOUBTFUL_MOVE = 0.6, 0.02
"""A forecast is less sure of stats than of whole fighters. Their prices move less far, and each move costs."""
_LEVEL_MAY_MOVE = 0.04
_MORE_POINTS = 1.15
"""Warbands are considered that cost up to so many times the points, as they may become legal."""
_CONSIDERED = 400
"""For each restriction."""
_STEEPER = 1.5
"""In a loose forecast, overspending takes off this many times what the extra points bring."""
_OUT = 50
"""In a strict forecast, any overspending takes this off the log-odds."""
_REPLIES = 16
_MOVES_FOR_A_PRICE, _ENOUGH_MOVES, _FEWEST_FOR_A_PRICE = 140, 1000, 60
_FIRST_HEAT = 0.006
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


class Yardstick(NamedTuple):
    """How well any warband does against a mix of good ones, and how its style changes that against others."""

    replies: Replies
    styles: Styles


class Forecast:
    """It holds near the prices of `asked`. A `loose` one lets warbands overspend, so that it has no sudden steps."""

    def __init__(
        self, asked: Warbands, usual: Restrictions, yardstick: Yardstick, rng: np.random.Generator, *, loose: bool
    ) -> None:
        replies, styles = yardstick
        guess = replies.strengths.best_guess
        self._asked, self._replies, self._slope, self._loose = asked, replies, max(guess.for_numbers, 1), loose
        legal, roomy = asked.legal, replace(asked.legal, points=_MORE_POINTS * asked.points)
        found = []
        for own in (legal, roomy):
            parents = np.concatenate([own.of_others(replies.bands), breeding.cheapest_bands(own)])
            restrictions = Restrictions(own, usual.uses, usual.barred, range(own.size.least, own.places + 1))
            found.append(roomy.resized(breeding.candidates(restrictions, guess, parents, rng)))
        bands = roomy.distinct(np.concatenate(found))

        restrictions = Restrictions(legal, usual.uses, usual.barred, range(legal.size.least, roomy.places + 1))
        met, overspent = restrictions.met(restrictions.degrees(bands)), np.log(legal.costs(bands) / legal.points)
        spent, users = restrictions.spent_on_each(bands).T, totals(with_nobody(usual.uses.astype(int)), bands).T
        has_the_most = users >= users.max(axis=1, initial=1, where=overspent <= 0, keepdims=True)
        self._forced = restrictions.forced
        met[self._forced] = has_the_most | (_MORE_POINTS * spent >= FORCED_SHARE * legal.points)
        for_its_points = replies.log_odds(bands) - self._slope * np.maximum(overspent, overspent / 2)
        considered = np.array([highest(np.where(own, for_its_points, -np.inf), _CONSIDERED) for own in met])
        kept, numbers = np.unique(considered, return_inverse=True)
        self._bands = bands[kept]
        self._considered = np.where(np.take_along_axis(met, considered, axis=1), numbers.reshape(considered.shape), -1)
        """By restriction, the numbers of some warbands that meet it. Any places left over have -1."""
        self._costs, self._bills = legal.costs(self._bands), totals(with_nobody(asked.recruits.bills), self._bands)
        self._spent = np.take_along_axis(np.where(has_the_most, np.inf, spent), considered[self._forced], axis=1)
        """By (ware, considered warband), what it spends on that, or infinity if it counts whatever it spends."""
        self._bills_of_a_user = usual.uses.T @ (asked.recruits.bills / legal.prices[:, None])
        self._bills_of_a_user /= usual.uses.sum(axis=0).clip(1)[:, None]
        """By (ware, charge), the share by which one more point makes its users dearer."""
        self._styles = styles.of(self._bands)
        self._gains = self._styles @ styles.interplay
        free = self._considered[FREE]
        self._gains_against = self._styles[free] @ self._gains[free].T
        """By (foe, warband), among those that are considered with no restriction."""
        self.renew()

    def __len__(self) -> int:
        return len(self._considered)

    def renew(self) -> None:
        """Take in the fights that the replies have had since."""
        self._log_odds = self._replies.log_odds(self._bands)

    def _style_of_the_field(self, log_odds: Values) -> Values:
        """Return it roughly, by fictitious play: each next warband is the best reply to all those before it."""
        gained, field = np.zeros(log_odds.size), []
        for number in range(_REPLIES):
            field.append((log_odds * (number + 1) + gained).argmax())
            gained += self._gains_against[field[-1]]
        style: Values = self._styles[self._considered[FREE, field]].mean(axis=0)
        return style

    def _merits(self, charges: Values) -> Values:
        """Return each considered warband's log-odds against the field of these prices, less any for overspending."""
        costs = self._costs + self._bills @ (charges - self._asked.charges)
        overspent = np.log(np.maximum(costs / (self._asked.points + ROUNDING), 1))
        penalty = _STEEPER * self._slope * overspent if self._loose else np.where(overspent > 0, _OUT, 0)
        log_odds = self._log_odds - penalty
        log_odds += self._gains @ self._style_of_the_field(log_odds[self._considered[FREE]])
        merits: Values = np.append(log_odds, -2 * _OUT)[self._considered]
        dearer = 1 + self._bills_of_a_user @ (charges - self._asked.charges)
        merits[self._forced] -= _OUT * (
            self._spent * dearer.clip(0.01)[:, None] < FORCED_SHARE * self._asked.points - ROUNDING
        )
        return merits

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
        bands: Bands = self._bands[np.setdiff1d(np.concatenate(best), -1)]
        return bands

    def sample(self, count: int, rng: np.random.Generator) -> Bands:
        """Return some of the considered warbands, cheap and dear, from which to learn what points are worth."""
        bands: Bands = self._bands[rng.permutation(len(self._bands))[:count]]
        return bands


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
        self._is_a_part = self._lowest < 1
        """By charge, whether it is for anything but a fighter."""
        self._directions = np.eye(designers.charges.size)
        self._base, self._has_stats = len(recruits.wares), bool(recruits.stats)
        for stat, mean in enumerate(recruits.stat_values.mean(axis=0), start=self._base + 1):
            self._directions[stat, self._base] = -mean  # The base makes up for a stat, to leave the level as it is.

    def keeps_the_level(self, charges: Values) -> bool:
        return abs(level(self._designers, charges) - self._level) <= _LEVEL_MAY_MOVE

    def _drag(self, charges: Values, start: Values) -> float:
        """Return what is taken off the fairness of some prices for lying far from the designer's, or the start."""
        if (charges < self._lowest)[self._movable].any():
            return np.inf
        off_level = max(abs(level(self._designers, charges) - self._level) - _LEVEL_MAY_MOVE, 0)
        changes = np.abs(charges - self._designers.charges)[self._movable] / self._scale[self._movable]
        doubtful = (np.abs(charges - start) / self._scale.clip(1e-9))[self._is_a_part]
        return float(10 * off_level + _FOR_A_CHANGE * changes.mean() + _FOR_A_DOUBTFUL_MOVE * doubtful.sum())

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
        most = np.maximum(reach * self._scale * np.where(self._is_a_part, _SHORTER_REACH, 1), 1)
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
