"""What numbers are worth, and the designer's gangs against each other."""

from functools import partial

import pandas as pd

from analyzer import words
from analyzer.balance.league import league
from analyzer.balance.worth import worth
from analyzer.plots import labels
from analyzer.plots.grids import heatmaps
from analyzer.questions.meetings import entrants
from analyzer.reporting import conditions, people
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.catalogue import when_outnumbered, why_no_gangs
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study import finding
from analyzer.study.sweep import Sweep
from analyzer.wording import odds as odds_of
from analyzer.wording.formats import declared

_FEW = range(1, 5)
"""The sizes of a gang that faces one more than itself."""
_FOES = 3
_NUMBERS = range(1, 7)
_OUR_RULES = (
    "The rules for gang fights are ours, not the game's, and they have no map. The two lines pair off and fight the "
    "duel's exchanges, and the larger gang's spare fighters gang up on foes who are already fighting."
)
_STANDINGS = {
    "name": "Gang",
    "members": "Members",
    "score": "Score",
    "interval": "95% interval",
    "points": "Points",
    "fair_points": "Going rate",
    "price": "Finding",
}


def _one_more(section: Section, level: Rulebook, request: Request, main: str) -> None:
    fighter, rows, matchups, fallback = people.usual(level), [], [], request.fallback()
    for few in _FEW:
        sweep = Sweep.of(level, f"{few}x {fighter.text}", f"{few + 1}x {fighter.text}")
        needed = worth(sweep, main, request.runner, fallback).iloc[0]
        rows.append({"fight": f"{few} against {few + 1}", "worth": needed["worth"], "why": needed["why"]})
        matchups.append(sweep.first_matchup)
    found = finding.find_each(level.game, matchups, fallback, request.runner)
    table = pd.DataFrame(rows)
    table.insert(1, "a_victory", found.column("a_victory").value)
    declared(table, ["a_victory"])

    pair_wins = found.column("b_victory").value[0]
    verdict = f"Two {fighter.plural} beat one in {words.percent(pair_wins)} of their fights."
    if not words.missing(amount := table["worth"].iloc[_FEW.index(_FOES)]):
        more = f"{abs(amount):.2f} {'less' if amount < 0 else 'more'} {level.label(main)}"
        verdict += f" A gang of {_FOES} is even with {_FOES + 1} if each has {more}."
    section.conclude(qualified(verdict, level))
    section.say(fallback.method)
    headings = {
        "fight": sentence_case(fighter.plural),
        "a_victory": "The smaller gang wins",
        "worth": f"More {level.label(main)} each to be even",
        "why": "Why there is no answer",
    }
    section.table("one-more", "What one more fighter is worth", table, headings=headings)


def _number_against_skill(section: Section, level: Rulebook, request: Request, main: str) -> None:
    fighter, label = people.usual(level), level.label(main)
    vary = {"a.count": _NUMBERS, f"a.{main}": people.values_of(request.books["duel"], main)}
    grid = odds_of.grid(
        Sweep.of(level, fighter.text, f"{_FOES}x {fighter.text}", vary), request.solving, request.runner
    )
    title = f"Numbers against skill: A's gang against {_FOES} {fighter.plural}"
    draw = partial(heatmaps, grid.drop(columns=["a", "b"]), list(vary), "a_victory", title, labels.footnote(grid))
    alt = f"Heatmap of A's victory against {_FOES} {fighter.plural}, by the number in his gang and their {label}."
    section.figure("numbers", draw, qualified(alt, level))
    section.data("numbers", grid, f"The odds for each number and {label}")


def _own_gangs(section: Section, book: Rulebook, request: Request) -> None:
    answer = league(book, request.runner, request.fallback()).signed(book)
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
    duel = request.books["duel"]
    if why := why_no_gangs(duel):
        section.say(f"This report has no gang fights. {why[0].upper()}{why[1:]}.")
        return
    book = request.books["gang"]
    level, main = conditions.level(book.without_names(), ["members", "count"]), duel.game.skills(duel.terms)[0]
    section.say(_OUR_RULES, when_outnumbered(book), conditions.set_aside(book, level))
    with section.unless_refused("What numbers are worth"):
        _one_more(section, level, request, main)
        _number_against_skill(section, level, request, main)
    if book.game.name in request.config.rosters:
        section.heading("Your gangs")
        with section.unless_refused("Their league"):
            _own_gangs(section, book, request)
