"""A game's shop, opened under the designer's settings."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from analyzer import words
from analyzer.balance.armoury.scores import Scores, Values
from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.model.prices import ARMOURY, PRICES, PricedGame, Shop
from analyzer.settings import catalogue
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.rulebook import Layer, Rulebook
from analyzer.study.runner import Runner


def points_text(points: float) -> str:
    return words.number(points, 2).rstrip("0").rstrip(".")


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
        set_aside: dict[str, str] = {}

        def kept(layer: Layer) -> Layer:
            for path, (place, value) in layer.items():
                if _spoils_the_game(place, value, shop):
                    set_aside[path] = f"{path}={place.shown(value)}"
            return {path: pair for path, pair in layer.items() if path not in set_aside}

        market = cls(replace(book, filed=kept(book.filed), given=kept(book.given)), shop, set_aside)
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

    def prices(self, points: Values) -> Values:
        """By build, with the items at these points."""
        prices: Values = (self.shop.stat_prices + self.shop.carried @ points).round(9)
        return prices

    @cached_property
    def fights(self) -> Hashable:
        """The same for two markets whose builds, and the odds between them, are the same."""
        layers = {**self.book.filed, **self.book.given}
        for_every_build = {path: value for path, (place, value) in layers.items() if place.part == "fighter"}
        return self.shop.terms, tuple(build.name for build in self.shop.builds), frozenset(for_every_build.items())

    @cached_property
    def question(self) -> Hashable:
        """The same for two markets whose answers are the same."""
        return self.fights, self.points.tobytes(), self.shop.stat_prices.tobytes(), tuple(self.shop.budgets)

    def scores(self, runner: Runner) -> Scores:
        """Shared with the last market of this runner, if the two differ only in prices or budgets."""
        kept: dict[Hashable, Scores] = runner.kept.get(__name__, {})
        if self.fights not in kept:
            terms = self.shop.terms
            sides = [self.book.side(Character(*build), terms=terms) for build in self.shop.builds]
            runner.kept[__name__] = kept = {self.fights: Scores(self.book.game, terms, sides, runner)}
        return kept[self.fights]

    @property
    def middle_budget(self) -> float:
        return self.shop.budgets[(len(self.shop.budgets) - 1) // 2]

    @property
    def seconds(self) -> float:
        """Roughly, to measure it once: up to twenty builds for each item get to meet all the others."""
        return len(self.shop.items) * (0.02 * len(self.shop.budgets) + 20 * 6e-6 * len(self.shop.builds))

    def topics(self) -> set[str]:
        """What the answers rest on: a fair duel with any item, the prices and the builds."""
        touched = {PRICES, ARMOURY}
        for has in self.shop.carried.T > 0:
            holders = np.flatnonzero(has)
            for number in [*holders[:1], *holders[-1:]]:
                fighter = Character(*self.shop.builds[number])
                touched |= catalogue.topics(self.book, fighter, fighter)
        return touched


def _spoils_the_game(place: Place, value: Any, shop: Shop) -> bool:
    if place.part == "fighter":
        return bool(place.owner) or place.field in shop.builds[0].fields
    return place.part == "matchup" and value != getattr(shop.terms, place.field)
