"""The exact chances of all that an exchange can come to, for many pairs of duellists at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Chance, Integers, Number, Wholes, cases, each
from analyzer.dice.pool import Chances
from analyzer.markov.graph import Mask
from analyzer.mechanics.pools.arming import DuelTerms
from analyzer.mechanics.pools.model import DuelRules
from analyzer.mechanics.pools.rules import Attack, AttackDice, Blow, Fighters, attacks, chance_to_hurt, harm, plain_pool
from analyzer.mechanics.pools.states import Memory, Pair, after, unwounded
from analyzer.mechanics.pools.wounds import save_roll, wound_roll
from analyzer.mechanics.protocol import BUSHWHACK, DICE, Moment, Outcomes
from analyzer.model.matchups import A, B

_MOST_TAILS = 2_000_000
"""Pools of A, times pools of B, times leads. It bounds the memory."""


class Contest(NamedTuple):
    """The chances of each result of an exchange. `plain` and `critical` are wins, by fighter."""

    plain: tuple[Chance, Chance]
    critical: tuple[Chance, Chance]
    draw: Chance


class _Pools(NamedTuple):
    """The distinct pools that one side rolls in some duels."""

    hits: Chances
    """By pool, the chance of each number of hits."""
    of_duel: Number

    def only(self, duels: Mask) -> "_Pools":
        """Return the same for some of the duels, with only the pools that they roll."""
        if np.ndim(self.of_duel) == 0:
            return self
        used, of_duel = np.unique(np.asarray(self.of_duel)[duels], return_inverse=True)
        return _Pools(self.hits[used], of_duel)


@lru_cache(maxsize=1024)
def _hits(dice: tuple[int, ...], rules: DuelRules) -> Chances:
    return AttackDice(*dice).pool(rules).chances()


def _pools(dice: AttackDice, rules: DuelRules) -> _Pools:
    distinct, which = cases(*dice)
    hits = [_hits(one, rules) for one in distinct]
    table = np.zeros((len(hits), max(map(len, hits))))
    for row, chances in zip(table, hits, strict=True):
        row[: chances.size] = chances
    return _Pools(table, which)


def _tails(a_hits: Chances, b_hits: Chances, leads: Integers) -> Chances:
    """Return the chances that A's lead is below each of the `leads`, and that it is not.

    The shape is (2, A's pools, leads, B's pools). Each tail is summed from its own rare end, to keep its digits.
    """
    a_pools, a_most = a_hits.shape
    b_most = b_hits.shape[1]
    fewer, at_least = of_a = np.zeros((2, a_pools, a_most + 1))
    np.cumsum(a_hits, axis=1, out=fewer[:, 1:])
    at_least[:, :-1] = np.cumsum(a_hits[:, ::-1], axis=1)[:, ::-1]
    hits_needed = leads[:, None] + np.arange(b_most)  # By lead, and by B's hits.
    by_b_hits = of_a.take(hits_needed, axis=2, mode="clip")
    tails: Chances = by_b_hits.reshape(-1, b_most) @ b_hits.T
    return tails.reshape(2, a_pools, leads.size, -1)


def _between(a: _Pools, b: _Pools, edges: Integers) -> Sequence[Chance]:
    """Return the chances that A's lead is below the first edge, between each two, and at or above the last.

    `edges` has a row for each edge. If the duels differ in anything, it has a column for each duel.
    """
    (a_pools, a_most), (b_pools, b_most) = a.hits.shape, b.hits.shape
    edges = np.clip(edges, -b_most, a_most)
    leads = np.arange(edges.min(), edges.max() + 1)
    if a_pools * leads.size * max(b_pools, b_most) > _MOST_TAILS and a_pools * b_pools > 1:
        return _between_in_halves(a, b, edges)
    places = (a.of_duel * leads.size + edges - leads[0]) * b_pools + b.of_duel
    below, not_below = _tails(a.hits, b.hits, leads).reshape(2, -1).take(places, axis=1)
    # The chance between two edges is a difference of tails. That of the smaller ones keeps the digits of a rare result.
    from_below, from_above = below[1:] - below[:-1], not_below[:-1] - not_below[1:]
    return [below[0], *np.where(below[:-1] < not_below[1:], from_below, from_above), not_below[-1]]


def _between_in_halves(a: _Pools, b: _Pools, edges: Integers) -> Sequence[Chance]:
    """Return the same, from two lots of duels, each with half the pools of the side that has more."""
    more = a if len(a.hits) > len(b.hits) else b
    first_half = np.asarray(more.of_duel) < len(more.hits) // 2
    results = np.empty((len(edges) + 1, first_half.size))
    for duels in (first_half, ~first_half):
        results[:, duels] = _between(a.only(duels), b.only(duels), edges[:, duels])
    return list(results)


def contest(a: Attack, b: Attack, rules: DuelRules) -> Contest:
    a_pools, b_pools = _pools(a.dice, rules), _pools(b.dice, rules)
    edges = [1 - b.critical_from, 1 - b.wins_from, a.wins_from, a.critical_from]
    by_duel = np.broadcast_arrays(*edges, a_pools.of_duel, b_pools.of_duel)[: len(edges)]
    b_critical, b_plain, draw, a_plain, a_critical = _between(a_pools, b_pools, np.array(by_duel))
    return Contest((a_plain, b_plain), (a_critical, b_critical), draw)


def _wins(attack: Attack, plain: Chance, critical: Chance, foe_wounds: int, rules: DuelRules) -> dict[int, Chance]:
    """Return a fighter's chance of a win that removes each number of wounds, from 0."""
    if attack.blows is None:
        return {0: plain + critical}
    plain_blow, critical_blow = attack.blows
    plain_hurts, critical_hurts = chance_to_hurt(plain_blow, rules), chance_to_hurt(critical_blow, rules)
    hurting = [(plain * plain_hurts, plain_blow.damage), (critical * critical_hurts, critical_blow.damage)]
    if critical_blow.damage is plain_blow.damage:
        hurting = [(sum(chance for chance, _ in hurting), plain_blow.damage)]

    by_wounds = {0: plain * (1 - plain_hurts) + critical * (1 - critical_hurts)}
    for chance, damage in hurting:
        for wounds, share in harm(damage, foe_wounds).items():
            by_wounds[wounds] = by_wounds.get(wounds, 0.0) + chance * share
    return by_wounds


