"""Millions of duels at a time.

Every exchange draws both pools and its wound roll. Exchanges do not depend on the state of the fight, so they are
rolled in cache-sized blocks and dealt out in order. Fights in the same state are alike, so only their number is kept.
"""

from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from analyzer.dice.pool import Die, pool
from analyzer.dice.sampler import ByteSampler, Sampler, raw, sampler
from analyzer.games.duel.exact import chance_of_a_wound
from analyzer.games.duel.rules import COLUMNS, DuelBatch, DuelMatchup, blows, die, exchange
from analyzer.games.protocol import GIVE_UP_AFTER, Counts

_BLOCK = 240_000
_OPENING = ("a_wound", "b_wound", "b_win", "a_win", "a_crit", "b_crit")
_IMPOSSIBLE = 1e-15


@lru_cache(maxsize=256)
def _sampler(kind: Die, dice: int) -> Sampler | ByteSampler:
    return sampler(pool(kind, dice))


class _Exchanges:
    """An endless supply of rolled exchanges."""

    def __init__(self, matchup: DuelMatchup, rng: np.random.Generator) -> None:
        terms, a, b = matchup
        self._rng, self._rules, self._advantage = rng, terms.rules, a.reach - b.reach
        self._pools = [_sampler(die(terms.rules, two_weapons=side.two_weapons), side.fightin) for side in (a, b)]
        self.blows = blows(matchup)
        # A wound roll is one byte. It wounds below the blow's edge; on the edge a finer draw decides.
        edges = [min(int(chance * 256), 255) for chance in self.blows]
        self._edge_steps = np.array([edges[0], edges[1] - edges[0], edges[2], edges[3] - edges[2]]).astype(np.uint8)
        self._on_edge = np.array([0, *(chance * 256 - edge for chance, edge in zip(self.blows, edges, strict=True))])
        self._events: tuple[NDArray[np.bool_], ...] = ()
        self._next = self._size = 0

    def _roll(self, size: int) -> None:
        rng = self._rng
        lead = self._pools[0].draw(rng, size) - self._pools[1].draw(rng, size)
        a_win, a_crit, b_win, b_crit = outcome = exchange(lead, self._advantage, self._rules)
        edge = a_win.view(np.uint8) * self._edge_steps[0]
        for happened, step in zip(outcome[1:], self._edge_steps[1:], strict=True):
            edge += happened.view(np.uint8) * step
        roll = raw(rng, size, np.uint8)
        wounded = roll < edge
        (close,) = (roll == edge).nonzero()
        blow = a_win[close] * 1 + a_crit[close] + b_win[close] * 3 + b_crit[close]
        wounded[close] = rng.random(close.size) < self._on_edge[blow]
        self._events = (wounded & a_win, wounded & b_win, b_win, a_win, a_crit, b_crit)
        self._next, self._size = 0, size

    def deal(self, fights: int, events: int, in_all: int) -> list[int]:
        """Give each fight one exchange, and count the first `events` of _OPENING. `in_all` fights are still going."""
        counts = [0] * events
        while fights:
            if self._next == self._size:
                self._roll(min(_BLOCK, 9 * in_all // 4 + 4000))
            start = self._next
            self._next = stop = min(start + fights, self._size)
            for number in range(events):
                counts[number] += int(np.count_nonzero(self._events[number][start:stop]))
            fights -= stop - start
        return counts

    def bushwhack(self, fights: int) -> int:
        """How many of A's free criticals wound."""
        wounds = sampler(np.array([1 - self.blows[1], self.blows[1]]))
        sizes = (min(_BLOCK, fights - start) for start in range(0, fights, _BLOCK))
        return sum(int(np.count_nonzero(wounds.draw(self._rng, size))) for size in sizes)


def simulate(matchup: DuelMatchup, rng: np.random.Generator, trials: int) -> Counts:
    terms, a, b = matchup
    exchanges = _Exchanges(matchup, rng)
    tally: Counter[str] = Counter()
    # (A's wounds left, B's wounds left, B is surprised) -> fights
    going = {(a.wounds, b.wounds, terms.start != "fair"): trials}
    if terms.start == "bushwhack":
        wounded = exchanges.bushwhack(trials)
        tally.update(a_win=trials, a_crit=trials, a_wound=wounded, a_victory=wounded * (b.wounds == 1))
        going = {(a.wounds, b.wounds, True): trials - wounded, (a.wounds, b.wounds - 1, True): wounded}
        going = {state: fights for state, fights in going.items() if fights and state[1]}

    live, rounds, squares, quiet, can_end = sum(going.values()), 0, 0, True, True
    for number in range(1, (terms.max_rounds or GIVE_UP_AFTER) + 1):
        if not live:
            break
        opening = number == 1 and terms.start != "bushwhack"
        after: dict[tuple[int, int, bool], int] = defaultdict(int)
        for (a_left, b_left, surprised), fights in going.items():
            counts = exchanges.deal(fights, len(_OPENING) if opening else 2 + surprised, live)
            a_wound, b_wound = counts[0], 0 if surprised else counts[1]
            recovered = counts[2] if surprised else 0
            if opening:
                tally.update(dict(zip(_OPENING, counts, strict=True)))
                if surprised:
                    tally["b_wound"] = tally["b_crit"] = 0
            after[a_left, b_left, surprised] += fights - a_wound - b_wound - recovered
            after[a_left, b_left - 1, surprised] += a_wound
            after[a_left - 1, b_left, surprised] += b_wound
            after[a_left, b_left, False] += recovered
            quiet = quiet and not (counts[0] or counts[1])
        going, ended = {}, 0
        for state, fights in after.items():
            if not (state[0] and state[1]):
                tally["a_victory" if state[0] else "b_victory"] += fights
                ended += fights
            elif fights:
                going[state] = fights
        live, rounds, squares = live - ended, rounds + ended * number, squares + ended * number**2
        if number == 1 and quiet and (chance := chance_of_a_wound(DuelBatch.of(matchup))) < _IMPOSSIBLE:
            can_end = chance > 0
            break

    tally["draw"] = trials - tally["a_win"] - tally["b_win"]
    tally["a_ko"], tally["b_ko"] = tally["a_wound"] * (b.wounds == 1), tally["b_wound"] * (a.wounds == 1)
    tally["undecided"] = live
    given_up = live if can_end and terms.max_rounds is None else 0
    return np.array([*(tally[column.name] for column in COLUMNS[:-1]), rounds, squares, given_up], np.int64)
