"""The exact chances of all that an exchange can come to, for many pairs of duellists at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Number, Wholes, cases, each
from analyzer.dice.pool import Chances
from analyzer.mechanics.pools.arming import DuelTerms
from analyzer.mechanics.pools.model import DuelRules
from analyzer.mechanics.pools.rules import Attack, AttackDice, Blow, Fighters, attacks, die, harm
from analyzer.mechanics.pools.states import Memory, Pair, after
from analyzer.mechanics.pools.wounds import save_roll, wound_roll
from analyzer.mechanics.protocol import BUSHWHACK, DICE, Outcomes, Situation
from analyzer.model.matchups import A, B

_MOST_TAILS = 2_000_000
"""Pools of A, times pools of B, times leads. It bounds the memory."""


class Contest(NamedTuple):
    """The chances of each result of an exchange. `plain` and `critical` are wins, by fighter."""

    plain: tuple[Any, Any]
    critical: tuple[Any, Any]
    draw: Any


@lru_cache(maxsize=1024)
def _hits(dice: tuple[int, ...], rules: DuelRules) -> Chances:
    return AttackDice(*dice).pool(rules).chances()


def _pools(dice: Sequence[Number], rules: DuelRules) -> tuple[Chances, Number]:
    """The chances of each distinct pool's hits, as rows; and each duel's row."""
    pools, which = cases(*dice)
    hits = [_hits(pool, rules) for pool in pools]
    table = np.zeros((len(hits), max(map(len, hits))))
    for row, chances in zip(table, hits, strict=True):
        row[: chances.size] = chances
    return table, which


def _between(a_dice: Sequence[Number], b_dice: Sequence[Number], edges: Sequence[Number], rules: DuelRules) -> Any:
    """The chances that A's lead lies below the first edge, between each two, and from the last."""
    (first, a_pool), (second, b_pool) = _pools(a_dice, rules), _pools(b_dice, rules)
    (a_pools, a_most), (b_pools, b_most) = first.shape, second.shape
    edges = np.clip(np.broadcast_arrays(*edges, a_pool, b_pool)[: len(edges)], -b_most, a_most)
    leads = np.arange(np.min(edges), np.max(edges) + 1)
    if a_pools * leads.size * max(b_pools, b_most) > _MOST_TAILS and a_pools * b_pools > 1:
        lower_half = a_pool < a_pools // 2 if a_pools > b_pools else b_pool < b_pools // 2
        results = np.empty((len(edges) + 1, lower_half.size))
        for some in (lower_half, ~lower_half):
            own_a, own_b, own_edges = (
                [one[some] if np.ndim(one) else one for one in numbers] for numbers in (a_dice, b_dice, edges)
            )
            results[:, some] = np.reshape(_between(own_a, own_b, own_edges, rules), (len(results), -1))
        return results

    below, above = tails = np.zeros((2, a_pools, a_most + 1))
    np.cumsum(first, axis=1, out=below[:, 1:])
    above[:, :-1] = np.cumsum(first[:, ::-1], axis=1)[:, ::-1]
    # By A's pool, lead and B's pool: over B's hits, the chance that A has fewer than that many more, and the rest.
    tails = tails.take(leads[:, None] + np.arange(b_most), axis=2, mode="clip").reshape(-1, b_most) @ second.T
    places = edges * b_pools + ((a_pool * leads.size - leads[0]) * b_pools + b_pool)
    lower, upper = tails.reshape(2, -1).take(places, axis=1)
    # The difference of the smaller tails keeps the digits of a rare result.
    return [lower[0], *np.where(lower[:-1] < upper[1:], lower[1:] - lower[:-1], upper[:-1] - upper[1:]), upper[-1]]


def contest(a: Attack, b: Attack, rules: DuelRules) -> Contest:
    edges = [1 - b.critical_from, 1 - b.wins_from, a.wins_from, a.critical_from]
    b_critical, b_plain, draw, a_plain, a_critical = _between(a.dice, b.dice, edges, rules)
    return Contest((a_plain, b_plain), (a_critical, b_critical), draw)


