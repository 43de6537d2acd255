"""Putting a fighter's own value of a stat together with what his kit does to it.

The result is a few *parts*, each with a whole amount. Most stats have just one: the number itself. Dice and traits that
have a `when` are parts of their own, since they are rolled or tested in the fight.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from analyzer.dice.notation import Dice
from analyzer.mechanics.stat_kinds import LOWEST, REPLACES, KitEffect

ALWAYS = "always"
"""The `when` of kit that has none."""


class Part(NamedTuple):
    """One part of a stat. With `sides`, its amount is a number of such dice."""

    stat: str
    sides: int = 0
    when: str = ALWAYS
    joins: Literal["+", "min", "max", "off"] = "+"
    """How it counts while its `when` holds. With + it is added. Of the parts with min or max, only the least or the
    greatest is added. With off, the whole stat is 0."""


def _parts_of(stat: str, amount: Dice, when: str = ALWAYS) -> dict[Part, int]:
    parts = {Part(stat, 0, when): amount.bonus}
    if amount.count:
        parts[Part(stat, amount.sides, when)] = amount.count
    return parts


def _replaced(stat: str, own: Dice, values: Sequence[tuple[str, Dice]]) -> Counter[Part]:
    """Return the parts under `replaces`. A trait with a `when` takes the usual value off, and puts its own on."""
    usual = next((value for when, value in values if when == ALWAYS), own)
    parts = Counter(_parts_of(stat, usual))
    for when, value in values:
        if when != ALWAYS:
            parts.update(_parts_of(stat, value, when))
            parts.subtract(_parts_of(stat, usual, when))
    return parts


def _best(stat: str, kit: str, own: Dice, values: Sequence[tuple[str, Dice]]) -> Counter[Part]:
    """Return the parts under `lowest` or `highest`. A trait with a `when` counts for how far it betters the usual."""
    best = min if kit == LOWEST else max
    usual = best([own.bonus, *(value.bonus for when, value in values if when == ALWAYS)])
    parts = Counter({Part(stat): usual})
    for when, value in values:
        if when != ALWAYS:
            part = Part(stat, 0, when, "min" if kit == LOWEST else "max")
            parts[part] = best(parts[part], value.bonus - usual)
    return parts


def combined(stat: str, kit: str, own: Dice, effects: Sequence[tuple[str, KitEffect]]) -> dict[Part, int]:
    """Return the parts of one stat that are not 0. Each of the `effects` comes after the `when` of its piece."""
    switched_off = [when for when, effect in effects if effect.action == "switches off"]
    if ALWAYS in switched_off:
        return {}
    values = [(when, effect.amount) for when, effect in effects if effect.action == "gives"]
    parts = _replaced(stat, own, values) if kit == REPLACES or not values else _best(stat, kit, own, values)
    for when, effect in effects:
        if effect.action == "adds":
            parts.update(_parts_of(stat, effect.amount, when))
    for when in switched_off:
        parts[Part(stat, 0, when, "off")] = 1
    return {part: amount for part, amount in parts.items() if amount}
