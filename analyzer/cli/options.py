"""The arguments and options that commands share, each declared once."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from analyzer import plots
from analyzer.api.session import Setup, load, load_baseline, shorthand
from analyzer.cli.streams import say
from analyzer.errors import InputError, Where, at, quote, unknown
from analyzer.files import destinations, results
from analyzer.model.fields import Choice
from analyzer.settings.config import Config
from analyzer.settings.paths import assignments
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.wording.endings import table_names

DEFAULT_CONFIG = "balance.toml"

_FIGHTER = 'as in "F4 B5 W2 axe+shield mail" for a duel or "strength=7 boots" for a brawl, or a name from the roster.'
A = Annotated[str, Argument(metavar="A", help=f"A fighter, {_FIGHTER}")]
B = Annotated[str, Argument(metavar="B", help="His foe.")]
Game = Annotated[str, Option(metavar="duel|brawl|gang", help="The game.")]
AnyGame = Annotated[str | None, Option(metavar="duel|brawl|gang", help="Only this game.")]
Vary = Annotated[
    list[str] | None,
    Option(
        metavar="PATH=VALUES", help="1..8, 30..90..10 or knife,axe; ';' between plans. A stat alone covers its range."
    ),
]
Start = Annotated[str | None, Option(metavar="fair|surprise|bushwhack|charge", help="How it opens; B is the victim.")]
Plan = Annotated[str | None, Option(metavar="PLAN", help="As in 'kick, punch', a stock plan's name, or best.")]
Explain = Annotated[bool, Option("--explain", help="Also tell one fight, roll by roll.")]

# The groups in which a command takes the fields of Call as its options.
CHANGES = ("settings", "roster", "encoding")
SETUP = (*CHANGES, "config")
TRIALS = ("trials", "seed")
EFFORT = ("exact", *TRIALS, "precision", "show")
FALLBACK = ("seed", "precision")
"""For an answer that simulates only what is too big to solve."""
WORKERS = ("jobs", "scheduler", "cache")
FORMAT = ("format",)
OUTPUT = (*FORMAT, "out")
ANSWER = (*OUTPUT, "plot", "rulings")
"""For a command that gives odds."""
TABLE = ("table",)


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def _flag(usage: str, about: str) -> object:
    """Return an option's declaration. `usage` is the flag and the word for its value, as in "--jobs N"."""
    flag, _, metavar = usage.partition(" ")
    return Option(flag, metavar=metavar or None, help=about, show_default=False)


Text = str | None
Texts = list[str] | None


