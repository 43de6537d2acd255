"""One exchange rolled for millions of duels.

Every exchange draws both pools, and every blow makes one draw for its wound roll, save and damage together. No roll
depends on the wounds left, so rolls are made in large blocks and dealt out in order to the fights in each state.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from analyzer.dice.arrays import Number, Wholes
from analyzer.dice.sampler import AnySampler, sampler
from analyzer.markov.graph import Index, Numbering
from analyzer.mechanics.pools.arming import DuelTerms
from analyzer.mechanics.pools.blocks import Events, Rolls
from analyzer.mechanics.pools.hits import HitPool
from analyzer.mechanics.pools.model import DuelRules
from analyzer.mechanics.pools.rules import Attack, Blow, Fighters, attacks, chance_to_hurt, harm
from analyzer.mechanics.pools.states import FRESH, STATES, Memory, Pair, after
from analyzer.mechanics.protocol import BUSHWHACK, Moment, Rolled
from analyzer.model.matchups import A, B

Harm = tuple[tuple[int, float], ...]
"""Each number of wounds that a blow can remove, from 1, with its chance."""
Effect = tuple[int, int, Pair]
"""The wounds that A and B lose, and their next states. Plain tuples are quickest."""
Move = tuple[Number, Effect]
"""A number of fights, and what happens in them."""

_STATES_A_PAIR, _FIGHTS_A_STATE = 12, 6000
"""Dealing rolls as arrays costs as much as dealing them to so many states one by one: for each pair of the fighters'
own states, and one more for every so many fights."""


class _Attack(NamedTuple):
    """An Attack, with nothing left to look up."""

    pool: HitPool
    wins_from: int
    critical_from: int
    harms: tuple[Harm, ...]
    """Of the plain blow and the critical. There are none if his win lands no blow."""
    after_win: Pair
    after_wound: Pair

    @property
    def contest(self) -> tuple[HitPool, int, int]:
        """All of it that decides who wins."""
        return self.pool, self.wins_from, self.critical_from


class Resolved(NamedTuple):
    """One duel's exchange at one moment, in one pair of states."""

    attacks: tuple[_Attack, _Attack]
    after_draw: Pair


@lru_cache(maxsize=1024)
def _harm(blow: Hashable, foe_wounds: int, rules: DuelRules) -> Harm:
    assert isinstance(blow, Blow)  # One duel's blow holds no arrays, so it can key the cache.
    hurts = chance_to_hurt(blow, rules)
    chances = {wounds: hurts * share for wounds, share in harm(blow.damage, foe_wounds).items()}
    # Rounded, because the last bits of a sum differ from one machine to the next.
    return tuple((wounds, float(f"{chance:.11e}")) for wounds, chance in chances.items() if chance)


def resolved(fighters: Fighters, memory: Memory, terms: DuelTerms, pair: Pair, now: Moment) -> Resolved:
    rules = terms.rules

    def following(winner: int | None, *, wounded: bool = False) -> Pair:
        return after(pair, winner, wounded, now.opening == BUSHWHACK, memory, rules)

    def resolve(me: int, attack: Attack) -> _Attack:
        harms = tuple(_harm(cast(Hashable, blow), int(fighters[1 - me].wounds), rules) for blow in attack.blows or ())
        needs = int(attack.wins_from), int(attack.critical_from)
        return _Attack(attack.dice.pool(rules), *needs, harms, following(me), following(me, wounded=True))

    a, b = attacks(fighters, pair, now, terms)
    return Resolved((resolve(A, a), resolve(B, b)), following(None))


@lru_cache(maxsize=256)
def _hits(pool: HitPool) -> AnySampler:
    return sampler(pool.chances())


@lru_cache(maxsize=1024)
def _harm_done(blow: Harm) -> AnySampler:
    """Return a sampler that draws 0 for no wound, and k for entry k - 1."""
    chances = [chance for _, chance in blow]
    return sampler(np.array([max(1 - sum(chances), 0), *chances]))


