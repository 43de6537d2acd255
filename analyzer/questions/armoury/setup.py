"""The armoury's question, once it is checked: a market, the situations in which its builds meet, and the budgets."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyzer import words
from analyzer.errors import InputError
from analyzer.model.prices import ARMOURY, PRICES
from analyzer.model.shopping import numbers_in
from analyzer.questions.market.duels import duels_key
from analyzer.questions.market.market import Market
from analyzer.questions.market.situations import Situations, situations_of
from analyzer.settings import catalogue
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Values


@dataclass(frozen=True, eq=False)
class Armoury:
    market: Market
    situations: Situations
    budgets: Sequence[float]
    """In rising order."""

    @classmethod
    def open(cls, book: Rulebook) -> "Armoury":
        """Return the armoury, or raise an InputError. It solves nothing, and so is quick."""
        market = Market.open(book)
        armoury = cls(market, situations_of(market.book, market.kits), _budgets(market))
        if not armoury.can_buy_anything(market.points):
            prices = market.prices(market.points)
            cheapest = market.builds.fighter(int(prices.argmin()))
            raise InputError(
                f"{ARMOURY}.budgets: {words.points(armoury.budgets[0])} buys nothing, as the cheapest build, "
                f"{cheapest.name}, costs {words.points(prices.min())}"
            )
        return armoury

    def can_buy_anything(self, points: Values) -> bool:
        """Return whether every budget buys some build, with the items at these points."""
        return bool(self.market.prices(points).min() <= self.budgets[0])

    @property
    def middle_budget(self) -> float:
        return self.budgets[(len(self.budgets) - 1) // 2]

    @property
    def key(self) -> Hashable:
        """Return a key that is the same for two armouries whose values are the same."""
        prices = self.market.points.tobytes(), self.market.stat_prices.tobytes()
        return duels_key(self.market, self.situations), prices, tuple(self.budgets)

    def topics(self) -> set[str]:
        """Return the parts of the rules that its answers rest on: prices, and duels with any item in any situation."""
        market, touched = self.market, {PRICES, ARMOURY}
        for has_it in market.carried.T > 0:
            holders = np.flatnonzero(has_it).tolist()
            for build in holders[:1] + holders[-1:]:
                fighter = market.builds.fighter(build)
                touched |= catalogue.topics(market.book, fighter, fighter)
        anybody = market.builds.fighter(0)
        for situation in self.situations.chances:
            touched |= catalogue.topics(replace(market.book, situation=situation), anybody, anybody)
        return touched


def _budgets(market: Market) -> list[float]:
    """Return the designer's budgets. A game in which every build costs the same needs none."""
    budgets = numbers_in(market.book.terms.rules_in(ARMOURY), "budgets")
    if budgets:
        return budgets
    if np.ptp(market.stat_prices) or market.points.any():
        raise InputError(f'{ARMOURY}.budgets is needed, as in budgets = "60,80": what a player may spend on a fighter')
    return [float(market.stat_prices[0])]
