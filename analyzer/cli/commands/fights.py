"""The commands that give the odds of a fight."""

from typing import Annotated

from typer import Argument, Option

import analyzer
from analyzer.cli import output
from analyzer.cli.options import (
    ANSWER,
    EFFORT,
    SETUP,
    TABLE,
    WORKERS,
    A,
    B,
    Call,
    Explain,
    Format,
    Game,
    Plan,
    Start,
    Vary,
    varied,
)
from analyzer.cli.sections import Section

section = Section("Who wins this fight?")


@section.command(SETUP, EFFORT, WORKERS, ANSWER, TABLE)
def duel(call: Call, a: A, b: B, start: Start = None, explain: Explain = False) -> None:
    """The odds of one duel.

    --table rounds gives how long it lasts, and --table left what the winner has left.
    """
    call.check_table("duel")
    beside = call.format == Format.TABLE
    output.odds(call, analyzer.duel(a, b, start=start, explain=explain, beside_exact=beside, **call.keywords()))


@section.command(SETUP, EFFORT, WORKERS, ANSWER, TABLE)
def brawl(call: Call, a: A, b: B, plan_a: Plan = None, plan_b: Plan = None, explain: Explain = False) -> None:
    """The odds of one brawl.

    --table rounds gives how long it lasts, and --table left what the winner has left.
    """
    call.check_table("brawl")
    beside = call.format == Format.TABLE
    odds = analyzer.brawl(a, b, plan_a=plan_a, plan_b=plan_b, explain=explain, beside_exact=beside, **call.keywords())
    output.odds(call, odds)


@section.command(SETUP, EFFORT, WORKERS, ANSWER, TABLE)
def gang(
    call: Call,
    a: Annotated[str, Argument(metavar="A", help='A gang, as in "F5 W2 sword, 3x F2 knife", or a gang\'s name.')],
    b: Annotated[str, Argument(metavar="B", help="Its foes.")],
    start: Start = None,
    explain: Explain = False,
) -> None:
    """The odds of one gang fight, under our own rules, with no map.

    --table fighters gives who falls and who does the work, rounds how long it lasts, and left what a victory costs.
    """
    call.check_table("gang")
    beside = call.format == Format.TABLE
    output.odds(call, analyzer.gang(a, b, start=start, explain=explain, beside_exact=beside, **call.keywords()))


@section.command(SETUP, EFFORT, WORKERS, ANSWER)
def grid(
    call: Call,
    a: A,
    b: B,
    vary: Vary = None,
    game: Game = "duel",
    start: Start = None,
    plan_a: Plan = None,
    plan_b: Plan = None,
) -> None:
    """Odds for each combination of some paths, with heatmaps.

    In a figure the first two paths are the axes and the next two are facets.
    """
    sweep = call.planned(game, a, b, varied(vary), start=start, plan_a=plan_a, plan_b=plan_b)
    frame = analyzer.grid(a, b, varied(vary), game=game, start=start, plan_a=plan_a, plan_b=plan_b, **call.keywords())
    output.grid(call, frame, sweep)


@section.command(SETUP, ANSWER)
def hits(
    call: Call,
    dice: Annotated[
        str, Argument(metavar="DICE", help="The number of attack dice, or a roll such as 'highest(roll(4, 6), 3)'.")
    ],
    two_weapons: Annotated[bool, Option("--two-weapons", help="Re-roll the misses.")] = False,
) -> None:
    """The exact distribution of one pool's hits, or of any roll."""
    output.answer(call, analyzer.hits(dice, two_weapons=two_weapons, **call.keywords()))