@dataclass(kw_only=True)
class Call:
    """What was asked of a command, besides its own arguments. An option that it does not offer keeps its default."""

    settings: Annotated[Texts, _flag("--set PATH=VALUE", "Change a setting; repeatable. `rules` lists them.")] = None
    roster: Annotated[Texts, _flag("--roster FILE", "A table of fighters, brawlers or weapons; repeatable.")] = None
    encoding: Annotated[Text, _flag("--encoding NAME", "Of files that are not Unicode, as in cp1250.")] = None
    config: Annotated[Text, _flag("--config FILE", f"Your game. Default: {DEFAULT_CONFIG}, if it is here.")] = None

    exact: Annotated[bool, _flag("--exact", "Solve exactly instead of simulating.")] = False
    trials: Annotated[Text, _flag("--trials N", "Fights for each matchup. Default: 1e6.")] = None
    seed: Annotated[str, _flag("--seed N", "The same seed gives the same result. Default: 0.")] = "0"
    precision: Annotated[
        Text, _flag("--precision P", "Simulate until the 95% half-width is this, as in 0.001; --trials caps it.")
    ] = None
    show: Annotated[
        str, _flag("--show COLUMN", "The column for --precision and a grid's --plot. Default: a_victory.")
    ] = "a_victory"

    jobs: Annotated[Text, _flag("--jobs N", "Worker processes. Default: all cores.")] = None
    scheduler: Annotated[Text, _flag("--scheduler ADDRESS", "A Dask scheduler to work on.")] = None
    cache: Annotated[Text, _flag("--cache DIR", "Keep finished work here, and go on from it.")] = None

    format: Annotated[str, _flag("--format table|csv|json", "table is for people, the others for programs.")] = "table"
    out: Annotated[Text, _flag("--out FILE", "Also write the rows: .csv, .json, .xlsx, .parquet or .md.")] = None
    plot: Annotated[Text, _flag("--plot FILE", "Draw a figure: .png, .svg or .pdf.")] = None
    table: Annotated[Text, _flag("--table NAME", "Give one of the answer's other tables instead.")] = None

    rulings: Annotated[bool, _flag("--rulings", "List the house rulings that the answer rests on.")] = False

    offered: tuple[str, ...] = ()
    """Which of the fields above are options of this command."""
    other_inputs: list[str] = field(default_factory=list)
    """Files that came as the command's own arguments."""

    def __post_init__(self) -> None:
        with at("--format"):
            self.format = Choice(*Format).parse(self.format)

    @cached_property
    def changes(self) -> dict[str, str]:
        return assignments(self.settings or (), "--set")

    def load(self, config: str | None) -> Config:
        """Read a config file with this call's rosters, which hold for every config that a command reads."""
        return load(config, self.roster or None, self.changes, self.encoding)

    def load_baseline(self, baseline: str, later: Config, *, takes_gear: bool = True) -> Config:
        """Read an earlier config with them too."""
        options: Setup = {"roster": self.roster or None, "settings": self.changes, "encoding": self.encoding}
        return load_baseline(baseline, later, options, takes_gear=takes_gear)

    @cached_property
    def loaded(self) -> Config:
        """The game of --config. A command without that option reads its own files, with `load`."""
        if "config" not in self.offered:
            return Config()
        if self.config is None and Path(DEFAULT_CONFIG).exists():
            return self.load(DEFAULT_CONFIG)
        return self.load(self.config)

    def read(self, *paths: str) -> None:
        """Note inputs that came as arguments."""
        self.other_inputs += [path for path in dict.fromkeys(paths) if path not in self.other_inputs]

    def check_destinations(self, rows: int = 0) -> None:
        """Refuse a bad --out or --plot before the work."""
        inputs = [*self.loaded.sources, *self.other_inputs]
        if self.out is not None:
            results.check(self.out, inputs, rows)
        if self.plot is not None:
            destinations.check(self.plot, plots.SUFFIXES, inputs)

    def check_table(self, game: str) -> None:
        """Refuse a --table that the odds of one fight do not have, before the work."""
        names = table_names(self.loaded.game(game))
        if self.table is not None and self.table not in names:
            raise unknown("--table", self.table, names)

    def keywords(self) -> dict[str, Any]:
        """Return the keywords of the public function, having read the files and checked the destinations."""
        self.check_destinations()
        if self.loaded.sources and self.format != Format.TABLE:
            say(f"using {', '.join(self.loaded.sources)}")
        keywords = {name: getattr(self, name) for name in (*EFFORT, *WORKERS) if name in self.offered}
        keywords["settings"] = self.changes
        if "config" in self.offered:
            keywords["config"] = self.loaded
        return keywords

    def planned(self, game: str, a: str, b: str, vary: Mapping[str, object], **options: str | None) -> Sweep:
        """Return a grid's shape, so that a figure or a file that cannot hold the answer is refused before the work."""
        book = Rulebook.open(self.loaded.game(game), self.loaded, self.changes)
        sweep = Sweep.of(book.amended(shorthand(**options)), a, b, vary)
        facets = math.prod(sweep.shape[2:])
        fits_a_figure = len(sweep.shape) <= plots.MOST_VARIED and facets <= plots.MOST_FACETS
        if self.plot is not None and not fits_a_figure:
            raise InputError(
                f"--plot shows two varied paths as axes and two more as up to {plots.MOST_FACETS} facets; vary fewer, "
                "or put those with the most values first"
            )
        self.check_destinations(math.prod(sweep.shape))
        return sweep


def varied(texts: Iterable[str] | None) -> dict[str, str | None]:
    """Return the values of each --vary, by path. A path that stands alone has None, for its usual range."""
    pairs: dict[str, str | None] = {}
    for text in texts or ():
        if text.strip() and "=" not in text and ".." not in text:
            path, values = text.strip().lower(), None
        else:
            path, values = assignments([text], "--vary").popitem()
        if path in pairs:
            raise InputError(f"{quote(path)} is varied twice", where=Where("--vary"))
        pairs[path] = values
    return pairs
