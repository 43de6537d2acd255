"""The headings that a roster may have, and the field that each one names.

To teach a table another heading, add a line to `_EXTRA`: the field of its record, and the ways to spell it.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from functools import lru_cache

from analyzer.errors import nearest
from analyzer.mechanics.pools.effects import Effects
from analyzer.model.fields import settings_of

# The kinds of table.
FIGHTERS, BRAWLERS, WEAPONS, TRAITS = "fighters", "brawlers", "weapons", "traits"

# Columns that are no field of their own: the second of a fighter's `weapons`, and a weapon's `modifier` renamed.
OFF_HAND, STRENGTH = "off_hand", "strength"
# Columns that give a field in a notation of their own, or under a name that is not taken.
SAVE, NEGATIVE_AP, FIXED_STRENGTH = "save", "negative_ap", "fixed_strength"
# Columns that say which gang a fighter is in, and how many of him it has.
GANG, COUNT = "gang", "count"
GIVES = {SAVE: "protection", NEGATIVE_AP: "pierce", FIXED_STRENGTH: "strength"}

_PERSON = "character, character name, model, model name, unit, ganger, warrior, fighter, fighter name"
_POINTS = "points, point, pts, pt, cost, price, points cost, point cost, points value, credits, creds"
_MODIFIER = "modifier, mod, strength modifier, strength mod, str mod, str modifier, s mod, strength bonus"
_HANDS = "hands, hand, handedness"
_TRAITS = "traits, trait, skills, special rules, special rule, special, abilities"
_EFFECTS = {
    **{name: f"{name}, {declared.label}" for name, declared in settings_of(Effects).items()},
    SAVE: "armour, armor, save, sv, armour save, armor save",
}

_CORE = {
    FIGHTERS: {
        "name": f"name, names, {_PERSON}, fighters, duellist, duelist",
        "fightin": "fightin, fighting, fight, f, fightin dice, attack dice",
        "body": "body, b, bod",
        "wounds": "wounds, wound, w, wnd, wnds",
        "weapons": "weapons, weapon, weapon 1, main weapon, main hand, primary, primary weapon, first weapon, wpn",
        OFF_HAND: "off hand, off hand weapon, weapon 2, second weapon, 2nd weapon, secondary, secondary weapon",
        "reach": "reach, r",
        "modifier": _MODIFIER,
        "two_weapons": "two weapons, 2 weapons, dual wield, dual wielding",
        "points": _POINTS,
    },
    BRAWLERS: {
        "name": f"name, names, {_PERSON}, brawler, brawlers, brawler name",
        STRENGTH: "strength, str, st",
        "perception": "perception, per, pe",
        "endurance": "endurance, end, en",
        "agility": "agility, agi, agl, ag",
        "luck": "luck, lck, lk",
        "unarmed": "unarmed, unarmed skill",
        "melee": "melee, melee skill, melee weapons",
        "athletics": "athletics",
        "body_control": "body control",
        "ap": "ap, action points",
        "hp": "hp, hit points, health",
        "armour": "armour, armor",
        "boots": "boots",
        "male": "male",
        "holding": "holding",
        "plan": "plan, tactics",
        "banned": "banned, banned actions",
        "points": _POINTS,
    },
    WEAPONS: {
        "name": "name, names, weapon, weapons, weapon name, item",
        "reach": "reach, r",
        "modifier": _MODIFIER,
        STRENGTH: "strength, str, s",
    },
    TRAITS: {
        "name": f"name, names, {_TRAITS}, trait name, skill, skill name, ability",
        "when": "when, condition, conditions",
        "hands": _HANDS,
        "points": _POINTS,
        "modifier": f"{_MODIFIER}, strength, str",
        **_EFFECTS,
    },
}
"""A bad cell under a core heading refuses the table, and so does a misspelling of the heading."""

_MAIN_KINDS = (FIGHTERS, BRAWLERS, WEAPONS)
"""Their core headings mark a row of headings wherever they stand. A trait's are too common as words for that."""

_EXTRA: dict[str, dict[str, str]] = {
    FIGHTERS: {
        "traits": _TRAITS,
        **_EFFECTS,
        GANG: "gang, gang name, warband, crew",
        COUNT: "count, quantity, qty, copies",
    },
    BRAWLERS: {"has": "has, kit"},
    WEAPONS: {
        "damage": "damage, dmg, dam, d",
        FIXED_STRENGTH: "fixed strength, own strength",
        "hands": _HANDS,
        "points": _POINTS,
        "traits": _TRAITS,
        NEGATIVE_AP: "ap",
        **_EFFECTS,
    },
    TRAITS: {},
}
"""An extra heading may be the designer's own word for something else, so it never keeps a file from opening.

Its column is read, with a note, if all its cells fit. If not, it is left out with a note.
"""

