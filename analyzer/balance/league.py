"""The league: ratings, cycles, and who is worth his price."""

import heapq

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.balance.meetings import Results, entrants, favourite, meet
from analyzer.balance.ratings import ratings
from analyzer.settings.rulebook import Rulebook
from analyzer.study.answer import Answer, largest_first
from analyzer.study.runner import Runner

_MOST_CYCLES = 50
_MISPRICED = 0.1
"""A fair price this share of the average price above or below the real one is worth a mention."""


def cycles(names: list[str], results: Results) -> tuple[int, pd.DataFrame]:
    """How many threes there are in which each is the favourite against the next, and the clearest of them."""
    lead = np.nan_to_num(results.victory - results.victory.T)
    beats = favourite(results.victory, results.victory.T) > 0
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
    return total, pd.DataFrame(table, columns=["first", "second", "third", "weakest_lead"])


def _dominated(table: pd.DataFrame) -> pd.DataFrame:
    """Each fighter with the best of those who are both cheaper and better. `table` is sorted, best score first."""
    names, points, scores = (table[column].to_numpy() for column in ("name", "points", "score"))
    rows = []
    for name, price, score in zip(names, points, scores, strict=True):
        if (others := np.flatnonzero((points < price) & (scores > score + 1e-9))).size:
            other = others[scores[others].argmax()]
            rows.append((name, price, score, names[other], points[other], scores[other]))
    return pd.DataFrame(rows, columns=["name", "points", "score", "other", "other_points", "other_score"])


def _price(table: pd.DataFrame) -> None:
    """Fair points follow the rating on a straight line, with the mean and the spread of the real prices.

    A regression would not do: where prices say little about strength, it calls every cheap fighter a bargain.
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
    return (
        f"{best['name']} leads the league of {len(table):,} with a score of {words.percent(best['score'])}, "
        f"and {worst['name']} comes last with {words.percent(worst['score'])}."
    )


def league(book: Rulebook, runner: Runner) -> Answer:
    fighters = entrants(book)
    results = meet(book, fighters, runner)
    names = [fighter.name for fighter in fighters]
    score = np.nanmean(results.score, axis=1) if len(names) > 1 else np.nan
    table = pd.DataFrame({"name": names, "rating": ratings(results.score), "score": score})
    table["points"] = np.array([fighter.fields.get("points") for fighter in fighters], float)
    table = table.iloc[np.lexsort((-table["rating"].round(4), -table["score"].round(9)))]
    _price(table)

    order = table.index.to_numpy()
    a, b = (order[side] for side in np.nonzero(~np.eye(len(names), dtype=bool)))
    chances = {
        "a_victory": results.victory[a, b],
        "b_victory": results.victory[b, a],
        "undecided": results.undecided[a, b],
    }
    matrix = pd.DataFrame({"a": np.array(names, object)[a], "b": np.array(names, object)[b], **chances})
    count, rings = cycles(names, results)
    dominated = _dominated(table)

    def priced(label: str) -> str:
        some = table[table["price"] == label]
        some = largest_first(some, some["fair_points"] - some["points"])
        return words.listed(
            f"{row['name']} ({row['points']:g}, worth {row['fair_points']:.0f})" for _, row in some.iterrows()
        )

    bargains, overpriced = priced("bargain"), priced("overpriced")
    pricing = [
        f"Bargains: {bargains}." * bool(bargains),
        f"Overpriced: {overpriced}." * bool(overpriced),
        f"Both dearer and worse than another: {words.listed(dominated['name'])}." * bool(len(dominated)),
    ]
    ring = f"{words.count(count, 'rock-paper-scissors cycle')}." if count else "No rock-paper-scissors cycles."
    sides = "Each pair met twice, changing sides." * (not book.game.even_handed(book.terms))
    tables = {"matrix": matrix, "cycles": rings, "dominated": dominated}
    notes = [*pricing, ring * (len(names) > 2), sides]
    return Answer.of("league", table, _verdict(table, results), notes, tables, pricing=list(filter(None, pricing)))
