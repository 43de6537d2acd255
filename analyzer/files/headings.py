"""What a heading of a roster means, however it is spelt.

A *core* heading, such as Fightin', means one thing in any table. An *extra* one, such as Armour, may be the designer's
own, so its cells decide whether it is read.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache

from analyzer.files import notations
from analyzer.files.notations import Notation
from analyzer.games import Games
from analyzer.games.protocol import Game
from analyzer.mechanics.stats import Stat, StatsMechanic
from analyzer.mechanics.steps.mechanic import Steps
from analyzer.model.fields import Record, Setting

# The kinds of table, and what their rows are.
FIGHTERS, BRAWLERS, WEAPONS, TRAITS = "fighters", "brawlers", "weapons", "traits"
_MAIN_KINDS = (FIGHTERS, BRAWLERS, WEAPONS)
"""Their core headings mark a row of headings wherever they stand. A trait's are too common as words for that."""

OFF_HAND, STRENGTH, FIXED_STRENGTH, GANG, COUNT = "off_hand", "strength", "fixed_strength", "gang", "count"
KIT = "weapons and traits"
"""What a column such as Equipment gives."""
INITIALS = {"s": STRENGTH, "p": "perception", "e": "endurance", "a": "agility", "l": "luck"}
"""They name a brawler's attributes only once the table is known to be of brawlers."""

_MOST_LETTERS_IN_SHORT = 5
_NOT_MISSPELT = {"weaponskill", "weapontype", "bodytype", "flight", "fright", "party", "country", "counter", "quality"}
"""Usual headings of other games, which only look like ours."""
_NOT_SHORTENED = {"m", "bs", "ld"}
"""Movement, Ballistic Skill and Leadership, which stand in a great many profiles and mean nothing else there."""
_FILLERS = {"score", "stat", "value", "rating", "level", "pool", "dice", "base", "max", "total", "inches"}
"""Words that leave the meaning of a heading as it is, if they follow it."""
_OTHER_SENSES = {"ranged", "missile", "shooting", "victory", "experience", "xp", "fate", "skill", "player"}
"""Words that give a heading another meaning, as in `Victory points`."""


@dataclass(frozen=True, eq=False)
class RosterColumn:
    """What a heading means."""

    name: str
    """The spelling that messages suggest."""
    spellings: Sequence[str]
    field: str
    """The field that its cells give."""
    setting: Setting
    notation: Notation = notations.usual
    lists: str = ""
    """The section of gear whose names its cells list, if they do."""
    extra: bool = False
    """Whether tables also use the heading in other senses. If not, it is a core heading."""
    may_name_kit: bool = False
    """Whether its cells may name weapons and traits, as `mail` does under Armour."""

    def as_kit(self) -> "RosterColumn":
        """Return the column as it is read where its cells name kit."""
        return replace(self, field=KIT)


@lru_cache(maxsize=4096)
def _words(heading: str) -> tuple[str, ...]:
    """Return a heading's words, without case, accents, punctuation, or a remark in brackets."""
    text = unicodedata.normalize("NFKD", heading[:200].casefold())
    text = re.sub(r"(?<=\w)\s*[(\[][^0-9)\]]*[)\]]", "", text)
    text = re.sub(r"[\u0300-\u036f\u02bc]", "", text)
    return tuple(re.findall(r"[^\W_]+", text))


def is_blank(heading: str) -> bool:
    """Return whether a column has no heading. pandas calls a column like that `Unnamed: 0`, and saves it so."""
    return not heading or bool(re.fullmatch(r"Unnamed: ?[0-9]+(?:\.[0-9]+|_level_[0-9]+)?", heading))


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """Return the form in which headings are compared: `Off-hand (left)` is `offhand`."""
    return "".join(_words(heading))


@lru_cache(maxsize=16_384)
def _is_a_slip(typed: str, spelling: str) -> bool:
    """Return whether about one letter is wrong, missing, added or swapped. `rounds` is no slip for `wounds`."""
    if len(spelling) < 4 or abs(len(spelling) - len(typed)) > 2:
        return False
    has_letters_swapped = typed[0] == spelling[0] and sorted(typed) == sorted(spelling)
    if has_letters_swapped:
        return True
    starts_alike = typed[0] in spelling[:2] or typed[1:] == spelling
    enough = 0.75 if len(spelling) == 4 else 0.79  # One wrong letter of four, or of five.
    return starts_alike and SequenceMatcher(None, typed, spelling).ratio() >= enough


