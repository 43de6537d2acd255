"""Whether any weapon or trait is a trap or a must-have, at the designer's prices."""

from functools import partial

from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.plots import charts
from analyzer.questions.armoury.appraisal import Appraisal, appraise
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.armoury.values import MUST_HAVE, TRAP
from analyzer.questions.market.goods import items_for_sale
from analyzer.reporting.pieces import Request, Section
from analyzer.study.finding import Fallback
from analyzer.wording import armoury as wording
from analyzer.wording import armoury_tables
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import qualified

_MOST_BUILDS_UNASKED = 10_000
"""A bigger armoury takes longer than all the rest of the report, so it is measured only if a claim needs it anyway."""
_MOST_BUILDS_FOR_RANGES = 1000
"""Finding them takes longer than the armoury itself."""
_DOWNLOADS = {
    "stats": "Each value of each stat",
    "budgets": "Each item at each budget",
    "matchups": "Each weapon against each",
}


def _figure(section: Section, answer: Answer, table: str, alt: str) -> None:
    section.figure(f"armoury-{table}", partial(charts.chart, answer, table), alt)


def _write_ranges(section: Section, found: Appraisal, answer: Answer) -> None:
    if found.builds > _MOST_BUILDS_FOR_RANGES:
        section.say("'melee-odds armoury --table ranges' says how far each price can move before its item fails.")
        return
    ranges = answer.tables["ranges"]
    _figure(section, answer, "ranges", "Chart. A bar around each price covers the prices at which the item passes.")
    section.data("armoury-ranges", ranges, "How far each price can move, while the others stay")


def _write_items(section: Section, found: Appraisal, answer: Answer, armoury: Armoury) -> None:
    book, has_prices = armoury.market.book, any(item.is_priced for item in found.items)
    section.conclude(qualified(wording.items_verdict(found, book), book))
    section.say(" ".join(wording.notes(found)), wording.UNLIKE_COST)
    if found.loose_budgets:
        section.say(f"Beware: {wording.loose_budgets_warning(found.loose_budgets)}.")
    if has_prices and (found.named(TRAP) or found.named(MUST_HAVE)):
        section.say("'melee-odds armoury --fit' looks for fairer prices.")
    section.chart("armoury", answer, book)
    section.table("armoury", "Each weapon and trait for sale", answer, most=100)
    if has_prices:
        _write_ranges(section, found, answer)


def _write_details(section: Section, found: Appraisal, answer: Answer, armoury: Armoury) -> None:
    on_stats = wording.stats_verdict(found, armoury.market.book)
    if on_stats:
        section.conclude(on_stats)
        _figure(section, answer, "stats", f"Chart. {on_stats}")
    if len(found.budgets) > 1:
        _figure(section, answer, "budgets", "Heatmaps of each item's forced and banned values, at each budget.")
    if len(found.pairs.names) > 1:
        _figure(section, answer, "matchups", "Heatmap of each weapon's score against each other, at an equal budget.")
    section.say(wording.how_to_read_a_list(armoury.market))
    section.table("armoury-lists", "The best list at each budget", answer.tables["lists"], most=40)
    section.table("armoury-rulebook", "The kit, as a rulebook prints it", answer.tables["rulebook"], most=100)
    for table, caption in _DOWNLOADS.items():
        if len(answer.tables[table]):
            section.data(f"armoury-{table}", answer.tables[table], caption)


def write(section: Section, request: Request) -> None:
    book = request.books[DEFAULT_GAME]
    items = items_for_sale(book.terms)
    if not items:
        return
    is_claimed = any(claim.armoury for claim in request.config.claims)
    try:
        armoury = Armoury.open(book)
        if not is_claimed and all(item.points is None for item in items):
            section.say("No weapon or trait has a price yet. Give them points to find the traps and must-haves.")
            return
        builds = len(armoury.market.builds)
        if not is_claimed and builds > _MOST_BUILDS_UNASKED:
            advice = "run 'melee-odds armoury', or add a claim on it"
            raise InputError(f"its {builds:,} builds would take long", advice=advice)
        found = appraise(armoury, request.runner, Fallback())
    except InputError as error:
        section.conclude(wording.not_measured_verdict(error))
        return
    answer = armoury_tables.answer(found, armoury)
    _write_items(section, found, answer, armoury)
    _write_details(section, found, answer, armoury)
