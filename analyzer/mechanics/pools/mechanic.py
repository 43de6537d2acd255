"""The stock pools behind the Mechanic protocol."""

from collections.abc import Mapping, Sequence
from typing import Any

from analyzer.mechanics.pools import arming, conditions, model, printing, rules, stock
from analyzer.mechanics.pools.arming import Damage, Duellist, DuelTerms
from analyzer.mechanics.pools.exchange import PoolsExchange
from analyzer.mechanics.protocol import (
    BUSHWHACK,
    CHARGE,
    SURPRISE,
    Among,
    Exchange,
    Mechanic,
    Printed,
    Shopping,
)
from analyzer.model.columns import OPENING, Column
from analyzer.model.fields import Record
from analyzer.model.prices import UsualBuilds
from analyzer.model.showcase import Showcase


def _topics_of_kit(side: Duellist) -> dict[str, bool]:
    effects = {bonus.effect for bonus in side.kit.bonuses}
    return {
        "two": bool(side.two_weapons),
        "reroll": bool(side.two_weapons) or "rerolls" in effects,
        "effects": bool(effects),
        "when": any(bonus.when for bonus in side.kit.bonuses),
        "save": "protection" in effects,
        "damage": "extra_damage" in effects or side.kit.damage != Damage(0, 1, 1),
    }


class Pools(Mechanic):
    fighter = model.Fighter
    gear_sections = (model.WEAPONS, model.TRAITS)
    rule_sections: Mapping[str, type[Record]] = {"duel": model.DuelRules}
    gang_rules = model.GangRules
    start = model.START
    laws = model.LAWS
    gang_laws = model.GANG_LAWS
    events = (
        Column("a_win", "A wins", OPENING, headline=True),
        Column("draw", "Draw", OPENING),
        Column("b_win", "B wins", OPENING),
        Column("a_crit", "A lands a critical", OPENING, headline=True),
        Column("b_crit", "B lands a critical", OPENING),
    )
    can_both_fall = False
    wound_pairs_at_once = 600_000
    shorthand = model.SHORTHAND
    shopping = Shopping(
        prices={"fightin": 10, "body": 4, "wounds": 25},
        values={"fightin": "2..6", "body": "2..5", "wounds": "1..2"},
        budgets="100,120,140",
        most_weapons=2,
    )

    showcase = Showcase(
        ("F6 knife", "F3 sword"),
        "fightin",
        range(1, 9),
        fields={"fightin": range(13), "body": range(9), "wounds": range(1, 6), "weapons": None, "traits": None},
        rules=dict.fromkeys(("start", "duel.reach", "duel.wound", "duel.critical_on"))
        | {"duel.critical_margin": range(1, 7), "duel.hit_on": range(2, 7)},
        examples={
            "damage": ("1", "2", "3", "1d3", "1d6"),
            "when": ("always", "first", "not first", "charging", "charged", "wounded", "won_last", "critical"),
        },
    )

    def __reduce__(self) -> str:
        return "POOLS"

    def unnamed_weapon(self, word: str) -> Record | None:
        return model.unnamed_weapon(word)

    def check_terms(self, terms: DuelTerms) -> None:
        super().check_terms(terms)
        arming.check_conditions(terms)

    def dice_in_words(self, terms: DuelTerms) -> str:
        die, hit_on, *_ = rules.plain_pool(terms.rules)
        top = "" if die.explode == die.sides else "+"
        explodes = f", and each {die.explode}{top} adds a die" if die.explode else ""
        return f"Each fighter rolls a d{die.sides} for each point of Fightin'. Each {hit_on}+ is a hit{explodes}."

    def side(self, fighter: model.Fighter, terms: DuelTerms) -> Duellist:
        duellist = arming.arm(fighter, terms)
        rules.check_pools(duellist, terms.rules)
        return duellist

    def exchange(self, terms: DuelTerms, fighters: Sequence[Duellist]) -> Exchange:
        return PoolsExchange(terms, fighters)

    def stock_league(self, terms: DuelTerms) -> Mapping[str, Mapping[str, object]]:
        return stock.league(terms)

    def stock_gangs(self, terms: DuelTerms) -> Sequence[str]:
        return "2x F5 sword", "3x F4 sword", "4x F4 axe", "5x F3 axe", "7x F2 knife"

    def stock_builds(self, terms: DuelTerms) -> UsualBuilds:
        return stock.builds(terms)

    def topics(self, sides: Sequence[Duellist], terms: DuelTerms) -> set[str]:
        by_terms = {
            "pool": True,
            "surprise": terms.start in (SURPRISE, BUSHWHACK),
            "charge": terms.start == CHARGE,
            "crowding": terms.rules.crowding,
        }
        return {topic for found in (by_terms, *map(_topics_of_kit, sides)) for topic, used in found.items() if used}

    def skills(self, terms: DuelTerms) -> list[str]:
        return ["fightin", "body", "reach", "modifier"]

    def asks_about(self, traits: Sequence[model.Trait], terms: DuelTerms) -> list[str]:
        subjects = {condition.subject for trait in traits for condition in conditions.parse(trait.when)}
        return [situation for situation, facts in conditions.ONLY_IN.items() if subjects.intersection(facts)]

    def can_count(self, trait: model.Trait, among: Among, terms: DuelTerms) -> bool:
        return any(
            conditions.can_hold(conditions.parse(trait.when), one, among, terms.max_rounds) for one in among.situations
        )

    def printed(self, item: Any, terms: DuelTerms) -> Printed:
        return printing.printed(item)


POOLS = Pools()
