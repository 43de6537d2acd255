"""Who wins a matchup, in one sentence."""

from collections.abc import Mapping
from typing import Any

from analyzer import words
from analyzer.study.finding import LEAD

_WORTH_TELLING = 0.0005
"""A smaller share of undecided fights goes without saying."""


def _share(row: Mapping[str, Any], name: str) -> str:
    if row["method"] == "exact":
        return words.percent(row[name])
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return words.estimated_percent(row[name], low, high, min(words.decimals_for((high - low) * 50), 1))


def _could_be_even(row: Mapping[str, Any]) -> bool:
    """Whether a simulation's intervals for the two victories overlap."""
    if row["method"] == "exact":
        return False
    return bool(max(row["a_victory_low"], row["b_victory_low"]) <= min(row["a_victory_high"], row["b_victory_high"]))


def _no_winner(row: Mapping[str, Any]) -> str:
    """Clauses on the fights in which both fall, and on those that are left undecided."""
    both_fall = row.get("both_fall", 0)
    if both_fall < _WORTH_TELLING:
        return f"; {_share(row, 'undecided')} are undecided" if row["undecided"] >= _WORTH_TELLING else ""
    others = row["undecided"] - both_fall
    unfinished = f", and {words.percent(others)} are undecided with both standing" if others >= _WORTH_TELLING else ""
    return f"; in {_share(row, 'both_fall')} both fall{unfinished}"


def who_wins(row: Mapping[str, Any]) -> str:
    shares = {side: _share(row, f"{side.lower()}_victory") for side in "AB"}
    undecided, both_fall = _no_winner(row), row.get("both_fall", 0)
    lead = row["a_victory"] - row["b_victory"]
    if not row["a_victory"] and not row["b_victory"]:
        if both_fall:
            return f"Nobody {'wins' if row['method'] == 'exact' else 'won any fight'}{undecided}."
        return "Nobody wins: the fight is never decided." if row["method"] == "exact" else "Nobody won any fight."
    if abs(lead) <= LEAD or _could_be_even(row):
        call = "It is an even fight" if abs(lead) <= LEAD else "These trials show no favourite"
        return f"{call}: A wins {shares['A']} of the fights and B {shares['B']}{undecided}."
    winner, loser = "AB" if lead > 0 else "BA"
    return (
        f"{row[winner.lower()]} ({winner}) is the favourite, and wins {shares[winner]} of the fights "
        f"to {loser}'s {shares[loser]}{undecided}."
    )