def _dice_of_a_blow(blow: Blow, rules: DuelRules) -> Chance:
    """Return the mean dice of the roll to wound, then of the save, and then of the damage."""

    def mean(strength: int, body: int, protection: int, damage_dice: int) -> float:
        wounding = wound_roll(rules.wound, plain_pool(rules), strength, body)
        save_dice = 1 if protection else 0
        unsaved = 1 - save_roll(protection).chance()
        return wounding.mean_dice + wounding.chance() * (save_dice + unsaved * damage_dice)

    return each(mean, blow.strength, blow.body, blow.protection, blow.damage.dice)


def _dice_rolled(both: tuple[Attack, Attack], results: Contest, rules: DuelRules) -> Chance:
    """Return the mean dice of one exchange."""
    total: Chance = 0.0
    for side, attack in enumerate(both):
        total = total + each(lambda *dice: AttackDice(*dice).pool(rules).mean_dice, *attack.dice)
        if attack.blows:
            plain, critical = attack.blows
            total = total + results.plain[side] * _dice_of_a_blow(plain, rules)
            total = total + results.critical[side] * _dice_of_a_blow(critical, rules)
    return total


class _Blows(NamedTuple):
    """What the dice of one exchange come to."""

    draw: Chance
    wins: list[dict[int, Chance]]
    """By winner, and then by the wounds that he removes."""
    events: dict[str, Chance]


class _Solved(NamedTuple):
    """One exchange, from one pair of states."""

    outcomes: dict[tuple[int, ...], Chance]
    """By the change in A's wounds and in B's, and their next two states."""
    events: dict[str, Chance]


class Solver:
    def __init__(self, fighters: Fighters, pairs: int, memory: Memory, terms: DuelTerms, *, counts_dice: bool) -> None:
        self._fighters, self._pairs, self._memory, self._terms = fighters, pairs, memory, terms
        self._counts_dice = counts_dice
        self._most_wounds = [int(np.max(fighter.wounds)) for fighter in fighters]
        self._wound_counts = [
            fighters[me].kit.asks("wounded") or fighters[1 - me].kit.asks("foe_wounded") for me in (A, B)
        ]
        """By side, whether some kit in these duels asks if he is wounded."""
        self._known: dict[tuple[Pair, Moment], _Blows] = {}

    def _blows(self, pair: Pair, now: Moment) -> _Blows:
        rules = self._terms.rules
        both = attacks(self._fighters, pair, now, self._terms)
        results = contest(*both, rules)
        wins, events = [], {"draw": results.draw}
        if self._counts_dice:
            events[DICE] = _dice_rolled(both, results, rules)
        for winner, attack in enumerate(both):
            plain, critical = results.plain[winner], results.critical[winner]
            events[f"{'ab'[winner]}_win"] = plain + critical
            events[f"{'ab'[winner]}_crit"] = critical if attack.blows else 0.0
            wins.append(_wins(attack, plain, critical, self._most_wounds[1 - winner], rules))
        return _Blows(results.draw, wins, events)

    def _from(self, pair: Pair, now: Moment) -> _Solved:
        a_state, b_state = (state if self._wound_counts[side] else unwounded(state) for side, state in enumerate(pair))
        key = (a_state, b_state), now
        if key not in self._known:
            self._known[key] = self._blows(*key)
        draw, wins, events = self._known[key]

        rules, bushwhack = self._terms.rules, now.opening == BUSHWHACK
        outcomes = {(0, 0, *after(pair, None, False, bushwhack, self._memory, rules)): draw}
        for winner, by_wounds in enumerate(wins):
            for wounds, chance in by_wounds.items():
                change = (0, -wounds) if winner == A else (-wounds, 0)
                outcome = *change, *after(pair, winner, wounds > 0, bushwhack, self._memory, rules)
                outcomes[outcome] = outcomes[outcome] + chance if outcome in outcomes else chance
        return _Solved({outcome: chance for outcome, chance in outcomes.items() if np.any(chance)}, events)

    def _stacked(self, chances: list[Chance]) -> Chances:
        """Return a row for each chance, with a column for each pair of fighters."""
        table = np.empty((len(chances), self._pairs))
        for row, chance in zip(table, chances, strict=True):
            row[:] = chance
        return table

    def outcomes(self, states: Wholes, now: Moment, with_means: bool) -> Outcomes:
        pairs = [(a_state, b_state) for _, _, a_state, b_state in states.tolist()]
        by_pair = {pair: self._from(pair, now) for pair in dict.fromkeys(pairs)}  # Wounds make no difference.
        by_state = [by_pair[pair] for pair in pairs]
        source = np.repeat(np.arange(len(states)), [len(solved.outcomes) for solved in by_state])
        following = np.array([outcome for solved in by_state for outcome in solved.outcomes])
        following[:, :2] += states[source, :2]
        chances = self._stacked([chance for solved in by_state for chance in solved.outcomes.values()])
        wanted = by_state[0].events if with_means else ()
        means = {name: self._stacked([solved.events[name] for solved in by_state]) for name in wanted}
        return Outcomes(source, following, chances, means)
