"""A designer's own game, as read from balance.toml and rosters."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from analyzer.games import Games, game_named, games_of
from analyzer.games.protocol import Game
from analyzer.mechanics.protocol import Mechanic


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or Unicode form are the same name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


@dataclass(frozen=True)
class Character:
    """A fighter as he was described: a name to show, and only the fields that were given."""

    name: str
    fields: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Claim:
    """`column` of `a` against `b` must lie `between` two values, in every case of `for_all`.

    With `armoury` ("forced" or "banned"), it is that value of every item for sale, and `a` and `b` are empty.
    """

    name: str
    a: str
    b: str
    between: tuple[float, float]
    column: str = "a_victory"
    game: str = "duel"
    set: Mapping[str, Any] = field(default_factory=dict)
    for_all: Mapping[str, Any] = field(default_factory=dict)
    armoury: str = ""


@dataclass(frozen=True)
class Source:
    """Where a setting was given."""

    place: str
    """The file and the line."""
    keys: tuple[str, ...]
    """Its path as that file spells it, such as ("weapons", "Power Fist", "Cost")."""
    as_cell: Callable[[Any], str] | None = None
    """If the file is a roster, how a value is written in that column."""


@dataclass(frozen=True)
class Config:
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Values by path, for all games."""
    rosters: Mapping[str, tuple[Character, ...]] = field(default_factory=dict)
    """Named fighters, by game."""
    claims: tuple[Claim, ...] = ()
    sources: tuple[str, ...] = ()
    """The files that were read, as the user named them."""
    file: str = field(default="", compare=False)
    """Which of those is the config file, if any is."""
    source_of: Mapping[str, Source] = field(default_factory=dict, compare=False, repr=False)
    """By path, where the value that won was given."""
    mechanic: Mechanic | None = None
    """That of its duels and gang fights, if it is not the stock one."""

    @property
    def games(self) -> Games:
        return games_of(self.mechanic)

    def game(self, name: object) -> Game:
        return game_named(name, self.games)

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Character]:
        return {(game, name_key(one.name)): one for game, roster in self.rosters.items() for one in roster}

    def named(self, game: str, name: str) -> Character | None:
        return self._by_name.get((game, name_key(name)))
