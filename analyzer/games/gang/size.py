"""How big a gang fight is, judged before any work is done on it."""

import math
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.pool import Chances
from analyzer.errors import InputError, TooBig
from analyzer.games.gang import rules
from analyzer.games.gang.sides import Fight, Side, gang_rules
from analyzer.games.gang.table import OutcomeTable
from analyzer.markov.graph import Numbering
from analyzer.mechanics.protocol import Mechanic, Situation
from analyzer.model.matchups import A, AnyTerms, B

MOST_PAIRINGS = 2_000_000
"""Of two statuses in one situation."""
MOST_SECONDS = 8.0
"""The solver takes a fight whose estimate is no more than this. The estimate is the same on every machine."""
_COUNTLESS = 1e15
_STEP, _POSITION, _ELIMINATION = 9e-7, 1e-4, 1e-9
"""Rough seconds for one way in which a round can go, for one position, and for one product in solving a loop."""


class _Whole(NamedTuple):
    """A table that lists every row, and how much can happen in it."""

    table: OutcomeTable
    conditions: list[list[int]]
    """By side and kind: how many different things one who stands can be, by his status and his wounds."""
    states: list[int]
    """By side: the most statuses that one kind can have with the same wounds."""
    ways: int
    """The most outcomes of one exchange."""


def _whole_table(mechanic: Mechanic, terms: AnyTerms, kinds: Any, situations: frozenset[Situation]) -> _Whole | None:
    table = OutcomeTable(mechanic, terms, kinds)
    try:
        rows = table.every_row(sorted(set(map(table.exchange.simplest, situations)), key=repr))
    except TooBig:
        return None
    conditions, states = [], []
    for side in (A, B):
        changes: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for statuses, outcomes in rows:
            changes[statuses[side]].update((outcome.statuses[side], outcome.lost[side]) for outcome in outcomes)
        men = Numbering(enumerate(table.starts[side][:, 0].tolist()))
        for status, wounds in men.states:
            men.of((following, wounds - lost) for following, lost in changes[status] if lost < wounds)
        by_kind = Counter(table.kind(side, status) for status, _ in men)
        conditions.append([by_kind[kind] for kind in range(len(kinds[side]))])
        states.append(max(Counter((table.kind(side, status), wounds) for status, wounds in men).values()))
    return _Whole(table, conditions, states, max(len(outcomes) for _, outcomes in rows))


_kept_whole_table = lru_cache(maxsize=16)(_whole_table)


def _whole(mechanic: Mechanic, fight: Fight) -> _Whole | None:
    work_out = _kept_whole_table if fight.terms.repeatable else _whole_table
    return work_out(mechanic, fight.terms, (fight.a.kinds, fight.b.kinds), frozenset(rules.situations(fight)))


def _lines(side: Side, conditions: list[int], *, shuffled: bool) -> Chances:
    """Entry n is the most lines of n fighters that the gang can come to."""
    lines = np.ones(1)
    for kind, run in groupby(side.line):
        longer = np.zeros(lines.size + (size := len(list(run))))
        # The ways to place those of this run among each number of others.
        mixes, looks = np.ones(lines.size), 1.0
        for standing in range(size + 1):
            longer[standing : standing + lines.size] += lines * mixes * looks
            looks = min(looks * conditions[kind], _COUNTLESS)
            if shuffled:
                mixes = np.minimum(mixes * (1 + np.arange(lines.size) / (standing + 1)), _COUNTLESS)
        lines = np.minimum(longer, _COUNTLESS)
    return lines


@lru_cache(maxsize=4096)
def solving_seconds(mechanic: Mechanic, fight: Fight) -> float:
    """It errs on the high side, as it counts positions that the fight may never reach."""
    schedule, sides = gang_rules(fight.terms), (fight.a, fight.b)

    def lines_if_few(conditions: list[list[int]]) -> list[Chances] | None:
        a, b = (
            _lines(side, own, shuffled=schedule.order == "random") for side, own in zip(sides, conditions, strict=True)
        )
        return [a, b] if a.sum() * b.sum() * _POSITION <= MOST_SECONDS else None

    whole = lines_if_few([[1] * len(side.kinds) for side in sides]) and _whole(mechanic, fight)
    if not whole or not (lines := lines_if_few(whole.conditions)):
        return math.inf
    states, ways = whole.states, float(whole.ways)

    a, b = np.arange(1, lines[0].size)[:, None], np.arange(1, lines[1].size)
    many, few = np.maximum(a, b), np.minimum(a, b)
    a_up_to, b_up_to = np.cumsum(lines[0]), np.cumsum(lines[1])
    # Outcomes multiply from exchange to exchange, but those that leave the same lines are merged.
    exchanges, merged = np.zeros_like(few), np.where(a >= b, b_up_to[few], a_up_to[few])
    with np.errstate(over="ignore"):
        for size in rules.waves(many, few, schedule):
            exchanges = exchanges + size
            merged = merged * np.where(a >= b, a_up_to[size], b_up_to[size])
        steps = np.minimum(2 * ways**exchanges, merged * few * ways ** (exchanges / few) / 4)
        loops = float(states[0]) ** a * float(states[1]) ** b
        each = _POSITION + _STEP * steps + _ELIMINATION * loops**2
        return float(lines[0][1:] @ each @ lines[1][1:])


def refuse_too_many_kinds(fight: Fight) -> None:
    places = {(now.many, now.wave) for now in rules.situations(fight) if now.wave or now.many is None}
    if (needed := len(fight.a.kinds) * len(fight.b.kinds) * len(places)) > MOST_PAIRINGS:
        raise InputError(
            f"these gangs' {len(fight.a.kinds):,} and {len(fight.b.kinds):,} kinds of fighter can meet in {needed:,} "
            f"ways, and the limit is {MOST_PAIRINGS:,}; use fewer different fighters, or lower gang.most_attackers"
        )


def refuse_too_big_to_solve(mechanic: Mechanic, fight: Fight) -> None:
    if solving_seconds(mechanic, fight) > MOST_SECONDS:
        raise TooBig(f"{fight.a.size:,} against {fight.b.size:,} have too many positions")


def table_to_solve(mechanic: Mechanic, fight: Fight) -> OutcomeTable:
    refuse_too_big_to_solve(mechanic, fight)
    whole = _whole(mechanic, fight)
    assert whole
    return whole.table
