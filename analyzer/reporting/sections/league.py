"""Each game's league, and who is worth his price."""

from analyzer.questions.league import League, league
from analyzer.questions.meetings import entrants
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.wording import league as wording
from analyzer.wording import people
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import qualified
from analyzer.wording.method import simulation_note

_MOST_MATRIX_ROWS = 100_000
_MOST_STANDINGS = 200
_SCORE_AND_RATING = (
    "Every fighter meets every other. His score is the share of those fights that he wins, with an undecided fight as "
    "half a win. His rating says the same on the scale of chess: 1,500 is the league's average, and a lead of 400 "
    "means odds of about ten to one."
)
_WORTH = (
    "A fighter's worth is the price that his rating would fetch at this league's going rate. He is a bargain, or "
    "overpriced, if the two differ by over a tenth of the average price."
)
_STANDINGS = {"name": "Fighter", "stats": "Stats and kit", "score": "Score", "rating": "Rating", "points": "Points"}
_MISPRICED = {"name": "Fighter", "price": "Finding", "points": "Points", "fair_points": "Going rate"}
_OUTCLASSED = {
    "name": "Fighter",
    "points": "Points",
    "score": "Score",
    "other": "Cheaper and better",
    "other_points": "His points",
    "other_score": "His score",
}
_CYCLES = {"first": "This one", "second": "Beats this one", "third": "Who beats this one, who beats the first"}


def _prices(section: Section, book: Rulebook, found: League, answer: Answer) -> None:
    section.conclude(qualified(wording.pricing_verdict(found), book))
    section.say(" ".join([_WORTH, *wording.notes_on_prices(book)]))
    mispriced, outclassed = wording.standings_table(found.mispriced)[list(_MISPRICED)], answer.tables["dominated"]
    caption = "Everyone who is mispriced"
    section.table(f"{found.game}-mispriced", caption, mispriced, len(mispriced), headings=_MISPRICED)
    caption = "Everyone who is both dearer and worse than another"
    section.table(f"{found.game}-outclassed", caption, outclassed, len(outclassed), headings=_OUTCLASSED)


def _league(section: Section, book: Rulebook, request: Request) -> None:
    game, fallback = book.game.name, request.fallback()
    found = league(book, request.runner, fallback)
    answer = wording.answer(found, book).with_method(fallback).signed(book)
    section.heading(f"The {game}")
    sentences = [qualified(answer.verdict, book), *wording.notes_on_fights(found), simulation_note(fallback)]
    section.say(" ".join(sentences).rstrip())

    fighters = {fighter.name: fighter for fighter in entrants(book)}
    shown = answer.assign(stats=[people.described(book, fighters[standing.name]) for standing in found.standings])
    section.table(f"{game}-league", f"The {game}'s league", answer, _MOST_STANDINGS, shown, _STANDINGS)
    caption = "The clearest rock-paper-scissors cycles"
    section.table(f"{game}-cycles", caption, answer.tables["cycles"], most=5, headings=_CYCLES)
    if found.priced and not found.is_made_up:
        _prices(section, book, found, answer)
    if len(found.standings) > 1:
        section.chart(f"{game}-league", answer, book)
    if 0 < len(answer.tables["matrix"]) <= _MOST_MATRIX_ROWS:
        section.data(f"{game}-matchups", answer.tables["matrix"], "Every fighter against every other")


def write(section: Section, request: Request) -> None:
    section.say(_SCORE_AND_RATING)
    for book in request.books.values():
        if not book.members:  # A game of teams has a section of its own.
            _league(section, book, request)
