"""Whether any weapon or trait is a trap or a must-have, at the designer's prices."""

from functools import partial

from analyzer.balance.armoury.answer import armoury
from analyzer.balance.armoury.market import Market
from analyzer.balance.armoury.values import FAULTS
from analyzer.errors import InputError
from analyzer.games import DEFAULT_GAME
from analyzer.plots import charts
from analyzer.present.answer import Answer
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section

_MOST_BUILDS_UNASKED = 10_000
"""A bigger armoury takes longer than all the rest of the report, so it is measured only if a claim needs it anyway."""
_UNLIKE_COST = (
    "This differs from the fair points of 'cost', which say what each thing adds to an average fighter, whatever you "
    "charge for it. The armoury takes your own prices, and asks what players who shop well would do with them."
)


def _market(request: Request) -> Market:
    market = Market.open(request.books[DEFAULT_GAME])
    builds = len(market.shop.builds)
    if builds > _MOST_BUILDS_UNASKED and not any(claim.armoury for claim in request.config.claims):
        raise InputError(f"its {builds:,} builds would take a while; run 'melee-odds armoury', or add a claim on it")
    return market


def _figure(section: Section, answer: Answer, table: str, alt: str) -> None:
    section.figure(f"armoury-{table}", partial(charts.chart, answer, table), alt)


def write(section: Section, request: Request) -> None:
    try:
        market = _market(request)
    except InputError as error:
        section.conclude(f"The armoury was not measured: {error}.")
        return
    answer = armoury(market, request.runner)
    verdict = qualified(f"The armoury: {answer.verdict[0].lower()}{answer.verdict[1:]}", market.book)
    if answer.about["unpriced"]:
        verdict += f" {answer.about['unpriced']}"
    section.conclude(verdict)

    section.say(" ".join(answer.notes), _UNLIKE_COST)
    if answer.about["warning"]:
        section.say(f"Beware: {answer.about['warning']}.")
    if answer["verdict"].isin(FAULTS.values()).any():
        section.say("'melee-odds armoury --fit' looks for fairer prices.")
    section.chart("armoury", answer, market.book)
    section.table("armoury", "Each weapon and trait for sale", answer, most=100)
    _figure(section, answer, "budgets", "Heatmaps of each item's forced and banned values, at each budget.")
    _figure(section, answer, "matchups", "Heatmap of each weapon's score against each other, at an equal budget.")
    section.say("In a build, F is Fightin', B is Body and W is wounds. Its share is how much of the list it makes up.")
    section.table("armoury-lists", "The best list at each budget", answer.tables["lists"], most=40)
    section.data("armoury-budgets", answer.tables["budgets"], "Each item at each budget")
    section.data("armoury-matchups", answer.tables["matchups"], "Each weapon against each")