INITIALS = {"s": STRENGTH, "p": "perception", "e": "endurance", "a": "agility", "l": "luck"}
"""They name a brawler's attributes only once the table is known to be of brawlers."""

_NOT_MISSPELT = {"weaponskill", "weapontype", "bodytype", "flight", "fright"}
"""Usual headings of other games, which only look like ours."""


@lru_cache(maxsize=4096)
def _words(heading: str) -> tuple[str, ...]:
    """Without case, accents, punctuation, or a remark in brackets."""
    text = unicodedata.normalize("NFKD", heading[:200].casefold())
    text = re.sub(r"(?<=\w)\s*[(\[][^0-9)\]]*[)\]]", "", text)
    text = re.sub(r"[\u0300-\u036f\u02bc]", "", text)
    return tuple(re.findall(r"[^\W_]+", text))


def plain(heading: str) -> str:
    """The form in which headings are compared: `Off-hand (left)` is `offhand`."""
    return "".join(_words(heading))


def _by_spelling(fields: Mapping[str, str]) -> dict[str, str]:
    return {plain(spelling): field for field, spellings in fields.items() for spelling in spellings.split(", ")}


_CORE_FIELDS = {kind: _by_spelling(fields) for kind, fields in _CORE.items()}
_EXTRA_FIELDS = {kind: _by_spelling(fields) for kind, fields in _EXTRA.items()}
_CORE_SPELLINGS = {spelling for kind in _MAIN_KINDS for spelling in _CORE_FIELDS[kind]}
_ALL_SPELLINGS = {spelling for fields in (*_CORE_FIELDS.values(), *_EXTRA_FIELDS.values()) for spelling in fields}


def core_field(kind: str, heading: str) -> str | None:
    return _CORE_FIELDS[kind].get(plain(heading))


def extra_field(kind: str, heading: str) -> str | None:
    return _EXTRA_FIELDS[kind].get(plain(heading))


def is_core(heading: str) -> bool:
    """In any main kind of table."""
    return plain(heading) in _CORE_SPELLINGS


def is_known(heading: str) -> bool:
    """In any kind of table."""
    return plain(heading) in _ALL_SPELLINGS


def is_name(heading: str) -> bool:
    return any(core_field(kind, heading) == "name" for kind in _MAIN_KINDS)


def names_traits(heading: str) -> bool:
    return core_field(TRAITS, heading) == "name" and not is_name(heading)


def count_core(cells: Iterable[str]) -> int:
    return len({plain(cell) for cell in cells if is_core(cell)})


def count_known(cells: Iterable[str]) -> int:
    return len({plain(cell) for cell in cells if is_known(cell)})


def _likeness(typed: str, spelling: str) -> float:
    """From 0 to 1. With another first letter it is another word, as `rounds` is beside `wounds`."""
    same_start = typed[0] == spelling[0]
    if same_start and sorted(typed) == sorted(spelling):
        return 0.9
    first_letter_lost_swapped_or_added = typed[0] == spelling[1] or typed[1:] == spelling
    if same_start or first_letter_lost_swapped_or_added:
        return SequenceMatcher(None, typed, spelling).ratio()
    return 0


@lru_cache(maxsize=4096)
def misspelt_field(kind: str, heading: str) -> str | None:
    """The core field that was meant, if about one letter is wrong, missing, added or swapped."""
    typed = plain(heading)
    if not typed or is_known(heading) or typed in _NOT_MISSPELT:
        return None
    candidates = [known for known in _CORE_FIELDS[kind] if len(known) >= 4 and abs(len(known) - len(typed)) <= 2]
    best = max(candidates, key=lambda known: _likeness(typed, known), default=None)
    if best is None:
        return None
    enough = 0.75 if len(best) == 4 else 0.79  # One wrong letter of four, or of five.
    return _CORE_FIELDS[kind][best] if _likeness(typed, best) >= enough else None


def is_misspelt(heading: str) -> bool:
    return any(misspelt_field(kind, heading) for kind in _MAIN_KINDS)


def nearest_extra(kind: str, heading: str) -> str | None:
    """The extra heading that may have been meant."""
    return nearest(heading, (one for spellings in _EXTRA[kind].values() for one in spellings.split(", ")), cutoff=0.8)


def fields_within(kind: str, heading: str) -> list[str]:
    """The core fields that one word of an unknown heading names, as in `Base Fightin`."""
    if is_known(heading) or plain(heading) in _NOT_MISSPELT:
        return []
    return [field for word in _words(heading) if len(word) >= 4 and (field := core_field(kind, word))]
