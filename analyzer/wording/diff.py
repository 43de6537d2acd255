"""What a change of config does, in sentences and tables."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.mechanics.protocol import FAIR
from analyzer.questions.claims import Judgement
from analyzer.questions.diff import ClaimChange, Diff, Moves
from analyzer.questions.edits import Edit
from analyzer.questions.uncarried import Uncarried
from analyzer.wording import claims
from analyzer.wording.answer import Answer, largest_first
from analyzer.wording.formats import SIDE_LETTERS, UNUSED, declared
from analyzer.wording.verdict import Verdict

_MOST_TOLD = 20
_TYPES = {
    **dict.fromkeys(("game", "situation", "a", "b"), str),
    **dict.fromkeys(("old", "new", "change"), float),
    "flips": bool,
    "favourite": str,
    **dict.fromkeys(("b_change", "change_low", "change_high"), float),
}
"""The columns of the main table, which has them even when it has no rows."""


def _largest_move(moves: Sequence[Moves]) -> str:
    """Return a phrase on the matchup that moved most. Of several, it is the one that the table has first."""
    sizes = [np.abs(one.change.value).round(12) for one in moves]
    which = int(np.argmax([size.max() for size in sizes]))
    top, row = moves[which], sizes[which].argmax()
    where = "" if top.situation == FAIR else f" in the situation {top.situation}"
    return f"{top.a[row]} against {top.b[row]}{where} ({words.percent(top.old[row])} to {words.percent(top.new[row])})"


def _on_favourites(moves: Sequence[Moves]) -> str:
    new = sum(np.count_nonzero(one.flips & (one.favourite != 0)) for one in moves)
    even = sum(np.count_nonzero(one.flips & (one.favourite == 0)) for one in moves)
    told = f"{new:,} have a new favourite" if new > 1 else f"{new or 'none'} has a new favourite"
    return f"{told}, and {even:,} became even" if even else told


def _on_matchups(diff: Diff) -> Iterator[str]:
    uncompared = [f"the {game}" for game, pairs in diff.matchups_compared.items() if not pairs]
    reason = "as no two fighters are in both the old league and the new"
    if len(uncompared) == len(diff.matchups_compared):
        yield f"No matchup was compared, {reason}"
        return
    if diff.moves:
        moved = words.count(sum(one.a.size for one in diff.moves), "matchup")
        yield f"{moved} moved, most of all {_largest_move(diff.moves)}"
        yield _on_favourites(diff.moves)
    else:
        which = "that was compared" if uncompared else "of the league"
        yield f"No matchup {which} moved{' by more than the noise' if diff.matchups_simulated else ''}"
    if uncompared:
        yield f"none of {words.listed(uncompared)} was compared, {reason}"


def verdict(diff: Diff) -> Verdict:
    clauses = list(_on_matchups(diff))
    if flipped := sum(change.flips for change in diff.claims):
        clauses.append(f"{words.count(flipped, 'claim')} flipped")
    if diff.transfers:
        clauses.append(f"{words.count(len(diff.transfers), 'fighter')} came or went")
    if changed := [one.gear for one in diff.uncarried if not math.isnan(one.change)]:
        clauses.append(f"nobody in the league uses {words.listed(changed, 3)}, whose odds did change")
    return Verdict("; ".join(clauses) + ".")


def baseline_verdict(diff: Diff) -> Verdict:
    """Return the verdict for a report, where the old config is called the baseline."""
    among = ", among made-up fighters" if diff.made_up and len(diff.made_up) == len(diff.matchups_compared) else ""
    return Verdict(f"Against the baseline{among}: {verdict(diff)}")


def _edit(edit: Edit) -> str:
    if edit.status == "changed":
        return f"{edit.path} from {edit.old} to {edit.new}"
    fields = edit.old or edit.new
    return f"{edit.path} {edit.status} ({fields})" if fields else f"{edit.path} {edit.status}"


def _edits_note(edits: Sequence[Edit]) -> str:
    if not edits:
        return "No rule, gear, fighter or claim was edited."
    told = [_edit(edit) for edit in edits[:_MOST_TOLD]]
    if len(edits) > len(told):
        told.append(f"and {len(edits) - len(told):,} more, in the table of edits")
    return f"Edits: {'; '.join(told)}."


def _flip_note(now: Judgement) -> str:
    if now.holds:
        return f"Now holds: {now.claim.name}."
    worst_case = f" The worst case is {claims.worst_case(now)}." if now.worst_case else ""
    return f"Now fails: {now.claim.name}.{worst_case}"


def _uncarried_note(gear: Uncarried) -> str:
    opening = f"No fighter who was compared uses {gear.gear}"
    if math.isnan(gear.new):
        return f"{opening}, so its effect is not measured."
    was = "" if math.isnan(gear.old) else f", where he scored {words.percent(gear.old)}"
    return f"{opening}. Against them, an average fighter with it scores {words.percent(gear.new)}{was}."


def _notes(diff: Diff) -> Iterator[str]:
    for status in ("added", "removed"):
        if names := [transfer.name for transfer in diff.transfers if transfer.status == status]:
            yield f"{status.capitalize()}: {words.listed(names, _MOST_TOLD)}."
    yield _edits_note(diff.edits)
    for gear in diff.uncarried[:_MOST_TOLD]:
        yield _uncarried_note(gear)
    for change in diff.claims:
        if change.flips:
            yield _flip_note(change.latest)
    if diff.made_up:
        games = words.listed(f"the {game}" for game in diff.made_up)
        yield f"You have no fighters of your own in {games}, so some were made up to try its stats and kit."
    if diff.matchups_simulated:
        yield "A simulated matchup counts as moved only if the interval of its change leaves out 0."


def _table_of(moves: Moves) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "game": moves.game,
            "situation": moves.situation,
            "a": moves.a,
            "b": moves.b,
            "old": moves.old,
            "new": moves.new,
            "change": moves.change.value,
            "flips": moves.flips,
            "favourite": pd.Series(moves.favourite).map(SIDE_LETTERS),
            "b_change": moves.b_change,
            "change_low": moves.change.low,
            "change_high": moves.change.high,
        }
    )


def _matchups_table(diff: Diff) -> pd.DataFrame:
    tables = [_table_of(moves) for moves in diff.moves] or [pd.DataFrame(columns=list(_TYPES))]
    table = pd.concat(tables).astype(_TYPES)
    if not diff.matchups_simulated:
        table = table.drop(columns=["change_low", "change_high"])
    table = declared(largest_first(table, table["change"].round(12)), ["old", "new"], changes=["change", "b_change"])
    if (table["situation"] == FAIR).all():
        table.attrs[UNUSED] = ["situation"]
    return table


def _claim_row(change: ClaimChange) -> dict[str, object]:
    row: dict[str, object] = {"name": change.latest.claim.name, "column": change.latest.column, "flips": change.flips}
    row["new_worst_case"] = claims.worst_case(change.new) if change.new else ""
    for when, judgement in (("old", change.old), ("new", change.new)):
        if judgement is not None:
            row[f"{when}_value"], row[f"{when}_holds"] = judgement.value, judgement.holds
            row[f"{when}_value_low"], row[f"{when}_value_high"] = judgement.low, judgement.high
    return row


def _claims_table(diff: Diff) -> pd.DataFrame:
    types: dict[str, type | str] = {"name": str, "column": str}
    for when in ("old", "new"):
        types |= {f"{when}_value": float, f"{when}_holds": "boolean"}
    types |= {"flips": bool, "new_worst_case": str}
    if diff.simulated:
        types |= dict.fromkeys(("old_value_low", "old_value_high", "new_value_low", "new_value_high"), float)
    table = pd.DataFrame([_claim_row(change) for change in diff.claims], columns=list(types)).astype(types)
    means = [change.latest.column for change in diff.claims if change.latest.mean]
    return declared(table, claimed=["old_value", "new_value"], means=means)


def claims_in_words(diff: Diff) -> pd.DataFrame:
    def standing(judgement: Judgement | None) -> str:
        if judgement is None:
            return "not claimed"
        return f"{claims.value_of(judgement)}, {'holds' if judgement.holds else 'fails'}"

    rows = [(change.latest.claim.name, standing(change.old), standing(change.new)) for change in diff.claims]
    return pd.DataFrame(rows, columns=["Claim", "Before", "Now"])


def favourites_in_words(matchups: pd.DataFrame) -> pd.Series:
    """Return for each row of the main table who the favourite has become, or nothing if he is the same."""
    favourite = matchups["a"].where(matchups["favourite"] == "A", matchups["b"])
    return favourite.where(matchups["favourite"] != "", "nobody").where(matchups["flips"], "")


def answer(diff: Diff) -> Answer:
    uncarried = pd.DataFrame(diff.uncarried, columns=list(Uncarried._fields))
    tables = {
        "claims": _claims_table(diff),
        "fighters": pd.DataFrame(diff.transfers, columns=["game", "name", "status"]),
        "edits": pd.DataFrame(diff.edits, columns=["path", "status", "old", "new"]),
        "uncarried": declared(uncarried, ["old", "new"], changes=["change"]),
    }
    return Answer.of("diff", _matchups_table(diff), verdict(diff), list(_notes(diff)), tables)
