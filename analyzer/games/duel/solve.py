"""Exact odds for a batch of duels, solved as arrays."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from analyzer.dice.arrays import Wholes, grouped
from analyzer.dice.pool import Chances
from analyzer.errors import TooBig
from analyzer.games.duel.rules import Fight, start_of
from analyzer.games.duel.states import Explored, Means, explore
from analyzer.games.length import most_exchanges
from analyzer.markov.chain import Visits
from analyzer.markov.graph import Index
from analyzer.mechanics.protocol import Exchange, Mechanic, first_round
from analyzer.model.columns import LONGEST_TABLE, RAREST_ROUND, Histograms
from analyzer.model.matchups import A, AnyBatch, B

CELLS_AT_ONCE = 400_000
"""Pairs of wounds, times duels. It bounds the memory."""


def _groups(exchange: Exchange, batch: AnyBatch) -> Iterator[tuple[Index, Wholes]]:
    """Yield the duels that can be solved together, and the state that they start in.

    Within a family the highest states come first, since a fight from those passes through most of the lower ones.
    """
    a_starts, b_starts = exchange.starts(A), exchange.starts(B)
    must_agree = [column.take(batch.a) for column in a_starts.T] + [column.take(batch.b) for column in b_starts.T]
    for duels in reversed(grouped([*exchange.families(batch.a, batch.b), *must_agree], len(batch)).members()):
        start = start_of(exchange, a_starts[batch.a[duels[0]]], b_starts[batch.b[duels[0]]])
        wound_pairs = int((start[A] + 1) * (start[B] + 1))
        left = duels
        while left.size:
            at_once = min(max(CELLS_AT_ONCE // wound_pairs, 1), exchange.pairs_at_once())
            yield left[:at_once], start
            left = left[at_once:]


def followed(exchange: Exchange, a: Index, b: Index, start: Wholes, means: Means = "none") -> tuple[Explored, Visits]:
    """Return the chain of some duels, and the visits to its states. Steps are counted unless `means` is none."""
    found = explore(exchange, a, b, start, means)
    visits = found.chain.follow(most_exchanges(exchange.terms), timed=means != "none")
    for fault, chances in found.faults.items():
        exchange.refuse(fault, a, b, (visits.mean * chances).sum(0))
    return found, visits


def endings(found: Explored) -> Chances:
    """Return three rows, by state: 1 where the fight has ended in A's victory, in B's, and with both out."""
    a_stands, b_stands = found.wounds.T > 0
    return np.array([a_stands & ~b_stands, b_stands & ~a_stands, ~a_stands & ~b_stands], float)


def _mean(total: Chances, chance: Chances) -> Chances:
    """Return the mean among the fights that have this chance, or NaN if there are none."""
    return total / np.where(chance > 0, chance, np.nan)


def _opening_columns(found: Explored, start: Wholes) -> dict[str, Chances]:
    opening = found.opening
    columns = {name: means[0] for name, means in opening.means.items()}
    for side, foe in (("a", B), ("b", A)):
        down = np.minimum(start[foe] - opening.after[:, foe], start[foe])
        weights = np.array([down > 0, down == start[foe], down], float)
        columns[f"{side}_wound"], columns[f"{side}_ko"], columns[f"{side}_damage"] = weights @ opening.chance
    return columns


def _columns(exchange: Exchange, a: Index, b: Index, start: Wholes, *, verdict_only: bool) -> dict[str, Chances]:
    found, visits = followed(exchange, a, b, start, "none" if verdict_only else "opening")
    ends = endings(found)
    a_victory, b_victory, both_fall = ends @ visits.mean
    columns = {"a_victory": a_victory, "b_victory": b_victory, "undecided": visits.unfinished + both_fall}
    if verdict_only:
        return columns
    a_left, b_left = (ends[:2] * found.wounds.T) @ visits.mean
    exchanges = _mean(ends.sum(0) @ visits.steps, a_victory + b_victory + both_fall)
    columns |= {"both_fall": both_fall, "rounds": exchanges + (first_round(exchange.terms.start) - 1)}
    columns |= {"a_left": _mean(a_left, a_victory), "b_left": _mean(b_left, b_victory)}
    return columns | _opening_columns(found, start)


def solve(mechanic: Mechanic, batch: AnyBatch, names: list[str], *, verdict_only: bool) -> Chances:
    """Return a row for each duel, with the columns of these names."""
    exchange = mechanic.exchange(batch.terms, batch.sides)
    table = np.full((len(names), len(batch)), np.nan)
    for duels, start in _groups(exchange, batch):
        found = _columns(exchange, batch.a[duels], batch.b[duels], start, verdict_only=verdict_only)
        places = duels if duels.size < len(batch) else slice(None)  # A slice is far quicker.
        for row, name in zip(table, names, strict=True):
            if name in found:
                row[places] = found[name]
    return table.T


def histograms(fight: Fight) -> Histograms:
    found, visits = followed(fight.exchange, np.array([A]), np.array([B]), fight.start)
    ends, chances, opening_round = endings(found), visits.mean[:, 0], fight.schedule.first_round
    most_steps = most_exchanges(fight.exchange.terms) or LONGEST_TABLE + 1 - opening_round
    nearly_all = ends.sum(0) @ chances - RAREST_ROUND
    by_step = found.chain.endings_by_step(ends, most_steps, nearly_all)
    a_rounds, b_rounds, both_rounds = np.pad(by_step, ((0, 0), (opening_round, 0)))
    tables = {"a_rounds": a_rounds, "b_rounds": b_rounds, "both_rounds": both_rounds}
    for side, name in enumerate("ab"):
        wounds_left = found.wounds[:, side].astype(np.intp)
        tables[f"{name}_left"] = np.bincount(wounds_left, ends[side] * chances).astype(float)
    return tables


@lru_cache(maxsize=4)
def _stalemates(exchange: Exchange, start: tuple[int, ...], place: int) -> frozenset[tuple[int, ...]]:
    try:
        found = explore(exchange, np.array([A]), np.array([B]), np.array(start))
    except TooBig:
        return frozenset()
    stuck = set()
    for state in np.flatnonzero(~found.chain.can_end):
        own_place, *rest = found.rests[found.rest[state]]
        if own_place == place:
            stuck.add((*found.wounds[state].tolist(), *rest))
    return frozenset(stuck)


def stalemates(fight: Fight) -> frozenset[tuple[int, ...]]:
    """Return the states from which, after round 2, the fight is known never to end."""
    if fight.schedule.moments[-1].rounds_left:  # No two of its rounds are alike, and the limit ends it.
        return frozenset()
    return _stalemates(fight.exchange, tuple(fight.start.tolist()), len(fight.schedule.moments) - 1)
