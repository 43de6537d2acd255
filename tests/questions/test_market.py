"""What is for sale, its builds and their prices."""

import numpy as np
from support.helpers import EXAMPLES
from support.market import book_of

from analyzer.questions.market.builds import Builds, Option
from analyzer.questions.market.market import Market
from analyzer.questions.market.prices import price_of


def test_the_stock_market_has_each_stat_with_each_weapon_and_pair_of_weapons():
    # 5 values of Fightin', 4 of Body and 2 of Wounds, with 3 single weapons or 6 pairs.
    market = Market.open(book_of())
    assert len(market.builds) == 5 * 4 * 2 * (3 + 6)
    assert market.builds.fighter(0).name == "F2 B2 W1 knife"
    assert market.prices(market.points)[0] == 2 * 10 + 2 * 4 + 25 + 15


def test_a_builds_name_is_a_fighter_who_costs_what_the_market_says():
    book = book_of(EXAMPLES / "underhive.toml")
    market = Market.open(book)
    prices = market.prices(market.points)
    for build in range(0, len(market.builds), 97):
        assert price_of(book, book.character(market.builds.fighter(build).name)) == prices[build]


def test_no_build_takes_more_than_two_hands():
    market = Market.open(book_of(EXAMPLES / "underhive.toml"))
    assert (market.carried @ [item.hands for item in market.items]).max() == 2


def test_twins_differ_in_nothing_but_names_and_prices():
    settings = {"weapons.sabre.reach": 3, "weapons.sabre.points": 1, "weapons.foil.reach": 3, "weapons.foil.keen": 1}
    items = Market.open(book_of(settings=settings)).items
    twins = {item.name: [items[twin].name for twin in item.twins] for item in items}
    assert twins["sword"] == twins["sabre"] == ["sword", "sabre"] and twins["foil"] == ["foil"]


def test_builds_are_every_combination_or_one_change_from_the_middle():
    dice = [Option(f"F{n}", {"fightin": n}, {"fightin": n}) for n in (2, 3, 4)]
    arms = [Option(name, {"weapons": name}, {name: 1}) for name in ("axe", "sword")]
    every = Builds.every_combination([dice, arms])
    assert every.amounts(["fightin", "sword"]).tolist() == [[2, 0], [2, 1], [3, 0], [3, 1], [4, 0], [4, 1]]
    few = Builds.one_change_from(np.array([1, 0]), [dice, arms])
    assert [fighter.name for fighter in few.fighters()] == ["F2 axe", "F3 axe", "F4 axe", "F3 sword"]
