"""How big a gang fight is, and the limits on that."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import groupby

import numpy as np

from analyzer import budget
from analyzer.errors import InputError, TooBig
from analyzer.games.gang import rules
from analyzer.games.gang.sides import Fight, Side, gang_rules
from analyzer.games.gang.table import OutcomeTable
from analyzer.markov.graph import Numbering
from analyzer.model.matchups import A, B

MOST_PAIRINGS = 2_000_000
"""Of two statuses in one moment."""
MOST_CASES = 120_000_000
"""The solver's budget for one fight."""
POSITION_STEPS = 100
"""What listing a position costs, apart from the ways in which its round can go."""
_COUNTLESS = 1e15


def limit(fight: Fight) -> AbstractContextManager[None]:
    """Return the budget within which a fight must be solved."""
    return budget.limit(MOST_CASES, TooBig(f"{fight.a.size:,} against {fight.b.size:,} have too many positions"))


def _count_lines(gang: Side, conditions: Sequence[int], *, shuffled: bool) -> float:
    """Count the lines that a gang can come to, if one of each kind who stands can be in so many conditions."""
    by_length = np.ones(1)
    for kind, run in groupby(gang.line):
        size = len(list(run))
        longer = np.zeros(by_length.size + size)
        placings = np.ones(by_length.size)  # By the number of others: the ways to place this run's men among them.
        ways_to_stand = 1.0
        for standing in range(size + 1):
            longer[standing : standing + by_length.size] += by_length * placings * ways_to_stand
            ways_to_stand = min(ways_to_stand * conditions[kind], _COUNTLESS)
            if shuffled:
                others = np.arange(by_length.size)
                placings = np.minimum(placings * (1 + others / (standing + 1)), _COUNTLESS)
        by_length = np.minimum(longer, _COUNTLESS)
    return float(by_length.sum())


def _require_positions(fight: Fight, conditions: Sequence[Sequence[int]]) -> float:
    """Count the pairs of lines, and stop if merely listing them would not fit the budget."""
    shuffled = gang_rules(fight.terms).order == "random"
    a_lines = _count_lines(fight.a, conditions[A], shuffled=shuffled)
    b_lines = _count_lines(fight.b, conditions[B], shuffled=shuffled)
    budget.require(a_lines * b_lines * POSITION_STEPS * budget.PYTHON_STEP)
    return a_lines * b_lines


def refuse_too_many_line_ups(fight: Fight) -> None:
    """Refuse to solve a fight that has too many positions even before wounds and states are told apart."""
    with limit(fight):
        _require_positions(fight, [[1] * len(gang.kinds) for gang in fight.sides])


def _conditions(table: OutcomeTable, side: int, changes: dict[int, set[tuple[int, int]]]) -> list[int]:
    """Count, for each kind, the pairs of a status and wounds that one who stands can have."""
    men = Numbering(enumerate(table.starts[side][:, 0].tolist()))
    for status, wounds in men.states:
        men.of((following, wounds - lost) for following, lost in changes[status] if lost < wounds)
    by_kind = Counter(table.kind(side, status) for status, _ in men)
    return [by_kind[kind] for kind in range(len(table.starts[side]))]


def count_positions(fight: Fight, table: OutcomeTable) -> float:
    """Fill the table, and return the most positions that the fight can have. Some of them may never be reached."""
    refuse_too_many_line_ups(fight)
    moments = sorted({table.exchange.simplest(now) for now in rules.moments(fight)}, key=repr)
    rows = table.every_row(moments)
    conditions = []
    for side in (A, B):
        changes: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for statuses, outcomes in rows:
            changes[statuses[side]].update((outcome.statuses[side], outcome.lost[side]) for outcome in outcomes)
        conditions.append(_conditions(table, side, changes))
    return _require_positions(fight, conditions)


def refuse_too_many_kinds(fight: Fight) -> None:
    places = {(now.many, now.wave) for now in rules.moments(fight) if now.wave or now.many is None}
    if (needed := len(fight.a.kinds) * len(fight.b.kinds) * len(places)) > MOST_PAIRINGS:
        raise InputError(
            f"these gangs' {len(fight.a.kinds):,} and {len(fight.b.kinds):,} kinds of fighter can meet in {needed:,} "
            f"ways, and the limit is {MOST_PAIRINGS:,}; use fewer different fighters, or lower gang.most_attackers"
        )
