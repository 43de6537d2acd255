"""The report's own fighters, and how a reader who has never seen the config would name any fighter."""

import math
from typing import NamedTuple

from analyzer.games.brawl import explain
from analyzer.games.brawl.plans import PlanKind
from analyzer.games.teams import Members
from analyzer.model.fields import settings_of, show
from analyzer.settings.config import Character
from analyzer.settings.paths import NOT_IN_A_FIGHT, SIDES
from analyzer.settings.rulebook import Rulebook

_MOST_VALUES = 12


def described(book: Rulebook, character: Character, side: str = "") -> str:
    """As "Body 5; weapons: axe": what he was given, and whatever else is not average once every setting applies."""
    fighter, told = book.fighter(character, side), []
    for name, declared in settings_of(book.game.fighter).items():
        value = getattr(fighter, name)
        if name in NOT_IN_A_FIGHT or (value == declared.default and name not in character.fields) or value is None:
            continue
        if isinstance(value, bool):
            told.append(declared.label.lower() if value else f"not {declared.label.lower()}")
        elif isinstance(declared.kind, PlanKind):
            told.append(f"plan: {explain.in_brief(value)}")
        elif isinstance(value, Members):
            told.append(str(value))
        elif isinstance(value, str):
            told.append(f"{declared.label.lower()}: {value.replace('+', ' + ')}")
        else:
            told.append(f"{declared.label} {show(value)}")
    return "; ".join(told) or "an average fighter"


def introduced(book: Rulebook, character: Character, side: str = "") -> str:
    """With his name, if he has one in the roster."""
    stats = described(book, character, side)
    return f"{character.name} ({stats})" if book.config.named(book.game.name, character.name) else stats


def called(book: Rulebook, character: Character) -> str:
    """His name in the roster, or else what he is. A team's text says what it is."""
    if book.members or book.config.named(book.game.name, character.name):
        return character.name
    return f"a fighter ({described(book, character)})" if character.fields else "an average fighter"


class Usual(NamedTuple):
    """The fighter of the report's own questions."""

    text: str
    armed: str = ""

    @property
    def plural(self) -> str:
        return f"average fighters{self.armed}"


def usual(book: Rulebook) -> Usual:
    """Under a designer's steps he holds the first weapon, as bare hands may do no harm there."""
    weapons = list(book.terms.gear) if book.config.mechanic and book.game.mechanic else []
    if not weapons or any(place.field == "weapons" for place, _ in {**book.filed, **book.given}.values()):
        return Usual("average")
    return Usual(weapons[0], f" with the {weapons[0]}")


def values_of(book: Rulebook, stat: str) -> range:
    """Those that a heatmap covers."""
    values = settings_of(book.game.fighter)[stat].usual or book.game.showcase.mapped_values
    return values[:: math.ceil(len(values) / _MOST_VALUES)]


def against_each_other(book: Rulebook) -> dict[str, range]:
    """The game's main stat, varied for each side."""
    main = book.game.skills(book.terms)[0]
    return {f"{side}.{main}": values_of(book, main) for side in SIDES}
