"""A weapon or a trait of the shipped duel, as a rulebook prints it."""

from analyzer import words
from analyzer.mechanics.pools import conditions
from analyzer.mechanics.pools.effects import effects_of
from analyzer.mechanics.pools.model import Trait, Weapon
from analyzer.mechanics.protocol import Printed


def _effect(name: str, amount: int) -> str:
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


def printed(item: Weapon | Trait) -> Printed:
    effects = words.listed((_effect(*effect) for effect in effects_of(item)), 20)
    if isinstance(item, Weapon):
        added = f"{item.modifier:+}" if item.modifier else ""
        strength = f"Body{added}" if item.strength is None else str(item.strength)
        return Printed({"reach": item.reach, "strength": strength, "damage": item.damage}, effects)
    when = [one.in_words for one in conditions.parse(item.when)]
    return Printed({}, ", ".join([*when, effects]) if effects else "")
