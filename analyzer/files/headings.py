"""The headings that a roster may have: the field that each one gives, and the notation of its cells."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache, partial

from analyzer.files import cells
from analyzer.files.cells import Notation
from analyzer.games import STOCK_GAMES, Games, teams
from analyzer.games.protocol import Game
from analyzer.mechanics.pools.effects import Effects
from analyzer.mechanics.stat_kinds import ADDS
from analyzer.mechanics.stats import Stat, StatsMechanic
from analyzer.mechanics.steps import checks
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.model.fields import Record, Setting, Text, Whole, settings_of

# The kinds of table, and what their rows are.
FIGHTERS, BRAWLERS, WEAPONS, TRAITS = "fighters", "brawlers", "weapons", "traits"
_MAIN_KINDS = (FIGHTERS, BRAWLERS, WEAPONS)
"""Their core headings mark a row of headings wherever they stand. A trait's are too common as words for that."""

OFF_HAND, STRENGTH, FIXED_STRENGTH, GANG, COUNT = "off_hand", "strength", "fixed_strength", "gang", "count"
KIT = "weapons and traits"
"""What a column such as Equipment gives."""
_ARMOUR = ("armour", "armor")
INITIALS = {"s": STRENGTH, "p": "perception", "e": "endurance", "a": "agility", "l": "luck"}
"""They name a brawler's attributes only once the table is known to be of brawlers."""

_MOST_LETTERS_IN_SHORT = 5
_NOT_MISSPELT = {"weaponskill", "weapontype", "bodytype", "flight", "fright", "party", "country", "counter", "quality"}
"""Usual headings of other games, which only look like ours."""
_FILLERS = {"score", "stat", "value", "rating", "level", "pool", "dice", "base", "max", "total", "inches"}
"""Words that leave the meaning of a heading as it is, if they follow it."""
_OTHER_SENSES = {"ranged", "missile", "shooting", "victory", "experience", "xp", "fate", "skill", "player"}
"""Words that give a heading another meaning, as in `Victory points`."""


@dataclass(frozen=True, eq=False)
class Column:
    """What a heading means."""

    name: str
    spellings: Sequence[str]
    field: str
    setting: Setting
    notation: Notation = cells.usual
    lists: str = ""
    """The section of gear whose names its cells list, if they do."""
    extra: bool = False
    """Whether tables also use the heading in other senses. If not, it is a core heading."""
    may_name_kit: bool = False
    """Whether its cells may name weapons and traits, as `mail` does under Armour."""

    def as_kit(self) -> "Column":
        """Return the column as it is read where its cells name kit."""
        return replace(self, field=KIT)


@lru_cache(maxsize=4096)
def _words(heading: str) -> tuple[str, ...]:
    """Without case, accents, punctuation, or a remark in brackets."""
    text = unicodedata.normalize("NFKD", heading[:200].casefold())
    text = re.sub(r"(?<=\w)\s*[(\[][^0-9)\]]*[)\]]", "", text)
    text = re.sub(r"[\u0300-\u036f\u02bc]", "", text)
    return tuple(re.findall(r"[^\W_]+", text))


def is_blank(heading: str) -> bool:
    """pandas calls a column with no heading `Unnamed: 0`, and saves it so."""
    return not heading or bool(re.fullmatch(r"Unnamed: ?[0-9]+(?:\.[0-9]+|_level_[0-9]+)?", heading))


def plain(heading: str) -> str:
    """The form in which headings are compared: `Off-hand (left)` is `offhand`."""
    return "".join(_words(heading))


@lru_cache(maxsize=16_384)
def _is_a_slip(typed: str, spelling: str) -> bool:
    """Whether about one letter is wrong, missing, added or swapped. `rounds` is no slip for `wounds`."""
    if len(spelling) < 4 or abs(len(spelling) - len(typed)) > 2:
        return False
    if typed[0] == spelling[0] and sorted(typed) == sorted(spelling):
        return True
    starts_alike = typed[0] in spelling[:2] or typed[1:] == spelling
    enough = 0.75 if len(spelling) == 4 else 0.79  # One wrong letter of four, or of five.
    return starts_alike and SequenceMatcher(None, typed, spelling).ratio() >= enough


