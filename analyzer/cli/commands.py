"""The commands. Each calls the public function of the same name, and delivers what it returns."""

import math
from typing import Annotated

import typer
from typer import Argument, Option

import analyzer
from analyzer import plots
from analyzer.cli import output, say, terminal
from analyzer.cli.options import (
    CHANGES,
    EFFORT,
    FORMAT,
    OUTPUT,
    PLOT,
    SETUP,
    TABLE,
    TRIALS,
    WORKERS,
    Call,
    Format,
    command,
    varied,
)
from analyzer.errors import InputError
from analyzer.games import game_named
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

_FIGHTER = 'as in "F4 B5 W2 axe+knife" for a duel or "strength=7 boots" for a brawl, or a name from the roster.'
A = Annotated[str, Argument(metavar="A", help=f"A fighter, {_FIGHTER}")]
B = Annotated[str, Argument(metavar="B", help="His foe.")]
Game = Annotated[str, Option(metavar="duel|brawl", help="The game.")]
AnyGame = Annotated[str | None, Option(metavar="duel|brawl", help="Only this game.")]
Vary = Annotated[
    list[str] | None,
    Option(metavar="PATH=VALUES", help="1..8, 30..90..10 or knife,axe; plans are separated by ';'. Repeatable."),
]
Start = Annotated[str | None, Option(metavar="fair|surprise|bushwhack", help="How a duel opens; B is the victim.")]
Plan = Annotated[str | None, Option(metavar="PLAN", help="As in 'kick, punch', a stock plan's name, or best.")]
Explain = Annotated[bool, Option("--explain", help="Also tell one fight, roll by roll.")]


