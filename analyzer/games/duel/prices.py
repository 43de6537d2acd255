"""What a duellist costs."""

from typing import Any

from analyzer.errors import InputError, quote
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.fields import Law, Points, Record, Setting, record_type, settings_of
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import PRICES, Price

LAWS = (
    Law(
        "house",
        "A fighter's price is that of his stats, his weapons and his own traits; a weapon's covers its traits",
        PRICES,
        optional=True,
    ),
)


class Amount(Points):
    """Points that cannot be left unset."""

    def parse(self, raw: object) -> float:
        points = super().parse(raw)
        if points is None:
            raise InputError(f"must be a number of points, not {quote(raw)}")
        return points


def section(mechanic: Mechanic) -> type[Record]:
    """`[prices]`: the points that a duellist's stats cost. His weapons and traits have `points` of their own."""
    settings = {"base": Setting(0, Amount(), "Base price", "house", "Points that every fighter costs", PRICES)}
    for stat, price in mechanic.shopping.prices.items():
        label, kind = settings_of(mechanic.fighter)[stat].label, Points() if price is None else Amount()
        about = f"Points for each 1 of {label}"
        settings[stat] = Setting(price, kind, f"Price of {label}", "house", about, PRICES, optional=price is None)
    return record_type("Prices", settings)


def of_stats(stats: Any, terms: AnyTerms) -> float:
    """`stats` maps at least the stats that are priced to their values."""
    (_, base), *prices = terms.rules_in(PRICES).fields().items()
    for stat in (stat for stat, price in prices if price and isinstance(stats[stat], str)):
        raise InputError(f"{PRICES}.{stat}: only numbers can be priced, not {stats[stat]}")
    return float(base + sum(price * stats[stat] for stat, price in prices if price))


def price(mechanic: Mechanic, fighter: Any, terms: AnyTerms) -> Price:
    carried = mechanic.carried(fighter, terms.names)
    bought = [(name, mechanic.weapon(name, terms).points) for name in carried.weapons]
    bought += [(name, terms.gear_in("traits")[name].points) for name in carried.traits]
    total = of_stats(fighter.fields(), terms) + sum(points or 0 for _, points in bought)
    unpriced = dict.fromkeys(name for name, points in bought if points is None)
    return Price(round(total, 9), tuple(unpriced))