def _games_by_kind(games: Games) -> dict[str, Game]:
    return {FIGHTERS: games["duel"], BRAWLERS: games["brawl"]}


def _records(games: Games) -> dict[str, type[Record]]:
    """What a row of each kind of table is."""
    weapons, traits, *_ = games["duel"].gear_sections
    return {kind: game.fighter for kind, game in _games_by_kind(games).items()} | {
        WEAPONS: weapons.item,
        TRAITS: traits.item,
    }


def _profile(mechanic: StatsMechanic) -> list[Stat]:
    """Return the stats, but for those that start at nothing and that steps change, such as `down` or `bleeding`."""
    changed: Collection[str] = ()
    if isinstance(mechanic, Steps):
        changed = checks.checked(mechanic.design.steps, mechanic.declared).changed_stats
    return [stat for stat in mechanic.stats.values() if stat.default or stat.name not in changed]


def _shortens(heading: str, name: str) -> bool:
    """Return whether a heading is a name's first letter and some more of its letters in order, as `Dmg` is."""
    short, full = plain(heading), plain(name)
    if not short.isalpha() or len(short) > _MOST_LETTERS_IN_SHORT or short[0] != full[:1]:
        return False
    letters = iter(full)
    return all(letter in letters for letter in short)


class Vocabulary:
    """The columns of each kind of table. Of two that share a spelling, the later has it."""

    def __init__(self, columns: Mapping[str, Sequence[Column]], games: Games) -> None:
        self.columns = columns
        self.games = _games_by_kind(games)
        mechanic = games["duel"].mechanic
        self.own_stats = mechanic.stats if isinstance(mechanic, StatsMechanic) else {}
        """Those of a designer's own mechanic, by name."""
        self.profile = _profile(mechanic) if isinstance(mechanic, StatsMechanic) else []
        """Those of them that a table of fighters may be expected to give."""
        self.sections = {section.name: section for game in games.values() for section in game.gear_sections}
        self.records = _records(games)
        self._spelt = {
            kind: {plain(spelling): column for column in of_kind for spelling in column.spellings}
            for kind, of_kind in columns.items()
        }
        self._known = {spelling for spelt in self._spelt.values() for spelling in spelt}
        self._core = {spelling for kind in _MAIN_KINDS for spelling in self._spelt[kind] if self.core(kind, spelling)}

    def column(self, kind: str, heading: str) -> Column | None:
        return self._spelt[kind].get(plain(heading))

    def core(self, kind: str, heading: str) -> str | None:
        """The name of the core column that it heads."""
        column = self.column(kind, heading)
        return column.name if column and not column.extra else None

    def is_core(self, heading: str) -> bool:
        return plain(heading) in self._core

    def is_known(self, heading: str) -> bool:
        return plain(heading) in self._known

    def is_name(self, heading: str) -> bool:
        return any(self.core(kind, heading) == "name" for kind in _MAIN_KINDS)

    def names_traits(self, heading: str) -> bool:
        return self.core(TRAITS, heading) == "name" and not self.is_name(heading)

    def count_core(self, headings: Iterable[str]) -> int:
        return len(self._core.intersection(map(plain, headings)))

    def count_known(self, headings: Iterable[str]) -> int:
        return len(self._known.intersection(map(plain, headings)))

    def misspelt(self, kind: str, heading: str) -> Column | None:
        """The column that an unknown heading is a slip for."""
        typed = plain(heading)
        if not typed or is_blank(heading) or typed in self._known or typed in _NOT_MISSPELT:
            return None
        slips = [spelling for spelling in self._spelt[kind] if _is_a_slip(typed, spelling)]
        best = max(slips, key=lambda spelling: SequenceMatcher(None, typed, spelling).ratio(), default="")
        return self._spelt[kind].get(best)

    def shortened_by(self, heading: str) -> list[Stat]:
        """Return the designer's stats that a heading may be short for."""
        return [stat for stat in self.profile if _shortens(heading, stat.name) or _shortens(heading, stat.title)]

    def is_misspelt(self, heading: str) -> bool:
        """As a core heading."""
        return any(column and not column.extra for column in (self.misspelt(kind, heading) for kind in _MAIN_KINDS))

    def named_within(self, kind: str, heading: str) -> Column | None:
        """The core column that an unknown heading ends with. `Base Fightin` is Fightin', but `Body armour` no Body."""
        words = list(_words(heading))
        while words and words[-1] in _FILLERS:
            words.pop()
        if not words or len(words[-1]) < 4 or _OTHER_SENSES.intersection(words):
            return None
        return self.column(kind, words[-1]) if self.core(kind, words[-1]) else None


