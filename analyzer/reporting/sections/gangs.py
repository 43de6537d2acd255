"""What numbers are worth, and the designer's gangs against each other."""

from functools import partial

from analyzer import words
from analyzer.plots import labels
from analyzer.plots.grids import heatmaps
from analyzer.questions import conditions
from analyzer.questions.average import average_fighter, main_stat, values_of
from analyzer.questions.league import league
from analyzer.questions.meetings import entrants
from analyzer.questions.numbers import numbers
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.catalogue import when_outnumbered, why_no_gangs
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study.sweep import Sweep
from analyzer.wording import league as league_wording
from analyzer.wording import numbers as numbers_wording
from analyzer.wording.conditions import qualified, set_aside
from analyzer.wording.method import simulation_note
from analyzer.wording.people import plural

_SIZES_OF_A, _SIZE_OF_B = range(1, 7), 3
"""The gangs of the heatmap."""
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


def _one_more(section: Section, level: Rulebook, request: Request, stat: str) -> None:
    fallback = request.fallback()
    found = numbers(level, stat, request.runner, fallback)
    section.conclude(qualified(numbers_wording.verdict(found), level))
    section.say(simulation_note(fallback))
    headings = {
        "fight": sentence_case(plural(found.fighter)),
        "a_victory": "The smaller gang wins",
        "worth": f"Change in each one's {found.label} to be even",
        "why": "Why there is no answer",
    }
    section.table("one-more", "What one more fighter is worth", numbers_wording.table(found), headings=headings)


def _number_against_skill(section: Section, level: Rulebook, request: Request, stat: str) -> None:
    fighter, label = average_fighter(level), level.label(stat)
    vary = {"a.count": _SIZES_OF_A, f"a.{stat}": values_of(request.books["duel"], stat)}
    grid = request.grid(Sweep.of(level, fighter.text, f"{_SIZE_OF_B}x {fighter.text}", vary))
    foes = f"{_SIZE_OF_B} {plural(fighter)}"
    title = f"Numbers against skill: A's gang against {foes}"
    draw = partial(heatmaps, grid.drop(columns=["a", "b"]), list(vary), "a_victory", title, labels.footnote(grid))
    alt = f"Heatmap of A's victory against {foes}, by the number in his gang and their {label}."
    section.figure("numbers", draw, qualified(alt, level))
    section.data("numbers", grid, f"The odds for each number and {label}")


def _own_gangs(section: Section, book: Rulebook, request: Request) -> None:
    fallback = request.fallback()
    found = league(book, request.runner, fallback)
    answer = league_wording.answer(found, book).with_method(fallback)
    section.conclude(qualified(league_wording.gangs_verdict(found), book))
    section.say(" ".join(answer.notes))
    members = {gang.name: str(book.fighter(gang).members) for gang in entrants(book)}
    shown = answer.assign(members=answer["name"].map(members), interval="")
    if found.simulated:
        lows, highs = answer["score_low"].map(words.exact_percent), answer["score_high"].map(words.exact_percent)
        shown["interval"] = lows + " to " + highs
    section.table("gang-league", "Every gang against every other", answer, len(answer), shown, _STANDINGS)
    if len(answer) > 1:
        section.chart("gang-league", answer.signed(book), book)
        section.data("gang-matchups", answer.tables["matrix"], "The odds of each gang against each other")


def write(section: Section, request: Request) -> None:
    if why_not := why_no_gangs(request.books["duel"]):
        section.say(f"This report has no gang fights. {sentence_case(why_not)}.")
        return
    book = request.books["gang"]
    level = conditions.level(book.without_names(), ["members", "count"])
    section.say(_OUR_RULES, when_outnumbered(book), set_aside(book, level))
    with section.unless_refused("What numbers are worth"):
        stat = main_stat(request.books["duel"])
        _one_more(section, level, request, stat)
        _number_against_skill(section, level, request, stat)
    if book.game.name in request.config.rosters:
        section.heading("Your gangs")
        with section.unless_refused("Their league"):
            _own_gangs(section, book, request)
