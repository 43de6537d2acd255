"""How a reader who has never seen the config would name a fighter."""

from analyzer.games.brawl import explain
from analyzer.games.brawl.plans import PlanKind
from analyzer.games.teams import Members
from analyzer.model.fields import Setting, settings_of, show
from analyzer.questions.average import AverageFighter
from analyzer.settings.config import Character
from analyzer.settings.paths import is_in_a_fight
from analyzer.settings.rulebook import Rulebook


def _field(declared: Setting, value: object) -> str:
    label = declared.label
    if isinstance(value, bool):
        return label.lower() if value else f"not {label.lower()}"
    if isinstance(declared.kind, PlanKind):
        return f"plan: {explain.in_brief(str(value))}"
    if isinstance(value, Members):
        return str(value)
    if isinstance(value, str):
        return f"{label.lower()}: {value.replace('+', ' + ')}"
    return f"{label} {show(value)}"


def described(book: Rulebook, character: Character, side: str = "") -> str:
    """Return what he was given, and whatever else the settings make unusual, as in "Body 5; weapons: axe"."""
    fighter, told = book.fighter(character, side), []
    for name, declared in settings_of(book.game.fighter).items():
        value = getattr(fighter, name)
        is_worth_telling = name in character.fields or value != declared.default
        if is_worth_telling and value is not None and is_in_a_fight(name, declared):
            told.append(_field(declared, value))
    return "; ".join(told) or "an average fighter"


def introduced(book: Rulebook, character: Character, side: str = "") -> str:
    """Return his description, after his name if he has one in the roster."""
    stats = described(book, character, side)
    return f"{character.name} ({stats})" if book.config.named(book.game.name, character.name) else stats


def called(book: Rulebook, character: Character) -> str:
    """Return his name in the roster, or else what he is. A team's text says what it is."""
    if book.members or book.config.named(book.game.name, character.name):
        return character.name
    return f"a fighter ({described(book, character)})" if character.fields else "an average fighter"


def plural(fighter: AverageFighter) -> str:
    return f"average fighters with the {fighter.weapon}" if fighter.weapon else "average fighters"