# The stock games' columns


def _column(
    settings: Mapping[str, Setting],
    name: str,
    spellings: str = "",
    notation: Notation = cells.usual,
    *,
    field: str = "",
    lists: str = "",
    extra: bool = False,
) -> Column:
    """Its name is its first spelling and, unless `field` is given, its field."""
    others = spellings.split(", ") if spellings else []
    return Column(name, (name, *others), field or name, settings[field or name], notation, lists, extra)


_LABELS = {
    "name": Setting("", Text(), "Name", "house"),
    GANG: Setting("", Text(), "Gang", "house"),
    COUNT: Setting(None, Whole(0, teams.MOST_MEMBERS), "Count", "house"),
}
_fighter, _brawler, _weapon, _trait = (
    partial(_column, {**_LABELS, **settings_of(one)}) for one in _records(STOCK_GAMES).values()
)

_PERSON = "names, character, character name, model, model name, unit, unit name, ganger, warrior, fighter, fighter name"
_POINTS = "point, pts, pt, cost, price, points cost, point cost, points value, credits, creds"
_MODIFIER = "mod, strength modifier, strength mod, str mod, str modifier, s mod, strength bonus"
_FIRST_WEAPON = "weapon 1, weapon 1 name, main weapon, main hand, primary, primary weapon, first weapon"
_SECOND_WEAPON = "weapon 2, weapon 2 name, off hand weapon, secondary, secondary weapon, second weapon, 2nd weapon"
_HANDS = "hand, handedness"
_TRAITS = "trait, skills, special rules, special rule, special, abilities"
_REACH = cells.number_with(r"^r(?:each)?\s*")

_effect = partial(_column, settings_of(Effects))
_TRAIT_EFFECTS = [
    *(_effect(name, declared.label) for name, declared in settings_of(Effects).items()),
    _effect("armour", "armor", cells.armour, field="protection"),
    _effect("save", "sv, armour save, armor save", cells.save, field="protection"),
]
_EFFECTS = [
    replace(column, notation=cells.effect if column.notation is cells.usual else column.notation, extra=True)
    for column in _TRAIT_EFFECTS
]

