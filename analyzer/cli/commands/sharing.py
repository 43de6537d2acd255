"""The commands that set up a designer's own game, show what was read, and share the results."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import analyzer
from analyzer import progress
from analyzer.cli import output, terminal
from analyzer.cli.options import (
    FORMAT,
    OUTPUT,
    SETUP,
    TABLE,
    TRIALS,
    WORKERS,
    AnyGame,
    Call,
    Format,
)
from analyzer.cli.sections import Section
from analyzer.cli.streams import say
from analyzer.files.examples import examples
from analyzer.games import STOCK_GAMES

section = Section("How do I set up my own game, and share it?")


def _say_written(call: Call, page: Path) -> None:
    sources = ", ".join(call.loaded.sources)
    say(f"wrote {page}, from {sources}" if sources else f"wrote {page}")


@section.command()
def init(
    call: Call,
    ci: Annotated[bool, Option("--ci", help="Also a GitHub workflow that builds the report.")] = False,
    example: Annotated[str | None, Option(metavar="[NAME]", help="A whole worked game. Alone, it lists them.")] = None,
) -> None:
    """Write a commented balance.toml to start from."""
    if example == "":
        terminal.table([["init --example", "writes"], *([name, one.about] for name, one in examples().items())])
        return
    for path in analyzer.init(ci=ci, example=example):
        print(f"wrote {path}")
    if ci:
        say("Next, say where the workflow can install melee-odds from; the top of its file tells how.")


@section.command(SETUP, OUTPUT, TABLE)
def roster(call: Call, file: Annotated[str, Argument(metavar="FILE", help="CSV, TSV, XLSX or ODS.")]) -> None:
    """What was read from a roster."""
    call.read(file)
    output.answer(call, analyzer.roster(file, encoding=call.encoding, **call.keywords()))


@section.command(SETUP, OUTPUT)
def rules(call: Call, game: AnyGame = None) -> None:
    """Every rule and setting, with its value and origin."""
    output.rules(call, analyzer.rules(game=game, **call.keywords()))


@section.command(SETUP)
def lab(
    call: Call,
    a: Annotated[
        str | None, Argument(metavar="[A]", help="The side that it opens on. Default: the roster's first.")
    ] = None,
    b: Annotated[str | None, Argument(metavar="[B]", help="The other side.")] = None,
    game: Annotated[str | None, Option(metavar="|".join(STOCK_GAMES), help="The game that it opens on.")] = None,
    out: Annotated[str, Option(metavar="FILE", help="The page.")] = "lab.html",
    runtime: Annotated[str | None, Option(metavar="URL", help="A copy of Pyodide, instead of its usual CDN.")] = None,
) -> None:
    """One web page in which anyone can try your game, with nothing to install."""
    _say_written(call, analyzer.lab(a, b, game=game, out=out, runtime=runtime, **call.keywords()))


@section.command(SETUP, TRIALS, WORKERS, FORMAT)
def report(
    call: Call,
    out: Annotated[str, Option(metavar="DIR", help="The report's folder.")] = "reports",
    baseline: Annotated[str | None, Option(metavar="OLD", help="An earlier config, to show what changed.")] = None,
) -> None:
    """The balance report: index.html, report.md, figures and CSV.

    Exit status 1 if a claim fails, after the report is written.
    """
    old = None if baseline is None else call.load_baseline(baseline, call.loaded, takes_gear=False)
    with progress.shown_by(progress.bar if sys.stderr.isatty() else progress.lines(say)):
        answer = analyzer.report(out, baseline=old, **call.keywords())
    if call.format == Format.TABLE:
        for verdict in answer["sentence"]:
            terminal.paragraph(verdict, "- ")
        for note in answer.notes:
            terminal.paragraph(note)
    else:
        output.answer(call, answer)
    _say_written(call, answer.about["path"])
    raise typer.Exit(0 if answer.about["holds"] else 1)
