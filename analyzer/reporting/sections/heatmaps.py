"""Heatmaps of stat against stat, with some of their cells simulated as a check on the solver."""

from functools import partial

import pandas as pd

from analyzer import words
from analyzer.plots import labels, parts
from analyzer.plots.grids import heatmaps
from analyzer.questions import conditions
from analyzer.questions.agreement import agreement
from analyzer.questions.average import average_fighter, main_stat, main_stat_of_each_side, values_of
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.wording import grids as wording
from analyzer.wording.conditions import qualified
from analyzer.wording.method import agreement_note
from analyzer.wording.people import plural

_ADVANTAGE = "A's Reach advantage"
_REACH_OF_B = 2
_BODIES = range(2, 5)
_BEFORE_THE_BLOW = ("a_win", "a_crit")
"""The columns in which Body plays no part."""
_MOST_HEATMAPS = 8
_LAYOUT = (
    "Each panel sets A's Fightin' against B's. B has Reach 2, and the panels differ in A's Reach and B's Body. The "
    "opening combat is the first exchange of blows, and the whole fight goes on until one of the two is out."
)


def _shipped_column(section: Section, book: Rulebook, cells: pd.DataFrame, column: str) -> None:
    label, name = labels.label(cells, column), f"heatmap-{column.removeprefix('a_')}"
    section.heading(label)
    if not cells[column].any():
        never = wording.never_happens(cells, book)
        section.figure(name, partial(parts.nothing, never, label), never.verdict)
        return
    alt = qualified(f"Heatmaps of '{label}' by both fighters' Fightin'. It runs {wording.span(cells[column])}.", book)
    facets = ["b.body", _ADVANTAGE]
    if column in _BEFORE_THE_BLOW:
        section.say("Body plays no part in this.")
        cells, facets = cells[cells["b.body"] == _BODIES[0]], [_ADVANTAGE]
    section.figure(name, partial(heatmaps, cells, ["a.fightin", "b.fightin", *facets], column), alt)


def _shipped_stats(section: Section, book: Rulebook, request: Request) -> None:
    book = conditions.without_fields(book, ["fightin", "reach", "b.body"])
    fightin = main_stat_of_each_side(book)
    vary = {**fightin, "a.reach": range(2 * _REACH_OF_B + 1), "b.body": _BODIES}
    grid = request.grid(Sweep.of(book.amended({"b.reach": _REACH_OF_B}), "average", "average", vary))
    cells = grid.drop(columns=["a", "b"]).assign(changed=book.changed())
    cells[_ADVANTAGE] = grid["a.reach"] - _REACH_OF_B

    section.title = "Fightin', Reach and Body"
    section.say(qualified(_LAYOUT, book))
    for column in ("a_victory", "a_win", "a_crit", "a_ko"):
        _shipped_column(section, book, cells, column)
    section.data("heatmaps", grid, "Every cell")
    middle = Sweep.of(book.amended({"reach": _REACH_OF_B, "b.body": 3}), "average", "average", fightin)
    check = agreement(middle, request.effort, request.runner)
    section.say(agreement_note(check, "the panel of equal Reach and Body 3"))


def _own_heatmap(section: Section, sweep: Sweep, request: Request, name: str, title: str) -> None:
    grid = request.grid(sweep)
    told = qualified(f"A wins {wording.span(grid['a_victory'])} of the fights.", sweep.book)
    section.heading(title)
    section.say(told)
    section.figure(name, partial(heatmaps, grid, list(sweep.labels), "a_victory"), f"Heatmap. {told}")
    section.data(name, grid, "Every cell")


def _own_stats(section: Section, book: Rulebook, request: Request) -> None:
    main, stats, fighter = main_stat(book), book.game.skills(book.terms), average_fighter(book)
    section.say(
        f"Each heatmap sets A's {book.label(main)} against one stat of B's, and shows how often A wins. "
        f"Otherwise they are {plural(fighter)}."
    )
    if left_out := stats[_MOST_HEATMAPS:]:
        section.say(f"For {words.listed(map(book.label, left_out), 10)}, draw your own with 'melee-odds grid'.")
    drawn = []
    for number, stat in enumerate(stats[:_MOST_HEATMAPS], start=1):
        vary = {f"a.{main}": values_of(book, main), f"b.{stat}": values_of(book, stat)}
        title = f"A's {book.label(main)} against B's {book.label(stat)}"
        with section.unless_refused(title):
            sweep = Sweep.of(conditions.without_fields(book, vary), fighter.text, fighter.text, vary)
            _own_heatmap(section, sweep, request, f"heatmap-{number}", title)
            drawn.append(sweep)
    if drawn:
        section.say(agreement_note(agreement(drawn[0], request.effort, request.runner), "the first heatmap"))


def write(section: Section, request: Request) -> None:
    book = request.books["duel"].without_names()
    with section.unless_refused("The rest of this section"):
        if request.config.mechanic:
            _own_stats(section, book, request)
        else:
            _shipped_stats(section, book, request)