def _games_by_kind(games: Games) -> dict[str, Game]:
    return {FIGHTERS: games["duel"], BRAWLERS: games["brawl"]}


def records_of(games: Games) -> dict[str, type[Record]]:
    """Return what a row is in each kind of table."""
    weapons, traits, *_ = games["duel"].gear_sections
    people = {kind: game.fighter for kind, game in _games_by_kind(games).items()}
    return {**people, WEAPONS: weapons.item, TRAITS: traits.item}


def _profile(mechanic: StatsMechanic) -> list[Stat]:
    """Return the stats, but for those that start at nothing and that steps change, such as `down` or `bleeding`."""
    changed: Collection[str] = ()
    if isinstance(mechanic, Steps):
        changed = mechanic.script.changed_stats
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

    def __init__(self, columns: Mapping[str, Sequence[RosterColumn]], games: Games) -> None:
        self.columns = columns
        self.games = _games_by_kind(games)
        mechanic = games["duel"].mechanic
        self.own_stats = mechanic.stats if isinstance(mechanic, StatsMechanic) else {}
        """Those of a designer's own mechanic, by name."""
        self.profile = _profile(mechanic) if isinstance(mechanic, StatsMechanic) else []
        """Those of them that a table of fighters may be expected to give."""
        self.sections = {section.name: section for game in games.values() for section in game.gear_sections}
        self.records = records_of(games)
        self._spelt = {
            kind: {plain(spelling): column for column in of_kind for spelling in column.spellings}
            for kind, of_kind in columns.items()
        }
        self._known = {spelling for spelt in self._spelt.values() for spelling in spelt}
        self._core = {spelling for kind in _MAIN_KINDS for spelling in self._spelt[kind] if self.core(kind, spelling)}

    def column(self, kind: str, heading: str) -> RosterColumn | None:
        """Return what a heading means in this kind of table."""
        return self._spelt[kind].get(plain(heading))

    def core(self, kind: str, heading: str) -> str | None:
        """Return the name of the core column that it heads in this kind of table, if it heads one."""
        column = self.column(kind, heading)
        return column.name if column and not column.extra else None

    def is_core(self, heading: str) -> bool:
        """Return whether it is a core heading of fighters, brawlers or weapons."""
        return plain(heading) in self._core

    def is_known(self, heading: str) -> bool:
        return plain(heading) in self._known

    def is_name(self, heading: str) -> bool:
        """Return whether it heads the names of fighters, brawlers or weapons."""
        return any(self.core(kind, heading) == "name" for kind in _MAIN_KINDS)

    def names_traits(self, heading: str) -> bool:
        """Return whether it can head the names of traits and of nothing else, as Skill can."""
        return self.core(TRAITS, heading) == "name" and not self.is_name(heading)

    def count_core(self, headings: Iterable[str]) -> int:
        return len(self._core.intersection(map(plain, headings)))

    def count_known(self, headings: Iterable[str]) -> int:
        return len(self._known.intersection(map(plain, headings)))

    def misspelt(self, kind: str, heading: str) -> RosterColumn | None:
        """Return the column that an unknown heading is a slip for."""
        typed = plain(heading)
        if not typed or is_blank(heading) or typed in self._known or typed in _NOT_MISSPELT:
            return None
        slips = [spelling for spelling in self._spelt[kind] if _is_a_slip(typed, spelling)]
        best = max(slips, key=lambda spelling: SequenceMatcher(None, typed, spelling).ratio(), default="")
        return self._spelt[kind].get(best)

    def shortened_by(self, heading: str) -> list[Stat]:
        """Return the designer's stats that a heading may be short for."""
        if plain(heading) in _NOT_SHORTENED:
            return []
        return [stat for stat in self.profile if _shortens(heading, stat.name) or _shortens(heading, stat.title)]

    def is_misspelt(self, heading: str) -> bool:
        """Return whether it is a slip for a core heading."""
        columns = (self.misspelt(kind, heading) for kind in _MAIN_KINDS)
        return any(column and not column.extra for column in columns)

    def named_within(self, kind: str, heading: str) -> RosterColumn | None:
        """Return the core column that a heading ends with. `Base Fightin` is Fightin', but `Body armour` no Body."""
        words = list(_words(heading))
        while words and words[-1] in _FILLERS:
            words.pop()
        if not words or len(words[-1]) < 4 or _OTHER_SENSES.intersection(words):
            return None
        return self.column(kind, words[-1]) if self.core(kind, words[-1]) else None
