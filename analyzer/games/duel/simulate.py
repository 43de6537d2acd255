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

_WITH_EVENTS, _WITHOUT_EVENTS = True, False
"""Whether the roller counts events, such as criticals. Only those of the opening exchange are reported."""


def _histogram(values: Wholes, fights: Wholes, size: int = 0) -> Wholes:
    return np.bincount(values.astype(np.intp), fights, size).astype(np.int64)


def _opening(rolled: Rolled, start: Wholes) -> Counts:
    """Count what the first exchange did."""
    events = {name: int(fights) for name, fights in rolled.events.items()}
    histograms = {}
    for side, foe in (("a", B), ("b", A)):
        by_damage = _histogram(start[foe] - rolled.states[:, foe], rolled.fights, start[foe] + 1)
        histograms[f"{side}_damage"] = by_damage
        events[f"{side}_wound"] = int(by_damage[1:].sum())
        events[f"{side}_ko"] = int(by_damage[-1])
    return Counts(events, histograms)


def _endings(ended: list[tuple[Wholes, Wholes]], fight: Fight, trials: int) -> Counts:
    """Count how the fights ended. `ended` has, for each round, the states in which some did, and how many."""
    states, fights = map(np.concatenate, zip(*ended, strict=True))
    round_numbers = np.arange(len(ended)) + fight.schedule.first_round
    rounds = np.repeat(round_numbers, [len(own) for own, _ in ended])
    histograms, events = {}, {}
    both_fell = fights
    for side, name in enumerate("ab"):
        won = fights * (states[:, side] > 0)
        both_fell = both_fell - won
        histograms[f"{name}_rounds"] = _histogram(rounds, won)
        histograms[f"{name}_left"] = _histogram(states[:, side], won, fight.start[side] + 1)
        events[f"{name}_victory"] = int(won.sum())
    histograms["both_rounds"] = _histogram(rounds, both_fell)
    events["undecided"] = trials - events["a_victory"] - events["b_victory"]
    events["both_fall"] = int(both_fell.sum())
    return Counts(events, histograms)


def _worth_playing_on(fight: Fight, watch: Watch, number: int, states: Wholes, fights: Wholes) -> tuple[Wholes, Wholes]:
    """Take the watch's look after a round, which also sets its next one.

    If nobody has been hurt for long, drop the fights that can never end. Raise TooLong if the rest would take too long.
    """
    all_wounds = int(fights @ (states[:, A] + states[:, B]))
    if not watch.stalled(number, int(fights.sum()), all_wounds):
        return states, fights
    endless = stalemates(fight)
    can_end = np.array([tuple(state) not in endless for state in states.tolist()], bool)
    watch.check(int(fights[can_end].sum()))
    return states[can_end], fights[can_end]


def simulate(fight: Fight, rng: np.random.Generator, trials: int) -> Counts:
    """Play the fights round by round. Those in one state are alike, so only their number is kept.

    A state is a row of numbers: A's wounds, B's wounds, and then whatever else the mechanic remembers.
    """
    roll, schedule = fight.exchange.roller(A, B, rng), fight.schedule
    max_rounds = fight.exchange.terms.max_rounds
    all_at_the_start = fight.start[None], np.array([trials], np.int64)
    rolled = roll(*all_at_the_start, schedule.at(schedule.first_round), _WITH_EVENTS)
    opening = _opening(rolled, fight.start)

    watch, ended = Watch(trials, max_rounds), []
    for number in count(schedule.first_round):
        fewest_wounds = np.minimum(rolled.states[:, A], rolled.states[:, B])
        (going,), (over,) = fewest_wounds.nonzero(), (fewest_wounds == 0).nonzero()
        ended.append((rolled.states.take(over, axis=0), rolled.fights[over]))
        states, fights = rolled.states.take(going, axis=0), rolled.fights[going]
        if number == watch.next_look:
            states, fights = _worth_playing_on(fight, watch, number, states, fights)
        if number == max_rounds or not fights.size:
            break
        rolled = roll(states, fights, schedule.at(number + 1), _WITHOUT_EVENTS)

    whole = _endings(ended, fight, trials)
    return Counts({**opening.events, **whole.events}, {**opening.histograms, **whole.histograms})
