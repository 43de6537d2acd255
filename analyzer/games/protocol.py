"""The description of a game: its settings, its fighters and its columns. Its `engine` plays the fights."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property

from analyzer.games.engine import Engine
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.columns import Column, Mean
from analyzer.model.fields import Law, Record, Setting
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import AnyBatch, AnyMatchup, AnyTerms
from analyzer.model.prices import UsualBuilds
from analyzer.model.showcase import Showcase


class Game(ABC):
    name: str
    title: str
    engine: Engine
    showcase: Showcase
    columns: tuple[Column, ...]
    histograms: tuple[str, ...]
    """The names of the histograms that a simulation counts."""
    fighter: type[Record]
    fighter_section: str
    rule_sections: Mapping[str, type[Record]]
    """By the first word of their paths. Two games may share a section, of rules or of gear."""
    gear_sections: tuple[GearSection, ...]
    matchup_settings: Mapping[str, Setting]
    laws: tuple[Law, ...]
    mechanic: Mechanic | None = None
    """The mechanic of its exchanges, if it has any."""
    member_game: "Game | None" = None
    """In a game of teams, the game whose fighters make up its sides. Its paths are this game's too."""

    @cached_property
    def chance_columns(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if not column.mean)

    @cached_property
    def mean_columns(self) -> Mapping[str, Mean]:
        return {column.name: column.mean for column in self.columns if column.mean}

    def column_number(self, name: str) -> int:
        return [column.name for column in self.columns].index(name)

    def column(self, name: str) -> Column:
        return self.columns[self.column_number(name)]

    # From text to a matchup

    @abstractmethod
    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        """Return the fields that the bare words of a fighter's text stand for."""

    def check_names(self, fighter: Record, names: Names) -> None:
        """Refuse a fighter who names gear that does not exist."""
        return

    @abstractmethod
    def check_terms(self, terms: AnyTerms) -> None:
        """Refuse gear that is sound piece by piece, but not together."""

    @abstractmethod
    def side(self, fighter: Record, terms: AnyTerms) -> object:
        """Return the numbers that a fighter brings to a fight. Each game has its own type, which is hashable."""

    def warnings(self, batch: AnyBatch) -> list[str]:
        """Return warnings about matchups that are legal, but hardly what was meant."""
        return []

    def cautions(self, side: object, terms: AnyTerms, name: str) -> list[str]:
        """Return warnings about one fighter, for the answers that have too many matchups to look at each."""
        return []

    # For the answers

    @abstractmethod
    def even_handed(self, terms: AnyTerms) -> bool:
        """Say whether it makes no difference who is A."""

    @abstractmethod
    def stock_league(self, terms: AnyTerms) -> Mapping[str, Mapping[str, object]]:
        """Return the names and fields of the fighters who meet when there is no roster."""

    @abstractmethod
    def stock_builds(self, terms: AnyTerms) -> UsualBuilds: ...

    @abstractmethod
    def topics(self, fighters: Sequence[Record], matchup: AnyMatchup) -> set[str]:
        """Return the parts of the game, and the weapons or actions, that this matchup touches."""

    def skills(self, terms: AnyTerms) -> list[str]:
        """Return the stats in which one fighter can lead another, the main one first."""
        return [name for name, values in self.showcase.fields.items() if values]