_EQUIPMENT = Column(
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
    _fighter("fightin", "fighting, fight, f, fightin dice, attack dice", cells.number_with(r"^f\s*|\s*dice$")),
    _fighter("body", "b, bod", cells.number_with(r"^b\s*")),
    _fighter("wounds", "wound, w, wnd, wnds", cells.number_with(r"^w\s*")),
    _fighter("weapons", f"weapon, weapon name, wpn, melee weapon, melee weapons, {_FIRST_WEAPON}"),
    _fighter(OFF_HAND, _SECOND_WEAPON, field="weapons"),
    _fighter("reach", "r", _REACH),
    _fighter("modifier", _MODIFIER, cells.modifier),
    _fighter("two_weapons", "2 weapons, dual wield, dual wielding"),
    _fighter("points", _POINTS),
    _fighter("traits", _TRAITS, lists=TRAITS, extra=True),
    _fighter(GANG, "gang name, warband, crew", extra=True),
    _fighter(COUNT, "quantity, qty, copies", cells.number_with(r"^[x×] ?| ?[x×]$"), extra=True),
    *(replace(column, may_name_kit=column.name == "armour") for column in _EFFECTS),
]
_BRAWLERS = [
    _brawler("name", f"{_PERSON}, brawler, brawlers, brawler name"),
    _brawler(STRENGTH, "str, st"),
    _brawler("perception", "per, pe"),
    _brawler("endurance", "end, en"),
    _brawler("agility", "agi, agl, ag"),
    _brawler("luck", "lck, lk"),
    _brawler("unarmed", "unarmed skill", cells.skill),
    _brawler("melee", "melee skill, melee weapons", cells.skill),
    _brawler("athletics", "", cells.skill),
    _brawler("body_control", "", cells.skill),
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
    _weapon("modifier", _MODIFIER, cells.modifier),
    _weapon(STRENGTH, "str, s", cells.strength_as_modifier, field="modifier"),
    _weapon(FIXED_STRENGTH, "own strength", cells.fixed_strength, field="strength", extra=True),
    _weapon("damage", "dmg, dam, d", extra=True),
    _weapon("hands", _HANDS, cells.hands, extra=True),
    _weapon("points", _POINTS, extra=True),
    _weapon("traits", _TRAITS, lists=TRAITS, extra=True),
    _weapon("ap", "", cells.negative_ap, field="pierce", extra=True),
    *_EFFECTS,
]
_TRAIT_COLUMNS = [
    _trait("name", f"names, traits, {_TRAITS}, trait name, skill, skill name, ability"),
    _trait("when", "condition, conditions", cells.condition),
    _trait("hands", _HANDS, cells.hands),
    _trait("points", _POINTS),
    _trait("modifier", f"{_MODIFIER}, strength, str", cells.modifier),
    *_TRAIT_EFFECTS,
]
STOCK = Vocabulary({FIGHTERS: _FIGHTERS, BRAWLERS: _BRAWLERS, WEAPONS: _WEAPONS, TRAITS: _TRAIT_COLUMNS}, STOCK_GAMES)
_OF_ANY_MECHANIC = ("name", "weapons", "points", "traits", "hands", "when", GANG, COUNT, KIT)
_WOUNDS = ("wound", "w", "wnd", "wnds", "hp", "hit points", "health")


def vocabulary_of(games: Games) -> Vocabulary:
    """Return the headings of these games. A designer's stat is a core heading by its name, label or short name."""
    mechanic = games["duel"].mechanic
    if not isinstance(mechanic, StatsMechanic):
        return STOCK
    columns = {BRAWLERS: _BRAWLERS}
    for kind in (FIGHTERS, WEAPONS, TRAITS):
        settings = settings_of(_records(games)[kind])
        shared = [_under_own_stats(one, settings) for one in STOCK.columns[kind] if one.field in _OF_ANY_MECHANIC]
        wounds = replace(_stat_column(mechanic.stats["wounds"], kind, settings), spellings=_WOUNDS)
        own = [_stat_column(stat, kind, settings) for stat in mechanic.stats.values()]
        columns[kind] = [*shared, wounds, *own]
    return Vocabulary(columns, games)


def _under_own_stats(column: Column, settings: Mapping[str, Setting]) -> Column:
    """Return a stock column that every game has. With no Reach to mark a table of weapons, its price and hands do."""
    is_extra = column.extra and column.field not in ("points", "hands")
    return replace(column, setting=settings.get(column.field, column.setting), extra=is_extra)


def _stat_column(stat: Stat, kind: str, settings: Mapping[str, Setting]) -> Column:
    spellings = [spelling for spelling in (stat.short, stat.label, stat.name) if spelling]
    notation: Notation
    if kind == FIGHTERS:
        notation = cells.stat
    elif stat.kind.is_flag:
        notation = cells.ticked_on_kit
    else:
        notation = cells.added if stat.kit == ADDS else cells.on_kit
    may_name_kit = kind == FIGHTERS and any(plain(spelling) in _ARMOUR for spelling in spellings)
    return Column(stat.name, spellings, stat.name, settings[stat.name], notation, may_name_kit=may_name_kit)
