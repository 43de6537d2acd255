"""Every rule with its value and origin, and the house rules that one answer rests on."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from analyzer import words
from analyzer.errors import InputError
from analyzer.games import STOCK_GAMES
from analyzer.model.fields import origin_of, settings_of
from analyzer.model.shopping import SHOPPING
from analyzer.settings.config import Character
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import SIDES, Place, gear_section, is_in_a_fight, is_new_gear
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook

ORIGINS = (
    "Origins: core is stated by the game's rules page, related by another page of the same game, "
    "house is our own ruling, and yours is what you declared or changed."
)
_MOST_LOOKED_AT = 500
_MOST_GEAR_SETTINGS = 8


class Rule(NamedTuple):
    """One row of `rules`."""

    game: str
    setting: str
    """Its path, or nothing for a rule that cannot be changed."""
    value: str
    default: str
    origin: str
    """It is `yours` once the designer has changed the value."""
    meaning: str
    allowed: str
    unused: bool = False
    """Whether it is an addition to a piece of gear that this piece does not have."""


def _is_unused(book: Rulebook, place: Place) -> bool:
    section = gear_section(book.game, place.section)
    if section is None or not place.setting.optional:
        return False
    return bool(book.value(place) == settings_of(section.item)[place.field].default)


def _rule(book: Rulebook, place: Place) -> Rule:
    value, declared = book.value(place), place.setting
    new = is_new_gear(book.game, place)
    return Rule(
        book.game.name,
        place.path,
        place.shown(value),
        "" if new else place.shown(declared.default),
        "yours" if new else origin_of(declared, value),
        declared.about,
        declared.kind.describe(),
        _is_unused(book, place),
    )


def every_rule(book: Rulebook) -> Iterator[Rule]:
    """Yield a game's settings, and then its rules that have none."""
    yield from (_rule(book, place) for place in book.places())
    yield from (Rule(book.game.name, "", "", "", law.origin, law.about, "") for law in book.game.laws)


def own_rules(book: Rulebook) -> Iterator[Rule]:
    """Yield a game's rules for a list of all games, in which a game of teams leaves out its members' rules."""
    shared = {rule._replace(game=book.game.name) for rule in every_rule(book.members)} if book.members else set()
    return (rule for rule in every_rule(book) if rule not in shared)


def topics(book: Rulebook, a: Spec, b: Spec) -> set[str]:
    """Return the topics that a matchup touches: parts of the game such as "charge", and the names of gear.

    The empty topic is that of the rules which every fight rests on.
    """
    typed = [book.fighter(book.character(spec, side), side) for spec, side in zip((a, b), SIDES, strict=True)]
    return {"", *book.game.topics(typed, book.matchup(a, b))}


def usual_topics(book: Rulebook) -> set[str]:
    """Return every topic but the additions to the game."""
    game = book.game
    every = {place.setting.topic for place in book.places()} | {law.topic for law in game.laws}
    return every - {law.topic for law in game.laws if law.optional}


def topics_of_the_field(book: Rulebook) -> set[str]:
    """Return the topics of an answer that names no fighters: the usual ones, and what the roster and kit bring in."""
    stock = (Character(name, fields) for name, fields in book.game.stock_league(book.terms).items())
    touched = usual_topics(book)
    for fighter in islice(chain(stock, book.config.rosters.get(book.game.name, ())), _MOST_LOOKED_AT):
        with suppress(InputError):  # One who cannot fight is in no answer.
            touched |= topics(book, fighter, fighter)
    return touched


def is_ruling(book: Rulebook, place: Place, touched: Collection[str]) -> bool:
    """Return whether fights that touch these topics rest on this rule or piece of gear."""
    if place.part not in ("rules", "gear") or place.setting.topic not in touched:
        return False
    if place.part == "gear" and not is_in_a_fight(place.field, place.setting):
        return False
    return not place.setting.optional or book.value(place) != place.setting.default


def house_laws(book: Rulebook, touched: Collection[str]) -> list[str]:
    """Return our own rulings among these topics that have no setting."""
    return [law.about for law in book.game.laws if law.origin == "house" and law.topic in touched]


def house_settings(book: Rulebook, touched: Collection[str]) -> dict[str, str]:
    """Return by path, in players' words, our own rulings among these topics that the designer has not changed."""
    told = {}
    for place in book.places():
        if not is_ruling(book, place, touched):
            continue
        rule = _rule(book, place)
        if rule.origin == "house":
            told[place.path] = sentence_case(clause(place.path, rule.value, book.config.games))
    return told


def house_rules(book: Rulebook, touched: set[str] | None = None, besides: Collection[str] = ()) -> list[str]:
    """Return our own rulings among the `touched` topics, in players' words, each with its path if it has one."""
    if touched is None:
        touched = topics_of_the_field(book)
    told = [f"{ruling} ({path})" for path, ruling in house_settings(book, touched).items() if path not in besides]
    return [*told, *house_laws(book, touched)]


def why_no_gangs(book: Rulebook) -> str:
    """Return why a designer's steps rule gang fights out, or nothing if they do not."""
    try:
        if book.game.mechanic:
            book.game.mechanic.check_gangs(book.terms)
    except InputError as error:
        return str(error)
    return ""


def choices_in(book: Rulebook) -> Sequence[str]:
    """Return the names of the choices in a designer's steps."""
    mechanic = book.game.mechanic
    return mechanic.description.choices(book.terms) if mechanic else ()


def when_outnumbered(book: Rulebook) -> str:
    """Return which of a designer's steps an outnumbered fighter plays, or nothing if the book is not of such gangs."""
    mechanic = book.game.mechanic
    return mechanic.description.outnumbered_in_words(book.terms) if mechanic and book.members else ""


def rests_on(house_rules: Sequence[str]) -> str:
    """Return the line that an answer ends with."""
    if not house_rules:
        return "This rests on no house ruling of ours"
    return f"This rests on {words.count(len(house_rules), 'house ruling')} of ours, not the game's own"


def in_brief(pairs: Sequence[str]) -> list[str]:
    """Return some `PATH=VALUE` as people should see them: a whole armoury's worth is only counted."""
    gear = {section.name for game in STOCK_GAMES.values() for section in game.gear_sections} | {*SHOPPING}
    sections = [pair.partition("=")[0].partition(".")[0] for pair in pairs]
    counted = [section for section in sections if section in gear]
    if len(counted) <= _MOST_GEAR_SETTINGS:
        return list(pairs)
    others = [pair for pair, section in zip(pairs, sections, strict=True) if section not in gear]
    return [*others, f"{len(counted):,} settings of {words.listed(dict.fromkeys(counted))}"]


def changes_in_brief(changed: str) -> str:
    """Return the column `changed` as people should see it."""
    return "; ".join(in_brief(changed.split(";")))
