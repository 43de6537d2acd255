"""A game's shop, opened under the designer's settings."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.balance.armoury.scores import Scores, Values
from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import ARMOURY, PRICES, PricedGame, Shop
from analyzer.settings import catalogue
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Rulebook
from analyzer.study.runner import Runner


def points_text(points: float) -> str:
    return words.number(points, 2).rstrip("0").rstrip(".")


class Duels(NamedTuple):
    """What holds at any prices."""

    scores: Scores
    used: NDArray[np.bool_]
    """By (build, item), whether he has it for more than to fill a hand."""


@dataclass(frozen=True, eq=False)
class Market:
    book: Rulebook
    """Without the settings that are set aside."""
    shop: Shop
    set_aside: dict[str, str]
    """By path, as PATH=VALUE: those that would favour one side, or overrule what a build has bought."""

    @classmethod
    def open(cls, book: Rulebook) -> "Market":
        """Or an InputError. It solves nothing, and so is quick."""
        if not isinstance(book.game, PricedGame):
            raise InputError(
                f"the {book.game.name} has no armoury; builds are bought and measured in the {DEFAULT_GAME}"
            )
        shop = book.game.shop(book.terms)
        set_aside = {
            path: f"{path}={place.shown(value)}"
            for path, (place, value) in {**book.filed, **book.given}.items()
            if _spoils_the_game(place, shop)
        }
        market = cls(book.without_places(lambda place: place.path in set_aside), shop, set_aside)
        market._refuse_a_budget_that_buys_nothing()
        return market

    def _refuse_a_budget_that_buys_nothing(self) -> None:
        prices, budget = self.prices(self.points), min(self.shop.budgets)
        if not self.can_buy_anything(self.points):
            cheapest = self.shop.builds[int(prices.argmin())]
            raise InputError(
                f"{ARMOURY}.budgets: {points_text(budget)} buys nothing, as the cheapest build, {cheapest.name}, "
                f"costs {points_text(prices.min())}"
            )

    def can_buy_anything(self, points: Values) -> bool:
        return bool(self.prices(points).min() <= min(self.shop.budgets))

    @cached_property
    def points(self) -> Values:
        """By item, as the designer has them."""
        return np.array([item.points or 0 for item in self.shop.items], float)

    def at(self, points: Values) -> "Market":
        """As if the designer had these prices."""
        items = [item._replace(points=price) for item, price in zip(self.shop.items, points.tolist(), strict=True)]
        return replace(self, shop=self.shop._replace(items=items))

    def prices(self, points: Values) -> Values:
        """By build, with the items at these points."""
        prices: Values = (self.shop.stat_prices + self.shop.carried @ points).round(9)
        return prices

    @cached_property
    def _situations(self) -> dict[AnyTerms, float]:
        return {self.book.terms_in(name, self.shop.terms): chance for name, chance in self.shop.situations.items()}

    @cached_property
    def fights(self) -> Hashable:
        """The same for two markets whose builds, and the odds between them, are the same."""
        layers = {**self.book.filed, **self.book.given}
        for_every_build = {path: value for path, (place, value) in layers.items() if place.part == "fighter"}
        builds = tuple(build.name for build in self.shop.builds)
        return self.book.game, tuple(self._situations.items()), builds, frozenset(for_every_build.items())

    @cached_property
    def question(self) -> Hashable:
        """The same for two markets whose answers are the same."""
        return self.fights, self.points.tobytes(), self.shop.stat_prices.tobytes(), tuple(self.shop.budgets)

    def duels(self, runner: Runner) -> "Duels":
        """Shared with the last market of this runner, if the two differ only in prices or budgets."""
        kept: dict[Hashable, Duels] = runner.kept.get(__name__, {})
        if self.fights not in kept:
            sides = [self.book.side(Character(*build), terms=self.shop.terms) for build in self.shop.builds]
            scores = Scores(self.book.game, self._situations, sides, runner)
            runner.kept[__name__] = kept = {self.fights: Duels(scores, self._in_use(scores))}
        return kept[self.fights]

    def _in_use(self, scores: Scores) -> NDArray[np.bool_]:
        """Two builds are tried against foes who between them have every item and every value of a stat."""
        used, (weapons, builds, doubles) = self.shop.carried > 0, self.shop.doubles.T
        having = [np.flatnonzero(has) for has in (*used.T, *self.shop.stats.values()) if has.any()]
        foes = np.array([some[place] for place in (-1, 0) for some in having], np.intp)
        fills_a_hand = scores.alike(builds, doubles, foes)
        used[builds[fills_a_hand], weapons[fills_a_hand]] = False
        return used

    def cheapest_in_one_hand(self, points: Values) -> int | None:
        """The weapon that is cheaper than every other one-handed weapon."""
        weapons = [
            number for number, item in enumerate(self.shop.items) if (item.section, item.hands) == ("weapons", 1)
        ]
        cheapest = [number for number in weapons if points[number] == points[weapons].min()]
        return cheapest[0] if len(cheapest) == 1 else None

    @property
    def middle_budget(self) -> float:
        return self.shop.budgets[(len(self.shop.budgets) - 1) // 2]

    @property
    def seconds(self) -> float:
        """Roughly, to measure it once: up to twenty builds for each item get to meet all the others."""
        duels = 20 * len(self.shop.builds) * (2 * len(self.shop.situations) - 1)
        return len(self.shop.items) * (0.02 * len(self.shop.budgets) + 2e-6 * duels)

    def topics(self) -> set[str]:
        """What the answers rest on: a duel with any item in each situation, the prices and the builds."""
        touched = {PRICES, ARMOURY}
        for has in self.shop.carried.T > 0:
            holders = np.flatnonzero(has)
            for number in [*holders[:1], *holders[-1:]]:
                fighter = Character(*self.shop.builds[number])
                touched |= catalogue.topics(self.book, fighter, fighter)
        for situation in self.shop.situations:
            touched |= catalogue.topics(replace(self.book, situation=situation), fighter, fighter)
        return touched


def _spoils_the_game(place: Place, shop: Shop) -> bool:
    if place.part == "fighter":
        return bool(place.owner) or place.field in shop.builds[0].fields
    return place.path == "start" and shop.chosen
