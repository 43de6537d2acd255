"""Each weapon against each, between two players who may buy no other weapon."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from analyzer.balance.armoury import lists
from analyzer.balance.armoury.lists import Match, Shopper
from analyzer.balance.armoury.scores import Scores, Values
from analyzer.balance.armoury.values import Measured


class Pairs(NamedTuple):
    names: list[str]
    budget: float
    score: Values
    """By (weapon, foe's weapon). NaN on the diagonal, and where either is too dear."""


def each_against_each(measured: Measured, scores: Scores) -> Pairs:
    """At the middle budget. Stats, traits and a second of the same are allowed, or two hands would always beat one."""
    shop = measured.market.shop
    weapons = [number for number, item in enumerate(shop.items) if item.section == shop.items[0].section]
    holds = shop.carried[:, weapons] > 0
    shoppers = [Shopper(has & (holds.sum(axis=1) == 1)) for has in holds.T]
    prices, budget = measured.market.prices(measured.points), measured.market.middle_budget
    matches = {(a, b): Match(shoppers[a], shoppers[b], budget) for a, b in combinations(range(len(weapons)), 2)}
    score = np.full((len(weapons), len(weapons)), np.nan)
    for (a, b), game in lists.solve(matches, scores, prices).items():
        score[a, b], score[b, a] = game.value, 1 - game.value
    return Pairs([shop.items[weapon].name for weapon in weapons], budget, score.clip(0, 1).round(10))