def _version(asked: bool) -> None:
    if asked:
        print(f"melee-odds {analyzer.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    """Odds and balance answers for tabletop close combat. Try: melee-odds duel "F6 knife" "F3 sword"

    Exit status: 0 done, 1 a claim fails, 2 bad input.
    """


def _planned(call: Call, game: str, a: str, b: str, vary: dict[str, str], **options: str | None) -> Sweep:
    """The question's shape, so that a figure or a file that cannot hold the answer is refused before the work."""
    book = Rulebook.open(game_named(game), call.loaded, call.changes)
    sweep = Sweep.of(book.with_options(**options), a, b, vary)
    if call.plot is not None and (
        len(sweep.shape) > plots.MOST_VARIED or math.prod(sweep.shape[2:]) > plots.MOST_FACETS
    ):
        raise InputError(
            f"--plot shows two varied paths as axes and two more as up to {plots.MOST_FACETS} facets; vary fewer, "
            "or put those with the most values first"
        )
    call.check_destinations(math.prod(sweep.shape))
    return sweep


@command(app, SETUP, EFFORT, WORKERS, OUTPUT, PLOT)
def duel(call: Call, a: A, b: B, start: Start = None, explain: Explain = False) -> None:
    """The odds of one duel."""
    beside = call.format == Format.TABLE
    output.odds(call, analyzer.duel(a, b, start=start, explain=explain, beside_exact=beside, **call.keywords()))


@command(app, SETUP, EFFORT, WORKERS, OUTPUT, PLOT)
def brawl(call: Call, a: A, b: B, plan_a: Plan = None, plan_b: Plan = None, explain: Explain = False) -> None:
    """The odds of one brawl."""
    beside = call.format == Format.TABLE
    odds = analyzer.brawl(a, b, plan_a=plan_a, plan_b=plan_b, explain=explain, beside_exact=beside, **call.keywords())
    output.odds(call, odds)


@command(app, SETUP, EFFORT, WORKERS, OUTPUT, PLOT)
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
    sweep = _planned(call, game, a, b, varied(vary), start=start, plan_a=plan_a, plan_b=plan_b)
    frame = analyzer.grid(a, b, varied(vary), game=game, start=start, plan_a=plan_a, plan_b=plan_b, **call.keywords())
    output.grid(call, frame, sweep.book.game, [place.path for place, _ in sweep.axes], sweep.house_rules())


@command(app, SETUP, OUTPUT, PLOT)
def hits(
    call: Call,
    dice: Annotated[str, Argument(metavar="DICE", help="The number of attack dice.")],
    two_weapons: Annotated[bool, Option("--two-weapons", help="Re-roll the misses.")] = False,
) -> None:
    """The exact distribution of one pool's hits."""
    output.answer(call, analyzer.hits(dice, two_weapons=two_weapons, **call.keywords()))


@command(app, SETUP, OUTPUT, PLOT, TABLE)
def sequences(call: Call, a: A, b: B) -> None:
    """Every sequence of attacks in one turn of a brawl, ranked."""
    output.answer(call, analyzer.sequences(a, b, **call.keywords()), most=40)


@command(app, SETUP, OUTPUT, PLOT)
def choke(call: Call, b: Annotated[str, Argument(metavar="B", help="The victim.")]) -> None:
    """The timeline of an unbroken choke."""
    output.answer(call, analyzer.choke(b, **call.keywords()))


@command(app, SETUP, WORKERS, OUTPUT, PLOT, TABLE)
def tactics(
    call: Call,
    a: A,
    b: B,
    plan: Annotated[
        list[str] | None,
        Option("--plan", "--plan-a", "--plan-b", metavar="PLAN", help="A plan of your own; repeatable."),
    ] = None,
) -> None:
    """Brawl plans against each other, and what best play does."""
    output.answer(call, analyzer.tactics(a, b, plans=plan or (), **call.keywords()))


@command(app, SETUP, WORKERS, OUTPUT, PLOT, TABLE)
def worth(
    call: Call,
    a: A,
    b: B,
    field: Annotated[str, Option("--in", metavar="FIELD", help="The stat to pay in, such as fightin.")],
    vary: Vary = None,
    game: Game = "duel",
) -> None:
    """How much more of one stat makes A even with B."""
    _planned(call, game, a, b, varied(vary))
    output.answer(call, analyzer.worth(a, b, field, vary=varied(vary), game=game, **call.keywords()))


@command(app, SETUP, WORKERS, OUTPUT, PLOT, TABLE)
def league(
    call: Call,
    game: Annotated[str | None, Option(metavar="duel|brawl", help="Default: the roster's, or the duel.")] = None,
) -> None:
    """Everyone against everyone: ratings, cycles and bargains."""
    output.answer(call, analyzer.league(game=game, **call.keywords()))


@command(app, SETUP, WORKERS, OUTPUT, PLOT, TABLE)
def cost(
    call: Call,
    anchor: Annotated[str | None, Option(metavar="ITEM=POINTS", help="Default: fightin=10, or strength=10.")] = None,
    vary: Vary = None,
    game: Game = "duel",
) -> None:
    """Fair points for weapons and stats.

    --vary changes the builds that the prices are fitted over.
    """
    output.answer(call, analyzer.cost(anchor=anchor, vary=varied(vary), game=game, **call.keywords()))


@command(app, SETUP, WORKERS, OUTPUT, PLOT, TABLE)
def rulings(call: Call, a: A, b: B, game: Game = "duel") -> None:
    """How much each house ruling matters to one matchup."""
    output.answer(call, analyzer.rulings(a, b, game=game, **call.keywords()))


@command(app, SETUP, WORKERS, OUTPUT, PLOT)
def check(call: Call) -> None:
    """Test the claims in balance.toml; status 1 if one fails."""
    output.answer(call, answer := analyzer.check(**call.keywords()))
    raise typer.Exit(0 if answer["holds"].all() else 1)


@command(app, SETUP, WORKERS, OUTPUT, PLOT, TABLE)
def tune(call: Call, vary: Vary = None) -> None:
    """The smallest change that makes the claims hold.

    Exit status 1 if there is none.
    """
    output.answer(call, answer := analyzer.tune(varied(vary), **call.keywords()))
    raise typer.Exit(0 if answer["holds"].all() else 1)


@command(app, CHANGES, WORKERS, OUTPUT, PLOT, TABLE)
def diff(
    call: Call,
    old: Annotated[str, Argument(metavar="OLD", help="A config file.")],
    new: Annotated[str, Argument(metavar="NEW", help="Another.")],
    game: AnyGame = None,
) -> None:
    """What a change of config does to the odds."""
    roster = call.given.pop("roster") or None
    before, after = (analyzer.load(path, roster, call.changes) for path in (old, new))
    call.read(*before.sources, *after.sources)
    output.answer(call, analyzer.diff(before, after, game=game, **call.keywords() | {"config": None}), most=20)


@command(app, SETUP, TRIALS, WORKERS, FORMAT)
def report(
    call: Call,
    out: Annotated[str, Option(metavar="DIR", help="The report's folder.")] = "reports",
    baseline: Annotated[str | None, Option(metavar="OLD", help="An earlier config, to show what changed.")] = None,
) -> None:
    """The balance report: index.html, report.md, figures and CSV.

    Exit status 1 if a claim fails, after the report is written.
    """
    answer = analyzer.report(out, baseline=baseline, **call.keywords())
    if call.format == Format.TABLE:
        for verdict in answer["sentence"]:
            terminal.paragraph(verdict, "- ")
    else:
        output.answer(call, answer)
    say(f"wrote {answer.about['path']}" + f", from {', '.join(call.loaded.sources)}" * bool(call.loaded.sources))
    raise typer.Exit(0 if answer.about["holds"] else 1)


@command(app, SETUP, OUTPUT)
def rules(call: Call, game: AnyGame = None) -> None:
    """Every rule and setting, with its value and origin."""
    output.rules(call, analyzer.rules(game=game, **call.keywords()))


@command(app, SETUP, OUTPUT, TABLE)
def roster(call: Call, file: Annotated[str, Argument(metavar="FILE", help="CSV, TSV, XLSX or ODS.")]) -> None:
    """What was read from a roster."""
    call.read(file)
    output.answer(call, analyzer.roster(file, **call.keywords()))


@command(app)
def init(
    call: Call, ci: Annotated[bool, Option("--ci", help="Also a GitHub workflow that builds the report.")] = False
) -> None:
    """Write a commented balance.toml to start from."""
    for path in analyzer.init(ci=ci):
        print(f"wrote {path}")
    if ci:
        say("Next, say where the workflow can install melee-odds from; the top of its file tells how.")
