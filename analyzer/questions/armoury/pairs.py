"""Each weapon against each, between two players who may buy no other weapon."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from analyzer.questions.armoury import lists
from analyzer.questions.armoury.lists import Match, Shopper
from analyzer.questions.armoury.values import Measured
from analyzer.study.finding import Values


class Pairs(NamedTuple):
    names: list[str]
    budget: float
    score: Values
    """By (weapon, foe's weapon). It is NaN on the diagonal, and where either is too dear."""


def each_against_each(measured: Measured) -> Pairs:
    """Return the scores at the middle budget. In a game with no weapons, the traits take their place.

    A player may buy any stats and traits, and a second of the same weapon, or two hands would always beat one.
    """
    market, budget = measured.armoury.market, measured.armoury.middle_budget
    weapons = [number for number, item in enumerate(market.items) if item.section == market.items[0].section]
    holds = market.carried[:, weapons] > 0
    has_one_kind = holds.sum(axis=1) == 1
    shoppers = [Shopper(has_it & has_one_kind) for has_it in holds.T]
    matches = {(a, b): Match(shoppers[a], shoppers[b], budget) for a, b in combinations(range(len(weapons)), 2)}

    score = np.full((len(weapons), len(weapons)), np.nan)
    for (a, b), game in lists.solve(matches, measured.duels.scores, market.prices(measured.points)).items():
        score[a, b], score[b, a] = game.value, 1 - game.value
    return Pairs([market.items[weapon].name for weapon in weapons], budget, score.clip(0, 1).round(10))
