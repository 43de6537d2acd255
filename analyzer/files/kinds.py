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

_KINDS_OF_PEOPLE = ("fightertype", "unittype", "modeltype", "trooptype", "creature", "monster", "enemy", "npc")
STAND_INS = ("type", *_KINDS_OF_PEOPLE[:4], "profile", "class", "role", *_KINDS_OF_PEOPLE[4:])
"""Headings that hold the names, if no other column does. The first that a table has is taken."""

# Headings that tell what the rows are, whether or not we read their columns.
_SIGNS_OF_PEOPLE = {"ws", "bs", "weaponskill", "t", "m", "move", "movement", "ld", "leadership", "morale", "xp"}
_SIGNS_OF_WEAPONS = {
    *("damage", "dmg", "dam", "d", "damagetype", "range", "rng", "ammo", "rateoffire", "rof"),
    *("pierce", "piercing", "penetration", "hands", "weapontype"),
}
_SIGNS_OF_GOODS = {"weight", "encumbrance", "enc", "bulk", "rarity", "availability"}


def _core_columns(kind: str, cells: list[str], vocabulary: Vocabulary) -> dict[str, str]:
    """The names of those that the headings would mean in this kind of table, each with its heading."""
    meant = {cell: vocabulary.column(kind, cell) or vocabulary.misspelt(kind, cell) for cell in cells}
    return {column.name: cell for cell, column in meant.items() if column and not column.extra}


def _are_named_as_traits(headings: list[str], vocabulary: Vocabulary) -> bool:
    """Return whether a heading such as Special holds the rows' own names, and not the traits that people have.

    In `Monster, Armour, Hit points, Special` it does not: an earlier column has the names, and their stats follow it.
    """
    index = next((index for index, heading in enumerate(headings) if vocabulary.names_traits(heading)), None)
    if index is None:
        return False
    if any(plain(heading) in _KINDS_OF_PEOPLE for heading in headings[:index]):
        return False
    if index == 0 or vocabulary.is_known(headings[0]):
        return True
    has_stats_before = any(vocabulary.column(FIGHTERS, heading) for heading in headings[1:index])
    has_wounds = any(vocabulary.core(FIGHTERS, heading) == "wounds" for heading in headings)
    is_one_trait = plain(headings[index]) in ("trait", "traitname", "skill", "skillname", "ability")
    return is_one_trait or not (has_stats_before or has_wounds)


class _Evidence:
    def __init__(self, cells: list[str], vocabulary: Vocabulary) -> None:
        spelt = {plain(cell): cell for cell in cells}
        as_fighters, as_brawlers, as_weapons = (
            _core_columns(kind, cells, vocabulary) for kind in (FIGHTERS, BRAWLERS, WEAPONS)
        )
        if INITIALS.keys() <= spelt.keys():
            as_brawlers |= {field: spelt[initial] for initial, field in INITIALS.items()}

        self.brawlers = {field: cell for field, cell in as_brawlers.items() if field in _A_BRAWLERS}
        both = self.brawlers.values()  # Melee weapons is a brawler's skill too.
        self.duellists = {name: cell for name, cell in as_fighters.items() if name in _A_DUELLISTS and cell not in both}
        self.has_strength = STRENGTH in as_brawlers
        self.has_reach = "reach" in as_weapons
        self.has_reach_or_modifier = self.has_reach or "modifier" in as_weapons

        # What the names are headed: `Fighter`, `Brawler`, `Weapon`, or just `Name`, which says nothing.
        names = [cell for cell in cells if vocabulary.is_name(cell)]
        of_people = [cell for cell in names if not vocabulary.core(WEAPONS, cell)]
        self.names_people = bool(of_people)
        self.names_brawlers = any(not vocabulary.core(FIGHTERS, cell) for cell in of_people)
        self.names_weapons = bool(names) and "name" not in as_fighters and "name" not in as_brawlers
        self.names_traits = not names and _are_named_as_traits(cells, vocabulary)
        self.has_when = "when" in spelt

        self.sign_of_people = self.names_people or bool(_SIGNS_OF_PEOPLE & spelt.keys())
        self.sign_of_weapons = self.has_reach_or_modifier or bool(_SIGNS_OF_WEAPONS & spelt.keys())
        self.sign_of_goods = bool(_SIGNS_OF_GOODS & spelt.keys()) or ("s" in spelt and STRENGTH not in as_brawlers)

    @property
    def only_brawlers(self) -> set[str]:
        return self.brawlers.keys() & ONLY_A_BRAWLERS

    @property
    def has_brawlers_profile(self) -> bool:
        """Three or more of a brawler's attributes and skills, and less that is a duellist's."""
        profile = self.only_brawlers | {STRENGTH} if self.has_strength else self.only_brawlers
        return len(profile) >= 3 and len(self.brawlers) > len(self.duellists)

    def conflict(self) -> InputError:
        duellists, brawlers = (words.listed(map(quote, side.values()), 30) for side in (self.duellists, self.brawlers))
        return InputError(
            f"these headings are half a duellist's ({duellists}) and half a brawler's ({brawlers}); "
            "rename the ones that do not belong, or make two tables"
        )


