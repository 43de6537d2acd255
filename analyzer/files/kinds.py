"""Which kind of table a row of headings begins."""

import re
from collections.abc import Sequence

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.files.cells import is_signed
from analyzer.files.headings import (
    BRAWLERS,
    FIGHTERS,
    GANG,
    INITIALS,
    OFF_HAND,
    STRENGTH,
    TRAITS,
    WEAPONS,
    Vocabulary,
    plain,
)
from analyzer.files.sheets import Row

# Fields that tell the kind. The others, such as points, may stand in any table.
_ONLY_A_DUELLISTS = {"fightin", "body", OFF_HAND, "two_weapons"}
_A_DUELLISTS = {*_ONLY_A_DUELLISTS, "wounds", "weapons"}
ONLY_A_BRAWLERS = {
    *("perception", "endurance", "agility", "luck", "unarmed", "melee", "athletics", "body_control"),
    *("boots", "male", "holding", "plan", "banned"),
}
_A_BRAWLERS = {*ONLY_A_BRAWLERS, "hp", "ap", "armour"}

_MOST_SHOWN = 30
_TYPES_OF_PEOPLE = ("fightertype", "unittype", "modeltype", "trooptype")
_FOES = ("creature", "monster", "enemy", "npc")
STAND_INS = ("type", *_TYPES_OF_PEOPLE, "profile", "class", "role", *_FOES)
"""Headings that hold the names, if no other column does. The first that a table has is taken."""

# Headings that tell what the rows are, whether or not we read their columns.
_SIGNS_OF_PEOPLE = {"ws", "bs", "weaponskill", "t", "m", "move", "movement", "ld", "leadership", "morale", "xp"}
_SIGNS_OF_WEAPONS = {
    *("damage", "dmg", "dam", "d", "damagetype", "range", "rng", "ammo", "rateoffire", "rof"),
    *("pierce", "piercing", "penetration", "hands", "weapontype"),
}
_SIGNS_OF_GOODS = {"weight", "encumbrance", "enc", "bulk", "rarity", "availability"}


def _core_columns(kind: str, headings: list[str], vocabulary: Vocabulary) -> dict[str, str]:
    """Return the core columns that the headings would be in this kind of table: each one's name, and its heading."""
    found = {}
    for heading in headings:
        column = vocabulary.column(kind, heading) or vocabulary.misspelt(kind, heading)
        if column and not column.extra:
            found[column.name] = heading
    return found


def _are_named_as_traits(headings: list[str], vocabulary: Vocabulary) -> bool:
    """Return whether a heading such as Special holds the rows' own names, and not the traits that people have.

    In `Monster, Armour, Hit points, Special` it does not: an earlier column has the names, and their stats follow it.
    """
    index = next((index for index, heading in enumerate(headings) if vocabulary.names_traits(heading)), None)
    if index is None:
        return False
    if any(plain(heading) in (*_TYPES_OF_PEOPLE, *_FOES) for heading in headings[:index]):
        return False
    if index == 0 or vocabulary.is_known(headings[0]):
        return True
    has_stats_before = any(vocabulary.column(FIGHTERS, heading) for heading in headings[1:index])
    has_wounds = any(vocabulary.core(FIGHTERS, heading) == "wounds" for heading in headings)
    is_one_trait = plain(headings[index]) in ("trait", "traitname", "skill", "skillname", "ability")
    return is_one_trait or not (has_stats_before or has_wounds)


class _Evidence:
    """What a row of headings shows of the rows below it."""

    def __init__(self, headings: list[str], vocabulary: Vocabulary) -> None:
        by_spelling = {plain(heading): heading for heading in headings}
        as_fighters = _core_columns(FIGHTERS, headings, vocabulary)
        as_brawlers = _core_columns(BRAWLERS, headings, vocabulary)
        as_weapons = _core_columns(WEAPONS, headings, vocabulary)
        if INITIALS.keys() <= by_spelling.keys():
            as_brawlers |= {field: by_spelling[initial] for initial, field in INITIALS.items()}

        # The headings of a brawler's stats and of a duellist's. Melee weapons, which is both, is a brawler's.
        self.brawlers = {name: heading for name, heading in as_brawlers.items() if name in _A_BRAWLERS}
        self.duellists = {
            name: heading
            for name, heading in as_fighters.items()
            if name in _A_DUELLISTS and heading not in self.brawlers.values()
        }
        self.only_brawlers = self.brawlers.keys() & ONLY_A_BRAWLERS
        self.has_strength = STRENGTH in as_brawlers
        self.has_reach = "reach" in as_weapons
        self.has_reach_or_modifier = self.has_reach or "modifier" in as_weapons
        self.has_when = "when" in by_spelling

        # What the names are headed: `Fighter`, `Brawler`, `Weapon`, or just `Name`, which says nothing.
        of_names = [heading for heading in headings if vocabulary.is_name(heading)]
        of_people = [heading for heading in of_names if not vocabulary.core(WEAPONS, heading)]
        self.names_people = bool(of_people)
        self.names_brawlers = any(not vocabulary.core(FIGHTERS, heading) for heading in of_people)
        self.names_weapons = bool(of_names) and "name" not in as_fighters and "name" not in as_brawlers
        self.names_traits = not of_names and _are_named_as_traits(headings, vocabulary)

        has_lone_s = "s" in by_spelling and not self.has_strength  # A weapon's Strength, with no P, E, A and L.
        self.sign_of_people = self.names_people or not _SIGNS_OF_PEOPLE.isdisjoint(by_spelling)
        self.sign_of_weapons = self.has_reach_or_modifier or not _SIGNS_OF_WEAPONS.isdisjoint(by_spelling)
        self.sign_of_goods = has_lone_s or not _SIGNS_OF_GOODS.isdisjoint(by_spelling)

    @property
    def has_brawlers_profile(self) -> bool:
        """Whether there are three or more of a brawler's attributes and skills, and less that is a duellist's."""
        profile = self.only_brawlers | {STRENGTH} if self.has_strength else self.only_brawlers
        return len(profile) >= 3 and len(self.brawlers) > len(self.duellists)

    def conflict(self) -> InputError:
        duellists = words.listed(map(quote, self.duellists.values()), _MOST_SHOWN)
        brawlers = words.listed(map(quote, self.brawlers.values()), _MOST_SHOWN)
        cause = f"these headings are half a duellist's ({duellists}) and half a brawler's ({brawlers})"
        return InputError(cause, advice="rename the ones that do not belong, or make two tables")


