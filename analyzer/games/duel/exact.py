"""Exact odds for a batch of duels, solved as arrays."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.pool import Chances, lead, pool
from analyzer.games.duel.model import DuelRules
from analyzer.games.duel.rules import COLUMNS, DuelBatch, DuelMatchup, die, exchange, wound_chances

Numbers = NDArray[np.int64]
_STATES_AT_ONCE = 1_000_000


class _Round(NamedTuple):
    """The chances of one exchange, for each duel."""

    a_wound: Chances
    b_wound: Chances
    b_win: Chances


def _distinct(first: Numbers, second: Numbers) -> tuple[list[tuple[int, int]], NDArray[np.intp]]:
    """The distinct pairs, and which of them each duel has."""
    low, span = second.min(), np.ptp(second) + 1
    codes, which = np.unique(first * span + (second - low), return_inverse=True)
    return list(zip((codes // span).tolist(), (codes % span + low).tolist(), strict=True)), which


def _exchanges(pools_a: Numbers, pools_b: Numbers, advantages: Numbers, rules: DuelRules) -> Chances:
    """Shape (5, duels): A's plain win and critical, B's plain win and critical, and the draw.

    A pool is twice its dice, plus one for two weapons.
    """
    pairs, pair_of = _distinct(pools_a, pools_b)
    cases, case_of = _distinct(pair_of, advantages)
    hits = {code: pool(die(rules, two_weapons=bool(code % 2)), code // 2) for pair in pairs for code in pair}
    widest = max(chances.size for chances in hits.values())
    leads = np.arange(1 - widest, widest)
    outcomes = {}
    for advantage in {advantage for _, advantage in cases}:
        a_win, a_crit, b_win, b_crit = exchange(leads, advantage, rules)
        outcomes[advantage] = np.array([a_win & ~a_crit, a_crit, b_win & ~b_crit, b_crit, ~a_win & ~b_win], float)
    table = np.empty((len(cases), 5))
    previous = -1
    for case, (pair, advantage) in enumerate(cases):
        if pair != previous:
            first, second = (hits[code] for code in pairs[pair])
            weights, previous = lead(first, second), pair
            window = slice(widest - second.size, widest + first.size - 1)
        table[case] = outcomes[advantage][:, window] @ weights
    return table.T[:, case_of]


def _wounding(force: Numbers, victim_body: Numbers, rules: DuelRules) -> Chances:
    pairs, which = _distinct(force, victim_body)
    return np.array([wound_chances(*pair, rules) for pair in pairs]).T[:, which]


def _race(odds: _Round, standing: Chances, a_wounds: int, *, surprised: bool, limit: int | None) -> Chances:
    """Shape (4, duels): A's victory, B's victory, undecided, and exchanges summed over the fights that end.

    `standing[k, duel]` is the chance that B starts with k + 1 wounds left. With a limit, a step is one exchange.
    Without one, a step skips the exchanges that change nothing and adds their mean number to the clock.
    """
    duels = standing.shape[1]
    a_hit, b_hit, recover = odds
    pace = surprised_pace = np.ones(duels)
    endless = (a_hit + b_hit == 0).astype(float)
    if limit is None:
        pace, surprised_pace = a_hit + b_hit + endless, a_hit + recover + endless
    idle, surprised_idle = (np.maximum(1 - a_hit - other, 0) for other in (b_hit, recover))

    result = np.zeros((4, duels))
    result[2] = standing.sum(0) * endless
    standing = standing * (1 - endless)
    alert = np.zeros((a_wounds, *standing.shape))
    unaware = standing if surprised else np.zeros_like(standing)
    alert[-1] = standing - unaware
    for step in range(1, (limit or a_wounds + len(standing) - 1 + surprised) + 1):
        struck_b, struck_a = alert * (a_hit / pace), alert * (b_hit / pace)
        ambushed, recovered = unaware * (a_hit / surprised_pace), unaware * (recover / surprised_pace)
        a_victory, b_victory = struck_b[:, 0].sum(0) + ambushed[0], struck_a[0].sum(0)
        result[0] += a_victory
        result[1] += b_victory
        if limit is None:
            result[3] += alert.sum((0, 1)) / pace + unaware.sum(0) / surprised_pace
            alert, unaware = np.zeros_like(alert), np.zeros_like(unaware)
        else:
            result[3] += step * (a_victory + b_victory)
            alert, unaware = alert * idle, unaware * surprised_idle
        alert[:, :-1] += struck_b[:, 1:]
        alert[:-1] += struck_a[1:]
        alert[-1] += recovered
        unaware[:-1] += ambushed[1:]
        if limit and step % 16 == 0 and max(alert.max(), unaware.max()) < 1e-30:
            break
    result[2] += alert.sum((0, 1)) + unaware.sum(0)
    return result


def _by_wounds(a_wounds: Numbers, b_wounds: Numbers) -> Iterator[tuple[int, int, NDArray[np.intp]]]:
    pairs, which = _distinct(a_wounds, b_wounds)
    groups = np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which))[:-1])
    for (a, b), duels in zip(pairs, groups, strict=True):
        size = _STATES_AT_ONCE // (a * b)
        for start in range(0, duels.size, size):
            yield a, b, duels[start : start + size]


def solve(batch: DuelBatch) -> NDArray[np.float64]:
    """Shape (duels, columns)."""
    terms = batch.terms
    stats = np.array(batch.sides, np.int64).T
    fightin, body, wounds, reach, modifier, two_weapons = stats
    pools, force, a, b = 2 * fightin + two_weapons, body + modifier, batch.a, batch.b

    a_plain, a_crit, b_plain, b_crit, draw = _exchanges(pools[a], pools[b], reach[a] - reach[b], terms.rules)
    a_blow, a_critical_blow = _wounding(force[a], body[b], terms.rules)
    b_blow, b_critical_blow = _wounding(force[b], body[a], terms.rules)
    odds = _Round(
        a_plain * a_blow + a_crit * a_critical_blow, b_plain * b_blow + b_crit * b_critical_blow, b_plain + b_crit
    )

    never = np.zeros(len(batch))
    a_win, b_win, a_wound, b_wound, ambush = a_plain + a_crit, odds.b_win, odds.a_wound, odds.b_wound, never
    if terms.start != "fair":
        b_crit = b_wound = never
    if terms.start == "bushwhack":
        a_win = a_crit = never + 1
        draw = b_win = never
        a_wound = ambush = a_critical_blow
    a_ko, b_ko = a_wound * (wounds[b] == 1), b_wound * (wounds[a] == 1)

    fight = np.empty((4, len(batch)))
    for a_wounds, b_wounds, duels in _by_wounds(wounds[a], wounds[b]):
        left = np.zeros((b_wounds + 1, duels.size))
        left[-2:] = ambush[duels], 1 - ambush[duels]
        some = _Round(*(chances[duels] for chances in odds))
        fight[:, duels] = _race(some, left[1:], a_wounds, surprised=terms.start != "fair", limit=terms.max_rounds)
        fight[0, duels] += left[0]

    table = np.empty((len(COLUMNS), len(batch)))
    table[:-1] = a_win, draw, b_win, a_crit, b_crit, a_wound, b_wound, a_ko, b_ko, *fight[:3]
    np.minimum(table[:-1], 1, out=table[:-1])
    ended = fight[0] + fight[1]
    table[-1] = fight[3] / np.where(ended > 0, ended, np.nan)
    return table.T


def chance_of_a_wound(matchup: DuelMatchup) -> float:
    """The chance that anybody is wounded in one fair exchange."""
    fair = matchup._replace(terms=replace(matchup.terms, start="fair", max_rounds=1))
    row = dict(zip((column.name for column in COLUMNS), solve(DuelBatch.of(fair))[0], strict=True))
    return float(row["a_wound"] + row["b_wound"])
