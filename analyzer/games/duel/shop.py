"""Every duellist that a player can buy: each choice of stats, with each legal choice of kit."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer import words
from analyzer.errors import InputError
from analyzer.games.duel import prices
from analyzer.mechanics.kit import MOST_TRAITS, NO_TRAITS, UNARMED, Carried
from analyzer.mechanics.protocol import Among, Mechanic
from analyzer.model.fields import Law, Record, Setting, Whole, record_type, settings_of, with_fields
from analyzer.model.matchups import AnyTerms, Terms
from analyzer.model.prices import ARMOURY, MOST_BUILDS, PRICES, Build, Item, Shop
from analyzer.model.ranges import Numbers


def section(mechanic: Mechanic) -> type[Record]:
    """`[armoury]`: the builds that players choose from, and what they may spend."""
    usual, settings = mechanic.shopping, {}

    def declare(field: str, default: Any, kind: Any, label: str, about: str) -> None:
        settings[field] = Setting(default, kind, label, "house", about, ARMOURY, optional=default is None)

    for field, values in usual.values.items():
        stat = settings_of(mechanic.fighter)[field]
        declare(
            field, values, Numbers(stat.kind, 501), f"{stat.label} of builds", f"The {stat.label} that a build may have"
        )
    declare(
        "most_weapons", usual.most_weapons, Whole(1, usual.most_weapons), "Most weapons", "The most weapons of a build"
    )
    declare("most_traits", 1, Whole(0, MOST_TRAITS), "Most traits", "The most traits that a build buys")
    declare("budgets", usual.budgets, Numbers(prices.Amount(), 50), "Budgets", "Limits on a list's mean price")
    return record_type("Armoury", settings)


def _numbers(armoury: Record, field: str) -> list[Any]:
    kind = settings_of(type(armoury))[field].kind
    assert isinstance(kind, Numbers)
    return kind.of(getattr(armoury, field))


LAWS = (
    Law(
        "house",
        "A list is any mix of builds within the budget on average; one fighter from each duels from a fair start",
        ARMOURY,
        optional=True,
    ),
)


def _with_more_traits(kit: Carried, on_offer: Sequence[str], most: int, terms: AnyTerms) -> Iterator[Carried]:
    """The kit, if he can carry it, and all that he can make of it by buying more."""
    if not kit.fits(terms):
        return
    yield kit
    if len(kit.traits) < most:
        for place, name in enumerate(on_offer):
            bigger = Carried(kit.weapons, (*kit.traits, name))
            yield from _with_more_traits(bigger, on_offer[place + 1 :], most, terms)


def _kits(for_sale: Sequence[str], armoury: Any, terms: AnyTerms) -> Iterator[Carried]:
    for count in range(1, armoury.most_weapons + 1) if terms.gear else [0]:
        for weapons in combinations_with_replacement(terms.gear, count):
            yield from _with_more_traits(Carried(weapons, ()), for_sale, armoury.most_traits, terms)


def _without_prices(terms: AnyTerms) -> AnyTerms:
    rules = dict(terms.rule_sets)
    rules[PRICES], rules[ARMOURY] = type(rules[PRICES])(), type(rules[ARMOURY])()
    gear = tuple(
        (
            section,
            tuple((name, with_fields(item, points=0) if getattr(item, "points", 0) else item) for name, item in items),
        )
        for section, items in terms.gear_sets
    )
    return Terms(tuple(rules.items()), gear, terms.max_rounds)


def _build(stats: Mapping[str, int], kit: Carried, letters: Mapping[str, str]) -> Build:
    weapons, traits = "+".join(kit.weapons), "+".join(kit.traits)
    text = [f"{letters.get(stat, f'{stat}=')}{value}" for stat, value in stats.items()]
    fields = {**stats, "weapons": weapons or UNARMED, "traits": traits or NO_TRAITS}
    return Build(" ".join(filter(None, [*text, weapons, traits])) or "average", fields)


@lru_cache(maxsize=2)
def _builds(
    mechanic: Mechanic,
    stats: tuple[tuple[tuple[str, int], ...], ...],
    kits: tuple[Carried, ...],
    items: tuple[str, ...],
) -> tuple[list[Build], NDArray[np.float64]]:
    """With how many of each item they have. A search over rules or prices asks for the same many times."""
    letters = {stat: word.upper() for word, stat in mechanic.shorthand.items() if word != stat}
    builds = [_build(dict(choice), kit, letters) for kit in kits for choice in stats]
    carried = np.array([[(*kit.weapons, *kit.traits).count(item) for item in items] for kit in kits], float)
    return builds, carried.repeat(len(stats), axis=0)


def shop(mechanic: Mechanic, terms: AnyTerms) -> Shop:
    armoury = terms.rules_in(ARMOURY)
    traits = {name: trait for name, trait in terms.gear_in("traits").items() if trait.points is not None}
    priced = (stat for stat in mechanic.shopping.values if getattr(terms.rules_in(PRICES), stat) is not None)
    values = {stat: _numbers(armoury, stat) for stat in priced if getattr(armoury, stat) is not None}
    choices = product(*([(stat, value) for value in own] for stat, own in values.items()))
    stats = list(islice(choices, MOST_BUILDS + 1))
    kits = list(islice(_kits(list(traits), armoury, terms), MOST_BUILDS // len(stats) + 1))
    if len(stats) * len(kits) > MOST_BUILDS:
        paths = words.listed(f"armoury.{stat}" for stat in values).replace(" and ", " or ")
        raise InputError(
            f"the armoury has more than {MOST_BUILDS:,} builds, which is the limit; give {paths} fewer values, "
            "or lower armoury.most_weapons or armoury.most_traits"
        )

    items = [Item("weapons", name, weapon.points) for name, weapon in terms.gear.items()]
    foes = [kit.all_names(terms) for kit in kits]
    for name, trait in traits.items():
        can_be_bought = any(name in kit.traits for kit in kits)
        counts = can_be_bought and mechanic.can_count(
            trait, Among(["fair"], foes, max(values.get("wounds", [1]))), terms
        )
        items.append(Item("traits", name, trait.points, idle=not counts))
    builds, carried = _builds(mechanic, tuple(stats), tuple(kits), tuple(item.name for item in items))
    return Shop(
        items,
        builds,
        carried,
        stat_prices=np.tile([prices.of_stats(dict(choice), terms) for choice in stats], len(kits)),
        budgets=_numbers(armoury, "budgets"),
        terms=_without_prices(terms),
    )
