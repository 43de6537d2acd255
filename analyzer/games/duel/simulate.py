"""Millions of duels at a time. The mechanic rolls each exchange, and this counts how the fights end."""

from itertools import count

import numpy as np

from analyzer.dice.arrays import Wholes
from analyzer.games.duel.rules import Fight
from analyzer.games.duel.solve import stalemates
from analyzer.games.length import Watch
from analyzer.mechanics.protocol import Rolled
from analyzer.model.columns import Counts
from analyzer.model.matchups import A, B


def _histogram(values: Wholes, fights: Wholes, size: int = 0) -> Wholes:
    return np.bincount(values.astype(np.intp), fights, size).astype(np.int64)


def _opening(rolled: Rolled, start: Wholes) -> Counts:
    events, histograms = dict(rolled.events), {}
    for side, foe in (("a", B), ("b", A)):
        histograms[f"{side}_damage"] = down = _histogram(
            start[foe] - rolled.states[:, foe], rolled.fights, start[foe] + 1
        )
        events[f"{side}_wound"], events[f"{side}_ko"] = sum(down[1:].tolist()), int(down[-1])
    return Counts(events, histograms)


def _endings(ended: list[tuple[Wholes, Wholes]], fight: Fight, trials: int) -> Counts:
    """`ended` has, for each round, the states in which fights ended and how many did so."""
    states, fights = map(np.concatenate, zip(*ended, strict=True))
    rounds = np.repeat(np.arange(len(ended)) + fight.schedule.first_round, [some.size for _, some in ended])
    histograms, events = {}, {}
    for side, name in enumerate("ab"):
        won = fights * (states[:, side] > 0)
        histograms[f"{name}_rounds"] = _histogram(rounds, won)
        histograms[f"{name}_left"] = _histogram(states[:, side], won, fight.start[side] + 1)
        events[f"{name}_victory"], fights = int(won.sum()), fights - won
    histograms["both_rounds"] = _histogram(rounds, fights)
    return Counts(events | {"undecided": trials - sum(events.values()), "both_fall": int(fights.sum())}, histograms)


def simulate(fight: Fight, rng: np.random.Generator, trials: int) -> Counts:
    roll, limit, first = fight.exchange.roller(A, B, rng), fight.exchange.terms.max_rounds, fight.schedule.first_round
    rolled = roll(fight.start[None], np.array([trials], np.int64), fight.schedule.at(first), True)
    opening, watch, ended = _opening(rolled, fight.start), Watch(trials, limit), []
    for number in count(first):
        states, fights, _ = rolled
        least = np.minimum(states[:, A], states[:, B])
        (going,), (over,) = least.nonzero(), (least == 0).nonzero()
        ended.append((states.take(over, axis=0), fights[over]))
        states, fights = states.take(going, axis=0), fights[going]
        if number == watch.next_look and watch.stalled(number, int(fights.sum()), int(fights @ states[:, :2].sum(1))):
            can_end = np.array([tuple(state) not in stalemates(fight) for state in states.tolist()], bool)
            states, fights = states[can_end], fights[can_end]
            watch.check(int(fights.sum()))
        if number == limit or not fights.size:
            break
        rolled = roll(states, fights, fight.schedule.at(number + 1), False)
    whole = _endings(ended, fight, trials)
    return Counts({**opening.events, **whole.events}, {**opening.histograms, **whole.histograms})
