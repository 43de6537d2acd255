"""The names that steps use: the language's own, and those that a config declares."""

import re
import unicodedata
from typing import NamedTuple

from analyzer.dice.pool import Die

ME, FOE = "me", "foe"
WOUNDS = "wounds"
FIRST = "first"
"""The one fact that belongs to no fighter."""
LOST, ATTACKER, CHARGING, SURPRISED, HELPERS, OUTNUMBERED = FACTS = (
    "lost",
    "attacker",
    "charging",
    "surprised",
    "helpers",
    "outnumbered",
)
DICE = re.compile(r"([0-9]{0,9})d([0-9]{1,9})")
"""A name of this shape is a roll, as `d20` and `2d6` are."""

MOST_NUMBER = 1_000_000_000
"""No value of a step may pass it, so that the product of two still fits in 64 bits."""


def spelt(name: str) -> str:
    """Return the one spelling of a name in a step."""
    return unicodedata.normalize("NFKC", name).lower()


class Declared(NamedTuple):
    """The names that a config gives to its steps."""

    stats: tuple[str, ...]
    rules: tuple[str, ...]
    """Those that are numbers or flags."""
    charts: tuple[str, ...]
    shared: tuple[str, ...]
    dice: tuple[Die, ...] = ()
    """The designer's own, each with its name."""

    @property
    def of_a_fighter(self) -> tuple[str, ...]:
        """What may stand after `me.` without being a note."""
        return *self.stats, *FACTS

    @property
    def plain(self) -> tuple[str, ...]:
        """The plain names that have a value before any step assigns one."""
        return FIRST, *self.rules, *self.shared
