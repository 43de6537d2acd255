"""Whether any weapon or trait is a trap or a must-have, at the designer's prices."""

from functools import partial

from analyzer import words
from analyzer.balance.armoury.answer import armoury
from analyzer.balance.armoury.market import Market
from analyzer.balance.armoury.values import FAULTS
from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.plots import charts
from analyzer.reporting.pieces import Request, Section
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
_UNLIKE_COST = (
    "This differs from the flat prices, which say what each thing adds on average, whatever you charge for it. The "
    "armoury takes your own prices, and asks what players who shop well would do with them."
)


def _figure(section: Section, answer: Answer, table: str, alt: str) -> None:
    section.figure(f"armoury-{table}", partial(charts.chart, answer, table), alt)


def _letters(market: Market) -> str:
    assert market.book.game.mechanic is not None
    bought = {stat for stat, _ in market.shop.stats}
    shorthand = market.book.game.mechanic.shorthand.items()
    told = [
        f"{word.upper()} is {market.book.label(stat)}" for word, stat in shorthand if word != stat and stat in bought
    ]
    return f"In a build, {words.listed(told, len(told))}. " if told else ""


def _ranges(section: Section, answer: Answer) -> None:
    if answer.about["builds"] > _MOST_BUILDS_FOR_RANGES:
        section.say("'melee-odds armoury --table ranges' says how far each price can move and still be fair.")
        return
    ranges = answer.tables["ranges"]
    _figure(section, answer, "ranges", "Chart. A bar around each price covers the prices at which the item is fair.")
    section.data("armoury-ranges", ranges, "How far each price can move, while the others stay")


def write(section: Section, request: Request) -> None:
    terms = request.books[DEFAULT_GAME].terms
    if not terms.gear and all(trait.points is None for trait in terms.gear_in("traits").values()):
        return
    try:
        market, claimed = Market.open(request.books[DEFAULT_GAME]), any(one.armoury for one in request.config.claims)
        priced, builds = any(item.points is not None for item in market.shop.items), len(market.shop.builds)
        if not (priced or claimed):
            section.say("No weapon or trait has a price yet. Give them points to find the traps and must-haves.")
            return
        if builds > _MOST_BUILDS_UNASKED and not claimed:
            raise InputError(f"its {builds:,} builds would take long; run 'melee-odds armoury', or add a claim on it")
        answer = armoury(market, request.runner)
    except InputError as error:
        section.conclude(f"The armoury was not measured: {error}.")
        return
    traps = answer.about["trap_stats"]
    verdict = f"The armoury: {answer.verdict[0].lower()}{answer.verdict[1:]}".replace(traps, "")
    section.conclude(f"{qualified(verdict, market.book)} {answer.about['unpriced']}".strip())
    section.say(" ".join(note for note in answer.notes if note != answer.about["where_best"]), _UNLIKE_COST)
    if answer.about["warning"]:
        section.say(f"Beware: {answer.about['warning']}.")
    if priced and answer["verdict"].isin(FAULTS.values()).any():
        section.say("'melee-odds armoury --fit' looks for fairer prices.")
    section.chart("armoury", answer, market.book)
    section.table("armoury", "Each weapon and trait for sale", answer, most=100)
    if priced:
        _ranges(section, answer)
    if traps:
        section.conclude(traps.strip())
        _figure(section, answer, "stats", f"Chart.{traps}")
    if len(market.shop.budgets) > 1:
        _figure(section, answer, "budgets", "Heatmaps of each item's forced and banned values, at each budget.")
    if len(answer.tables["matchups"]):
        _figure(section, answer, "matchups", "Heatmap of each weapon's score against each other, at an equal budget.")
    section.say(f"{_letters(market)}A build's share is how much of the list it makes up.")
    section.table("armoury-lists", "The best list at each budget", answer.tables["lists"], most=40)
    section.table("armoury-rulebook", "The kit, as a rulebook prints it", answer.tables["rulebook"], most=100)
    for table, caption in _DOWNLOADS.items():
        if len(answer.tables[table]):
            section.data(f"armoury-{table}", answer.tables[table], caption)
