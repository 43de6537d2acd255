"""Every duellist that a player can buy: each choice of stats, with each legal choice of kit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement, islice, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError
from analyzer.games.duel import arming, conditions, prices
from analyzer.games.duel.arming import DuelTerms
from analyzer.games.duel.conditions import When
from analyzer.games.duel.loadouts import MOST_TRAITS, NO_TRAITS, Carried
from analyzer.games.duel.model import TRAITS, WEAPONS, Fighter
from analyzer.games.shop import ARMOURY, MOST_BUILDS, PRICES, Build, Item, Shop
from analyzer.model.fields import Law, Record, Whole, setting, settings_of
from analyzer.model.matchups import Terms
from analyzer.model.ranges import Numbers

_NEVER_IN_A_FAIR_DUEL = ("charging", "charged", "outnumbering", "outnumbered")


def _stat(field: str, default: str) -> Any:
    stat = settings_of(Fighter)[field]
    about = f"The {stat.label} that a build may have"
    return setting(default, Numbers(stat.kind, 501), f"{stat.label} of builds", "house", about, ARMOURY)


@dataclass(frozen=True)
class Armoury(Record):
    """The builds that players choose from, and what they may spend."""

    fightin: str = _stat("fightin", "2..6")
    body: str = _stat("body", "2..5")
    wounds: str = _stat("wounds", "1..2")
    most_weapons: int = setting(2, Whole(1, 2), "Most weapons", "house", "The most weapons of a build", ARMOURY)
    most_traits: int = setting(
        1, Whole(0, MOST_TRAITS), "Most traits", "house", "The most traits that a build buys", ARMOURY
    )
    budgets: str = setting(
        "100,120,140", Numbers(prices.Amount(), 50), "Budgets", "house", "Limits on a list's mean price", ARMOURY
    )

    def numbers(self, field: str) -> list[Any]:
        kind = settings_of(Armoury)[field].kind
        assert isinstance(kind, Numbers)
        return kind.of(getattr(self, field))


LAWS = (
    Law(
        "house",
        "A list is any mix of builds within the budget on average; one fighter from each duels from a fair start",
        ARMOURY,
        optional=True,
    ),
)


def _with_more_traits(kit: Carried, on_offer: Sequence[str], most: int, terms: DuelTerms) -> Iterator[Carried]:
    """The kit, if he can carry it, and all that he can make of it by buying more."""
    if not arming.can_carry(kit, terms):
        return
    yield kit
    if len(kit.traits) < most:
        for place, name in enumerate(on_offer):
            bigger = Carried(kit.weapons, (*kit.traits, name))
            yield from _with_more_traits(bigger, on_offer[place + 1 :], most, terms)


def _kits(for_sale: Sequence[str], armoury: Armoury, terms: DuelTerms) -> Iterator[Carried]:
    for count in range(1, armoury.most_weapons + 1):
        for weapons in combinations_with_replacement(terms.gear, count):
            yield from _with_more_traits(Carried(weapons, ()), for_sale, armoury.most_traits, terms)


def _can_hold(when: When, kits: Sequence[Carried], terms: DuelTerms) -> bool:
    """Whether some exchange of a fair duel between builds meets all these conditions."""
    if any(condition._replace(wanted=not condition.wanted) in when for condition in when):
        return False
    needed = {condition.subject for condition in when if condition.wanted}
    if needed.intersection(_NEVER_IN_A_FAIR_DUEL):
        return False
    if needed & {"wounded", "foe_wounded"} and max(terms.rules_in(ARMOURY).numbers("wounds")) == 1:
        return False

    lost_one, won_one = "wounded" in needed, bool(needed & {"foe_wounded", "won_last"})
    exchanges_before = int(lost_one) + int(won_one)
    if conditions.Condition("first", wanted=False) in when:
        exchanges_before = max(exchanges_before, 1)
    if conditions.Condition("won_last", wanted=False) in when and won_one:
        exchanges_before = 2
    last_round = 1 if "first" in needed else terms.max_rounds
    if last_round is not None and exchanges_before >= last_round:
        return False

    asked = [condition for condition in when if condition.name]
    foes = (arming.all_names(kit, terms) for kit in kits)
    return any(all((condition.name in foe) == condition.wanted for condition in asked) for foe in foes)


def _without_prices(terms: DuelTerms) -> DuelTerms:
    rules = dict(terms.rule_sets)
    rules[PRICES] = prices.Prices()
    rules[ARMOURY] = replace(rules[ARMOURY], budgets=Armoury.budgets)
    gear = tuple(
        (section, tuple((name, item if item.points is None else replace(item, points=0)) for name, item in items))
        for section, items in terms.gear_sets
    )
    return Terms(tuple(rules.items()), gear, terms.max_rounds)


def _build(fightin: int, body: int, wounds: int, kit: Carried) -> Build:
    weapons, traits = "+".join(kit.weapons), "+".join(kit.traits)
    fields = {"fightin": fightin, "body": body, "wounds": wounds, "weapons": weapons, "traits": traits or NO_TRAITS}
    return Build(f"F{fightin} B{body} W{wounds} {weapons} {traits}".strip(), fields)


@lru_cache(maxsize=2)
def _stock(
    stats: tuple[tuple[int, ...], ...], kits: tuple[Carried, ...], items: tuple[str, ...]
) -> tuple[list[Build], NDArray[np.float64]]:
    """The builds, and how many of each item they have. A search over rules or prices asks for the same many times."""
    builds = [_build(fightin, body, wounds, kit) for kit in kits for fightin, body, wounds in stats]
    carried = np.array([[(*kit.weapons, *kit.traits).count(item) for item in items] for kit in kits], float)
    return builds, carried.repeat(len(stats), axis=0)


def shop(terms: DuelTerms) -> Shop:
    armoury: Armoury = terms.rules_in(ARMOURY)
    traits = {name: trait for name, trait in terms.gear_in(TRAITS.name).items() if trait.points is not None}
    stats = list(islice(product(*map(armoury.numbers, ("fightin", "body", "wounds"))), MOST_BUILDS + 1))
    kits = list(islice(_kits(list(traits), armoury, terms), MOST_BUILDS // len(stats) + 1))
    if len(stats) * len(kits) > MOST_BUILDS:
        raise InputError(
            f"the armoury has more than {MOST_BUILDS:,} builds, which is the limit; give armoury.fightin, armoury.body "
            "or armoury.wounds fewer values, or lower armoury.most_weapons or armoury.most_traits"
        )

    items = [Item(WEAPONS.name, name, weapon.points) for name, weapon in terms.gear.items()]
    for name, trait in traits.items():
        can_be_bought = any(name in kit.traits for kit in kits)
        counts = can_be_bought and _can_hold(conditions.parse(trait.when), kits, terms)
        items.append(Item(TRAITS.name, name, trait.points, idle=not counts))
    builds, carried = _stock(tuple(stats), tuple(kits), tuple(item.name for item in items))
    return Shop(
        items,
        builds,
        carried,
        stat_prices=np.tile([prices.of_stats(terms, *choice) for choice in stats], len(kits)),
        budgets=armoury.numbers("budgets"),
        terms=_without_prices(terms),
    )
