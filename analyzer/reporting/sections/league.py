"""Each game's league, and who is worth his price."""

import pandas as pd

from analyzer import words
from analyzer.balance.league import league
from analyzer.questions.meetings import entrants
from analyzer.reporting import people
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.settings import pricing
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.answer import Answer, largest_first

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


def _mispriced(standings: Answer) -> pd.DataFrame:
    """The furthest from the going rate first."""
    wrong = standings.to_frame()[standings["price"] != ""]
    return largest_first(wrong, wrong["fair_points"] - wrong["points"])[list(_MISPRICED)]


def _pricing_verdict(game: str, standings: Answer, mispriced: pd.DataFrame) -> str:
    if standings["fair_points"].isna().all():
        return f"Too few of the {game}'s fighters differ in points and strength to judge their prices."
    priced = words.count(int(standings["points"].notna().sum()), "priced fighter")
    if mispriced.empty:
        return f"None of the {game}'s {priced} is mispriced at the going rate."
    extremes = []
    for price, title in (("bargain", "the best bargain"), ("overpriced", "the most overpriced")):
        for row in mispriced[mispriced["price"] == price][:1].to_dict("records"):
            extremes.append(f"{title} is {row['name']} ({row['points']:g} points, worth {row['fair_points']:.0f})")
    verb = "is" if len(mispriced) == 1 else "are"
    return f"{len(mispriced):,} of the {game}'s {priced} {verb} mispriced at the going rate: {', and '.join(extremes)}."


def _prices(section: Section, book: Rulebook, answer: Answer) -> None:
    game, mispriced, outclassed = book.game.name, _mispriced(answer), answer.tables["dominated"]
    section.conclude(qualified(_pricing_verdict(game, answer, mispriced), book))
    section.say(" ".join([_WORTH, *pricing.price_notes(book, entrants(book))]))
    section.table(f"{game}-mispriced", "Everyone who is mispriced", mispriced, len(mispriced), headings=_MISPRICED)
    caption = "Everyone who is both dearer and worse than another"
    section.table(f"{game}-outclassed", caption, outclassed, len(outclassed), headings=_OUTCLASSED)


def _league(section: Section, book: Rulebook, answer: Answer) -> None:
    game = book.game.name
    section.heading(f"The {game}")
    notes = [note for note in answer.notes if note not in answer.about["pricing"]]
    section.say(" ".join([qualified(answer.verdict, book), *notes]))
    fighters = {fighter.name: fighter for fighter in entrants(book)}
    shown = answer.assign(stats=[people.described(book, fighters[name]) for name in answer["name"]])
    section.table(f"{game}-league", f"The {game}'s league", answer, _MOST_STANDINGS, shown, _STANDINGS)
    caption = "The clearest rock-paper-scissors cycles"
    section.table(f"{game}-cycles", caption, answer.tables["cycles"], most=5, headings=_CYCLES)
    if answer["points"].notna().any():
        _prices(section, book, answer)
    if len(answer) > 1:
        section.chart(f"{game}-league", answer, book)
    if 0 < len(answer.tables["matrix"]) <= _MOST_MATRIX_ROWS:
        section.data(f"{game}-matchups", answer.tables["matrix"], "Every fighter against every other")


def write(section: Section, request: Request) -> None:
    section.say(_SCORE_AND_RATING)
    for book in request.books.values():
        if not book.members:  # A game of teams has a section of its own.
            _league(section, book, league(book, request.runner, request.fallback()).signed(book))
