"""What numbers are worth, and the designer's gangs against each other."""

from functools import partial

import pandas as pd

from analyzer import words
from analyzer.balance.league import league
from analyzer.balance.meetings import entrants
from analyzer.balance.worth import worth
from analyzer.errors import InputError
from analyzer.plots import labels
from analyzer.plots.grids import heatmaps
from analyzer.present import odds as odds_of
from analyzer.present.formats import declared
from analyzer.reporting import conditions
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.effort import EITHER, Effort
from analyzer.study.finding import Fallback
from analyzer.study.sweep import Sweep

_FEW = range(1, 5)
"""The sizes of a gang that faces one more than itself."""
_FOES = 3
_NUMBERS, _FIGHTIN = range(1, 7), range(1, 7)
_MOST_HEATMAP_TRIALS = 100_000
_OUR_RULES = (
    "The rules for gang fights are ours, not the game's, and they have no map. The two lines pair off and fight the "
    "duel's exchanges, and the larger gang's spare fighters gang up on foes who are already fighting."
)
_ONE_MORE = {
    "fight": "Average fighters",
    "a_victory": "The smaller gang wins",
    "worth": "More dice each to be even",
    "why": "Why there is no answer",
}
_STANDINGS = {
    "name": "Gang",
    "members": "Members",
    "score": "Score",
    "interval": "95% interval",
    "points": "Points",
    "fair_points": "Worth",
    "price": "Finding",
}


def _one_more(section: Section, level: Rulebook, request: Request) -> None:
    game, rows, matchups, fallback = level.game, [], [], Fallback(request.effort.seed)
    for few in _FEW:
        sweep = Sweep.of(level, f"{few}x average", f"{few + 1}x average")
        needed = worth(sweep, "fightin", request.runner, fallback).iloc[0]
        rows.append({"fight": f"{few} against {few + 1}", "worth": needed["worth"], "why": needed["why"]})
        matchups.append(sweep.first_matchup)
    found = finding.find_each(game, matchups, fallback, request.runner)
    table = pd.DataFrame(rows)
    table.insert(1, "a_victory", found.column("a_victory").value)
    declared(table, ["a_victory"], decimals={"worth": 3})

    pair_wins = found.column("b_victory").value[0]
    verdict = f"Two average fighters beat one in {words.percent(pair_wins)} of their fights."
    if not words.missing(dice := table["worth"].iloc[_FEW.index(_FOES)]):
        verdict += f" To be even with {_FOES + 1}, a gang of {_FOES} needs {dice:.2f} more Fightin' dice each."
    section.conclude(qualified(verdict, level))
    section.say(fallback.method)
    section.table("one-more", "What one more fighter is worth", table, headings=_ONE_MORE)


def _number_against_skill(section: Section, level: Rulebook, request: Request) -> None:
    sweep = Sweep.of(level, "average", f"{_FOES}x average", {"a.count": _NUMBERS, "a.fightin": _FIGHTIN})
    effort = Effort(EITHER, min(request.effort.trials, _MOST_HEATMAP_TRIALS), seed=request.effort.seed)
    grid = odds_of.grid(sweep, effort, request.runner)
    title = f"Numbers against skill: A's gang against {_FOES} average fighters"
    drawn = grid.drop(columns=["a", "b"])
    draw = partial(heatmaps, drawn, ["a.count", "a.fightin"], "a_victory", title, labels.footnote(grid))
    alt = f"Heatmap of A's victory against {_FOES} average fighters, by the number in his gang and their Fightin'."
    section.figure("numbers", draw, qualified(alt, level))
    section.data("numbers", grid, "The odds for each number and Fightin'")


def _own_gangs(section: Section, book: Rulebook, request: Request) -> None:
    answer = league(book, request.runner, Fallback(request.effort.seed)).signed(book)
    section.conclude(qualified(f"Of the gangs: {answer.verdict}", book))
    section.say(" ".join(answer.notes))
    members = {gang.name: str(book.fighter(gang).members) for gang in entrants(book)}
    shown = answer.assign(members=answer["name"].map(members), interval="")
    if "score_low" in answer:
        low, high = (answer[end].map(words.exact_percent) for end in ("score_low", "score_high"))
        shown["interval"] = low + " to " + high
    section.table("gang-league", "Every gang against every other", answer, len(answer), shown, _STANDINGS)
    if len(answer) > 1:
        section.chart("gang-league", answer, book)
        section.data("gang-matchups", answer.tables["matrix"], "The odds of each gang against each other")


def write(section: Section, request: Request) -> None:
    book = Rulebook.all_of(request.config, request.settings)["gang"]
    level = conditions.level(book.without_names(), ["members", "count"])
    section.say(_OUR_RULES, conditions.set_aside(book, level))
    try:
        _one_more(section, level, request)
        _number_against_skill(section, level, request)
        if book.game.name in request.config.rosters:
            section.heading("Your gangs")
            _own_gangs(section, book, request)
    except InputError as error:
        section.say(f"The rest of this section is left out, as {error}.")
