"""A setting and its value in players' words, for readers who have never seen a config."""

from analyzer.errors import InputError
from analyzer.games import STOCK_GAMES, Games
from analyzer.settings import paths
from analyzer.settings.paths import Place

_FLAGS = {"true": "switched on", "false": "switched off"}


def clause(path: str, value: object, games: Games = STOCK_GAMES) -> str:
    """Return a clause such as "Reach does not count towards a critical". `value` is as it is typed.

    A rule of ours has phrases of its own. Anything else is told by its label, which may be any words at all, and so is
    never made the subject of a verb.
    """
    try:
        place = paths.anywhere(path, games)
    except InputError:
        return f"{path} is {value}"
    label, typed = place.setting.label, str(value)
    if place.part in ("matchup", "rules"):
        return place.setting.kind.phrase(typed) or f"“{label}” is {_FLAGS.get(typed, f'set to {typed}')}"
    what = f"“{label}” {_FLAGS[typed]}" if typed in _FLAGS else f"{label} {typed}"
    return f"{_owner(place, games)} has {what}"


def _owner(place: Place, games: Games) -> str:
    """Return whose setting it is: "B", "each fighter", "the sword" or "the duellist trait"."""
    game = paths.games_with(place.path, games)[0]
    section = paths.gear_section(game, place.section)
    if section is None:
        return place.owner.upper() or f"each {game.name if game.member_game else 'fighter'}"
    if section is game.gear_sections[0]:
        return f"the {place.owner}"
    return f"the {place.owner} {section.noun}"  # A trait's name alone, such as "duellist", could be taken for somebody.


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
