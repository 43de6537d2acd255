"""The exact chances of all that an exchange can come to, for many pairs of duellists at once."""

from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from analyzer.dice.arrays import Number, Wholes, cases, each
from analyzer.dice.pool import Chances, lead
from analyzer.mechanics.pools.arming import DuelTerms
from analyzer.mechanics.pools.model import DuelRules
from analyzer.mechanics.pools.rules import Attack, AttackDice, Blow, Fighters, attacks, die, harm
from analyzer.mechanics.pools.states import Memory, Pair, after
from analyzer.mechanics.pools.wounds import save_roll, wound_roll
from analyzer.mechanics.protocol import BUSHWHACK, DICE, Outcomes, Situation
from analyzer.model.matchups import A, B

_PAIRS_AT_ONCE = 1000
"""Of pools. It bounds the memory that their leads take."""


class Contest(NamedTuple):
    """The chances of each result of an exchange. `plain` and `critical` are wins, by fighter."""

    plain: tuple[Any, Any]
    critical: tuple[Any, Any]
    draw: Any


def _between(pairs: list[tuple[Chances, Chances]], pair_of: Number, edges: list[Number]) -> list[Any]:
    """The chances that the lead of a pair of pools lies below the first edge, between each two, and from the last."""
    zero = max(second.size for _, second in pairs) - 1
    width = zero + max(first.size for first, _ in pairs)
    leads = np.zeros((len(pairs), width))
    for row, (first, second) in zip(leads, pairs, strict=True):
        row[zero + 1 - second.size : zero + first.size] = lead(first, second)
    below, above = np.zeros((2, len(pairs), width + 1))
    np.cumsum(leads, axis=1, out=below[:, 1:])
    above[:, :-1] = np.cumsum(leads[:, ::-1], axis=1)[:, ::-1]

    places = [pair_of * (width + 1) + np.minimum(np.maximum(edge + zero, 0), width) for edge in edges]
    lower, upper = ([tail.take(place) for place in places] for tail in (below, above))
    # The difference of the smaller tails keeps the digits of a rare result.
    inner = [
        np.where(lower[k] < upper[k + 1], lower[k + 1] - lower[k], upper[k] - upper[k + 1])
        for k in range(len(edges) - 1)
    ]
    return [lower[0], *inner, upper[-1]]


@lru_cache(maxsize=1024)
def _hits(dice: tuple[int, ...], rules: DuelRules) -> Chances:
    return AttackDice(*dice).pool(rules).chances()


def contest(a: Attack, b: Attack, rules: DuelRules) -> Contest:
    pools_a, pools_b = cases(*a.dice), cases(*b.dice)
    hits_a, hits_b = ([_hits(dice, rules) for dice in side.values] for side in (pools_a, pools_b))
    numbers, pair_of = cases(pools_a.which, pools_b.which)
    pairs = [(hits_a[first], hits_b[second]) for first, second in numbers]
    edges = [1 - b.critical_from, 1 - b.wins_from, a.wins_from, a.critical_from]
    if len(pairs) <= _PAIRS_AT_ONCE:
        results: Any = _between(pairs, pair_of, edges)
    else:
        results = np.empty((len(edges) + 1, pair_of.size))
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            some = (pair_of >= start) & (pair_of < start + _PAIRS_AT_ONCE)
            own_edges = [np.broadcast_to(edge, some.shape)[some] for edge in edges]
            results[:, some] = _between(pairs[start : start + _PAIRS_AT_ONCE], pair_of[some] - start, own_edges)
    b_critical, b_plain, draw, a_plain, a_critical = results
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
