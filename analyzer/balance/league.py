"""The league: ratings, cycles, and who is worth his price."""

import heapq
from collections.abc import Sequence

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.dice.rounding import settled
from analyzer.model.columns import VERDICT
from analyzer.model.prices import PRICES
from analyzer.questions.bradley_terry import ratings
from analyzer.questions.meetings import Results, entrants, meet
from analyzer.settings import pricing
from analyzer.settings.config import Character
from analyzer.settings.rulebook import Rulebook
from analyzer.study.finding import Fallback, half_width
from analyzer.study.runner import Runner
from analyzer.wording.answer import Answer, largest_first
from analyzer.wording.formats import declared

_MOST_CYCLES = 50
_SAME = 1e-9
_MISPRICED = 0.1
"""A going rate this share of the average price above or below the real one is worth a mention."""


def cycles(names: list[str], results: Results) -> tuple[int, pd.DataFrame]:
    """How many threes there are in which each is the favourite against the next, and the clearest of them."""
    lead = np.nan_to_num(results.victory - results.victory.T)
    beats = results.favourites.least > 0
    total, clearest = 0, list[tuple[float, int, int, int]]()
    for first in range(len(names)):
        seconds, thirds = (first + np.flatnonzero(edge[first:]) for edge in (beats[first], beats[:, first]))
        rows, columns = np.nonzero(beats[np.ix_(seconds, thirds)])
        second, third = seconds[rows], thirds[columns]
        weakest = np.minimum.reduce([lead[first, second], lead[second, third], lead[third, first]])
        total += weakest.size
        found = [(weakest[k], first, second[k], third[k]) for k in np.argsort(-weakest)[:_MOST_CYCLES]]
        clearest = heapq.nlargest(_MOST_CYCLES, clearest + found)
    table = [(*(names[number] for number in three), float(weakest)) for weakest, *three in clearest]
    return total, declared(
        pd.DataFrame(table, columns=["first", "second", "third", "weakest_lead"]), losses=["weakest_lead"]
    )


def _dominated(table: pd.DataFrame) -> pd.DataFrame:
    """Each fighter with the best of those who are both cheaper and better. `table` is sorted, best score first."""
    names, points, scores = (table[column].to_numpy() for column in ("name", "points", "score"))
    lows, highs = (table.get(column, table["score"]).to_numpy() for column in ("score_low", "score_high"))
    rows = []
    for name, price, score, high in zip(names, points, scores, highs, strict=True):
        if (others := np.flatnonzero((points < price) & (lows > high + 1e-9))).size:
            other = others[scores[others].argmax()]
            rows.append((name, price, score, names[other], points[other], scores[other]))
    found = pd.DataFrame(rows, columns=["name", "points", "score", "other", "other_points", "other_score"])
    return declared(found, ["score", "other_score"], decimals={"points": 1, "other_points": 1})


def _price(table: pd.DataFrame) -> None:
    """His worth at the going rate, `fair_points`, follows the rating on a straight line.

    It has the mean and the spread of the real prices. A regression would not do: where prices say little about
    strength, it calls every cheap fighter a bargain.
    """
    priced = table[table["points"].notna()]
    table["fair_points"], table["price"] = np.nan, ""
    if len(priced) >= 3 and np.ptp(priced["rating"].to_numpy()) > 1e-3 and priced["points"].nunique() > 1:
        standing = (table["rating"] - priced["rating"].mean()) / priced["rating"].std()
        table["fair_points"] = (priced["points"].mean() + standing * priced["points"].std()).clip(lower=0)
        gap, margin = table["fair_points"] - table["points"], _MISPRICED * priced["points"].mean()
        table["price"] = np.select([gap > margin, gap < -margin], ["bargain", "overpriced"], "")


def _verdict(table: pd.DataFrame, results: Results) -> str:
    best, worst = table.iloc[0], table.iloc[-1]
    if len(table) == 1:
        return f"{best['name']} has nobody to fight, so there is no ranking."
    if np.nanmin(results.undecided) > 1 - 1e-9:
        return "No fight in this league ever ends, so nobody is ahead."
    if best["score"] - worst["score"] < 1e-6:
        return f"All {len(table):,} fighters are evenly matched, with a score of 50%."
    lows, highs = (table.get(end, table["score"]) for end in ("score_low", "score_high"))
    leaders = table["name"][highs >= lows.iloc[0] - _SAME]
    last = table["name"][lows <= highs.iloc[-1] + _SAME]
    top, bottom = words.percent(best["score"]), words.percent(worst["score"])
    if len(leaders) > 1 and "score_low" in table:
        return f"The lead is too close to call between {words.listed(leaders)}, with scores near {top}."
    lead = f"{best['name']} leads" if len(leaders) == 1 else f"{words.listed(leaders)} share the lead of"
    end = f"{worst['name']} comes last with" if len(last) == 1 else f"{words.listed(last)} share last place with"
    if len(last) > 1 and "score_low" in table:
        end = f"last place is too close to call between {words.listed(last)}, near"
    return f"{lead} the league of {len(table):,} with a score of {top}, and {end} {bottom}."