def _wins(attack: Attack, plain: Any, critical: Any, foe_wounds: int, rules: DuelRules) -> dict[int, Any]:
    """A fighter's chance of a win that removes each number of wounds, from 0."""
    if attack.blows is None:
        return {0: plain + critical}
    by_wounds: dict[int, Any] = {}
    for chance, blow in zip((plain, critical), attack.blows, strict=True):
        for wounds, share in harm(blow, foe_wounds, rules).items():
            by_wounds[wounds] = by_wounds.get(wounds, 0.0) + chance * share
    return by_wounds


def _dice_of_a_blow(blow: Blow, rules: DuelRules) -> Any:
    def mean(strength: int, body: int, protection: int, damage_dice: int) -> float:
        wounding = wound_roll(rules.wound, die(rules), strength, body)
        unsaved = 1 - save_roll(protection).chance()
        return wounding.mean_dice + wounding.chance() * (bool(protection) + unsaved * damage_dice)

    return each(mean, blow.strength, blow.body, blow.protection, blow.damage.dice)


def _dice_rolled(both: tuple[Attack, Attack], results: Contest, rules: DuelRules) -> Any:
    total = 0.0
    for attack, *wins in zip(both, results.plain, results.critical, strict=True):
        total += each(lambda *dice: AttackDice(*dice).pool(rules).mean_dice, *attack.dice)
        total += sum(
            chance * _dice_of_a_blow(blow, rules) for chance, blow in zip(wins, attack.blows or (), strict=False)
        )
    return total


class Solver(NamedTuple):
    fighters: Fighters
    pairs: int
    most_wounds: int
    memory: Memory
    terms: DuelTerms
    counts_dice: bool

    def _from(self, pair: Pair, now: Situation) -> tuple[dict[tuple[int, ...], Any], dict[str, Any]]:
        """The chance of each outcome, as the change in both wounds and the next two states; and of each event."""
        rules, bushwhack = self.terms.rules, now.opening == BUSHWHACK
        both = attacks(self.fighters, pair, now, self.terms)
        results = contest(*both, rules)
        outcomes: dict[tuple[int, ...], Any] = defaultdict(float)
        outcomes[0, 0, *after(pair, None, False, bushwhack, self.memory, rules)] = results.draw
        events = {"draw": results.draw} | ({DICE: _dice_rolled(both, results, rules)} if self.counts_dice else {})
        for winner, side, attack in zip((A, B), "ab", both, strict=True):
            plain, critical = results.plain[winner], results.critical[winner]
            events[f"{side}_win"], events[f"{side}_crit"] = plain + critical, critical if attack.blows else 0.0
            for wounds, chance in _wins(attack, plain, critical, self.most_wounds, rules).items():
                change = (0, -wounds) if winner == A else (-wounds, 0)
                outcome = *change, *after(pair, winner, wounds > 0, bushwhack, self.memory, rules)
                outcomes[outcome] = outcomes[outcome] + chance
        return {outcome: chance for outcome, chance in outcomes.items() if np.any(chance)}, events

    def _stacked(self, chances: list[Any]) -> Chances:
        table = np.empty((len(chances), self.pairs))
        for row, chance in zip(table, chances, strict=True):
            row[:] = chance
        return table

    def outcomes(self, states: Wholes, now: Situation, with_means: bool) -> Outcomes:
        outcomes, events = zip(*(self._from((a, b), now) for _, _, a, b in states.tolist()), strict=True)
        source = np.repeat(np.arange(len(states)), [len(own) for own in outcomes])
        following = np.array([outcome for own in outcomes for outcome in own])
        following[:, :2] += states[source, :2]
        chances = self._stacked([chance for own in outcomes for chance in own.values()])
        means = {name: self._stacked([own[name] for own in events]) for name in events[0] if with_means}
        return Outcomes(source, following, chances, means)
