"""Heatmaps of stat against stat, with some of their cells simulated as a check on the solver."""

from functools import partial

import numpy as np

from analyzer import words
from analyzer.plots import labels, parts
from analyzer.plots.grids import heatmaps
from analyzer.reporting import conditions, people
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study import grids
from analyzer.study.sweep import Sweep
from analyzer.wording import odds as odds_of
from analyzer.wording.answer import Answer

_ADVANTAGE = "A's Reach advantage"
_BODIES = range(2, 5)
_BEFORE_THE_BLOW = ("a_win", "a_crit")
_MOST_HEATMAPS = 8


def _check(sweep: Sweep, which: str, request: Request) -> str:
    """Empty unless some chance was both solved and simulated."""
    solved, rolled = (grids.find(sweep, how, request.runner, advise=False) for how in (request.solving, request.effort))
    cells = (solved.trials == 0) & (rolled.trials > 0)
    uncertain = cells[:, None] & [not column.mean for column in solved.game.columns]
    uncertain &= (solved.value > 0) & (solved.value < 1)
    if not uncertain.any():
        return ""
    errors = np.abs(rolled.value - solved.value)[uncertain]
    covered = ((rolled.low <= solved.value) & (solved.value <= rolled.high))[uncertain].mean()
    return (
        f"As a check on the solver, {which} was also simulated: {cells.sum():,} cells of {request.effort.trials:,} "
        f"trials, seed {request.effort.seed}. Of their {errors.size:,} chances that are neither impossible nor "
        f"certain, {words.percent(covered)} had the exact value in their 95% interval. They were off by "
        f"{words.in_100(errors.mean(), 3)} on average and {words.in_100(errors.max(), 3)} at most."
    )


def _shipped_stats(section: Section, book: Rulebook, request: Request) -> None:
    skills = people.against_each_other(book)
    book = conditions.without_fields(book, ["fightin", "reach", "b.body"])
    vary = {**skills, "a.reach": range(5), "b.body": _BODIES}
    grid = odds_of.grid(
        Sweep.of(book.amended({"b.reach": 2}), "average", "average", vary), request.solving, request.runner
    )
    drawn = grid.drop(columns=["a", "b"]).assign(**{_ADVANTAGE: grid["a.reach"] - 2}, changed=book.changed())
    layout = (
        "Each panel sets A's Fightin' against B's. B has Reach 2, and the panels differ in A's Reach and B's Body. The "
        "opening combat is the first exchange of blows, and the whole fight goes on until one of the two is out."
    )
    section.title = "Fightin', Reach and Body"
    section.say(qualified(layout, book))
    for column in ("a_victory", "a_win", "a_crit", "a_ko"):
        label, name = labels.label(drawn, column), f"heatmap-{column.removeprefix('a_')}"
        section.heading(label)
        if not grid[column].any():
            never = Answer.of("grid", grid, qualified("That cannot happen in any of these matchups.", book))
            section.figure(name, partial(parts.nothing, never.signed(book), label), never.verdict)
            continue
        least, most = words.percent(grid[column].min()), words.percent(grid[column].max())
        if column in _BEFORE_THE_BLOW:
            section.say("Body plays no part in this.")
            cells, facets = drawn[drawn["b.body"] == _BODIES[0]], [_ADVANTAGE]
        else:
            cells, facets = drawn, ["b.body", _ADVANTAGE]
        alt = qualified(f"Heatmaps of '{label}' by both fighters' Fightin'. It runs from {least} to {most}.", book)
        section.figure(name, partial(heatmaps, cells, [*skills, *facets], column), alt)
    section.data("heatmaps", grid, "Every cell")
    middle = Sweep.of(book.amended({"reach": 2, "b.body": 3}), "average", "average", skills)
    section.say(_check(middle, "the panel of equal Reach and Body 3", request))


def _own_stats(section: Section, book: Rulebook, request: Request) -> None:
    main, *others = stats = book.game.skills(book.terms)
    fighter, drawn = people.usual(book), []
    section.say(
        f"Each heatmap sets A's {book.label(main)} against one stat of B's, and shows how often A wins. "
        f"Otherwise they are {fighter.plural}."
    )
    if left_out := stats[_MOST_HEATMAPS:]:
        section.say(f"For {words.listed(map(book.label, left_out), 10)}, draw your own with 'melee-odds grid'.")
    for number, stat in enumerate([main, *others][:_MOST_HEATMAPS], start=1):
        vary = {f"a.{main}": people.values_of(book, main), f"b.{stat}": people.values_of(book, stat)}
        own, title = conditions.without_fields(book, vary), f"A's {book.label(main)} against B's {book.label(stat)}"
        with section.unless_refused(title):
            sweep = Sweep.of(own, fighter.text, fighter.text, vary)
            grid = odds_of.grid(sweep, request.solving, request.runner)
            least, most = words.percent(grid["a_victory"].min()), words.percent(grid["a_victory"].max())
            told = qualified(f"A wins from {least} to {most} of the fights.", own)
            section.heading(title)
            section.say(told)
            section.figure(f"heatmap-{number}", partial(heatmaps, grid, list(vary), "a_victory"), f"Heatmap. {told}")
            section.data(f"heatmap-{number}", grid, "Every cell")
            drawn.append(sweep)
    if drawn:
        section.say(_check(drawn[0], "the first heatmap", request))


def write(section: Section, request: Request) -> None:
    with section.unless_refused("The rest of this section"):
        (_own_stats if request.config.mechanic else _shipped_stats)(
            section, request.books["duel"].without_names(), request
        )
