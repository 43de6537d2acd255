"""The columns that each game's rosters may have, with the spellings of their headings."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from analyzer.files import notations
from analyzer.files.headings import (
    BRAWLERS,
    COUNT,
    FIGHTERS,
    FIXED_STRENGTH,
    GANG,
    KIT,
    OFF_HAND,
    STRENGTH,
    TRAITS,
    WEAPONS,
    RosterColumn,
    Vocabulary,
    plain,
    records_of,
)
from analyzer.files.notations import Notation
from analyzer.games import STOCK_GAMES, Games, teams
from analyzer.mechanics.pools.effects import Effects
from analyzer.mechanics.stat_kinds import ADDS
from analyzer.mechanics.stats import Stat, StatsMechanic
from analyzer.model.fields import Setting, Text, Whole, settings_of
from analyzer.model.warbands import GROUP, LIMIT

_ARMOUR = ("armour", "armor")

# The stock games


def _column(
    settings: Mapping[str, Setting],
    name: str,
    spellings: str = "",
    notation: Notation = notations.usual,
    *,
    field: str = "",
    lists: str = "",
    extra: bool = False,
) -> RosterColumn:
    """Return a column whose name is its first spelling and, unless `field` is given, its field too."""
    others = spellings.split(", ") if spellings else []
    return RosterColumn(name, (name, *others), field or name, settings[field or name], notation, lists, extra)


_LABELS = {
    "name": Setting("", Text(), "Name", "house"),
    GANG: Setting("", Text(), "Gang", "house"),
    COUNT: Setting(None, Whole(0, teams.MOST_MEMBERS), "Count", "house"),
}
"""The settings of the columns that are no field of a record."""
_STOCK_RECORDS = records_of(STOCK_GAMES)
_fighter = partial(_column, {**_LABELS, **settings_of(_STOCK_RECORDS[FIGHTERS])})
_brawler = partial(_column, {**_LABELS, **settings_of(_STOCK_RECORDS[BRAWLERS])})
_weapon = partial(_column, {**_LABELS, **settings_of(_STOCK_RECORDS[WEAPONS])})
_trait = partial(_column, {**_LABELS, **settings_of(_STOCK_RECORDS[TRAITS])})

_PERSON = "names, character, character name, model, model name, unit, unit name, ganger, warrior, fighter, fighter name"
_POINTS = "point, pts, pt, cost, price, points cost, point cost, points value, credits, creds"
_MODIFIER = "mod, strength modifier, strength mod, str mod, str modifier, s mod, strength bonus"
_FIRST_WEAPON = "weapon 1, weapon 1 name, main weapon, main hand, primary, primary weapon, first weapon"
_SECOND_WEAPON = "weapon 2, weapon 2 name, off hand weapon, secondary, secondary weapon, second weapon, 2nd weapon"
_LIMIT = "max, maximum"
_HANDS = "hand, handedness"
_TRAITS = "trait, skills, special rules, special rule, special, abilities"
_REACH = notations.number_with(r"^r(?:each)?\s*")

_effect = partial(_column, settings_of(Effects))
_TRAIT_EFFECTS = [
    *(_effect(name, declared.label) for name, declared in settings_of(Effects).items()),
    _effect("armour", "armor", notations.armour, field="protection"),
    _effect("save", "sv, armour save, armor save", notations.save, field="protection"),
]
_EFFECTS = [
    replace(column, notation=notations.effect if column.notation is notations.usual else column.notation, extra=True)
    for column in _TRAIT_EFFECTS
]
"""On a fighter or a weapon the same headings are extra ones, since other games mean other things by them."""

_EQUIPMENT = RosterColumn(
    "equipment",
    ("equipment", "gear", "wargear", *_ARMOUR),
    KIT,
    Setting("", Text(), "Equipment", "house"),
    lists=KIT,
    extra=True,
    may_name_kit=True,
)
_FIGHTERS = [
    _EQUIPMENT,
    _fighter("name", f"{_PERSON}, fighters, duellist, duelist"),
    _fighter("fightin", "fighting, fight, f, fightin dice, attack dice", notations.number_with(r"^f\s*|\s*dice$")),
    _fighter("body", "b, bod", notations.number_with(r"^b\s*")),
    _fighter("wounds", "wound, w, wnd, wnds", notations.number_with(r"^w\s*")),
    _fighter("weapons", f"weapon, weapon name, wpn, melee weapon, melee weapons, {_FIRST_WEAPON}"),
    _fighter(OFF_HAND, _SECOND_WEAPON, field="weapons"),
    _fighter("reach", "r", _REACH),
    _fighter("modifier", _MODIFIER, notations.modifier),
    _fighter("two_weapons", "2 weapons, dual wield, dual wielding"),
    _fighter("points", _POINTS),
    _fighter(LIMIT, _LIMIT, notations.limit, extra=True),
    _fighter("traits", _TRAITS, lists=TRAITS, extra=True),
    _fighter(GANG, "gang name, warband, crew", extra=True),
    _fighter(COUNT, "quantity, qty, copies", notations.number_with(r"^[x×] ?| ?[x×]$"), extra=True),
    *(replace(column, may_name_kit=column.name == "armour") for column in _EFFECTS),
]
_BRAWLERS = [
    _brawler("name", f"{_PERSON}, brawler, brawlers, brawler name"),
    _brawler(STRENGTH, "str, st"),
    _brawler("perception", "per, pe"),
    _brawler("endurance", "end, en"),
    _brawler("agility", "agi, agl, ag"),
    _brawler("luck", "lck, lk"),
    _brawler("unarmed", "unarmed skill", notations.skill),
    _brawler("melee", "melee skill, melee weapons", notations.skill),
    _brawler("athletics", "", notations.skill),
    _brawler("body_control", "", notations.skill),
    _brawler("ap", "action points"),
    _brawler("hp", "hit points, health"),
    _brawler("armour", "armor"),
    *map(_brawler, ("boots", "male", "holding")),
    _brawler("plan", "tactics"),
    _brawler("banned", "banned actions"),
    _brawler("points", _POINTS),
    _brawler("has", "kit", lists="kit", extra=True),
]
_WEAPONS = [
    _weapon("name", "names, weapon, weapons, weapon name, melee weapon, item"),
    _weapon("reach", "r", _REACH),
    _weapon("modifier", _MODIFIER, notations.modifier),
    _weapon(STRENGTH, "str, s", notations.strength_as_modifier, field="modifier"),
    _weapon(FIXED_STRENGTH, "own strength", notations.fixed_strength, field="strength", extra=True),
    _weapon("damage", "dmg, dam, d", extra=True),
    _weapon("hands", _HANDS, notations.hands, extra=True),
    _weapon("points", _POINTS, extra=True),
    _weapon(LIMIT, _LIMIT, notations.limit, extra=True),
    _weapon("traits", _TRAITS, lists=TRAITS, extra=True),
    _weapon("ap", "", notations.negative_ap, field="pierce", extra=True),
    *_EFFECTS,
]
_TRAIT_COLUMNS = [
    _trait("name", f"names, traits, {_TRAITS}, trait name, skill, skill name, ability"),
    _trait("when", "condition, conditions", notations.condition),
    _trait("hands", _HANDS, notations.hands),
    _trait("points", _POINTS),
    _trait(LIMIT, _LIMIT, notations.limit, extra=True),
    _trait(GROUP, extra=True),
    _trait("modifier", f"{_MODIFIER}, strength, str", notations.modifier),
    *_TRAIT_EFFECTS,
]
STOCK = Vocabulary({FIGHTERS: _FIGHTERS, BRAWLERS: _BRAWLERS, WEAPONS: _WEAPONS, TRAITS: _TRAIT_COLUMNS}, STOCK_GAMES)


# A designer's own stats

_OF_ANY_MECHANIC = ("name", "weapons", "points", "traits", "hands", "when", LIMIT, GROUP, GANG, COUNT, KIT)
_WOUNDS = ("wound", "w", "wnd", "wnds", "hp", "hit points", "health")


def vocabulary_of(games: Games) -> Vocabulary:
    """Return the headings of these games. A designer's stat is a core heading by its name, label or short name."""
    mechanic = games["duel"].mechanic
    if not isinstance(mechanic, StatsMechanic):
        return STOCK
    columns = {BRAWLERS: _BRAWLERS}
    for kind in (FIGHTERS, WEAPONS, TRAITS):
        settings = settings_of(records_of(games)[kind])
        of_any_mechanic = (one for one in STOCK.columns[kind] if one.field in _OF_ANY_MECHANIC)
        shared = [_under_own_stats(one, settings) for one in of_any_mechanic if one.field not in mechanic.stats]
        wounds = replace(_stat_column(mechanic.stats["wounds"], kind, settings), spellings=_WOUNDS)
        own = [_stat_column(stat, kind, settings) for stat in mechanic.stats.values()]
        columns[kind] = [*shared, wounds, *own]
    return Vocabulary(columns, games)


def _under_own_stats(column: RosterColumn, settings: Mapping[str, Setting]) -> RosterColumn:
    """Return a stock column that every game has. With no Reach to mark a table of weapons, its price and hands do."""
    is_extra = column.extra and column.field not in ("points", "hands")
    return replace(column, setting=settings.get(column.field, column.setting), extra=is_extra)


def _stat_column(stat: Stat, kind: str, settings: Mapping[str, Setting]) -> RosterColumn:
    spellings = [spelling for spelling in (stat.short, stat.label, stat.name) if spelling]
    notation: Notation
    if kind == FIGHTERS:
        notation = notations.stat
    elif stat.kind.is_flag:
        notation = notations.ticked_on_kit
    else:
        notation = notations.added if stat.kit == ADDS else notations.on_kit
    may_name_kit = kind == FIGHTERS and any(plain(spelling) in _ARMOUR for spelling in spellings)
    return RosterColumn(stat.name, spellings, stat.name, settings[stat.name], notation, may_name_kit=may_name_kit)
