"""Sides, settings and messages in players' words, for a reader who has never seen a config."""

from collections.abc import Mapping
from contextlib import suppress

from analyzer import words
from analyzer.errors import InputError, Where, quote
from analyzer.games.teams import COPIES, MEMBERS
from analyzer.laboratory import edits, texts
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.source import BadText
from analyzer.laboratory.state import FROM_DISK, TEXT
from analyzer.mechanics.kit import ForeignStats
from analyzer.model.fields import settings_of
from analyzer.settings import fighters, paths, teams
from analyzer.settings.config import Character
from analyzer.settings.paths import Place
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook

_MOST_LINES = 4
_FLAGS = {"true": "yes", "false": "no"}


def label(book: Rulebook, place: Place) -> str:
    if book.members and place.part == "fighter" and place.field == COPIES:
        return f"{place.owner.upper()}'s copies of the list" if place.owner else "Copies of the list"
    return sentence_case(place.label)


# Sides


def _stats_and_kit(book: Rulebook, fields: Mapping[str, object]) -> tuple[list[str], list[str]]:
    """Return a fighter's fields as phrases: those such as "Body 4", and those of what he carries."""
    carried = {section.name for section in book.game.gear_sections if section.carried}
    stats, kit = [], []
    for field, declared in settings_of(book.game.fighter).items():
        if field not in fields or field == MEMBERS or not paths.is_in_a_fight(field, declared):
            continue
        value = fields[field]
        is_kit = book.game.showcase.lists.get(field) in carried or declared.kind.is_flag
        if field == "plan" and not is_kit:
            stats.append(f"the plan “{value}”")
        elif not is_kit:
            stats.append(f"{declared.label} {'auto' if value is None else value}")
        elif isinstance(value, str) and value != declared.default:
            kit += value.split("+")
        elif value is True:
            kit.append(declared.label.lower())
        elif value is not None:
            kit.append(f"no {declared.label.lower()}")
    return stats, kit


def _fighter(book: Rulebook, text: str) -> str:
    fields = fighters.describe(text, book.game, book.config, book.names).fields
    base = texts.named_in(book, text)
    if base:
        stats, kit = _stats_and_kit(book, texts.unlike(fields, base))
        start, rest = base.name, [*stats, *kit]
    elif fields.get("name"):
        return str(fields["name"])
    else:
        stats, kit = _stats_and_kit(book, fields)
        start, rest = ", ".join(stats) or "Average", kit
    return f"{start} with {words.listed(rest, 20)}" if rest else start


def so_many(count: int, who: str) -> str:
    return f"{count} × {who}" if count > 1 else who


def _members(book: Rulebook, members: Rulebook, team: Character) -> str:
    listed = teams.MemberReader(book.game, members.game, book.config).members(teams.members_in(team.fields))
    lines = [so_many(count, title(members, str(who))) for count, who in listed[:_MOST_LINES]]
    more = sum(count for count, _ in listed[_MOST_LINES:])
    if more:
        lines.append(f"{more:,} more")
    return " + ".join(lines)


def _team(book: Rulebook, members: Rulebook, text: str) -> str:
    team, base = teams.describe(text, book.game, members.game, book.config), texts.named_in(book, text)
    fields = texts.unlike(team.fields, base)
    parts = [base.name if base else _members(book, members, team)]
    copies = fields.pop(COPIES, 1)
    if copies != 1:
        parts.append(f"{copies} times over")
    stats, _ = _stats_and_kit(book, fields)
    return ", ".join([*parts, *stats])


def title(book: Rulebook, text: str) -> str:
    """Return a side's text in words, as "Mad Maud with Body 4" for `Mad Maud body=4`."""
    with suppress(InputError):
        return _team(book, book.members, text) if book.members else _fighter(book, text)
    return text


# Edits


def edits_in(setup: Setup) -> dict[str, str]:
    """Return in words, by the key that undoes each, how the text differs from the one that was opened."""
    told = {gear.key: f"New {gear.noun}: {gear.name}" for gear in edits.new_gear_in(setup)}
    for place, value in edits.edits_in(setup):
        shown = place.shown(value)
        if place.part in ("matchup", "rules") and place.setting.kind.phrase(shown):
            told[place.path] = sentence_case(clause(place.path, shown, setup.config.games))
        else:
            told[place.path] = f"{label(setup.book, place)}: {_FLAGS.get(shown, shown)}"
    return told


# Messages


def _place_in_words(book: Rulebook, where: Where) -> str:
    """Return the label that the page has for a side, a setting or a piece of gear. Any other place stays as it is."""
    if where.path in paths.SIDES:
        return f"Side {where.path.upper()}"
    for game in (book.game, *book.config.games.values()):
        section, _, name = where.path.partition(".")
        gear = paths.gear_section(game, section)
        if gear and gear.can_name(name) and "." not in name:
            return f"the {gear.noun} {name}"
        if place := paths.find(game, where.path):
            return label(book, place)
    return str(where)


def plain(book: Rulebook, error: InputError) -> str:
    """Return the library's error with labels for its paths, and without the advice that is about the shell."""
    if isinstance(error, BadText):  # It is of a text that a form wrote, whose lines nobody has seen.
        error = error.mistakes[0].error
    explanation = error.explanation
    if isinstance(error, paths.UnknownPath):
        explanation = InputError(f"there is no setting {quote(error.typed)}", suggestion=error.suggestion).explanation
    elif isinstance(error, ForeignStats):
        explanation = error.cause
    places = [_place_in_words(book, where) for where in error.places]
    return sentence_case(": ".join([*places, explanation]))


def messages(book: Rulebook, errors: Mapping[str, InputError]) -> dict[str, list[dict[str, object]]]:
    """Return the messages for each control. Only the game's text can have several, and only they have lines."""
    told: dict[str, list[dict[str, object]]] = {}
    for key, error in errors.items():
        if key in (TEXT, FROM_DISK) and isinstance(error, BadText):
            told[key] = [{"text": str(mistake), "line": mistake.line} for mistake in error.mistakes]
        else:
            told[key] = [{"text": plain(book, error), "line": None}]
    return told
