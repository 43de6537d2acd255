"""What a player can buy for a duellist: items of kit, each legal set of them, and values of stats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from analyzer.mechanics.kit import Carried, listed
from analyzer.model.fields import Record, with_fields
from analyzer.model.matchups import AnyTerms
from analyzer.model.prices import ARMOURY, POINTS, PRICES
from analyzer.model.shopping import BASE, numbers_in
from analyzer.model.warbands import group_of
from analyzer.study.finding import Values

WEAPONS, TRAITS = "weapons", "traits"


class Item(NamedTuple):
    """A weapon or a trait that is for sale."""

    section: str
    name: str
    points: float | None
    """A weapon has None until it is priced, and is free until then."""
    hands: int
    twins: tuple[int, ...]
    """The numbers of the items that differ from it only in name and price, its own included."""


def traits_for_sale(terms: AnyTerms) -> list[str]:
    return [name for name, trait in terms.gear_in(TRAITS).items() if trait.points is not None]


def special_rules(terms: AnyTerms, name: str) -> list[str]:
    """Return the traits that come with an item. Only a weapon has any."""
    return listed(terms.gear[name].traits) if name in terms.gear else []


def traits_that_no_build_has(terms: AnyTerms) -> list[str]:
    """Return the traits that are neither for sale nor on a weapon."""
    can_be_had = {rule for weapon in terms.gear for rule in special_rules(terms, weapon)}.union(traits_for_sale(terms))
    return [name for name in terms.gear_in(TRAITS) if name not in can_be_had]


def _likeness(terms: AnyTerms, section: str, name: str) -> object:
    """Return all that an item is, but for the names and the prices of itself and of its special rules."""
    traits = terms.gear_in(TRAITS)
    rules = Counter[Record](with_fields(traits[rule], points=None) for rule in special_rules(terms, name))
    return section, terms.gear_in(section)[name].fields() | {POINTS: None, TRAITS: rules}


def items_for_sale(terms: AnyTerms) -> list[Item]:
    """Return every weapon, and then every trait that has points."""
    offers = [(WEAPONS, name) for name in terms.gear] + [(TRAITS, name) for name in traits_for_sale(terms)]
    likenesses = [_likeness(terms, section, name) for section, name in offers]
    items = []
    for (section, name), likeness in zip(offers, likenesses, strict=True):
        gear = terms.gear_in(section)[name]
        twins = tuple(number for number, other in enumerate(likenesses) if other == likeness)
        items.append(Item(section, name, gear.points, gear.hands, twins))
    return items


def cheapest_in_one_hand(items: Sequence[Item], points: Values) -> int | None:
    """Return the number of the weapon that is cheaper than every other one-handed weapon, if there is one."""
    weapons = [number for number, item in enumerate(items) if item.section == WEAPONS and item.hands == 1]
    cheapest = [number for number in weapons if points[number] == points[weapons].min()]
    return cheapest[0] if len(cheapest) == 1 else None


def _with_more_traits(kit: Carried, on_offer: Sequence[str], own: Sequence[str], terms: AnyTerms) -> Iterator[Carried]:
    """Yield the kit, if he has the hands for it, and all that he can make of it by buying more traits."""
    if not Carried(kit.weapons, (*own, *kit.traits)).fits(terms):
        return
    yield kit
    if len(kit.traits) < terms.rules_in(ARMOURY).most_traits:
        traits = terms.gear_in(TRAITS)
        groups_taken = {group_of(traits[name]) for name in (*own, *kit.traits)} - {""}
        for place, name in enumerate(on_offer):
            if group_of(traits[name]) not in groups_taken:
                bigger = Carried(kit.weapons, (*kit.traits, name))
                yield from _with_more_traits(bigger, on_offer[place + 1 :], own, terms)


def legal_kits(terms: AnyTerms, besides: Sequence[str] = ()) -> Iterator[Carried]:
    """Yield each set of weapons and traits that one fighter may buy `besides` the traits that he has.

    He has a weapon, if the game has any.
    """
    traits = [name for name in traits_for_sale(terms) if name not in besides]
    weapon_counts = range(1, terms.rules_in(ARMOURY).most_weapons + 1) if terms.gear else [0]
    for count in weapon_counts:
        for weapons in combinations_with_replacement(terms.gear, count):
            yield from _with_more_traits(Carried(weapons, ()), traits, besides, terms)


def stats_for_sale(terms: AnyTerms) -> dict[str, list[float]]:
    """Return, for each stat that has a price and values under `[armoury]`, those values."""
    found = {}
    for stat, price in terms.rules_in(PRICES).fields().items():
        if stat != BASE and price is not None:
            found[stat] = numbers_in(terms.rules_in(ARMOURY), stat)
    return {stat: values for stat, values in found.items() if values}
