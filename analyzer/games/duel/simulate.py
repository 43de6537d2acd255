"""Millions of duels at a time.

Every exchange draws both pools, and every blow its wound roll. The rolls of a scene do not depend on the wounds left,
so they are made in large blocks and dealt out in order.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from analyzer.dice.arrays import Number
from analyzer.dice.pool import Pool
from analyzer.dice.sampler import ByteSampler, Sampler, sampler
from analyzer.dice.supply import Events, Supply
from analyzer.games.duel.arming import DuelMatchup
from analyzer.games.duel.chain import explore, hope_of_a_wound
from analyzer.games.duel.crowds import Group, Move, crowd_for
from analyzer.games.duel.script import Harm, Roll, Scene, script
from analyzer.games.duel.situations import A, B
from analyzer.games.protocol import GIVE_UP_AFTER
from analyzer.model.columns import Counts

_IMPOSSIBLE = 1e-15
_SURELY_QUIET = 1000
"""After this many exchanges in a row without a wound, it is worth asking whether one can still come."""


@lru_cache(maxsize=256)
def _hits(pool: Pool) -> Sampler | ByteSampler:
    return sampler(pool.chances())


@lru_cache(maxsize=1024)
def _harm_done(harm: Harm) -> Sampler | ByteSampler:
    """Draws 0 for no wound, and k for entry k - 1."""
    chances = [chance for _, chance in harm]
    return sampler(np.array([max(1 - sum(chances), 0), *chances]))


def _contests(a: Roll, b: Roll, rng: np.random.Generator) -> Supply:
    """Its events are A's win, A's critical, B's win and B's critical."""
    hits_a, hits_b = _hits(a.pool), _hits(b.pool)

    def roll(size: int) -> Events:
        lead = hits_a.draw(rng, size) - hits_b.draw(rng, size)
        return lead >= a.wins_from, lead >= a.critical_from, lead <= -b.wins_from, lead <= -b.critical_from

    return Supply(roll, 4)


def _blows(harm: Harm, rng: np.random.Generator) -> Supply:
    def roll(size: int) -> Events:
        drawn = _harm_done(harm).draw(rng, size)
        return [drawn == number for number in range(1, len(harm) + 1)]

    return Supply(roll, len(harm))


class _Blow(NamedTuple):
    supply: Supply
    effects: list[tuple[int, int, int]]
    """For each of the supply's events: the next scene, and the wounds that A and B lose."""


class _Fought(NamedTuple):
    """What came of one exchange for a group of fights."""

    contests: Sequence[Number]
    """A's wins, A's criticals, B's wins and B's criticals."""
    wounding: list[Move]
    harmless: list[Move]


class _Dice:
    """The rolls of one scene. Blows that are alike share a supply, in `supplies`."""

    def __init__(self, scene: Scene, supplies: dict[Harm, Supply], rng: np.random.Generator) -> None:
        self._scene = scene
        self._contests = _contests(*scene.rolls, rng)

        def blow(winner: int, harm: Harm) -> _Blow:
            losses = [(0, wounds) if winner == A else (wounds, 0) for wounds, _ in harm]
            supply = supplies.setdefault(harm, _blows(harm, rng))
            return _Blow(supply, [(scene.after_wound[winner], *loss) for loss in losses])

        self._blows = [[blow(winner, harm) for harm in scene.rolls[winner].harms or ((), ())] for winner in (A, B)]

    def _strike(self, winner: int, wins: Number, criticals: Number, wounding: list[Move]) -> Number:
        """Add the blows that wound to `wounding`, and return how many do not."""
        plain, critical = self._blows[winner]
        harmless = wins
        for (supply, effects), blows in ((plain, wins - criticals), (critical, criticals)):
            none = isinstance(blows, int) and not blows
            if effects and not none:
                for number, landed in enumerate(supply.deal(blows)):
                    harmless = harmless - landed
                    wounding.append((landed, effects[number]))
        return harmless

    def exchange(self, fights: Number) -> _Fought:
        scene = self._scene
        wounding: list[Move] = []
        a_wins, a_criticals, b_wins, b_criticals = contests = self._contests.deal(fights)
        harmless = [
            (fights - a_wins - b_wins, (scene.after_draw, 0, 0)),
            (self._strike(A, a_wins, a_criticals, wounding), (scene.after_win[A], 0, 0)),
            (self._strike(B, b_wins, b_criticals, wounding), (scene.after_win[B], 0, 0)),
        ]
        return _Fought(contests, wounding, harmless)


def _opening_events(fought: _Fought, scene: Scene, wounds: tuple[int, int], trials: int) -> dict[str, int]:
    a_wins, a_criticals, b_wins, b_criticals = fought.contests
    events = {"a_win": a_wins, "b_win": b_wins, "draw": trials - a_wins - b_wins}
    by_a = [(fights, b_loses) for fights, (_, _, b_loses) in fought.wounding if b_loses]
    by_b = [(fights, a_loses) for fights, (_, a_loses, _) in fought.wounding if a_loses]
    for number, side, criticals, blows in ((A, "a", a_criticals, by_a), (B, "b", b_criticals, by_b)):
        events[f"{side}_crit"] = criticals if scene.rolls[number].harms else 0
        events[f"{side}_wound"] = sum(fights for fights, _ in blows)
        events[f"{side}_ko"] = sum(fights for fights, removed in blows if removed >= wounds[1 - number])
    return events


def _hopes(matchup: DuelMatchup) -> list[float]:
    """By scene, the best chance of a wound that is still to come."""
    hope = hope_of_a_wound(explore(matchup.a, matchup.b, matchup.terms))
    return [hope.get(situation, 0.0) for situation in script(matchup).situations]


def _total(fights: Number) -> int:
    return fights if isinstance(fights, int) else int(fights.sum())


def simulate(matchup: DuelMatchup, rng: np.random.Generator, trials: int) -> Counts:
    play = script(matchup).play
    hopes = cache(lambda: _hopes(matchup))
    supplies: dict[Harm, Supply] = {}
    dice = [_Dice(scene, supplies, rng) for scene in play.scenes]
    crowd = crowd_for(play)
    events: dict[str, int] = {}
    won_so_far = [(0, 0)] * (1 + play.first_round)
    groups = [Group(0, *play.wounds, trials)]
    quiet_exchanges = 0
    for _ in range(play.first_round, (play.max_rounds or GIVE_UP_AFTER) + 1):
        quiet = True
        for group in groups:
            fought = dice[group.scene].exchange(group.fights)
            events = events or _opening_events(fought, play.scenes[0], play.wounds, trials)
            quiet = quiet and not any(_total(fights) for fights, _ in fought.wounding)
            crowd.put(group, fought.wounding + fought.harmless)
        groups = crowd.take()
        won_so_far.append((sum(crowd.left[A]), sum(crowd.left[B])))
        quiet_exchanges = quiet_exchanges + trials - sum(won_so_far[-1]) if quiet else 0
        if not groups:
            break
        if quiet_exchanges >= _SURELY_QUIET and all(hopes()[group.scene] < _IMPOSSIBLE for group in groups):
            break

    events["a_victory"], events["b_victory"] = won_so_far[-1]
    events["undecided"] = sum(_total(group.fights) for group in groups)
    given_up = 0 if play.max_rounds else sum(_total(group.fights) for group in groups if hopes()[group.scene] > 0)
    a_rounds, b_rounds = np.diff(won_so_far, axis=0).T
    a_left, b_left = map(np.array, crowd.left)
    return Counts(events, {"a_rounds": a_rounds, "b_rounds": b_rounds, "a_left": a_left, "b_left": b_left}, given_up)
