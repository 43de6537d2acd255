"""A designer's own game, as read from balance.toml and rosters."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from analyzer.errors import Where
from analyzer.games import Games, game_named, games_of
from analyzer.games.protocol import Game
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.fields import key
from analyzer.settings.spoiled import Spoiled, refuse_spoiled


def name_key(name: str) -> str:
    """Return the form in which names are compared: case, spacing and Unicode form do not tell two apart."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


@dataclass(frozen=True)
class Character:
    """A fighter as he was described: a name to show, and only the fields that were given."""

    name: str
    fields: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Claim:
    """A promise about the game: `column` of `a` against `b` lies `between` two values, in every case of `for_all`.

    With `armoury` ("forced" or "banned"), it is that value of every item for sale, and `a` and `b` are empty. With
    `warband` it is likewise that value in warbands or, for "size", the best score of each of the `sizes`.
    """

    name: str
    a: str
    b: str
    between: tuple[float, float]
    column: str = "a_victory"
    game: str = "duel"
    set: Mapping[str, object] = field(default_factory=dict)
    for_all: Mapping[str, object] = field(default_factory=dict)
    armoury: str = ""
    warband: str = ""
    sizes: str = ""

    @property
    def is_on_prices(self) -> bool:
        """Whether it is about all that is for sale, and not about one fight."""
        return bool(self.armoury or self.warband)


@dataclass(frozen=True)
class Source:
    """Where a setting was given."""

    where: Where
    """The file and the line."""
    keys: tuple[str, ...]
    """Its path as that file spells it, such as ("weapons", "Power Fist", "Cost")."""
    as_cell: Callable[[object], str] | None = None
    """If the file is a roster, how a value is written in that column."""


@dataclass(frozen=True)
class Config:
    """All that a config file and its rosters say. `analyzer.load` makes one."""

    settings: Mapping[str, object] = field(default_factory=dict)
    """Values by path, for all games."""
    rosters: Mapping[str, tuple[Character, ...]] = field(default_factory=dict)
    """Named fighters, by game, without those who are spoiled. A question about all of them asks `everybody`."""
    claims: tuple[Claim, ...] = ()
    sources: tuple[str, ...] = ()
    """The files that were read, as the user named them."""
    file: str = field(default="", compare=False)
    """Which of those is the config file, if any is."""
    source_of: Mapping[str, Source] = field(default_factory=dict, compare=False, repr=False)
    """By path, where the value that won was given."""
    mechanic: Mechanic | None = None
    """That of its duels and gang fights, if it is not the stock one."""
    spoiled: tuple[Spoiled, ...] = ()
    """What rows with faults were meant to give."""

    @property
    def games(self) -> Games:
        return games_of(self.mechanic)

    def game(self, name: object) -> Game:
        return game_named(name, self.games)

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Character]:
        return {(game, name_key(one.name)): one for game, roster in self.rosters.items() for one in roster}

    @cached_property
    def _spoiled_by_name(self) -> Mapping[tuple[str, str], list[Spoiled]]:
        by_name = defaultdict(list)
        for one in self.spoiled:
            if one.name:
                by_name[one.section, name_key(one.name)].append(one)
        return dict(by_name)

    @cached_property
    def spoiled_gear(self) -> Mapping[str, list[Spoiled]]:
        """The spoiled weapons and traits, by name."""
        sections = {section.name for game in self.games.values() for section in game.gear_sections}
        by_name = defaultdict(list)
        for one in self.spoiled:
            if one.name and one.section in sections:
                by_name[key(one.name)].append(one)
        return dict(by_name)

    def named(self, game: str, name: str) -> Character | None:
        """Return the fighter of this name, if there is one. If he is spoiled, raise the faults of his row."""
        if self.spoiled:
            refuse_spoiled(self._spoiled_by_name.get((self.games[game].fighter_section, name_key(name)), ()))
        return self._by_name.get((game, name_key(name)))

    def all_names(self, game: str) -> list[str]:
        """Return the names in a game's roster, the spoiled ones too."""
        section = self.games[game].fighter_section
        spoiled = [one.name for one in self.spoiled if one.section == section and one.name]
        return [*(one.name for one in self.rosters.get(game, ())), *spoiled]

    def everybody(self, game: str) -> tuple[Character, ...]:
        """Return a game's whole roster. If anybody is spoiled, raise the faults."""
        self.require(self.games[game].fighter_section)
        return self.rosters.get(game, ())

    def require(self, *sections: str) -> None:
        """Raise the faults that spoil anything in these sections, for a question that needs all of it."""
        refuse_spoiled(one for one in self.spoiled if one.section in sections)

    def require_all_gear(self) -> None:
        """Raise the faults of any spoiled weapon or trait, for a question that goes through all the gear."""
        self.require("weapons", "traits")

    def require_everything(self) -> None:
        """Raise every fault of the rosters, for a report or a page that holds the whole game."""
        refuse_spoiled(self.spoiled)
