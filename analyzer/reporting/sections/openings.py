"""Each way for a fight to open, and in the shipped duel what a second weapon is worth."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from analyzer.plots.grids import heatmaps
from analyzer.questions import conditions
from analyzer.questions.average import average_fighter, main_stat, main_stat_of_each_side
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.wording.conditions import qualified, set_aside
from analyzer.wording.grids import between_equals


class _Comparison(NamedTuple):
    name: str
    title: str
    path: str
    cases: Mapping[object, str]
    """By value of the path, the words for it."""


_STARTS = {
    "fair": "from a fair start",
    "surprise": "if he surprises B",
    "bushwhack": "if he bushwhacks B",
    "charge": "if he charges",
}
_TWO_WEAPONS = _Comparison(
    "two-weapons",
    "A's victory with a second weapon",
    "a.two_weapons",
    {False: "with one weapon", True: "with the re-roll of misses that a second weapon gives"},
)
_SHIPPED_STARTS = (
    "A surprised fighter lands no blow with his first win. A bushwhacker opens with a free critical, and his victim is "
    "then surprised. The charge is a house rule, which gives A more dice in the first round."
)


def _compare(section: Section, level: Rulebook, request: Request, comparison: _Comparison) -> None:
    fighter = average_fighter(level)
    cases = {comparison.path: list(comparison.cases)}
    equals = request.grid(Sweep.of(level, fighter.text, fighter.text, cases))
    summary = qualified(between_equals(fighter, equals["a_victory"], comparison.cases.values()), level)
    section.say(summary)

    vary = {**main_stat_of_each_side(level), **cases}
    grid = request.grid(Sweep.of(level, fighter.text, fighter.text, vary))
    draw = partial(heatmaps, grid, list(vary), "a_victory", comparison.title)
    section.figure(comparison.name, draw, f"Heatmaps. {summary}")
    section.data(comparison.name, grid)


def write(section: Section, request: Request) -> None:
    book, is_shipped = request.books["duel"].without_names(), request.config.mechanic is None
    assert book.game.mechanic is not None
    starts: dict[object, str] = {start: _STARTS[start] for start in book.game.mechanic.starts(book.terms)}
    if len(starts) < 2:
        return
    with section.unless_refused("The rest of this section"):
        arms = conditions.ARMS if is_shipped else ()
        level = conditions.level(book, [main_stat(book), *arms])
        section.say(set_aside(book, level))
        if is_shipped:
            section.title = "Two weapons, and how the fight opens"
            _compare(section, level, request, _TWO_WEAPONS)
            section.say(_SHIPPED_STARTS)
        _compare(section, level, request, _Comparison("starts", "A's victory by how the fight opens", "start", starts))
