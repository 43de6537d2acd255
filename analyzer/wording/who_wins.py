"""Who wins a matchup, in one sentence."""

from analyzer import words
from analyzer.questions.odds import Row
from analyzer.study.finding import LEAD
from analyzer.wording.verdict import Verdict

_WORTH_TELLING = 0.0005
"""A smaller share of undecided fights goes without saying."""


def _share(row: Row, column: str) -> str:
    if row["method"] == "exact":
        return words.percent(row[column])
    low, high = row[f"{column}_low"], row[f"{column}_high"]
    decimals = min(words.decimals_for(100 * (high - low) / 2), 1)
    return words.estimated_percent(row[column], low, high, decimals)


def _could_be_even(row: Row) -> bool:
    """Return whether a simulation's intervals for the two victories overlap."""
    if row["method"] == "exact":
        return False
    return bool(max(row["a_victory_low"], row["b_victory_low"]) <= min(row["a_victory_high"], row["b_victory_high"]))


def _without_a_winner(row: Row) -> str:
    """Return the end of the sentence, on the fights in which both fall and those that are left undecided."""
    both_fall = row.get("both_fall", 0)
    if both_fall < _WORTH_TELLING:
        return f"; {_share(row, 'undecided')} are undecided" if row["undecided"] >= _WORTH_TELLING else ""
    told = f"; in {_share(row, 'both_fall')} both fall"
    both_standing = row["undecided"] - both_fall
    if both_standing >= _WORTH_TELLING:
        told += f", and {words.percent(both_standing)} are undecided with both standing"
    return told


def who_wins(row: Row) -> Verdict:
    a, b, rest = _share(row, "a_victory"), _share(row, "b_victory"), _without_a_winner(row)
    lead, is_exact = row["a_victory"] - row["b_victory"], row["method"] == "exact"
    if not row["a_victory"] and not row["b_victory"]:
        if row.get("both_fall"):
            return Verdict(f"Nobody {'wins' if is_exact else 'won any fight'}{rest}.")
        return Verdict("Nobody wins: the fight is never decided." if is_exact else "Nobody won any fight.")
    if abs(lead) <= LEAD or _could_be_even(row):
        call = "It is an even fight" if abs(lead) <= LEAD else "These trials show no favourite"
        return Verdict(f"{call}: A wins {a} of the fights and B {b}{rest}.")
    if lead > 0:
        return Verdict(f"{row['a']} (A) is the favourite, and wins {a} of the fights to B's {b}{rest}.")
    return Verdict(f"{row['b']} (B) is the favourite, and wins {b} of the fights to A's {a}{rest}.")