def _contests(a: _Attack, b: _Attack, rng: np.random.Generator) -> Rolls:
    """Return rolls of both pools, whose events are A's win, A's critical, B's win and B's critical."""
    hits_a, hits_b = _hits(a.pool), _hits(b.pool)

    def roll(size: int) -> Events:
        lead = hits_a.draw(rng, size) - hits_b.draw(rng, size)
        return lead >= a.wins_from, lead >= a.critical_from, lead <= -b.wins_from, lead <= -b.critical_from

    return Rolls(roll, 4)


def _blows(blow: Harm, rng: np.random.Generator) -> Rolls:
    """Return rolls of a blow, with an event for each number of wounds that it can remove."""

    def roll(size: int) -> Events:
        drawn = _harm_done(blow).draw(rng, size)
        return [drawn == number for number in range(1, len(blow) + 1)]

    return Rolls(roll, len(blow))


class _Blows(NamedTuple):
    """One fighter's plain blows, or his criticals."""

    rolls: Rolls
    effects: list[Effect]
    """By event of the rolls."""


class _Dice:
    """The rolls of one resolved exchange. Those that are alike in several share their blocks, in `shared`."""

    def __init__(self, exchange: Resolved, shared: dict[object, Rolls], rng: np.random.Generator) -> None:
        self._exchange, self._shared, self._rng = exchange, shared, rng
        a, b = exchange.attacks
        self._contests = shared.setdefault((a.contest, b.contest), _contests(a, b, rng))
        self._blows = [
            [self._blows_of(side, harm) for harm in attack.harms or ((), ())] for side, attack in enumerate((a, b))
        ]
        """By side, the plain blows and the criticals."""
        self._harmless_wins = [(0, 0, a.after_win), (0, 0, b.after_win)]
        self._draw = 0, 0, exchange.after_draw
        self._latest: Sequence[Number] = ()

    def _blows_of(self, side: int, blow: Harm) -> _Blows:
        following = self._exchange.attacks[side].after_wound
        effects = [(0, lost, following) if side == A else (lost, 0, following) for lost, _ in blow]
        return _Blows(self._shared.setdefault(blow, _blows(blow, self._rng)), effects)

    def _strike(self, winner: int, wins: Number, criticals: Number, moves: list[Move]) -> None:
        """Roll the blows of one side's wins, and add what comes of them to the moves."""
        plain, critical = self._blows[winner]
        harmless = wins
        for (rolls, effects), blows in ((plain, wins - criticals), (critical, criticals)):
            if not effects or (isinstance(blows, int) and not blows):
                continue
            for number, landed in enumerate(rolls.deal(blows)):
                harmless = harmless - landed
                moves.append((landed, effects[number]))
        moves.append((harmless, self._harmless_wins[winner]))

    def moves(self, fights: Number) -> list[Move]:
        """Roll the exchange for the fights in one state, or in each of many."""
        a_wins, a_criticals, b_wins, b_criticals = self._latest = self._contests.deal(fights)
        moves: list[Move] = [(fights - a_wins - b_wins, self._draw)]
        self._strike(A, a_wins, a_criticals, moves)
        self._strike(B, b_wins, b_criticals, moves)
        return moves

    def events(self, fights: int) -> dict[str, int]:
        """Return the events of the latest `moves`, which were for so many fights in one state."""
        a_wins, a_criticals, b_wins, b_criticals = map(int, self._latest)
        a, b = self._exchange.attacks
        criticals = {"a_crit": a_criticals if a.harms else 0, "b_crit": b_criticals if b.harms else 0}
        return {"a_win": a_wins, "b_win": b_wins, "draw": fights - a_wins - b_wins, **criticals}


def _pair_codes(states: Wholes) -> Index:
    """Return one number for each state's pair of the fighters' own states."""
    return np.asarray(states[:, 2] * len(STATES) + states[:, 3], np.intp)


