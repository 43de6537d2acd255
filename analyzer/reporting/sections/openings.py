"""Each way for a fight to open, and in the shipped duel what a second weapon is worth."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from analyzer import words
from analyzer.plots.grids import heatmaps
from analyzer.reporting import conditions, people
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.wording import odds as odds_of

_STARTS = {
    "fair": "from a fair start",
    "surprise": "if he surprises B",
    "bushwhack": "if he bushwhacks B",
    "charge": "if he charges",
}
_TWO_WEAPONS = {False: "with one weapon", True: "with the re-roll of misses that a second weapon gives"}
_SHIPPED_STARTS = (
    "A surprised fighter lands no blow with his first win. A bushwhacker opens with a free critical, and his victim is "
    "then surprised. The charge is a house rule, which gives A more dice in the first round."
)


def _compare(
    section: Section, level: Rulebook, request: Request, name: str, title: str, path: str, cases: Mapping[Any, str]
) -> None:
    fighter, skills = people.usual(level), people.against_each_other(level)
    equals, grid = (
        odds_of.grid(Sweep.of(level, fighter.text, fighter.text, vary), request.solving, request.runner)
        for vary in ({path: list(cases)}, {**skills, path: list(cases)})
    )
    told = (f"{words.percent(chance)} {case}" for chance, case in zip(equals["a_victory"], cases.values(), strict=True))
    summary = qualified(f"Between {fighter.plural}, A wins {words.listed(told)}.", level)
    section.say(summary)
    section.figure(name, partial(heatmaps, grid, [*skills, path], "a_victory", title), f"Heatmaps. {summary}")
    section.data(name, grid)


def write(section: Section, request: Request) -> None:
    book, shipped = request.books["duel"].without_names(), request.config.mechanic is None
    assert book.game.mechanic is not None
    starts = {start: _STARTS[start] for start in book.game.mechanic.starts(book.terms)}
    if len(starts) < 2:
        return
    level = conditions.level(book, [book.game.skills(book.terms)[0], *conditions.ARMS * shipped])
    section.say(conditions.set_aside(book, level))
    with section.unless_refused("The rest of this section"):
        if shipped:
            section.title = "Two weapons, and how the fight opens"
            title = "A's victory with a second weapon"
            _compare(section, level, request, "two-weapons", title, "a.two_weapons", _TWO_WEAPONS)
            section.say(_SHIPPED_STARTS)
        _compare(section, level, request, "starts", "A's victory by how the fight opens", "start", starts)
