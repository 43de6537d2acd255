"""What a duellist costs. The market uses it, and so does a gang fight, whose odds show the gangs' points."""

from collections.abc import Mapping

from analyzer.errors import InputError
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.fields import Record
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import POINTS, PRICES, Price
from analyzer.model.shopping import BASE


def price_of_stats(fields: Mapping[str, object], terms: AnyTerms) -> float:
    """Return what a fighter with these fields costs without his kit."""
    prices = dict(terms.rules_in(PRICES).fields())
    total = prices.pop(BASE)
    for stat, price in prices.items():
        if not price:
            continue
        if isinstance(fields[stat], str):
            raise InputError(f"{PRICES}.{stat}: only numbers can be priced, not {fields[stat]}")
        total += price * fields[stat]
    return float(total)


def price_of_a_duellist(mechanic: Mechanic, fighter: Record, terms: AnyTerms) -> Price:
    """Return his own points, or else the price of his stats and kit."""
    fields = fighter.fields()
    if fields[POINTS] is not None:
        return Price(fields[POINTS], ())
    carried = mechanic.carried(fighter, terms.names)
    bought = [(name, mechanic.weapon(name, terms).fields()[POINTS]) for name in carried.weapons]
    bought += [(name, terms.gear_in("traits")[name].points) for name in carried.traits]
    total = price_of_stats(fields, terms) + sum(points or 0 for _, points in bought)
    unpriced = dict.fromkeys(name for name, points in bought if points is None)
    return Price(round(total, 9), tuple(unpriced))
