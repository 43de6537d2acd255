"""One exchange rolled for millions of duels.

Every exchange draws both pools, and every blow its wound roll. No roll depends on the wounds left, so rolls are made in
large blocks and dealt out in order to the fights in each state.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Number, Wholes
from analyzer.dice.pool import Pool
from analyzer.dice.sampler import AnySampler, sampler
from analyzer.markov.graph import Index, Numbering
from analyzer.mechanics.pools.arming import DuelTerms
from analyzer.mechanics.pools.blocks import Events, Rolls
from analyzer.mechanics.pools.model import DuelRules
from analyzer.mechanics.pools.rules import Attack, Blow, Fighters, attacks, harm
from analyzer.mechanics.pools.states import STATES, Memory, Pair, after
from analyzer.mechanics.protocol import BUSHWHACK, Rolled, Situation
from analyzer.model.matchups import A, B

Harm = tuple[tuple[int, float], ...]
"""Each number of wounds that a blow can remove, from 1, with its chance."""
Move = tuple[Number, tuple[int, int, Pair]]
"""Some fights, with the wounds that A and B lose and their next states. Plain tuples are quickest."""

_STATES_A_PAIR, _FIGHTS_A_STATE = 12, 6000
"""Dealing rolls as arrays costs as much as dealing them to so many states one by one: for each pair of the fighters'
own states, and one more for every so many fights."""


class _Attack(NamedTuple):
    """An Attack, with nothing left to look up."""

    pool: Pool
    wins_from: int
    critical_from: int
    harms: tuple[Harm, ...]
    """Of the plain blow and the critical. There are none if his win lands no blow."""
    after_win: Pair
    after_wound: Pair


class Resolved(NamedTuple):
    """One duel's exchange in one situation and pair of states."""

    attacks: tuple[_Attack, _Attack]
    after_draw: Pair


@lru_cache(maxsize=1024)
def _harm(blow: Blow, foe_wounds: int, rules: DuelRules) -> Harm:
    # Rounded, because the last bits of a sum differ from one machine to the next.
    chances = harm(blow, foe_wounds, rules).items()
    return tuple((wounds, float(f"{chance:.11e}")) for wounds, chance in chances if wounds and chance)


def resolved(fighters: Fighters, memory: Memory, terms: DuelTerms, pair: Pair, now: Situation) -> Resolved:
    rules, harm_of = terms.rules, _harm if terms.repeatable else _harm.__wrapped__

    def following(winner: int | None, *, wounded: bool = False) -> Pair:
        return after(pair, winner, wounded, now.opening == BUSHWHACK, memory, rules)

    def resolve(me: int, attack: Attack) -> _Attack:
        harms = tuple(harm_of(blow, fighters[1 - me].wounds, rules) for blow in attack.blows or ())
        needs = int(attack.wins_from), int(attack.critical_from)
        return _Attack(attack.dice.pool(rules), *needs, harms, following(me), following(me, wounded=True))

    a, b = attacks(fighters, pair, now, terms)
    return Resolved((resolve(A, a), resolve(B, b)), following(None))


@lru_cache(maxsize=256)
def _hits(pool: Pool) -> AnySampler:
    return sampler(pool.chances())


@lru_cache(maxsize=1024)
def _harm_done(blow: Harm) -> AnySampler:
    """Draws 0 for no wound, and k for entry k - 1."""
    chances = [chance for _, chance in blow]
    return sampler(np.array([max(1 - sum(chances), 0), *chances]))


def _contests(a: _Attack, b: _Attack, rng: np.random.Generator) -> Rolls:
    """Its events are A's win, A's critical, B's win and B's critical."""
    hits_a, hits_b = _hits(a.pool), _hits(b.pool)

    def roll(size: int) -> Events:
        lead = hits_a.draw(rng, size) - hits_b.draw(rng, size)
        return lead >= a.wins_from, lead >= a.critical_from, lead <= -b.wins_from, lead <= -b.critical_from

    return Rolls(roll, 4)


def _blows(blow: Harm, rng: np.random.Generator) -> Rolls:
    def roll(size: int) -> Events:
        drawn = _harm_done(blow).draw(rng, size)
        return [drawn == number for number in range(1, len(blow) + 1)]

    return Rolls(roll, len(blow))


