"""The commands that weigh fighters, gear and rulings against each other."""

from typing import Annotated

import typer
from typer import Argument, Option

import analyzer
from analyzer.cli import output
from analyzer.cli.options import (
    ANSWER,
    CHANGES,
    FALLBACK,
    SETUP,
    TABLE,
    WORKERS,
    A,
    AnyGame,
    B,
    Call,
    Game,
    Vary,
    varied,
)
from analyzer.cli.sections import Section
from analyzer.errors import InputError

section = Section("Is it balanced?")


@section.command(SETUP, FALLBACK, WORKERS, ANSWER, TABLE)
def feel(
    call: Call,
    configs: Annotated[list[str] | None, Argument(metavar="[CONFIG]...", help="Default: the usual config.")] = None,
    fighter: Annotated[str, Option(metavar="TEXT", help="He fights his like.")] = "average",
    vary: Vary = None,
    game: Annotated[str, Option(metavar="duel|brawl", help="The game.")] = "duel",
) -> None:
    """Swinginess, empty exchanges and dice rolled, for some rules side by side.

    --table edge says how far skill beats luck.
    """
    if configs and call.config is not None:
        raise InputError("name the configs either as arguments or with --config, not both")
    if configs:  # The folder's own balance.toml is then not read.
        call.offered = tuple(name for name in call.offered if name != "config")
    loaded = [call.load(config) for config in configs or ()]
    call.read(*(source for config in loaded for source in config.sources))
    output.answer(call, analyzer.feel(*loaded, fighter=fighter, vary=varied(vary), game=game, **call.keywords()))


@section.command(SETUP, FALLBACK, WORKERS, ANSWER, TABLE)
def worth(
    call: Call,
    a: A,
    b: B,
    field: Annotated[
        str, Option("--in", metavar="FIELD", help="The stat to pay in, such as fightin, or count for a gang.")
    ],
    vary: Vary = None,
    game: Game = "duel",
) -> None:
    """How much more of one stat makes A even with B."""
    call.planned(game, a, b, varied(vary))  # It refuses a figure or a file that cannot hold the answer.
    output.answer(call, analyzer.worth(a, b, field, vary=varied(vary), game=game, **call.keywords()))


@section.command(SETUP, FALLBACK, WORKERS, ANSWER, TABLE)
def league(
    call: Call,
    game: Annotated[str | None, Option(metavar="duel|brawl|gang", help="Default: the roster's, or the duel.")] = None,
) -> None:
    """Everyone against everyone: ratings, cycles and bargains."""
    output.answer(call, analyzer.league(game=game, **call.keywords()))


@section.command(SETUP, WORKERS, ANSWER, TABLE)
def cost(
    call: Call,
    anchor: Annotated[str | None, Option(metavar="ITEM=POINTS", help="Default: fightin=10, or strength=10.")] = None,
    vary: Vary = None,
    game: Game = "duel",
) -> None:
    """Flat prices for weapons and stats: what each adds on average.

    --vary changes the builds that the prices are fitted over.
    """
    output.answer(call, analyzer.cost(anchor=anchor, vary=varied(vary), game=game, **call.keywords()))


@section.command(SETUP, WORKERS, ANSWER, TABLE)
def armoury(
    call: Call,
    fit: Annotated[
        bool, Option("--fit", help="Search for the fairest whole prices, and give the lines to paste.")
    ] = False,
) -> None:
    """Traps and must-haves among weapons and traits, at your prices.

    --table situations says where each weapon is best, ranges how firm each price is, stats which values are traps,
    and rulebook prints the kit. --plot draws the table that is asked for.
    """
    output.answer(call, analyzer.armoury(fit=fit, **call.keywords()))


@section.command(SETUP, FALLBACK, WORKERS, ANSWER, TABLE)
def warband(
    call: Call,
    points: Annotated[str | None, Option(metavar="N", help="The most that one may cost: warband.points.")] = None,
    against: Annotated[str | None, Option(metavar="GANG", help="Find the best warbands against this gang.")] = None,
    fit: Annotated[
        bool, Option("--fit", help="Search for the fairest whole prices, and give the lines to paste.")
    ] = False,
    effort: Annotated[str, Option(metavar="N", help="Search with N times the fights.")] = "1",
) -> None:
    """The strongest gangs that points can buy: hordes or elites?

    --table prices says which fighters and items are traps or must-haves, sizes gives the best warband of each size,
    and gangs how your own do. --plot draws the table that is asked for.
    """
    output.answer(call, analyzer.warband(points=points, against=against, fit=fit, effort=effort, **call.keywords()))


@section.command(SETUP, FALLBACK, WORKERS, ANSWER, TABLE)
def rulings(call: Call, a: A, b: B, game: Game = "duel") -> None:
    """How much each house ruling matters to one matchup."""
    output.answer(call, analyzer.rulings(a, b, game=game, **call.keywords()))


@section.command(SETUP, FALLBACK, WORKERS, ANSWER)
def check(call: Call) -> None:
    """Test the claims in balance.toml; status 1 if one fails."""
    answer = analyzer.check(**call.keywords())
    output.answer(call, answer)
    raise typer.Exit(0 if answer["holds"].all() else 1)


@section.command(SETUP, FALLBACK, WORKERS, ANSWER, TABLE)
def tune(call: Call, vary: Vary = None) -> None:
    """The smallest change that makes the claims hold.

    Exit status 1 if there is none.
    """
    answer = analyzer.tune(varied(vary), **call.keywords())
    output.answer(call, answer)
    raise typer.Exit(0 if answer["holds"].all() else 1)


@section.command(CHANGES, FALLBACK, WORKERS, ANSWER, TABLE)
def diff(
    call: Call,
    old: Annotated[str, Argument(metavar="OLD", help="A config file.")],
    new: Annotated[str, Argument(metavar="NEW", help="Another.")],
    game: AnyGame = None,
) -> None:
    """What a change of config does to the odds."""
    after = call.load(new)
    before = call.load_baseline(old, after)
    call.read(*before.sources, *after.sources)
    output.answer(call, analyzer.diff(before, after, game=game, **call.keywords()), most=20)