def _standings(book: Rulebook, fighters: Sequence[Character], results: Results) -> pd.DataFrame:
    """Best first. The index is each fighter's number in `results`."""
    score = np.full(len(fighters), np.nan)
    if len(fighters) > 1:
        score = settled(np.nanmean(results.score, axis=1), doubtful=(results.victory < 1).any(axis=1))
    names = [fighter.name for fighter in fighters]
    table = pd.DataFrame({"name": names, "rating": ratings(results.score), "score": score})
    table["points"] = np.array([pricing.price_of(book, fighter) for fighter in fighters], float)
    table = table.iloc[np.lexsort((-table["rating"].round(4), -table["score"].round(9)))]
    _price(table)
    if (noise := np.nan_to_num(half_width(results.estimates))).any():
        # A pair's score moves with both sides' victories, and different pairs are simulated apart.
        half = np.linalg.norm((noise + noise.T) / 2, axis=1)[table.index] / (len(fighters) - 1)
        table["score_low"], table["score_high"] = (table["score"] - half).clip(0), (table["score"] + half).clip(0, 1)
    return declared(table, ["score"], decimals={"rating": 0, "points": 1, "fair_points": 1})


def _matrix(standings: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Every pair, both ways round, in the order of the standings."""
    rank_a, rank_b = np.nonzero(~np.eye(len(standings), dtype=bool))
    names, numbers = standings["name"].to_numpy(object), standings.index.to_numpy()
    a, b = numbers[rank_a], numbers[rank_b]
    table = pd.DataFrame(
        {
            "a": names[rank_a],
            "b": names[rank_b],
            "a_victory": results.victory[a, b],
            "b_victory": results.victory[b, a],
            "undecided": results.undecided[a, b],
        }
    )
    if "score_low" in standings:
        _, low, high = results.estimates
        table["a_victory_low"], table["a_victory_high"] = low[a, b], high[a, b]
    return declared(table, VERDICT)


def _pricing_notes(standings: pd.DataFrame, dominated: pd.DataFrame) -> list[str]:
    notes = []
    for label, heading in (("bargain", "Bargains"), ("overpriced", "Overpriced")):
        mispriced = standings[standings["price"] == label]
        rows = largest_first(mispriced, mispriced["fair_points"] - mispriced["points"]).to_dict("records")
        if rows:
            told = words.listed(f"{row['name']} ({row['points']:g}, worth {row['fair_points']:.0f})" for row in rows)
            notes.append(f"{heading} at the going rate, which compares only this league's fighters: {told}.")
    if len(dominated):
        notes.append(f"Both dearer and worse than another: {words.listed(dominated['name'])}.")
    return notes


def topics(book: Rulebook) -> set[str]:
    """A league rests on the prices of stats only if it works out somebody's price."""
    return {PRICES} if any(pricing.computed_price(book, fighter) for fighter in entrants(book)) else set()


def league(book: Rulebook, runner: Runner, fallback: Fallback | None = None) -> Answer:
    fighters, fallback = entrants(book), fallback or Fallback()
    results = meet(book, fighters, runner, fallback)
    standings = _standings(book, fighters, results)
    dominated = _dominated(standings)
    cycle_count, clearest_cycles = cycles([fighter.name for fighter in fighters], results)

    on_prices = [*_pricing_notes(standings, dominated), *pricing.price_notes(book, fighters)]
    notes = list(on_prices)
    if cycle_count:
        notes.append(f"{words.count(cycle_count, 'rock-paper-scissors cycle')}.")
    elif len(fighters) > 2:
        notes.append("No rock-paper-scissors cycles.")
    if not book.game.even_handed(book.terms):
        notes.append("Each pair met twice, changing sides.")
    tables = {"matrix": _matrix(standings, results), "cycles": clearest_cycles, "dominated": dominated}
    answer = Answer.of("league", standings, _verdict(standings, results), notes, tables, pricing=on_prices)
    return answer.with_method(fallback)
