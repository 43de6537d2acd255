"""The options that commands share, declared once and handed to each command as one `Call`."""

import inspect
import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from analyzer import plots, progress
from analyzer.api.session import load
from analyzer.cli import say
from analyzer.cli.terminal import Bars
from analyzer.errors import InputError, quote
from analyzer.files import destinations, results
from analyzer.settings.config import Config
from analyzer.settings.paths import assignments

DEFAULT_CONFIG = "balance.toml"


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def _option(name: str, kind: Any, metavar: str | None, about: str, default: object = None) -> inspect.Parameter:
    flag = {"settings": "set"}.get(name, name)
    annotation = Annotated[kind, Option(f"--{flag}", metavar=metavar, help=about, show_default=False)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


Text, Texts = str | None, list[str] | None
CHANGES = (
    _option("settings", Texts, "PATH=VALUE", "Change a setting; repeatable. `rules` lists them."),
    _option("roster", Texts, "FILE", "A table of fighters, brawlers or weapons; repeatable."),
)
SETUP = (*CHANGES, _option("config", Text, "FILE", f"Your game. Default: {DEFAULT_CONFIG} here, if there is one."))
TRIALS = (
    _option("trials", Text, "N", "Fights for each matchup. Default: 1e6."),
    _option("seed", str, "N", "The same seed gives the same result. Default: 0.", "0"),
)
EFFORT = (
    _option("exact", bool, None, "Solve exactly instead of simulating.", False),
    *TRIALS,
    _option("precision", Text, "P", "Simulate until the 95% half-width is this, as in 0.001; --trials caps it."),
    _option("show", str, "COLUMN", "The column for --precision and a grid's --plot. Default: a_victory.", "a_victory"),
)
WORKERS = (
    _option("jobs", Text, "N", "Worker processes. Default: all cores."),
    _option("scheduler", Text, "ADDRESS", "A Dask scheduler to work on."),
    _option("cache", Text, "DIR", "Keep finished work here, and go on from it."),
)
FORMAT = (_option("format", Format, None, "table is for people, csv and json for programs.", Format.TABLE),)
OUTPUT = (*FORMAT, _option("out", Text, "FILE", "Also write the rows to a .csv, .json, .xlsx, .parquet or .md file."))
PLOT = (_option("plot", Text, "FILE", "Draw a figure: .png, .svg or .pdf."),)
TABLE = (_option("table", Text, "NAME", "Give one of the answer's other tables instead of the main one."),)


@dataclass
class Call:
    """What was asked of a command, besides its own arguments."""

    given: dict[str, Any]
    other_inputs: list[str] = field(default_factory=list)

    def __getattr__(self, name: str) -> Any:
        return self.given.get(name)

    @cached_property
    def changes(self) -> dict[str, str]:
        return assignments(self.given.get("settings") or (), "--set")

    @cached_property
    def loaded(self) -> Config:
        path = self.given.get("config")
        if path is None and "config" in self.given and Path(DEFAULT_CONFIG).exists():
            path = DEFAULT_CONFIG
        return load(path, self.given.get("roster") or None, self.changes)

    def read(self, *paths: str) -> None:
        """Note inputs that came as arguments."""
        self.other_inputs += [path for path in dict.fromkeys(paths) if path not in self.other_inputs]

    def check_destinations(self, rows: int = 0) -> None:
        inputs = [*self.loaded.sources, *self.other_inputs]
        if self.out is not None:
            results.check(self.out, inputs, rows)
        if self.plot is not None:
            destinations.check(self.plot, plots.SUFFIXES, inputs)

    def keywords(self) -> dict[str, Any]:
        """For the public function, once the files are read and the destinations found sound."""
        self.check_destinations()
        if self.loaded.sources and self.format != Format.TABLE:
            say(f"using {', '.join(self.loaded.sources)}")
        passed = {option.name: self.given[option.name] for option in (*EFFORT, *WORKERS) if option.name in self.given}
        return {**passed, "settings": self.changes, "config": self.loaded}


def varied(texts: Iterable[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts or ():
        ((path, values),) = assignments([text], "--vary").items()
        if path in pairs:
            raise InputError(f"--vary: {quote(path)} is varied twice")
        pairs[path] = values
    return pairs


def command(app: typer.Typer, *groups: tuple[inspect.Parameter, ...]) -> Callable[[Callable[..., None]], None]:
    """Register a function whose first parameter is a Call, and give its command these groups of options."""

    def register(function: Callable[..., None]) -> None:
        shared = [option for group in groups for option in group]

        def run(**arguments: Any) -> None:
            call = Call({option.name: arguments.pop(option.name) for option in shared})
            with progress.shown_by(Bars()) if sys.stderr.isatty() else nullcontext():
                function(call, **arguments)

        parameters = [*list(inspect.signature(function).parameters.values())[1:], *shared]
        run.__dict__["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        about = inspect.getdoc(function) or ""
        app.command(function.__name__, help=about, short_help=about.split("\n")[0])(run)

    return register
