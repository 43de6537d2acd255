"""The options that the public functions share."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias, TypedDict

from analyzer.api.public import public
from analyzer.games import DEFAULT_GAME
from analyzer.settings import paths
from analyzer.settings.config import Config
from analyzer.settings.paths import Settings
from analyzer.settings.rulebook import Rulebook
from analyzer.study.runner import Runner

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

ConfigSource = str | os.PathLike[str] | Config
RosterSource: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
Rosters: TypeAlias = "RosterSource | Sequence[RosterSource]"


class Setup(TypedDict, total=False):
    """The options that say what the game is."""

    settings: Settings | None
    """Values by path, as with --set. They win over the config and the fighters' text."""
    config: ConfigSource | None
    """A balance.toml. None is read unless it is given."""
    roster: "Rosters | None"
    """A table of fighters, brawlers or weapons (a file or a DataFrame), or a list of them."""
    encoding: str | None
    """Of text files that are not Unicode, such as "cp1250". By default it is Windows-1252."""


class Options(Setup, total=False):
    """Those, and the options that say where the work is done."""

    jobs: int | None
    """Worker processes; by default all cores. Short work starts none."""
    scheduler: "str | Client | None"
    """A Dask scheduler's address, or a Client."""
    cache: str | os.PathLike[str] | None
    """A folder that keeps finished work."""


@public
def load(
    config: ConfigSource | None = None,
    roster: "Rosters | None" = None,
    settings: Settings | None = None,
    encoding: str | None = None,
) -> Config:
    """Read a config file and rosters once, to pass as `config=` to many calls."""
    if roster is None and isinstance(config, Config | None):
        return config or Config()
    from analyzer.files import loading

    return loading.load(config, roster, settings, encoding).config


def load_baseline(baseline: ConfigSource, later: Config, options: Setup, *, takes_gear: bool = True) -> Config:
    """Read an earlier config with the rosters, the settings and the encoding in `options`, which hold for both.

    Unless it `takes_gear`, the weapons and traits of those rosters are the later config's alone.
    """
    from analyzer.files import loading

    roster, settings, encoding = options.get("roster"), options.get("settings"), options.get("encoding")
    return loading.load(baseline, roster, settings, encoding, later, takes_gear=takes_gear).config


def shorthand(start: str | None = None, plan_a: str | None = None, plan_b: str | None = None) -> Settings:
    """Return the settings of the options that are short for a path. One that is left out changes nothing."""
    options = {"start": start, "a.plan": plan_a, "b.plan": plan_b}
    return {path: value for path, value in options.items() if value is not None}


@dataclass(frozen=True)
class Session:
    """What one call of a public function works with."""

    config: Config
    settings: dict[str, object]
    runner: Runner

    def book(self, game: object) -> Rulebook:
        """Return the book for a question about one game, where a setting of another is a mistake."""
        return Rulebook.open(self.config.game(game), self.config, self.settings)

    def field(self, game: object, *, situations: bool = False) -> Rulebook:
        """Return the book for a question that names no fighters. By default it is the first game with a roster."""
        first = next((name for name in self.config.games if name in self.config.rosters), DEFAULT_GAME)
        chosen = self.config.game(first if game is None else game)
        book = Rulebook.open(chosen, self.config, self.settings, situations=situations)
        book.refuse_misspelt_gear(())
        return book

    def books(self, game: object = None, *, unused_too: bool = False) -> list[Rulebook]:
        """Return the books of every game that is in use, or just that of the game which is named."""
        if game is not None:
            return [self.field(game)]
        books = Rulebook.all_of(self.config, self.settings).values()
        for book in books:
            book.refuse_misspelt_gear(self.config.claims)
        return [book for book in books if book.in_use or unused_too]


@contextmanager
def session(
    *,
    settings: Settings | None = None,
    config: ConfigSource | None = None,
    roster: "Rosters | None" = None,
    jobs: int | None = None,
    scheduler: "str | Client | None" = None,
    cache: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
) -> Iterator[Session]:
    """Read the files, and keep the workers and the cache open for as long as the block lasts."""
    flat = paths.flatten(settings)
    runner, loaded = Runner(jobs, scheduler, cache), load(config, roster, flat, encoding)
    with runner:
        yield Session(loaded, flat, runner)
