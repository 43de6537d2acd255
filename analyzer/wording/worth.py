"""How much of a stat makes A even with B, in sentences and tables."""

from collections.abc import Iterator, Sequence

import pandas as pd

from analyzer.games.teams import COPIES
from analyzer.model.columns import VERDICT
from analyzer.questions.worth import Amount, NobodyWins, Worth
from analyzer.wording.answer import Answer
from analyzer.wording.formats import declared
from analyzer.wording.no_winner import nobody_wins_as
from analyzer.wording.verdict import Verdict

_SAME = 0.005
"""Amounts that are nearer than this read the same."""


def why_not(amount: Amount, label: str) -> str:
    """Return why a matchup has no answer, as a clause. It is empty if there is an answer."""
    obstacle = amount.obstacle
    if obstacle is None:
        return ""
    if isinstance(obstacle, NobodyWins):
        reason = nobody_wins_as(obstacle.reason)
        return reason if obstacle.value == amount.start else f"at {label} {obstacle.value} {reason}"
    which = "no amount" if obstacle.tried_all else "no amount that was tried"
    return f"{which} is enough: A is still {'ahead' if amount.a_leads else 'behind'} at {label} {obstacle.value}"


def more_or_less(change: float, label: str) -> str:
    """Return a change of a stat, as in "1.50 less To hit"."""
    return f"{abs(change):.2f} {'less' if change < 0 else 'more'} {label}"


def _no_answer(worth: Worth) -> str:
    first = worth.amounts[0]
    where = " in the first case," if len({why_not(amount, worth.label) for amount in worth.amounts}) > 1 else ""
    reason = why_not(first, worth.label)
    if not where and isinstance(first.obstacle, NobodyWins) and first.obstacle.value == first.start:
        return f"Nobody wins between {worth.a} and {worth.b}, so there is no lead to make up: {reason}"
    return f"No change of {worth.label} was found that makes {worth.a} even with {worth.b}:{where} {reason}"


def _in_copies(worth: Worth, start: int, low: float, high: float) -> str:
    """Say how many of A's gang it takes, and how that comes from the table's amounts, which are what he must add."""
    totals = " to ".join(dict.fromkeys(f"{start + change:.2f}" for change in (low, high)))
    changes = " to ".join(dict.fromkeys(f"{change:+.2f}" for change in (low, high)))
    return f"{worth.b} is worth {totals} times {worth.a}. That is {changes} on A's count of {start}"


def _answered(worth: Worth, known: Sequence[Amount]) -> str:
    """Say what the matchups that have an answer need."""
    a, b, label = worth.a, worth.b, worth.label
    low, high = min(amount.change for amount in known), max(amount.change for amount in known)
    starts = {amount.start for amount in worth.amounts}
    if low == high == 0:
        return f"{a} is already even with {b}"
    if worth.stat == COPIES and len(starts) == 1:
        return _in_copies(worth, min(starts), low, high)
    if high - low >= _SAME or len({amount.a_leads for amount in known}) > 1:
        return f"To be even with {b}, {a} needs from {low:+.2f} to {high:+.2f} {label}"
    if all(abs(amount.change) <= amount.noise for amount in known):
        return f"{a} is too close to even with {b} to call"
    if not known[0].a_leads:
        return f"{a} needs {more_or_less(low, label)} to be even with {b}"
    spare = f"give up {-low:.2f} {label}" if low < 0 else f"have {more_or_less(low, label)}"
    return f"{a} is ahead, and could {spare} and still be even with {b}"


def verdict(worth: Worth) -> Verdict:
    known = [amount for amount in worth.amounts if amount.obstacle is None]
    if not known:
        return Verdict(f"{_no_answer(worth)}.")
    told = _answered(worth, known)
    if len(known) < len(worth.amounts):
        told += f", in the {len(known):,} of {len(worth.amounts):,} cases that have an answer"
    return Verdict(f"{told}.")


def _notes(worth: Worth) -> Iterator[str]:
    if worth.members_differ:
        yield f"Every member's {worth.label} changes by the same amount, and the tables follow the lowest."
    if any(amount.less_helps for amount in worth.amounts):
        yield f"Under these rules A can be the better for less {worth.label}."


def _main_table(worth: Worth) -> pd.DataFrame:
    amounts = worth.amounts
    table = pd.DataFrame(
        {
            **worth.varied,
            "worth": [amount.change for amount in amounts],
            "why": [why_not(amount, worth.label) for amount in amounts],
            "field": worth.stat,
            "from": [amount.start for amount in amounts],
            "even_at": [amount.start + amount.change for amount in amounts],
        }
    )
    if worth.simulated:
        table["worth_low"] = [amount.change - amount.noise for amount in amounts]
        table["worth_high"] = [amount.change + amount.noise for amount in amounts]
    return declared(table, decimals={"worth": 2, "even_at": 2}, labels=worth.varied_labels)


def answer(worth: Worth) -> Answer:
    rows = [(value, trial.a_victory, trial.b_victory, trial.undecided) for value, trial in worth.trials.items()]
    tried = declared(pd.DataFrame(rows, columns=[worth.stat, *VERDICT]), VERDICT)
    return Answer.of(
        "worth",
        _main_table(worth),
        verdict(worth),
        list(_notes(worth)),
        {"tried": tried},
        label=worth.label,
        varied=list(worth.varied),
        a=worth.a,
        b=worth.b,
    )
