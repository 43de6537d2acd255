"""Sides, settings and messages in players' words, for a reader who has never seen a config."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from analyzer import words
from analyzer.errors import InputError, Where, quote
from analyzer.games.teams import COPIES, MEMBERS
from analyzer.laboratory import texts
from analyzer.mechanics.kit import ForeignStats
from analyzer.model.fields import settings_of
from analyzer.settings import fighters, paths, teams
from analyzer.settings.paths import NOT_IN_A_FIGHT, Place
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook

COPIES_LABEL = "Copies of the list"
_MOST_LINES = 4
_FLAGS = {"true": "yes", "false": "no"}


def label(book: Rulebook, place: Place) -> str:
    if book.members and place.part == "fighter" and place.field == COPIES:
        place = place._replace(setting=replace(place.setting, label=COPIES_LABEL))
    return sentence_case(place.label)


def _said(book: Rulebook, fields: Mapping[str, Any], *, kit: bool) -> Iterator[str]:
    """Either what he carries, or all the rest."""
    carried = {section.name for section in book.game.gear_sections if section.carried}
    for field, declared in settings_of(book.game.fighter).items():
        is_kit = book.game.showcase.lists.get(field) in carried or declared.kind.is_flag
        if field not in fields or field in (MEMBERS, *NOT_IN_A_FIGHT) or is_kit != kit:
            continue
        value, name = fields[field], declared.label
        if not kit:
            yield f"the plan “{value}”" if field == "plan" else f"{name} {'auto' if value is None else value}"
        elif isinstance(value, str) and value != declared.default:
            yield from value.split("+")
        elif value is not None:
            yield name.lower() if value is True else f"no {name.lower()}"


def _fighter(book: Rulebook, text: str, side: str) -> str:
    given = {place.field: value for place, value in book.given.values() if place.owner in ("", side)}
    fields = {**fighters.describe(text, book.game, book.config, book.names).fields, **given}
    base = texts.named_in(book, text)
    if fields.get("name") and not base:
        return str(fields["name"])
    fields = {field: value for field, value in fields.items() if not base or (field, value) not in base.fields.items()}
    stats, kit = list(_said(book, fields, kit=False)), list(_said(book, fields, kit=True))
    start, rest = (base.name, [*stats, *kit]) if base else (", ".join(stats) or "Average", kit)
    return f"{start} with {words.listed(rest, 20)}" if rest else start


def _team(book: Rulebook, members: Rulebook, text: str, side: str) -> str:
    fields = teams.describe(text, book.game, members.game, book.config).fields
    if base := texts.named_in(book, text):
        start, fields = base.name, {field: one for field, one in fields.items() if base.fields.get(field) != one}
    else:
        listed = teams.MemberReader(book.game, members.game, book.config).members(teams.members_in(fields))
        lines = [f"{count} × " * (count > 1) + title(members, str(who), side) for count, who in listed[:_MOST_LINES]]
        more = sum(count for count, _ in listed[_MOST_LINES:])
        start = " + ".join([*lines, *[f"{more:,} more"] * bool(more)])
    copies = [f"{fields[COPIES]} times over"] if fields.get(COPIES, 1) != 1 else []
    others = _said(book, {field: one for field, one in fields.items() if field != COPIES}, kit=False)
    return ", ".join([start, *copies, *others])


def title(book: Rulebook, text: str, side: str = "") -> str:
    """As "Mad Maud with Body 4", for `Mad Maud body=4`."""
    with suppress(InputError):
        return _team(book, book.members, text, side) if book.members else _fighter(book, text, side)
    return text


def edit(book: Rulebook, place: Place, raw: str) -> str:
    if place.part in ("matchup", "rules") and place.setting.kind.phrase(raw):
        return sentence_case(clause(place.path, raw, book.config.games))
    return f"{label(book, place)}: {_FLAGS.get(raw, raw)}"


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
    explanation = error.explanation
    if isinstance(error, paths.UnknownPath):
        explanation = InputError(f"there is no setting {quote(error.typed)}", suggestion=error.suggestion).explanation
    elif isinstance(error, ForeignStats):
        explanation = error.cause
    places = [_place_in_words(book, where) for where in error.places]
    return sentence_case(": ".join([*places, explanation]))