class _Dice:
    """The rolls of one resolved exchange. Those that are alike in several share their blocks, in `shared`."""

    def __init__(self, exchange: Resolved, shared: dict[object, Rolls], rng: np.random.Generator) -> None:
        self._exchange, (a, b) = exchange, exchange.attacks
        self._contests = shared.setdefault((a[:3], b[:3]), _contests(a, b, rng))
        self._blows = [
            [
                (
                    shared.setdefault(blow, _blows(blow, rng)),
                    [(lost * (me == B), lost * (me == A), attack.after_wound) for lost, _ in blow],
                )
                for blow in attack.harms or ((), ())
            ]
            for me, attack in enumerate(exchange.attacks)
        ]
        self._harmless = [(0, 0, pair) for pair in (a.after_win, b.after_win, exchange.after_draw)]
        self._latest: Sequence[Number] = ()

    def _strike(self, winner: int, wins: Number, criticals: Number, moves: list[Move]) -> None:
        plain, critical = self._blows[winner]
        for (rolls, effects), blows in ((plain, wins - criticals), (critical, criticals)):
            if effects and (not isinstance(blows, int) or blows):
                for number, landed in enumerate(rolls.deal(blows)):
                    wins = wins - landed
                    moves.append((landed, effects[number]))
        moves.append((wins, self._harmless[winner]))

    def moves(self, fights: Number) -> list[Move]:
        a_wins, a_criticals, b_wins, b_criticals = self._latest = self._contests.deal(fights)
        moves: list[Move] = [(fights - a_wins - b_wins, self._harmless[-1])]
        self._strike(A, a_wins, a_criticals, moves)
        self._strike(B, b_wins, b_criticals, moves)
        return moves

    def events(self, fights: int) -> dict[str, int]:
        """In the latest `moves`."""
        (a_wins, a_criticals, b_wins, b_criticals), (a, b) = self._latest, self._exchange.attacks
        criticals = {"a_crit": a_criticals if a.harms else 0, "b_crit": b_criticals if b.harms else 0}
        return {"a_win": a_wins, "b_win": b_wins, "draw": fights - a_wins - b_wins, **criticals}


def _pair_codes(states: Wholes) -> Index:
    return np.asarray(states[:, 2] * len(STATES) + states[:, 3], np.intp)


class Roller:
    def __init__(
        self, resolve: Callable[[Pair, Situation], Resolved], wounds: tuple[int, int], rng: np.random.Generator
    ) -> None:
        self._resolve, self._shape, self._rng = resolve, (wounds[A] + 1, wounds[B] + 1), rng
        self._dice: dict[tuple[Pair, Situation], _Dice] = {}
        self._shared: dict[object, Rolls] = {}

    def _dice_of(self, pair: Pair, now: Situation) -> _Dice:
        if not (dice := self._dice.get((pair, now))):
            dice = self._dice[pair, now] = _Dice(self._resolve(pair, now), self._shared, self._rng)
        return dice

    def _few(self, states: Wholes, fights: Wholes, now: Situation) -> Rolled:
        found: dict[tuple[int, ...], int] = defaultdict(int)
        for (a_left, b_left, a_state, b_state), number in zip(states.tolist(), fights.tolist(), strict=True):
            for some, (a_loses, b_loses, (a_next, b_next)) in self._dice_of((a_state, b_state), now).moves(number):
                if not some:
                    continue
                if b_loses >= b_left:
                    found[a_left, 0, 0, 0] += some
                elif a_loses >= a_left:
                    found[0, b_left, 0, 0] += some
                else:
                    found[a_left - a_loses, b_left - b_loses, a_next, b_next] += some
        return Rolled(np.array(list(found), np.int64), np.array(list(found.values()), np.int64))

    def _many(self, states: Wholes, fights: Wholes, now: Situation) -> Rolled:
        """The fights are added up in a grid of wounds for each pair of states."""
        (height, width), pairs = self._shape, Numbering[Pair]()
        codes, cells, counts = _pair_codes(states), [], list[Wholes]()
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            (rows,) = (codes == code).nonzero()
            some, effects = zip(*self._dice_of(divmod(code, len(STATES)), now).moves(fights[rows]), strict=True)
            a_loses, b_loses, grid = np.array([(a, b, pairs[pair]) for a, b, pair in effects]).T[:, :, None]
            a_left, b_left = np.maximum(states[rows, A] - a_loses, 0), np.maximum(states[rows, B] - b_loses, 0)
            cells.append(((grid * height + a_left) * width + b_left).ravel())
            counts += some
        totals = np.bincount(np.concatenate(cells).astype(np.intp), np.concatenate(counts))
        (filled,) = (totals > 0).nonzero()
        grid, a_left, b_left = np.unravel_index(filled, (len(pairs), height, width))
        following = np.column_stack([a_left, b_left, np.array(pairs.states)[grid]])
        return Rolled(following, totals[filled].astype(np.int64))

    def __call__(self, states: Wholes, fights: Wholes, now: Situation, with_events: bool) -> Rolled:
        """Events are asked for only in the opening exchange, when all fights are in one state."""
        few = len(states) <= _STATES_A_PAIR
        if not few:
            pairs = np.count_nonzero(np.bincount(_pair_codes(states)))
            few = len(states) <= _STATES_A_PAIR * pairs + fights.sum() // _FIGHTS_A_STATE
        rolled = (self._few if few else self._many)(states, fights, now)
        if not with_events:
            return rolled
        ((_, _, a_state, b_state),) = states.tolist()
        return rolled._replace(events=self._dice_of((a_state, b_state), now).events(int(fights[0])))
