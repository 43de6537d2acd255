"""What a second weapon is worth, and each way for a fight to open."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from analyzer import words
from analyzer.plots.grids import heatmaps
from analyzer.present import odds as odds_of
from analyzer.reporting import conditions
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep

_SKILLS = {"a.fightin": range(1, 9), "b.fightin": range(1, 9)}
_QUOTED_SKILL = 3
_WHAT_STARTS_ARE = (
    "A surprised fighter lands no blow with his first win. A bushwhacker opens with a free critical, and his victim is "
    "then surprised. The charge is a house rule, which gives A more dice in the first round."
)


def _knives(book: Rulebook, path: str, values: Sequence[object], runner: Runner) -> pd.DataFrame:
    sweep = Sweep.of(book, "knife", "knife", {**_SKILLS, path: values})
    return odds_of.grid(sweep, finding.EXACTLY, runner)


def _summary(grid: pd.DataFrame, cases: Sequence[str]) -> str:
    equals = grid[(grid["a.fightin"] == _QUOTED_SKILL) & (grid["b.fightin"] == _QUOTED_SKILL)]
    told = (f"{words.percent(chance)} {case}" for chance, case in zip(equals["a_victory"], cases, strict=True))
    return f"Between knife-fighters of Fightin' {_QUOTED_SKILL}, A wins {words.listed(told)}."


def _show(section: Section, name: str, grid: pd.DataFrame, path: str, title: str, summary: str) -> None:
    section.say(summary)
    section.figure(name, partial(heatmaps, grid, [*_SKILLS, path], "a_victory", title), f"Heatmaps. {summary}")
    section.data(name, grid)


def write(section: Section, request: Request) -> None:
    book, runner = request.books["duel"].without_names(), request.runner
    level = conditions.level(book, ["fightin", *conditions.ARMS])
    section.say(conditions.set_aside(book, level))

    grid = _knives(level, "a.two_weapons", [False, True], runner)
    summary = _summary(grid, ["with one weapon", "with the re-roll of misses that a second weapon gives"])
    _show(section, "two-weapons", grid, "a.two_weapons", "A's victory with a second weapon", qualified(summary, level))

    grid = _knives(level, "start", ["fair", "surprise", "bushwhack", "charge"], runner)
    summary = _summary(grid, ["from a fair start", "if he surprises B", "if he bushwhacks B", "if he charges"])
    section.say(_WHAT_STARTS_ARE)
    _show(section, "starts", grid, "start", "A's victory by how the fight opens", qualified(summary, level))
