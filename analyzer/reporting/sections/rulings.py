"""Which house rulings, or which of a designer's own rules, change a favourite."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from analyzer.errors import InputError
from analyzer.questions import claims, conditions
from analyzer.questions.meetings import entrants
from analyzer.questions.rulings import rulings
from analyzer.reporting.pieces import Request, Section
from analyzer.settings.phrasing import sentence_case
from analyzer.study.finding import Fallback
from analyzer.study.sweep import Sweep
from analyzer.wording import people
from analyzer.wording import rulings as wording
from analyzer.wording.conditions import qualified
from analyzer.wording.method import simulation_note
from analyzer.wording.rulings import Tried


class _Stock(NamedTuple):
    game: str
    a: str
    b: str
    a_name: str
    b_name: str


_STOCK_MATCHUPS = (
    _Stock("duel", "F8 knife", "F3 sword", "a knife with Fightin' 8", "a sword with Fightin' 3"),
    _Stock("duel", "F4 knife+knife", "F4 axe", "two knives with Fightin' 4", "an axe with Fightin' 4"),
    _Stock("brawl", "plan=clincher", "plan=kicker", "a clincher", "a kicker"),
)
_MOST_CLAIM_MATCHUPS = 5
_WHAT_WAS_TRIED = {
    "house ruling": (
        "Where the games' own rules are silent, the odds rest on a house ruling. Each ruling was changed in turn, in a "
        "few matchups, to see whether another fighter becomes the favourite. One that does so deserves a decision."
    ),
    "rule": (
        "Each of your rules, and any house ruling of ours that the fight rests on, was moved by one step each way, to "
        "see whether another fighter becomes the favourite."
    ),
}
_MADE_UP = "The game has no fighters or claims of its own yet, so these two were made up from its stats and kit."


def _stock_sweeps(request: Request) -> Iterator[Sweep]:
    """Yield the shipped games' matchups. They are close only between equals, and as their text describes them."""
    for stock in _STOCK_MATCHUPS:
        is_replaced_by_steps = stock.game == "duel" and request.config.mechanic is not None
        if stock.game in request.books and not is_replaced_by_steps:
            book = request.books[stock.game].without_names()
            a = replace(book.character(stock.a), name=stock.a_name)
            b = replace(book.character(stock.b), name=stock.b_name)
            yield Sweep.of(conditions.level(book, [*a.fields, *b.fields]), a, b)


def _claimed_sweeps(request: Request) -> Iterator[Sweep]:
    on_one_fight = [claim for claim in request.config.claims if not claim.for_all and not claim.is_on_prices]
    for claim in on_one_fight[:_MOST_CLAIM_MATCHUPS]:
        if claim.game not in request.books:  # The section on claims says why.
            continue
        _, sweep = claims.stage(claim, request.config, request.settings)
        if isinstance(sweep, Sweep):
            a = replace(sweep.a, name=people.called(sweep.book, sweep.a))
            b = replace(sweep.b, name=people.called(sweep.book, sweep.b))
            yield replace(sweep, a=a, b=b)


def _sweeps(request: Request) -> tuple[list[Sweep], bool]:
    """Return the matchups to try, and whether they are only a pair that we made up for a designer's steps.

    Under his steps, the first two of the league stand in for a claim on a duel.
    """
    sweeps = [*_stock_sweeps(request), *_claimed_sweeps(request)]
    if not request.config.mechanic or any(sweep.book.game.name == "duel" for sweep in sweeps):
        return sweeps, False
    book = request.books["duel"]
    first_two = entrants(book)[:2]
    stand_in = Sweep.of(book, first_two[0], first_two[-1])
    if request.config.rosters.get("duel"):
        return [stand_in, *sweeps], False
    return (sweeps, False) if sweeps else ([stand_in], True)


def _one_matchup(section: Section, tried: Tried, fallback: Fallback, number: int) -> None:
    found, book = tried
    summary = wording.summary(found, book.config.games)
    answer = wording.answer(found, book.config.games).with_method(fallback)
    section.heading(sentence_case(f"{found.a} against {found.b}"))
    section.say(qualified(summary, book), simulation_note(fallback))
    if number == 1 or any(alternative.flips for alternative in found.alternatives):
        section.chart(f"rulings-{number}", answer.signed(book), book, summary)
    section.data(f"rulings-{number}", answer, "Every change that was tried")


def write(section: Section, request: Request) -> None:
    sweeps, is_made_up = _sweeps(request)
    tried, fallbacks, left_out = [], [], []
    for sweep in sweeps:
        fallback = request.fallback()
        try:
            tried.append(Tried(rulings(sweep, request.runner, fallback), sweep.book))
            fallbacks.append(fallback)
        except InputError as error:
            left_out.append(f"Left out: {sweep.a.name} against {sweep.b.name}, as {error}.")
    if not tried:
        return

    noun = wording.noun_for(*(found for found, _ in tried))
    section.title = f"Which {noun}s matter"
    if is_made_up:  # How two fighters of ours do is no verdict on his game.
        section.say(_MADE_UP, wording.overall_verdict(tried))
    else:
        section.conclude(wording.overall_verdict(tried))
    section.say(_WHAT_WAS_TRIED[noun], *left_out)
    flips, shown = wording.flips_tables(tried)
    section.table("flips", "Every change that makes or unmakes a favourite", flips, len(flips), shown)
    for number, (one, fallback) in enumerate(zip(tried, fallbacks, strict=True), start=1):
        _one_matchup(section, one, fallback, number)
