"""Are my prices fair? The armoury at the designer's prices and at fitted ones, as the command `armoury` has it."""

from collections.abc import Sequence

from analyzer import words
from analyzer.games import DEFAULT_GAME
from analyzer.laboratory import edits, figures
from analyzer.laboratory.controls import View, concluding
from analyzer.laboratory.feel import PRECISION
from analyzer.laboratory.figures import Judged
from analyzer.laboratory.setup import Setup
from analyzer.model.prices import POINTS
from analyzer.questions.armoury.appraisal import Appraisal, appraise, fit_prices
from analyzer.questions.armoury.findings import Finding
from analyzer.questions.armoury.setup import Armoury
from analyzer.questions.armoury.values import EVEN, FAULTS, LINE, TRAP
from analyzer.questions.market.goods import items_for_sale
from analyzer.settings.catalogue import house_rules, rests_on
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording import armoury as wording
from analyzer.wording.method import best_play_note

KEYS = ("forced: he must take it", "banned: he may not")


def _duel(setup: Setup) -> Rulebook:
    return setup.source.books[DEFAULT_GAME]


def has_a_market(setup: Setup) -> bool:
    """Return whether the game on show is of fighters who buy weapons or traits."""
    return setup.game.mechanic is not None and bool(items_for_sale(_duel(setup).terms))


def price_in_words(points: float, old_points: float, is_priced: bool) -> str:
    if points != old_points:
        return f"{words.points(old_points)} → {words.points(points)} points"
    return f"{words.points(points)} points" if is_priced or points else "no price"


def basis(topics: set[str], *books: Rulebook) -> list[str]:
    """Return the notes on what an answer about these parts of the game rests on."""
    rulings = {ruling for book in books for ruling in house_rules(book, topics)}
    return [f"{rests_on(list(rulings))}.", best_play_note(*books)]


def _row(item: Finding, old_points: float) -> Judged:
    price = price_in_words(item.points, old_points, item.is_priced)
    is_a_fault = item.verdict in FAULTS.values()
    return Judged(item.name, price, item.verdict, is_a_fault, wording.why(item), (item.forced, item.banned))


def _layout(found: Appraisal, armoury: Armoury, old_points: Sequence[float]) -> View:
    book = armoury.market.book
    items = [_row(item, old) for item, old in zip(found.items, old_points, strict=True)]
    stats = [
        (f"{book.label(one.stat)} {one.value}", words.percent(one.forced), TRAP if one.is_a_trap else "")
        for one in found.stats
    ]
    lists = [
        (line.build, words.points(line.budget), words.points(line.points), words.percent(line.share))
        for line in found.lists
    ]
    loose = wording.loose_budgets_warning(found.loose_budgets)
    warnings = [wording.unpriced(found), f"{sentence_case(loose)}." if loose else ""]
    return {
        "charts": [figures.chart("A player's score", KEYS, items, LINE, reaching=(LINE - 0.05, EVEN))],
        "tables": [
            figures.table("Each value of each stat", ("Stat", "Forced", "Verdict"), stats),
            figures.table("The best list at each budget", ("Build", "Budget", "Points", "Share"), lists),
        ],
        "warnings": warnings,
        "notes": [*wording.notes(found), *basis(armoury.topics(), book)],
    }


def as_priced(setup: Setup, runner: Runner) -> View:
    armoury = Armoury.open(_duel(setup))
    found = appraise(armoury, runner, Fallback(setup.effort.seed, PRECISION))
    layout = _layout(found, armoury, [item.points for item in found.items])
    return concluding(wording.verdict(found, armoury.market.book), layout)


def fitted(setup: Setup, runner: Runner) -> View:
    """Return the armoury at fitted prices, with a proposal to write them into the text."""
    armoury = Armoury.open(_duel(setup))
    fit = fit_prices(armoury, runner, Fallback(setup.effort.seed, PRECISION))
    changes = []
    for number in fit.repriced:
        item, points = armoury.market.items[number], fit.appraisal.items[number].points
        if points != fit.old_points[number]:
            changes.append((setup.place_of(f"{item.section}.{item.name}.{POINTS}"), points))
    layout = _layout(fit.appraisal, armoury, fit.old_points)
    if changes:
        layout["proposal"] = edits.proposal(setup, changes)
    return concluding(wording.fitted_verdict(fit, armoury.market.book), layout)
