"""Flat prices: those under which a difference in points predicts the log-odds of victory."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from analyzer import words
from analyzer.balance import builds
from analyzer.balance.builds import Catalogue
from analyzer.dice.rounding import settled
from analyzer.errors import InputError, quote, unknown
from analyzer.model.fields import key
from analyzer.model.prices import Builds
from analyzer.questions.bradley_terry import Numbers, fit
from analyzer.questions.meetings import meet
from analyzer.settings import paths
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback
from analyzer.study.runner import Runner
from analyzer.wording.answer import Answer, largest_first
from analyzer.wording.formats import declared

_WORST = 10
_NO_EFFECT = 1e-9


def _anchor(anchor: object, stock: Builds, items: list[str]) -> tuple[str, float]:
    usual_item, usual_points = stock.anchor
    if anchor is None:
        return usual_item if usual_item in items else items[0], usual_points
    pairs = list(anchor.items()) if isinstance(anchor, Mapping) else [str(anchor).rpartition("=")[::2]]
    try:
        ((name, raw),) = pairs
        points = float(raw)
    except (TypeError, ValueError):
        name, points = "", math.nan
    if not name or not 0 < abs(points) < 1e9:
        raise InputError(
            f"anchor: give one item and its points, as in {usual_item}={usual_points}, not {quote(anchor)}"
        )
    spellings = {**stock.spellings, **{key(item): item for item in items}}
    if spellings.get(key(str(name))) not in items:
        raise InputError(f"anchor: {unknown('item with a price', name, items)}")
    return spellings[key(str(name))], points


def _usual_anchor(item: str, points: float, prices: Mapping[str, float]) -> tuple[str, float]:
    """The usual item may do nothing in a designer's game, or be better low, as a roll that he needs is."""
    item = next((one for one in (item, *prices) if not abs(prices[one]) < _NO_EFFECT), item)
    return item, -points if prices[item] < 0 else points


def _log_odds_of_a_point(item: str, price: float, points: float) -> float:
    """From the anchor's `price` in log-odds and the `points` that it is to cost."""
    if abs(price) < _NO_EFFECT:
        raise InputError(f"anchor: {item} does not change the odds here, so it cannot cost {points:g}; pick another")
    if price / points < 0:
        raise InputError(f"anchor: {item} works the other way here, so it cannot cost {points:g}; pick another")
    return price / points


def _matchups(catalogue: Catalogue, victory: Numbers, prices: Numbers) -> pd.DataFrame:
    """Each pair whose fights can end, with A's share of the victories as priced and as it is.

    Two builds that differ in an item with no price have no prediction.
    """
    known = np.isfinite(prices)
    _, unpriced = np.unique(catalogue.amounts[:, ~known], axis=0, return_inverse=True)
    comparable = unpriced.reshape(-1, 1) == unpriced.ravel()
    a, b = np.nonzero(np.triu(victory + victory.T > 0, 1) & comparable)
    names = np.array([fighter.name for fighter in catalogue.fighters], object)
    strength = catalogue.amounts[:, known] @ prices[known]
    predicted = settled(expit(strength[a] - strength[b]), doubtful=True)
    actual = settled(victory[a, b] / (victory[a, b] + victory[b, a]), doubtful=victory[b, a] > 0)
    columns = {"a": names[a], "b": names[b], "predicted": predicted, "actual": actual, "error": predicted - actual}
    return declared(pd.DataFrame(columns), ["predicted", "actual"], changes=["error"])


def _verdict(table: pd.DataFrame, free: list[str], anchor: tuple[str, float], errors: pd.Series) -> str:
    item, points = anchor
    others = table[~table["item"].isin([item, *free])].dropna()
    rows = largest_first(others, others["points"]).head(5).to_dict("records")
    verdict = f"With {item} at {points:g}"
    if rows:
        verdict += ", flat prices are " + words.listed(
            f"{row['item']} {words.number(row['points'], 1)}" for row in rows
        )
    return (
        f"{verdict}; they miss the chance of victory by {words.in_100(errors.mean())} on average "
        f"and {words.in_100(errors.max())} at worst."
    )


