"""What a duellist costs."""

from dataclasses import dataclass
from typing import Any

from analyzer.errors import InputError, quote
from analyzer.games.duel import arming
from analyzer.games.duel.arming import DuelTerms
from analyzer.games.duel.model import Fighter
from analyzer.games.shop import PRICES, Price
from analyzer.model.fields import Law, Points, Record, setting


class Amount(Points):
    """Points that cannot be left unset."""

    def parse(self, raw: object) -> float:
        points = super().parse(raw)
        if points is None:
            raise InputError(f"must be a number of points, not {quote(raw)}")
        return points


def _price(default: int, label: str, about: str) -> Any:
    return setting(default, Amount(), label, "house", about, PRICES)


@dataclass(frozen=True)
class Prices(Record):
    """The points that a duellist's stats cost. His weapons and traits have `points` of their own."""

    base: float = _price(0, "Base price", "Points that every fighter costs")
    fightin: float = _price(10, "Price of Fightin'", "Points for each attack die")
    body: float = _price(4, "Price of Body", "Points for each 1 of Body")
    wounds: float = _price(25, "Price of a wound", "Points for each wound")


LAWS = (
    Law(
        "house",
        "A fighter's price is that of his stats, his weapons and his own traits; a weapon's covers its traits",
        PRICES,
        optional=True,
    ),
)


def of_stats(terms: DuelTerms, fightin: int, body: int, wounds: int) -> float:
    prices: Prices = terms.rules_in(PRICES)
    return prices.base + prices.fightin * fightin + prices.body * body + prices.wounds * wounds


def price(fighter: Fighter, terms: DuelTerms) -> Price:
    carried = arming.carried_by(fighter, terms)
    bought = [(name, arming.weapon(name, terms).points) for name in carried.weapons]
    bought += [(name, arming.trait(name, terms).points) for name in carried.traits]
    total = of_stats(terms, fighter.fightin, fighter.body, fighter.wounds) + sum(points or 0 for _, points in bought)
    unpriced = dict.fromkeys(name for name, points in bought if points is None)
    return Price(round(total, 9), tuple(unpriced))
