"""The average fighter, of whom the report asks its own questions, and the values over which it varies his stats."""

import math
from typing import NamedTuple

from analyzer.errors import InputError
from analyzer.model.fields import settings_of
from analyzer.settings.paths import SIDES
from analyzer.settings.rulebook import Rulebook

_MOST_VALUES = 12


class AverageFighter(NamedTuple):
    weapon: str = ""

    @property
    def text(self) -> str:
        return self.weapon or "average"


def average_fighter(book: Rulebook) -> AverageFighter:
    """Return him. Under a designer's steps he holds the first weapon, as bare hands may do no harm there."""
    has_own_steps = book.config.mechanic is not None and book.game.mechanic is not None
    weapons_are_set = any(place.field == "weapons" for place, _ in {**book.filed, **book.given}.values())
    if not has_own_steps or weapons_are_set:
        return AverageFighter()
    return AverageFighter(next(iter(book.terms.gear), ""))


def main_stat(book: Rulebook) -> str:
    """Return the first stat in which one fighter can lead another."""
    skills = book.game.skills(book.terms)
    if not skills:
        raise InputError("no stat of this game is a plain number that a fighter can lead in")
    return skills[0]


def values_of(book: Rulebook, stat: str) -> range:
    """Return the values of a stat that a heatmap covers."""
    values = settings_of(book.game.fighter)[stat].usual or book.game.showcase.mapped_values
    return values[:: math.ceil(len(values) / _MOST_VALUES)]


def main_stat_of_each_side(book: Rulebook) -> dict[str, range]:
    """Return the axes of a heatmap of A's main stat against B's."""
    stat = main_stat(book)
    return {f"{side}.{stat}": values_of(book, stat) for side in SIDES}
