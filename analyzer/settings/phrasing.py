"""A setting and its value in players' words, for readers who have never seen a config."""

from analyzer.errors import InputError
from analyzer.games import STOCK_GAMES, Games
from analyzer.settings import paths

_FLAGS = {"true": "on", "false": "off"}


def _lowered(label: str) -> str:
    """Only the small first word of a label loses its capital, as stats such as Strength keep theirs."""
    stats = ("AP", "Strength", "Reach", "Body", "Fightin'", "Wounds")
    return label if label.startswith(stats) else label[:1].lower() + label[1:]


def clause(path: str, value: object, games: Games = STOCK_GAMES) -> str:
    """As "Reach does not count towards a critical", for `duel.critical_on` and `dice`. `value` is as it is typed."""
    try:
        game = paths.games_with(path, games)[0]
    except InputError:
        return f"{path} is {value}"
    place = paths.locate(game, path)
    if place.part in ("matchup", "rules") and (phrase := place.setting.kind.phrase(str(value))):
        return phrase
    label, value = place.setting.label, _FLAGS.get(str(value), value)
    if section := paths.gear_section(game, place.section):
        # A trait's name alone, such as "duellist", could be taken for somebody.
        owner = place.owner if section is game.gear_sections[0] else f"{place.owner} {section.noun}"
        return f"the {owner}'s {_lowered(label)} is {value}"
    if place.part == "fighter":
        return f"{place.owner.upper() or 'each fighter'} has {label} {value}"
    return f"{_lowered(label)} is {value}"


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