def _are_few(states: Wholes, fights: Wholes) -> bool:
    """Return whether it is quicker to deal rolls to the states one by one than as arrays."""
    if len(states) <= _STATES_A_PAIR:
        return True
    pairs = np.count_nonzero(np.bincount(_pair_codes(states)))
    return bool(len(states) <= _STATES_A_PAIR * pairs + fights.sum() // _FIGHTS_A_STATE)


class Fights:
    """The fights of one pair of duellists, who start with these wounds."""

    def __init__(
        self, resolve: Callable[[Pair, Moment], Resolved], wounds: tuple[int, int], rng: np.random.Generator
    ) -> None:
        self._resolve, self._wounds, self._rng = resolve, wounds, rng
        self._dice: dict[tuple[Pair, Moment], _Dice] = {}
        self._shared: dict[object, Rolls] = {}

    def _dice_of(self, pair: Pair, now: Moment) -> _Dice:
        dice = self._dice.get((pair, now))
        if dice is None:
            dice = self._dice[pair, now] = _Dice(self._resolve(pair, now), self._shared, self._rng)
        return dice

    def _one_by_one(self, states: Wholes, fights: Wholes, now: Moment) -> Rolled:
        found: dict[tuple[int, ...], Number] = defaultdict(int)
        for (a_left, b_left, a_state, b_state), number in zip(states.tolist(), fights.tolist(), strict=True):
            for some, (a_loses, b_loses, (a_next, b_next)) in self._dice_of((a_state, b_state), now).moves(number):
                if not some:
                    continue
                if b_loses >= b_left:
                    found[a_left, 0, FRESH, FRESH] += some
                elif a_loses >= a_left:
                    found[0, b_left, FRESH, FRESH] += some
                else:
                    found[a_left - a_loses, b_left - b_loses, a_next, b_next] += some
        return Rolled(np.array(list(found), np.int64), np.array(list(found.values()), np.int64))

    def _as_arrays(self, states: Wholes, fights: Wholes, now: Moment) -> Rolled:
        """Add the fights up in a grid of A's wounds by B's, with one such grid for each next pair of states."""
        height, width = self._wounds[A] + 1, self._wounds[B] + 1
        codes, grids = _pair_codes(states), Numbering[Pair]()
        cells, counts = [], []
        for code in np.flatnonzero(np.bincount(codes)).tolist():
            (rows,) = (codes == code).nonzero()
            moves = self._dice_of(divmod(code, len(STATES)), now).moves(fights[rows])
            effects = np.array([(a_loses, b_loses, grids[pair]) for _, (a_loses, b_loses, pair) in moves])
            a_loses, b_loses, grid = effects.T[:, :, None]  # Each is a column, with a row for each move.
            a_left = np.maximum(states[rows, A] - a_loses, 0)
            b_left = np.maximum(states[rows, B] - b_loses, 0)
            cells.append(((grid * height + a_left) * width + b_left).ravel())
            counts += [some for some, _ in moves]
        totals = np.bincount(np.concatenate(cells).astype(np.intp), np.concatenate(counts))
        (filled,) = (totals > 0).nonzero()
        grid, a_left, b_left = np.unravel_index(filled, (len(grids), height, width))
        following = np.column_stack([a_left, b_left, np.array(grids.states)[grid]])
        return Rolled(following, totals[filled].astype(np.int64))

    def exchange(self, states: Wholes, fights: Wholes, now: Moment, with_events: bool) -> Rolled:
        """Roll one exchange. Events are asked for only in the opening one, when all fights are in one state."""
        roll = self._one_by_one if _are_few(states, fights) else self._as_arrays
        rolled = roll(states, fights, now)
        if not with_events:
            return rolled
        ((_, _, a_state, b_state),) = states.tolist()
        return rolled._replace(events=self._dice_of((a_state, b_state), now).events(int(fights[0])))