def _of_both_games(seen: _Evidence) -> str:
    """For people who have headings of both games, and no brawler's profile."""
    if "fightin" in seen.duellists:
        is_one_against_one = len(seen.duellists) == len(seen.brawlers) == 1
        if is_one_against_one and seen.only_brawlers:
            raise seen.conflict()
        return FIGHTERS
    if not seen.only_brawlers and (seen.duellists.keys() & _ONLY_A_DUELLISTS or seen.brawlers.keys() == {"armour"}):
        return FIGHTERS
    # Nothing settles it, so they belong to the game that loses fewer columns, and a note names those.
    if len(seen.duellists) == len(seen.brawlers):
        raise seen.conflict()
    return FIGHTERS if len(seen.duellists) > len(seen.brawlers) else BRAWLERS


def _are_weapons(seen: _Evidence) -> bool:
    """For rows that have none of a duellist's stats."""
    if seen.names_people:
        return False
    if seen.has_reach:
        return True
    if seen.sign_of_people or seen.only_brawlers or "hp" in seen.brawlers:
        return False
    return seen.sign_of_weapons or (seen.sign_of_goods and not seen.has_strength and not seen.brawlers)


def _are_traits(seen: _Evidence) -> bool:
    if seen.duellists or seen.only_brawlers or seen.has_reach:
        return False
    other_signs = seen.sign_of_people or seen.has_strength or seen.brawlers.keys() - {"armour"}
    return seen.names_traits or (seen.has_when and not other_signs)


def _under_own_stats(
    seen: _Evidence, cells: list[str], vocabulary: Vocabulary, rows: Sequence[Row], source: str
) -> str:
    """A designer's fighters, weapons and traits all have his stats as headings, and those win over a brawler's."""
    fields = {index: column.field for index, cell in enumerate(cells) if (column := vocabulary.column(FIGHTERS, cell))}
    only_brawlers = [field for field in seen.only_brawlers if not vocabulary.column(FIGHTERS, seen.brawlers[field])]
    if seen.names_weapons or seen.names_traits or seen.has_when:
        return WEAPONS if seen.names_weapons else TRAITS
    if seen.names_brawlers or len(only_brawlers) >= 2:
        return BRAWLERS
    if seen.names_people or {"weapons", GANG} & set(fields.values()):
        return FIGHTERS
    title = re.split(r"[/\\]", source)[-1].casefold()
    if "trait" in title or "weapon" in title or "hands" in map(plain, cells):
        return TRAITS if "trait" in title else WEAPONS
    stats = [index for index, field in fields.items() if field in vocabulary.own_stats]
    signed = (row.shown(index) for row in rows for index in stats if is_signed(row.shown(index)))
    if "wounds" not in fields.values() and (cell := next(signed, None)):
        raise InputError(
            f"with cells such as {quote(cell)} these may be weapons; head their names Weapon, or else Fighter"
        )
    return FIGHTERS


def kind_of(cells: list[str], vocabulary: Vocabulary, rows: Sequence[Row] = (), source: str = "") -> str:
    """The first of these rules that applies settles it."""
    seen = _Evidence([cell for cell in cells if cell], vocabulary)
    if vocabulary.own_stats:
        return _under_own_stats(seen, cells, vocabulary, rows, source)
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
