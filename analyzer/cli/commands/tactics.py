"""The commands that say how to play a brawl, or a game of steps that has choices."""

from typing import Annotated

from typer import Argument, Option

import analyzer
from analyzer.cli import output
from analyzer.cli.options import (
    ANSWER,
    SETUP,
    TABLE,
    WORKERS,
    A,
    B,
    Call,
)
from analyzer.cli.sections import Section

section = Section("How is a fight best fought?")


@section.command(SETUP, ANSWER, TABLE)
def sequences(call: Call, a: A, b: B) -> None:
    """Every sequence of attacks in one turn of a brawl, ranked."""
    output.answer(call, analyzer.sequences(a, b, **call.keywords()), most=40)


@section.command(SETUP, ANSWER)
def choke(call: Call, b: Annotated[str, Argument(metavar="B", help="The victim.")]) -> None:
    """The timeline of an unbroken choke."""
    output.answer(call, analyzer.choke(b, **call.keywords()))


@section.command(SETUP, WORKERS, ANSWER, TABLE)
def tactics(
    call: Call,
    a: A,
    b: B,
    plan: Annotated[
        list[str] | None,
        Option("--plan", metavar="PLAN", help="A brawl plan of your own; repeatable."),
    ] = None,
    no_break_even: Annotated[
        bool, Option("--no-break-even", help="Don't look for what would make each idle action useful. It saves time.")
    ] = False,
    game: Annotated[
        str | None, Option(metavar="duel|brawl", help="Default: the duel if your config has steps of its own.")
    ] = None,
) -> None:
    """Whether the choices in your steps matter, or a brawl's best plans."""
    break_even = not no_break_even and call.table not in ("losses", "actions", "best_plan")
    output.answer(call, analyzer.tactics(a, b, plans=plan or (), break_even=break_even, game=game, **call.keywords()))
