"""Fighters and columns, as a reader who has never seen the config would name them."""

from analyzer.games.brawl import explain
from analyzer.games.brawl.plans import PlanKind
from analyzer.games.protocol import Game
from analyzer.games.teams import Members
from analyzer.model.fields import settings_of, show
from analyzer.settings.config import Character
from analyzer.settings.paths import NOT_IN_A_FIGHT
from analyzer.settings.rulebook import Rulebook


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


def measure(game: Game, name: str) -> str:
    """What a column measures, and over how much of the fight."""
    for column in game.columns:
        if column.name == name:
            return f"{column.label} ({column.span})"
    return name