def kind_of(headings: list[str], vocabulary: Vocabulary, rows: Sequence[Row] = (), title: str = "") -> str:
    """Return the kind of table that the headings begin. `title` names the file and the sheet."""
    seen = _Evidence([heading for heading in headings if heading], vocabulary)
    if vocabulary.own_stats:
        return _under_own_stats(seen, headings, vocabulary, rows, title)
    # The first of these rules that applies settles it.
    if seen.names_weapons and "fightin" not in seen.duellists:
        return WEAPONS
    if _are_traits(seen):
        return TRAITS
    if seen.has_brawlers_profile:
        return BRAWLERS
    if seen.duellists:
        return _of_both_games(seen) if seen.brawlers else FIGHTERS
    if _are_weapons(seen):
        return WEAPONS
    if seen.names_brawlers or (seen.brawlers and not seen.has_reach):
        return BRAWLERS
    return BRAWLERS if seen.has_strength and not seen.has_reach_or_modifier else FIGHTERS


def _are_traits(seen: _Evidence) -> bool:
    if seen.duellists or seen.only_brawlers or seen.has_reach:
        return False
    may_be_people = seen.sign_of_people or seen.has_strength or seen.brawlers.keys() - {"armour"}
    return seen.names_traits or (seen.has_when and not may_be_people)


def _of_both_games(seen: _Evidence) -> str:
    """Return the kind of people who have headings of both games, and no brawler's profile."""
    if "fightin" in seen.duellists:
        is_one_against_one = len(seen.duellists) == len(seen.brawlers) == 1
        if is_one_against_one and seen.only_brawlers:
            raise seen.conflict()
        return FIGHTERS
    is_surely_a_duellist = not _ONLY_A_DUELLISTS.isdisjoint(seen.duellists) or seen.brawlers.keys() == {"armour"}
    if is_surely_a_duellist and not seen.only_brawlers:
        return FIGHTERS
    # Nothing settles it, so they belong to the game that loses fewer columns, and a note names those.
    if len(seen.duellists) == len(seen.brawlers):
        raise seen.conflict()
    return FIGHTERS if len(seen.duellists) > len(seen.brawlers) else BRAWLERS


def _are_weapons(seen: _Evidence) -> bool:
    """Return whether rows that have none of a duellist's stats are weapons."""
    if seen.names_people:
        return False
    if seen.has_reach:
        return True
    if seen.sign_of_people or seen.only_brawlers or "hp" in seen.brawlers:
        return False
    return seen.sign_of_weapons or (seen.sign_of_goods and not seen.has_strength and not seen.brawlers)


def _under_own_stats(
    seen: _Evidence, headings: list[str], vocabulary: Vocabulary, rows: Sequence[Row], title: str
) -> str:
    """Return the kind of table in a designer's own game, whose fighters, weapons and traits all have the same stats."""
    if seen.names_weapons:
        return WEAPONS
    if seen.names_traits or seen.has_when:
        return TRAITS
    # A heading that is both a brawler's and one of the designer's stats is the designer's.
    of_brawlers = [name for name in seen.only_brawlers if not vocabulary.column(FIGHTERS, seen.brawlers[name])]
    if seen.names_brawlers or len(of_brawlers) >= 2:
        return BRAWLERS

    columns = (vocabulary.column(FIGHTERS, heading) for heading in headings)
    fields = [column.field if column else "" for column in columns]
    if seen.names_people or "weapons" in fields or GANG in fields:
        return FIGHTERS

    # The headings say nothing, so the name of the file or of the sheet may.
    own_name = re.split(r"[/\\]", title)[-1].casefold()
    if "trait" in own_name:
        return TRAITS
    if "weapon" in own_name or "hands" in map(plain, headings):
        return WEAPONS
    if "wounds" not in fields:
        _refuse_signed_stats(rows, [index for index, field in enumerate(fields) if field in vocabulary.own_stats])
    return FIGHTERS


def _refuse_signed_stats(rows: Sequence[Row], stats: list[int]) -> None:
    """Refuse to take rows for fighters if a cell in these columns is written like a weapon's, as `+1` is."""
    for row in rows:
        for cell in map(row.shown, stats):
            if is_signed(cell):
                cause = f"with cells such as {quote(cell)} these may be weapons"
                raise InputError(cause, advice="head their names Weapon, or else Fighter")
