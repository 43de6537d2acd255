"""Exact odds for a batch of duels, solved as arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.arrays import cases
from analyzer.games.duel import race
from analyzer.games.duel.arming import DuelBatch, DuelMatchup
from analyzer.games.duel.chain import Chain, Step, explore
from analyzer.games.duel.columns import COLUMNS
from analyzer.games.duel.race import Ending, Start
from analyzer.games.duel.situations import A, B
from analyzer.games.duel.squads import Squad
from analyzer.model.columns import LONGEST_TABLE, RAREST_ROUND, Histograms

_CELLS_AT_ONCE = 200_000
"""Of one grid of wounds. It bounds the memory."""


def _groups(everyone: Squad, batch: DuelBatch) -> Iterator[tuple[Start, NDArray[np.intp]]]:
    """The duels that can be solved together: the same wounds and, where it matters, the same side shorter-armed."""
    wounds, reach = everyone.stat("wounds"), everyone.stat("reach")
    shorter = np.sign(reach[batch.a] - reach[batch.b]) if batch.terms.rules.crowding else 0
    kinds, kind_of = cases(wounds[batch.a], wounds[batch.b], shorter)
    groups = [np.arange(len(batch))]
    if len(kinds) > 1:
        groups = np.split(np.argsort(kind_of, kind="stable"), np.cumsum(np.bincount(kind_of))[:-1])
    for (a_wounds, b_wounds, _), duels in zip(kinds, groups, strict=True):
        size = _CELLS_AT_ONCE // ((a_wounds + 1) * (b_wounds + 1))
        for first in range(0, duels.size, size):
            some = duels[first : first + size]
            yield Start(a_wounds, b_wounds, some.size), some


def _opening_columns(step: Step, start: Start) -> dict[str, Any]:
    columns = {"draw": step.contest.draw}
    for number, side, foe_wounds in ((A, "a", start.b_wounds), (B, "b", start.a_wounds)):
        own = [branch for branch in step.branches if branch.winner == number]
        columns[f"{side}_win"] = step.contest.plain[number] + step.contest.critical[number]
        columns[f"{side}_crit"] = step.contest.critical[number] if step.lands_blows[number] else 0.0
        columns[f"{side}_wound"] = sum(branch.chance for branch in own if branch.wounds)
        columns[f"{side}_ko"] = sum(branch.chance for branch in own if branch.wounds >= foe_wounds)
    return columns


def _mean(total: Any, chance: Any) -> Any:
    return total / np.where(chance > 0, chance, np.nan)


def _fight_columns(ending: Ending) -> dict[str, Any]:
    a_victory, b_victory = ending.a_left.sum(0), ending.b_left.sum(0)
    return {
        "a_victory": a_victory,
        "b_victory": b_victory,
        "undecided": ending.undecided,
        "rounds": _mean(ending.rounds, a_victory + b_victory),
        "a_left": _mean(np.arange(len(ending.a_left)) @ ending.a_left, a_victory),
        "b_left": _mean(np.arange(len(ending.b_left)) @ ending.b_left, b_victory),
    }


def _ending(chain: Chain, start: Start, max_rounds: int | None) -> Ending:
    return race.to_the_end(chain, start) if max_rounds is None else race.up_to(max_rounds, chain, start)


def solve(batch: DuelBatch) -> NDArray[np.float64]:
    """Shape (duels, columns)."""
    everyone = Squad(batch.sides)
    table = np.empty((len(COLUMNS), len(batch)))
    for start, duels in _groups(everyone, batch):
        chain = explore(everyone.pick(batch.a[duels]), everyone.pick(batch.b[duels]), batch.terms)
        opening = next(iter(chain.values()))
        found = _opening_columns(opening, start) | _fight_columns(_ending(chain, start, batch.terms.max_rounds))
        for row, column in zip(table, COLUMNS, strict=True):
            row[duels] = found[column.name] if column.mean else np.minimum(found[column.name], 1)
    return table.T


def aftermath(matchup: DuelMatchup) -> Histograms:
    terms, a, b = matchup
    chain, start = explore(a, b, terms), Start(a.wounds, b.wounds, 1)
    ending = _ending(chain, start, terms.max_rounds)
    still_to_end = float(ending.a_left.sum() + ending.b_left.sum())
    last = terms.max_rounds or LONGEST_TABLE
    a_rounds, b_rounds = np.zeros((2, last + 1))
    for played in race.round_by_round(chain, start):
        a_rounds[played.number], b_rounds[played.number] = played.a_left.sum(), played.b_left.sum()
        still_to_end -= a_rounds[played.number] + b_rounds[played.number]
        if played.number == last or still_to_end < RAREST_ROUND:
            break
    return {
        "a_rounds": a_rounds[: played.number + 1],
        "b_rounds": b_rounds[: played.number + 1],
        "a_left": ending.a_left[:, 0],
        "b_left": ending.b_left[:, 0],
    }
