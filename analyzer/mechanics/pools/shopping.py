"""The stock duel's default prices, the builds that `cost` prices, and the situations that its traits ask about."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import cast

from analyzer.dice.notation import Dice
from analyzer.mechanics.kit import NO_TRAITS, Carried, own_traits
from analyzer.mechanics.pools import conditions
from analyzer.mechanics.pools.arming import DuelTerms
from analyzer.mechanics.pools.model import Trait
from analyzer.mechanics.shopping import Among, Shopping
from analyzer.model.fields import Record
from analyzer.model.prices import Bill, UsualBuilds

SECOND_WEAPON = "second weapon"
_OFF_HAND = "knife"
_MOST_BUILDS, _MOST_WOUNDS = 2000, 10


def usual_loadouts(terms: DuelTerms) -> list[str]:
    """Return each weapon alone, and then with an off-hand knife, if it leaves a hand for one."""
    pairs = [(weapon, _OFF_HAND) for weapon in terms.gear]
    return [*terms.gear, *("+".join(pair) for pair in pairs if Carried(pair, ()).fits(terms))]


def _bill(terms: DuelTerms, loadout: str) -> Bill:
    """Return what a fighter pays for what he holds: each piece, and the re-roll that a second weapon gives."""
    names = loadout.split("+")
    items: dict[str, float] = {name: names.count(name) for name in names}
    if sum(name not in terms.gear_in("traits") for name in names) == 2:
        items[SECOND_WEAPON] = 1
    return items


def _stats_that_kit_needs(terms: DuelTerms) -> dict[str, Sequence[int]]:
    """Return further stats to vary, as damage counts only against several wounds, and pierce only against armour."""
    traits = list(terms.gear_in("traits").values())
    extra_damage = sum(max(trait.extra_damage, 0) for trait in traits)
    hardest = max(Dice.parse(one.damage).totals()[-1][0] + one.extra_damage for one in terms.gear.values())
    stats: dict[str, Sequence[int]] = {}
    if hardest + extra_damage > 1 or any("wounded" in trait.when for trait in traits):
        stats["wounds"] = sorted({1, 2, min(max(hardest + extra_damage, 1), _MOST_WOUNDS)})
    pierce = max(one.pierce for one in (*terms.gear.values(), *traits))
    if pierce and not any(terms.gear_in("traits")[name].protection for name in own_traits(terms)):
        stats["protection"] = 0, pierce
    return stats


class PoolsShopping(Shopping):
    prices: Mapping[str, float | None] = {"fightin": 10, "body": 4, "wounds": 25}
    values: Mapping[str, str | None] = {"fightin": "2..6", "body": "2..5", "wounds": "1..2"}
    budgets = "100,120,140"
    most_weapons = 2

    def stock_builds(self, terms: DuelTerms) -> UsualBuilds:
        values: dict[str, Sequence[object]] = {"fightin": range(2, 6), "body": range(2, 6)}
        values |= _stats_that_kit_needs(terms)
        values["weapons"] = usual_loadouts(terms)
        if traits := own_traits(terms):
            values["traits"] = [NO_TRAITS, *traits]
        if math.prod(map(len, values.values())) > _MOST_BUILDS:
            values |= {"fightin": (3, 5), "body": (3, 4)}
        return UsualBuilds(
            values,
            anchor=("fightin", 10),
            most=_MOST_BUILDS,
            bills={"weapons": partial(_bill, terms)},
            free=_OFF_HAND,
            spellings={"two-weapons": SECOND_WEAPON},
        )

    def situations(self, terms: DuelTerms) -> list[str]:
        return list(conditions.ONLY_IN)

    def asks_about(self, traits: Sequence[Record], terms: DuelTerms) -> list[str]:
        whens = [conditions.parse(trait.when) for trait in cast(Sequence[Trait], traits)]
        subjects = {condition.subject for when in whens for condition in when}
        return [situation for situation, facts in conditions.ONLY_IN.items() if subjects.intersection(facts)]

    def can_count(self, trait: Record, among: Among, terms: DuelTerms) -> bool:
        assert isinstance(trait, Trait)
        when = conditions.parse(trait.when)
        return any(conditions.can_hold(when, situation, among, terms.max_rounds) for situation in among.situations)
