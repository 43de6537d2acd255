"""What a game shows to grids, claims, leagues and reports."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.errors import InputError
from analyzer.games.course import Course
from analyzer.mechanics.protocol import Mechanic
from analyzer.model.columns import Column, Counts, Histograms, Mean
from analyzer.model.fields import Law, Record, Setting
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import AnyBatch, AnyMatchup, AnyTerms
from analyzer.model.prices import Builds
from analyzer.model.showcase import Showcase


class Game(ABC):
    name: str
    title: str
    showcase: Showcase
    columns: tuple[Column, ...]
    histograms: tuple[str, ...]
    """The names of those that a simulation counts."""
    fighter: type[Record]
    fighter_section: str
    rule_sections: Mapping[str, type[Record]]
    """By the first word of their paths. Two games may share a section, of rules or of gear."""
    gear_sections: tuple[GearSection, ...]
    matchup_settings: Mapping[str, Setting]
    laws: tuple[Law, ...]
    solves_in_batches = False
    """Whether solving many matchups in one call takes little longer than solving one."""
    mechanic: Mechanic | None = None
    """That of its exchanges, if it has any."""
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
        """The fields that the bare words of a fighter's text stand for."""

    def check_names(self, fighter: Any, names: Names) -> None:
        """Refuse a fighter who names gear that does not exist."""
        return

    @abstractmethod
    def check_terms(self, terms: AnyTerms) -> None:
        """Refuse gear that is sound piece by piece, but not together."""

    @abstractmethod
    def side(self, fighter: Any, terms: AnyTerms) -> Any:
        """The numbers that a fighter brings to a fight."""

    def refuse_too_big(self, batch: AnyBatch, *, exact: bool) -> None:
        """Refuse, before any work starts, what is known to be past a limit. TooBig is for the solver's limits."""
        return

    def warnings(self, batch: AnyBatch) -> list[str]:
        return []

    def cautions(self, side: Any, terms: AnyTerms, name: str) -> list[str]:
        """Warnings about one fighter, for the answers that have too many matchups to look at each."""
        return []

    # For the answers

    @abstractmethod
    def even_handed(self, terms: AnyTerms) -> bool:
        """Whether it makes no difference who is A."""

    @abstractmethod
    def stock_league(self, terms: AnyTerms) -> Mapping[str, Mapping[str, Any]]:
        """Names and fields of the fighters who meet when there is no roster."""

    @abstractmethod
    def stock_builds(self, terms: AnyTerms) -> Builds: ...

    @abstractmethod
    def topics(self, fighters: Sequence[Any], matchup: AnyMatchup) -> set[str]:
        """The parts of the game, and the weapons or actions, that this matchup touches."""

    def skills(self, terms: AnyTerms) -> list[str]:
        """The stats in which one fighter can lead another, the main one first."""
        return [name for name, values in self.showcase.fields.items() if values]

    # The engines

    def course(self, matchup: AnyMatchup) -> Course:
        """Exact, or TooBig."""
        raise InputError(f"feel is about one fighter against one, so it takes no {self.title.lower()}")

    def simulated_course(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Course:
        raise NotImplementedError

    @abstractmethod
    def identity(self, matchup: AnyMatchup) -> str:
        """Two matchups with the same identity are the same fight. It keys the cache."""

    def stream_key(self, matchup: AnyMatchup) -> str:
        """It keys the random draws, so a change that cannot touch the fight should leave it alone."""
        return self.identity(matchup)

    def solved_at_once(self, batch: AnyBatch) -> int:
        """Return how many of these matchups go to the solver in one call."""
        return 1

    @abstractmethod
    def exact(self, batch: AnyBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        """Shape (matchups, columns), or TooBig. With `verdict_only`, columns outside VERDICT may be left NaN."""

    @abstractmethod
    def exact_histograms(self, matchup: AnyMatchup) -> Histograms: ...

    @abstractmethod
    def simulate(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Counts:
        """Every fight is played out, or found never to end. Otherwise it raises TooLong."""

    @abstractmethod
    def narrate(self, matchup: AnyMatchup, stream: np.random.Generator) -> list[str]: ...
