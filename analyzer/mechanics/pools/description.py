"""What people are told and offered about the stock duel."""

from collections.abc import Sequence
from typing import cast

from analyzer import words
from analyzer.mechanics.description import Description, League, Printed
from analyzer.mechanics.pools import conditions, model, rules
from analyzer.mechanics.pools.arming import Damage, Duellist, DuelTerms
from analyzer.mechanics.pools.effects import effects_of
from analyzer.mechanics.pools.model import Trait, Weapon
from analyzer.mechanics.protocol import BUSHWHACK, CHARGE, SURPRISE
from analyzer.model.fields import Record
from analyzer.model.showcase import Showcase


def _effect(name: str, amount: int) -> str:
    """Return an effect as a rulebook prints it."""

    def signed(thing: str, plural: str = "") -> str:
        return f"{'+' if amount > 0 else '-'}{words.count(abs(amount), thing, plural or thing)}"

    return {
        "dice": signed("attack die", "attack dice"),
        "foe_dice": f"{signed('attack die', 'attack dice')} for the foe",
        "accuracy": f"{signed('to hit')} on each attack die",
        "rerolls": f"re-rolls {words.count(amount, 'miss', 'misses')}",
        "parry": f"cancels {words.count(amount, 'hit')}",
        "score": signed("to his total"),
        "keen": f"criticals take a margin {abs(amount)} {'lower' if amount > 0 else 'higher'}",
        "wins_draws": "wins draws",
        "extra_damage": signed("damage"),
        "pierce": f"ignores {amount} protection",
        "toughness": f"{signed('Body')} against blows",
        "protection": f"{signed('protection')} (alone, a save of {max(7 - amount, 2)}+)",
        "modifier": signed("Strength"),
    }[name]


def _topics_of_kit(side: Duellist) -> dict[str, bool]:
    """Return each topic of the rules that kit can bring in, and whether his does."""
    effects = {bonus.effect for bonus in side.kit.bonuses}
    return {
        "two": bool(side.two_weapons),
        "reroll": bool(side.two_weapons) or "rerolls" in effects,
        "effects": bool(effects),
        "when": any(bonus.when for bonus in side.kit.bonuses),
        "save": "protection" in effects,
        "damage": "extra_damage" in effects or side.kit.damage != Damage(0, 1, 1),
    }


class PoolsDescription(Description):
    laws = model.LAWS
    gang_laws = model.GANG_LAWS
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

    def stock_league(self, terms: DuelTerms) -> League:
        return {f"F{dice} {name}": {"fightin": dice, "weapons": name} for dice in (2, 4, 6) for name in terms.gear}

    def stock_gangs(self, terms: DuelTerms) -> Sequence[str]:
        return "2x F5 sword", "3x F4 sword", "4x F4 axe", "5x F3 axe", "7x F2 knife"

    def topics(self, sides: Sequence[object], terms: DuelTerms) -> set[str]:
        by_kit = [_topics_of_kit(side) for side in cast(Sequence[Duellist], sides)]
        by_terms = {
            "pool": True,
            "surprise": terms.start in (SURPRISE, BUSHWHACK),
            "charge": terms.start == CHARGE,
            "crowding": terms.rules.crowding,
        }
        return {topic for found in (by_terms, *by_kit) for topic, used in found.items() if used}

    def skills(self, terms: DuelTerms) -> list[str]:
        return ["fightin", "body", "reach", "modifier"]

    def dice_in_words(self, terms: DuelTerms) -> str:
        die, hit_on, *_ = rules.plain_pool(terms.rules)
        top = "" if die.explode == die.sides else "+"
        explodes = f", and each {die.explode}{top} adds a die" if die.explode else ""
        return f"Each fighter rolls a d{die.sides} for each point of Fightin'. Each {hit_on}+ is a hit{explodes}."

    def printed(self, item: Record, terms: DuelTerms) -> Printed:
        assert isinstance(item, Weapon | Trait)
        effects = words.listed((_effect(*effect) for effect in effects_of(item)), 20)
        if isinstance(item, Weapon):
            added = f"{item.modifier:+}" if item.modifier else ""
            strength = f"Body{added}" if item.strength is None else str(item.strength)
            return Printed({"reach": item.reach, "strength": strength, "damage": item.damage}, effects)
        when = [condition.in_words for condition in conditions.parse(item.when)]
        return Printed({}, ", ".join([*when, effects]) if effects else "")