def _notes(catalogue: Catalogue, miss: pd.Series) -> list[str]:
    notes = [
        f"The worst miss: {miss['a']} against {miss['b']} is priced at {words.percent(miss['predicted'])}, "
        f"but wins {words.percent(miss['actual'])} of the fights that end.",
        f"Fitted over {len(catalogue.fighters):,} builds ({catalogue.how}). A stat's price is for one step of 1.",
        "A flat price is what a thing adds on average, whereas the armoury asks what players who shop well would take.",
    ]
    if catalogue.free:
        notes.append(f"{words.listed(catalogue.free)}: 0 by definition.")
    if refused := catalogue.refused:
        notes.append(f"Left out: {words.count(len(refused), 'build')} that the game refuses, as for {refused[0]}.")
    return notes


def _lopsided_notes(catalogue: Catalogue, victory: Numbers, prices: Numbers) -> list[str]:
    notes = []
    for item, price in zip(catalogue.paid, prices, strict=True):
        if np.isinf(price):
            notes.append(
                f"No price is {'high' if price > 0 else 'low'} enough for {item}: it settles fights by itself."
            )
    if hopeless := [one.name for one, wins in zip(catalogue.fighters, victory, strict=True) if not (wins > 0).any()]:
        notes.append(f"{words.count(len(hopeless), 'build')} can never win: {words.listed(hopeless, 3)}.")
    if endless := int(np.triu(victory + victory.T == 0, 1).sum()):
        notes.append(f"Left out: {words.count(endless, 'matchup')} in which no fight ends.")
    return notes


def cost(book: Rulebook, vary: Mapping[str, Any] | None, anchor: object, runner: Runner) -> Answer:
    stock = book.game.stock_builds(book.terms)
    catalogue = builds.catalogue(book, stock, vary)
    paid, amounts = catalogue.paid, catalogue.amounts
    if not paid:
        raise InputError("there is nothing to price; vary a field over two values or more")
    chosen_anchor = _anchor(anchor, stock, paid)
    if np.linalg.matrix_rank(amounts - amounts.mean(0)) < len(paid):
        raise InputError(f"these builds cannot tell the prices of {words.listed(paid)} apart; add some values")

    situations, fallback = catalogue.book.in_each_situation(), Fallback()
    victory = np.mean([meet(one, catalogue.fighters, runner, fallback).victory for one in situations.values()], axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        prices = fit(amounts, np.log(victory) - np.log(victory.T))
    by_item = dict(zip(paid, np.where(np.isfinite(prices), prices, np.nan), strict=True))
    if anchor is None:
        chosen_anchor = _usual_anchor(*chosen_anchor, by_item)
    anchor_item, anchor_points = chosen_anchor
    unit = _log_odds_of_a_point(anchor_item, by_item[anchor_item], anchor_points)
    table = pd.DataFrame({"item": catalogue.items, "log_odds": [by_item.get(item, 0.0) for item in catalogue.items]})
    table.insert(1, "points", (table["log_odds"] / unit).round(9) + 0.0)
    labels = {item: place.label for item in catalogue.items if (place := paths.stock_places(book.game).get(item))}
    declared(table, decimals={"points": 1}, labels=labels)

    matchups = _matchups(catalogue, victory, prices)
    worst = largest_first(matchups, matchups["error"].round(9)).head(_WORST).reset_index(drop=True)
    tables = {"worst": worst, "matchups": matchups}
    lopsided = _lopsided_notes(catalogue, victory, prices)
    if np.isnan(unit) or matchups.empty:
        verdict = "No prices fit: too many of these fights are foregone or never end."
        return Answer.of("cost", table, verdict, lopsided, tables)
    errors = matchups["error"].abs()
    verdict = _verdict(table, catalogue.free, chosen_anchor, errors)
    notes = [*_notes(catalogue, worst.iloc[0]), *lopsided]
    if len(situations) > 1:
        notes.append(f"Each pair met in each of these situations: {words.listed(situations)}.")
    answer = Answer.of("cost", table, verdict, notes, tables, mean_error=float(errors.mean()), anchor=chosen_anchor)
    return answer.with_method(fallback)
