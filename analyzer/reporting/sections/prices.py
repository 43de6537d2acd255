"""Flat prices for each stat and weapon."""

from analyzer.errors import InputError
from analyzer.mechanics.pools.shopping import SECOND_WEAPON
from analyzer.plots.labels import label
from analyzer.questions.cost import FlatPrices, flat_prices
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.wording import cost as wording
from analyzer.wording.conditions import qualified
from analyzer.wording.method import simulation_note

_HEADINGS = {"item": "Item", "points": "Flat price"}
_MATCHUPS_DRAWN = 6000


def _prices_reach_beside_two_weapons(found: FlatPrices, book: Rulebook) -> bool:
    """Return whether Reach is priced over fighters unlike the one for whom the report's section on Reach prices it."""
    is_stock_duel = not book.config.mechanic and SECOND_WEAPON in found.over.items
    return is_stock_duel and found.fits and book.terms.rules.reach != "dice"


def _write_game(section: Section, book: Rulebook, request: Request, *, is_first: bool) -> None:
    game, fallback = book.game.name, Fallback()
    try:
        found = flat_prices(book, None, None, request.runner, fallback)
    except InputError as error:
        section.say(f"It could not be priced: {error}.")
        return
    verdict = wording.verdict(found, game)
    if is_first:
        section.conclude(qualified(verdict, book))
    else:
        section.say(qualified(verdict, book))
    if _prices_reach_beside_two_weapons(found, book):
        section.say(wording.UNLIKE_WORTH)

    answer = wording.answer(found, _MATCHUPS_DRAWN).with_method(fallback).signed(book)
    shown = answer.assign(item=[label(answer, item) for item in answer["item"]])
    section.table(f"{game}-prices", f"Flat prices in the {game}", answer, len(answer), shown, _HEADINGS)
    section.chart(f"{game}-prices", answer, book, verdict)
    section.say(qualified(" ".join(wording.notes(found)), book), simulation_note(fallback))


def write(section: Section, request: Request) -> None:
    section.say(wording.WHAT_THEY_ARE)
    books = [book for book in request.books.values() if not book.members]  # A team costs what its members do.
    for book in books:
        section.heading(f"The {book.game.name}")
        _write_game(section, book, request, is_first=book is books[0])
