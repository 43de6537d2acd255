"""The one face that a game shows to grids, claims, leagues and reports."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from analyzer.model.columns import Column, Counts, Histograms, Mean
from analyzer.model.fields import Law, Origin, Record, Setting
from analyzer.model.gear import GearSection, Names
from analyzer.model.matchups import AnyBatch, AnyMatchup, AnyTerms

GIVE_UP_AFTER = 1000


class Work(NamedTuple):
    """Rough seconds of one core. They steer batching and notices, never a result."""

    exact: float
    setup: float
    trial: float


Bill = Mapping[str, float]
"""What a fighter pays for: items and their amounts."""


class Builds(NamedTuple):
    """The fighters that prices are fitted over, unless the designer says otherwise."""

    values: Mapping[str, Sequence[Any]]
    anchor: tuple[str, float]
    most: int
    """Past this many combinations, fields are changed one at a time."""
    bills: Mapping[str, Callable[[Any], Bill]] = {}
    """By field, the bill for a value that names gear. Any other field is priced as its kind says."""
    free: str = ""
    """Of equally plain items, the one that costs 0 by definition."""
    spellings: Mapping[str, str] = {}
    """Other names by which an anchor may call an item."""


class Game(Protocol):
    name: str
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
    exact_at_once: int
    """How many matchups are worth solving in one call."""

    def __hash__(self) -> int:
        """A game is one object, which may key a cache."""

    def read_words(self, words: list[str], names: Names) -> list[tuple[str, object]]:
        """The fields that the bare words of a fighter's text stand for."""

    def check_names(self, fighter: Any, names: Names) -> None:
        """Refuse a fighter who names gear that does not exist."""

    def check_terms(self, terms: AnyTerms) -> None:
        """Refuse gear that is sound piece by piece, but not together."""

    def side(self, fighter: Any, terms: AnyTerms) -> Any:
        """The numbers that a fighter brings to a fight."""

    def refuse_too_big(self, batch: AnyBatch, *, exact: bool) -> None:
        """Raise an InputError for what is past a limit, before any work starts."""

    def warnings(self, batch: AnyBatch) -> list[str]: ...

    def even_handed(self, terms: AnyTerms) -> bool:
        """Whether it makes no difference who is A."""

    def stock_league(self, terms: AnyTerms) -> Mapping[str, Mapping[str, Any]]:
        """Names and fields of the fighters who meet when there is no roster."""

    def stock_builds(self, terms: AnyTerms) -> Builds: ...

    def topics(self, fighters: Sequence[Any], matchup: AnyMatchup) -> set[str]:
        """The parts of the game, and the weapons or actions, that this matchup touches."""

    def identity(self, matchup: AnyMatchup) -> str:
        """The resolved numbers that affect the fight, with no names."""

    def exact(self, batch: AnyBatch, *, verdict_only: bool = False) -> NDArray[np.float64]:
        """Shape (matchups, columns). With `verdict_only`, columns outside VERDICT may be left NaN."""

    def aftermath(self, matchup: AnyMatchup) -> Histograms:
        """The game's histograms, exactly."""

    def simulate(self, matchup: AnyMatchup, stream: np.random.Generator, trials: int) -> Counts: ...

    def narrate(self, matchup: AnyMatchup, stream: np.random.Generator) -> list[str]: ...

    def work(self, matchup: AnyMatchup) -> Work: ...


@runtime_checkable
class Cautious(Protocol):
    """A game in which a fighter can be set up so that his gear goes to waste, whoever he meets."""

    def cautions(self, side: Any, terms: AnyTerms, name: str) -> list[str]:
        """Warnings about one fighter, for the answers that have too many matchups to look at each."""


@lru_cache
def chance_columns(game: Game) -> tuple[Column, ...]:
    return tuple(column for column in game.columns if not column.mean)


@lru_cache
def mean_columns(game: Game) -> Mapping[str, Mean]:
    return {column.name: column.mean for column in game.columns if column.mean}


def column_number(game: Game, name: str) -> int:
    return [column.name for column in game.columns].index(name)


def origin_of(declared: Setting, value: object) -> Origin | Literal["yours"]:
    """A changed value is the designer's, whatever the origin of the default."""
    return declared.origin if value == declared.default else "yours"
